"""What `task export` prints."""

from typing import Any

from graphstore.formats.plan import ParsedPlan
from graphstore.formats.rows import WAITS, Row, fold, rows
from graphstore.task import Note, Task

_CARRIES = ("subject", "status", "blocked_by", "priority", "labels", "phase", "hold", "notes")
_METADATA = ("due", "scheduled", "wait", "until", "recur")


def read(source: Any, plan: ParsedPlan) -> None:
    plan.carries, plan.metadata_keys = _CARRIES, _METADATA
    for row in sorted(rows(source), key=_age):
        task = _task(row, row.key("uuid").lower() or row.text("description"), plan)
        if fold(row.text("status")) == "recurring":
            plan.skip(task.id, "It is the template of a recurring task.", row.line, task)
        else:
            plan.add(task, row.line)


def _age(row: Row) -> tuple[int, str]:
    return row.moment("entry") or 0, row.key("uuid").lower()


def _task(row: Row, key: str, plan: ParsedPlan) -> Task:
    word = row.text("status")
    status, hold = row.status(plan, key, "" if fold(word) == "recurring" else word)
    if status == "pending" and row.get("start"):
        status = "in_progress"
    notes = [Row(item, row.where) for item in row.items("annotations")]
    return Task(
        key,
        row.text("description"),
        status=status,
        blocked_by=tuple(blocker.lower() for blocker in row.links(WAITS)),
        priority=row.priority(plan, key),
        labels=row.labels("tags"),
        phase=row.text("project") or None,
        hold=hold,
        notes=tuple(Note(note.text("description"), None, note.moment("entry")) for note in notes),
        metadata=row.pick(*_METADATA) or None,
        created_at=row.moment("entry"),
        started_at=row.moment("start"),
        completed_at=row.moment("end") if status == "completed" else None,
    )
