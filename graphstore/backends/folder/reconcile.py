"""Merging what a file says with what we knew of its task.

The file wins on every field that another program changed. Whatever the layout
cannot hold stays as the journal has it.
"""

from typing import Any

from msgspec.structs import replace

from graphstore.backends.folder.files import FileRead
from graphstore.backends.folder.layouts import Layout
from graphstore.history import OUTSIDE, diff
from graphstore.task import INCIDENTAL_FIELDS, Request, Task, same

# A file does not say who wrote it. People and other agents reword, rank and link a task, so only
# a change to what a working program keeps there is taken for a sign that its owner is alive.
_SIGNS_OF_LIFE = frozenset({"status", "owner", "extra", "metadata", "result", "updated_at"})
_UNMERGED = "Its file was changed to say completed, but its work is not merged."


def reconcile(layout: Layout, task_id: str, known: Task | None, seen: FileRead) -> Task | None:
    """The task now. It is `known` itself if nothing has changed."""
    task = _merged(layout, task_id, known, seen)
    if task and task.work and task.completed and not task.gone:
        return _held_for_its_work(known, task, seen.modified)
    return task


def _held_for_its_work(known: Task | None, task: Task, modified: int) -> Task:
    """Its dependants would start without its unmerged work, so it is not completed yet."""
    review = Request("review", _UNMERGED, OUTSIDE, modified)
    if known and known.request and known.request.asked_by == OUTSIDE:
        review = known.request
    task = replace(task, status="pending", owner=None, claim=None, completed_at=None)
    task = replace(task, started_at=None, request=None if task.awaits_merge else review)
    # The file goes on saying completed, and reading that again is no new change.
    change = diff(known, task)
    repeated = not change or INCIDENTAL_FIELDS.issuperset(change.after or ())
    return known if known and repeated else task


def _merged(layout: Layout, task_id: str, known: Task | None, seen: FileRead) -> Task | None:
    if seen.damage:
        if known and known.damage == seen.damage:
            return known
        return replace(known or Task(task_id, ""), damage=seen.damage, gone=False)
    if seen.task is None:
        if known is None or known.gone:
            return known
        return replace(known, damage=None, gone=True) if known.status == "completed" else None
    if known is None or not known.subject or (known.gone and known.subject != seen.task.subject):
        return seen.task if seen.task.updated_at else replace(seen.task, noticed_at=seen.modified)
    if same(known, seen.task):
        return known
    if edits := _edits(layout, known, seen.task):
        edits |= _versions(layout, known, seen.task) | {"noticed_at": seen.modified}
        alive = not _SIGNS_OF_LIFE.isdisjoint(edits)
        edits["heard_at"] = None if alive else known.silent_since(known)
        if "status" in edits:
            edits = _times(known, seen.task, seen.modified, edits)
    elif not (known.damage or known.gone):
        return known
    return replace(known, **edits, damage=None, gone=False)


def _edits(layout: Layout, known: Task, found: Task) -> dict[str, Any]:
    written = layout.as_written(known)
    edits = {
        name: value
        for name in layout.fields
        if not same(value := getattr(found, name), getattr(written, name))
        and (name == "version" or not same(value, getattr(known, name)))
    }
    if layout.traits.foreign and ("status" in edits or "owner" in edits):
        edits |= {"status": found.status, "owner": found.owner, "claim": None, "reason": None}
        edits["request"] = None
    return edits


def _versions(layout: Layout, known: Task, found: Task) -> dict[str, Any]:
    """Any edit moves the version on, so that a stale `update_task` is refused."""
    version = max(found.version, known.version + 1)
    if "version" not in layout.fields:
        return {"version": version}
    former = known.rewound_from or known.version - known.drift
    # A file with no version was written by hand, and only matters if it would be run again.
    reopened = found.status == "pending" and (known.status != "pending" or known.rewound_from)
    rewound = found.version < former and (found.version > 0 or reopened)
    drift = version - found.version
    return {"version": version, "drift": drift, "rewound_from": former if rewound else None}


def _times(known: Task, found: Task, modified: int, edits: dict[str, Any]) -> dict[str, Any]:
    """Other programs do not say when they start and finish, but the file's time does."""
    if "drift" in edits:  # The layout holds its own times.
        return edits
    started = known.started_at if found.status == known.status else modified
    times: dict[str, dict[str, int | None]] = {
        "pending": {"started_at": None, "completed_at": None},
        "in_progress": {"started_at": started, "completed_at": None},
        "completed": {"completed_at": known.completed_at or modified},
    }
    return edits | times.get(found.status, {})
