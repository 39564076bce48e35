"""superpowers' plans: a heading for each task, whose checkboxes are its steps.

Runs with subagents tick no box, but keep a record in a file of their own, progress.md.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from graphstore.formats import checkboxes, markdown_tasks
from graphstore.formats.checkboxes import Outline
from graphstore.formats.dependency_sentences import ID
from graphstore.formats.implied_order import order_by_line
from graphstore.formats.markdown_tasks import AFTER_ID, MarkdownTask
from graphstore.formats.places import Place
from graphstore.formats.plan import ParsedPlan
from graphstore.task import Status

TITLE = "superpowers"
PLACES = (Place("docs/superpowers/plans/*.md", shared=True), Place("docs/plans/*.md", shared=True))

_TASK = re.compile(rf"(?:\*\*)?(?i:task)\s++(?P<id>{ID}){AFTER_ID}")
_HEADING = re.compile(rf"(?<![^\r\n])#{{2,4}}\s(?:[✅✔✓]\ufe0f?\s)?{_TASK.pattern}")
_SIGN = re.compile(r"superpowers|implementation\splan|\*\*(?:files|goal|step\s1)\b", re.I)
_FENCE = re.compile(r"(?<![^\r\n])[ \t]*+```(?!`)(?P<language>[^`\r\n]*+)(?!`)")
_TEXT_BELOW = re.compile(r"(?:\r\n|\r|\n)[ \t]*+\S")
_RECORD = re.compile(
    rf"[-*\s]*+Tasks?\s(?P<ids>{ID}(?:\s?[+,&]\s?{ID})*+)(?:\s\([^()]*+\))?[*\s]*+:[*\s]*+"
    r"(?:(?P<done>completed?\b)|dispatch|fix\sround|review|implementer)",
)
_IN_ORDER = "superpowers runs one task at a time, in the order of the plan."


def recognises(text: str) -> bool:
    return bool(_HEADING.search(text) and _SIGN.search(text)) and not markdown_tasks.is_export(text)


def companions(path: PurePosixPath) -> list[str]:
    return [f".superpowers/sdd/{path.stem}/progress.md"]


def read(text: str, plan: ParsedPlan, companions: Mapping[str, str]) -> None:
    outline = checkboxes.scan(_with_nested_fences(text))
    entries = markdown_tasks.from_headings(outline, _TASK)
    recorded = dict(pair for record in companions.values() for pair in _progress(record))
    grouped = len({entry.headings for entry in entries}) > 1
    for entry in entries:
        if not grouped:
            entry.headings = ()  # The tasks merely follow a section such as "File Structure".
        if entry.status != "completed":
            entry.status = recorded.get(entry.id or "", entry.status)
    markdown_tasks.add_rows(entries, outline, plan, "### Task 1: Write the tests")
    _report_hidden_tasks(outline, entries, plan)
    order_by_line(plan, _IN_ORDER)


def _progress(record: str) -> Iterator[tuple[str, Status]]:
    """A task stays complete, since findings of the final review are written under it later."""
    completed = set()
    for found in filter(None, map(_RECORD.match, record.removeprefix("\ufeff").splitlines())):
        for task_id in re.findall(ID, found["ids"]):
            if found["done"]:
                completed.add(task_id)
            yield task_id, "completed" if task_id in completed else "in_progress"


def _with_nested_fences(text: str) -> str:
    """Lengthen the fence of a Markdown example that holds fenced code of its own.

    Agents write both with three backticks. CommonMark then takes the example's end for the
    start of another block, which hides the tasks that follow.
    """
    opened: list[re.Match[str]] = []
    outer: list[int] = []
    nested = False
    for fence in _FENCE.finditer(text):
        in_example = opened and opened[-1]["language"].strip() in ("markdown", "md")
        if not opened:
            opened, nested = [fence], False
        elif fence["language"].strip() or (in_example and _opens_block(fence, text)):
            if in_example:
                opened.append(fence)
                nested = True
        else:
            start = opened.pop()
            if nested and not opened:
                outer += start.start("language"), fence.start("language")
    cuts = zip([0, *outer], [*outer, len(text)], strict=True)
    return "`".join(text[start:end] for start, end in cuts)


def _opens_block(fence: re.Match[str], text: str) -> bool:
    """A fence with no language opens a block if it has a blank line above it and none below."""
    above = text.endswith(("\n\n", "\n\r\n", "\r\r"), 0, fence.start())
    return above and bool(_TEXT_BELOW.match(text, fence.end()))


def _report_hidden_tasks(outline: Outline, entries: list[MarkdownTask], plan: ParsedPlan) -> None:
    """A heading in a code block is an example, unless it has the number that comes next."""
    ids = {entry.id for entry in entries}
    starts = {entry.line: entry.id or "" for entry in entries}
    last = ""
    for line in outline.lines:
        last = starts.get(line.number, last)
        found = line.in_code and _HEADING.match(line.text)
        following = str(int(last) + 1) if found and last.isdigit() else None
        if found and found["id"] == following and following not in ids:
            last = found["id"]
            reason = "Its heading is in a code block. If it is a task, close the block above it."
            plan.skip(last, reason, line.number)
