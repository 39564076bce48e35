"""An agent's to-do list: items of `content`, `status` and `notes`, in phases or not."""

from typing import Any

from graphstore.exchange.plan import Plan
from graphstore.exchange.rows import Row, rows
from graphstore.task import Note, Task


def read(source: Any, plan: Plan) -> None:
    if type(source) is dict:
        top = Row(source, "the top")
        source = top.get("phases", "todos") if top.has("phases", "todos") else source
    for row in rows(source, "item"):
        if not row.has("tasks", "todos", "items"):
            _add(row, None, plan)
        for number, item in enumerate(row.items("tasks", "todos", "items"), 1):
            values = {"content": item} if isinstance(item, str) else item
            phase = row.text("name", "title", "phase") or None
            _add(Row(values, f"{row.where}, task {number}"), phase, plan)


def _add(row: Row, phase: str | None, plan: Plan) -> None:
    subject = row.text("content", "title", "subject")
    key = row.key("id") or plan.name_for(subject)
    status, hold = row.status(plan, key, row.text("status"))
    notes = [Row({"notes": item}, row.where).text("notes") for item in row.items("notes")]
    task = Task(
        key,
        subject,
        row.text("details", "description"),
        status,
        blocked_by=row.keys("blocked_by", "dependencies", "depends_on"),
        priority=row.priority(plan, key),
        phase=phase,
        hold=hold and (row.text("blocker") or hold),
        notes=tuple(map(Note, filter(None, notes))),
    )
    plan.add(task, row.line)
