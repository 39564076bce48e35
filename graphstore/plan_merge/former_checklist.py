"""Continuing a plan that was imported as a plain checklist, and is now read as its tool's.

A checklist knows a row by its text, and a tool's format by its id, so the keys have to change.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from graphstore.formats import markdown
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge import fields
from graphstore.plan_merge.provenance import PROVENANCE
from graphstore.task import Task


def new_keys(
    earlier: Mapping[str, Task], checklist: ParsedPlan, plan: ParsedPlan
) -> dict[str, str]:
    """For the earlier rows that the plan has under another key, that key."""
    free = {key: row for key, row in plan.rows.items() if key not in earlier}
    by_line = {plan.lines.get(key): key for key in free}
    by_subject = {row.subject: key for key, row in reversed(free.items())}
    former = [key for key in earlier if key not in plan.rows]
    found: dict[str, str] = {}  # each new key's former one
    for key in filter(checklist.rows.__contains__, former):
        # Cursor lists its to-dos in the front matter, and may repeat them as boxes.
        if new := by_line.get(checklist.lines[key]) or by_subject.get(earlier[key].subject):
            found.setdefault(new, key)
    # A line that has been reworded still has its id. If all are, this is another plan.
    for key in former if found else ():
        if key not in checklist.rows and (new := markdown.leading_id(key)) and new in free:
            found.setdefault(new, key)
    return {key: new for new, key in found.items()}


def base_of(task: Task, box: Task) -> Task | None:
    """With no record of the import, a task that agrees with its box shows what was imported."""
    if fields.differences(box, task, ("subject", "description", "status", "phase")):
        return None
    source = {name: value for name, value in (task.metadata or {}).items() if name == PROVENANCE}
    kept = {"id": task.id, "parent": task.parent, "created_at": task.created_at}
    return replace(box, metadata=source or None, **kept)


def keep_other_boxes(plan: ParsedPlan, checklist: ParsedPlan, earlier: Mapping[str, Task]) -> None:
    """A box that is no task in its tool's format, but has become one here, still updates that."""
    kept = [key for key in checklist.rows if key in earlier and key not in plan.rows]
    lines = {checklist.lines[key] for key in kept}
    plan.remarks = [r for r in plan.remarks if r.about != "row" or r.line not in lines]
    # These two are shared with the plan that this one is a copy of, so they are made anew.
    plan.lines = plan.lines | {key: checklist.lines[key] for key in kept}
    by_line = {line: key for key, line in plan.lines.items()}
    plan.rows = dict(plan.rows)
    for row in (checklist.rows[key] for key in kept):
        parent = by_line.get(checklist.lines.get(row.parent or "", 0))
        plan.rows[row.id] = replace(row, parent=parent)
