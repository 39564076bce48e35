"""What `task export` prints."""

from typing import Any

from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.formats.rows import WAITS, Row, fold, metadata_keys, rows
from graphstore.task import Note, Task

TITLE = "Taskwarrior"

_CARRIES = (
    *("subject", "status", "blocked_by", "priority", "labels", "phase", "hold", "not_before"),
    "notes",
)
_METADATA = ("due", "scheduled", "wait", "until", "recur")
_DERIVED = ("id", "urgency", "mask", "imask")  # Taskwarrior works these out, and they drift.
_STARTS = ("wait", "scheduled")


def read(source: Any, plan: ParsedPlan) -> None:
    plan.carries = _CARRIES
    listed = sorted(rows(source), key=_age)
    deleted = {_key(row) for row in listed if fold(row.text("status")) == "deleted"}
    for row in listed:
        task = _task(row, _key(row), plan)
        # Here an abandoned blocker would keep its dependants waiting.
        for blocker in deleted.intersection(task.blocked_by):
            reason = f"It waits for {blocker}, which is deleted and so blocks nothing."
            plan.remark("edge", "skipped", task.id, reason, row.line)
        task = replace(task, blocked_by=tuple(b for b in task.blocked_by if b not in deleted))
        if fold(row.text("status")) == "recurring":
            plan.skip(task.id, "It is the template of a recurring task.", row.line, task)
        else:
            plan.add(task, row.line)
    plan.metadata_keys = metadata_keys(plan, _METADATA)


def _key(row: Row) -> str:
    return row.key("uuid").lower() or row.text("description")


def _age(row: Row) -> tuple[int, str]:
    return row.moment("entry") or 0, row.key("uuid").lower()


def _task(row: Row, key: str, plan: ParsedPlan) -> Task:
    word = row.text("status")
    status, hold = row.status(plan, key, "" if fold(word) == "recurring" else word)
    if status == "pending" and row.get("start"):
        status = "in_progress"
    annotations = (Row(item, row.where) for item in row.items("annotations"))
    notes = [note for note in annotations if note.text("description")]
    task = Task(
        key,
        row.text("description"),
        status=status,
        blocked_by=tuple(blocker.lower() for blocker in row.links(WAITS)),
        priority=row.priority(plan, key),
        labels=row.labels("tags"),
        phase=row.text("project") or None,
        hold=hold,
        notes=tuple(Note(note.text("description"), None, note.moment("entry")) for note in notes),
        not_before=max(filter(None, map(row.moment, _STARTS)), default=None),
        created_at=row.moment("entry"),
        updated_at=row.moment("modified"),
        started_at=row.moment("start"),
        completed_at=row.moment("end") if status == "completed" else None,
    )
    return replace(task, metadata=row.pick(*_STARTS) | row.rest(*_DERIVED) or None)
