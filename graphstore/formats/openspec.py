"""OpenSpec's tasks.md: numbered checkboxes in numbered groups, one file for each change.

Anyone may number a checklist in that way, so only its place shows that a file is OpenSpec's.
"""

from graphstore.formats import checkboxes, markdown_tasks
from graphstore.formats.implied_order import order_by_line
from graphstore.formats.places import Place
from graphstore.formats.plan import ParsedPlan

TITLE = "OpenSpec"
PLACES = (
    Place("openspec/changes/*/tasks.md"),
    Place("openspec/changes/archive/*/tasks.md", archived=True),
)

_IN_ORDER = "OpenSpec works through a change's tasks in the order of the file."


def read(text: str, plan: ParsedPlan) -> None:
    outline = checkboxes.scan(text, boxes_in_code=True)  # OpenSpec counts those too.
    entries = markdown_tasks.numbered(outline, outline.boxes)
    markdown_tasks.add_rows(entries, outline, plan, "- [ ] 1.1 Write the tests")
    order_by_line(plan, _IN_ORDER)
