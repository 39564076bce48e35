"""One line of the journal."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple

from graphstore.results import Change, Event
from graphstore.task import Task, same

OUTSIDE = "outside"  # the actor and the operation of another program's change


class StoredReply(Struct, frozen=True):
    """The reply to a write that came with an idempotency key."""

    key: str
    request: str  # a digest of the operation and its arguments
    result: str  # JSON
    time: int


class Entry(Event, frozen=True):
    answer: StoredReply | None = None
    mark: int = 0  # the backend's own note of how its storage looked afterwards
    highest_id: int = 0  # ids up to it are used, though no task here may have had them

    def event(self) -> Event:
        return Event(*astuple(self)[: len(Event.__struct_fields__)])


def diff(before: Task | None, after: Task | None) -> Change | None:
    """What differs, as plain JSON values. A whole task leaves out the fields at their defaults."""
    task = after or before
    if task is None or same(before, after):
        return None
    if before is None or after is None:
        return Change(task.id, task.subject, *msgspec.to_builtins([before, after]))
    old, new = {}, {}
    for name, was, now in zip(Task.__struct_fields__, astuple(before), astuple(after), strict=True):
        if was is not now and not same(was, now):
            old[name], new[name] = was, now
    return Change(task.id, task.subject, *msgspec.to_builtins([old, new]))


def patch(task: Task | None, fields: dict[str, Any] | None) -> Task | None:
    """The task with one side of a change applied. Raises `msgspec.ValidationError`."""
    if fields is None:
        return None
    return msgspec.convert(asdict(task) | fields if task and "id" not in fields else fields, Task)
