"""An agent's to-do list: items of `content`, `status` and `notes`, in phases or not."""

from typing import Any

from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.formats.rows import BLOCKS, CHILDREN, STATUS, WAITS, Row, metadata_keys, rows
from graphstore.task import Note, Task

TITLE = "to-do JSON"

_CARRIES = (
    *("subject", "description", "status", "blocked_by", "parent", "priority", "phase", "hold"),
    "notes",
)


def read(source: Any, plan: ParsedPlan) -> None:
    plan.carries = _CARRIES
    if type(source) is dict:
        top = Row(source, "the top")
        source = top.get("phases", "todos") if top.has("phases", "todos") else source
    for row in rows(source, "item"):
        if not row.has("tasks", "todos", "items"):
            _add(row, None, plan)
        for number, item in enumerate(row.items("tasks", "todos", "items"), 1):
            phase = row.text("name", "title", "phase") or None
            _add(_item(item, f"{row.where}, task {number}"), phase, plan)
    plan.metadata_keys = metadata_keys(plan)


def _item(item: Any, where: str) -> Row:
    return Row({"content": item} if isinstance(item, str) else item, where)


def _add(row: Row, phase: str | None, plan: ParsedPlan, parent: str | None = None) -> None:
    subject = row.text("content", "title", "subject")
    key = row.key("id") or plan.name_for(subject)
    status, hold = row.status(plan, key, row.text(*STATUS))
    notes = [Row({"notes": item}, row.where).text("notes") for item in row.items("notes")]
    task = Task(
        key,
        subject,
        row.text("details", "description"),
        status,
        blocked_by=row.links(WAITS),
        blocks=row.links(BLOCKS),
        parent=parent or row.key("parent", "parent_id") or None,
        priority=row.priority(plan, key),
        phase=phase,
        hold=hold and (row.text("blocker") or hold),
        notes=tuple(map(Note, filter(None, notes))),
    )
    key = plan.add(replace(task, metadata=row.rest(*CHILDREN) or None), row.line)
    for number, item in enumerate(row.items(*CHILDREN), 1):
        _add(_item(item, f"{row.where}, subtask {number}"), phase, plan, key)
