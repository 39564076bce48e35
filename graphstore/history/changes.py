"""The difference between two versions of a task, at the cost of what differs."""

from collections.abc import Container, Hashable, Sequence
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple, replace

from graphstore.results import Change
from graphstore.task import LIST_FIELDS, MAPPING_FIELDS, Task, same

_FIELDS = frozenset(Task.__struct_fields__)
_COLLECTIONS = frozenset(LIST_FIELDS + MAPPING_FIELDS)
SHORT_BYTES = 256  # a collection up to this size is easier to read whole
BRIEF_LENGTH = 280
_LONG_TEXTS = ("description", "result", "failure")
_LEFT_OUT = frozenset({"description", "result", "notes"})

Indexes = tuple[list[int], list[int]]


def diff(before: Task | None, after: Task | None) -> Change | None:
    """What differs, as plain JSON values. A whole task leaves out the fields at their defaults."""
    task = after or before
    if task is None or same(before, after):
        return None
    if before is None or after is None:
        return Change(task.id, task.subject, *msgspec.to_builtins([before, after]))
    old, new, partial = {}, {}, {}
    for name, was, now in zip(Task.__struct_fields__, astuple(before), astuple(after), strict=True):
        if was is now or same(was, now):
            continue
        if name in _COLLECTIONS and (indexes := _differing(was, now)):
            partial[name] = indexes
            was, now = _picked(was, indexes[0]), _picked(now, indexes[1])
        old[name], new[name] = was, now
    old, new = msgspec.to_builtins([old, new])
    return Change(task.id, task.subject, old, new, partial or None)


def apply_change(task: Task | None, change: Change) -> Task | None:
    """The task after the change. Raises `msgspec.ValidationError`."""
    if change.before is None or change.after is None:
        return patch(None, change.after)
    # If the entry that made the task has been lost, the later ones still tell a part of it.
    task = task or Task(change.id, change.subject)
    if not change.partial:
        return patch(task, change.after)
    edited = {
        name: _edited(getattr(task, name), change.before[name], change.after[name], indexes)
        for name, indexes in change.partial.items()
    }
    return patch(task, change.after | edited)


def revert_change(task: Task | None, change: Change) -> Task | None:
    """The task before the change, given the task as the change left it."""
    partial = {name: (came, went) for name, (went, came) in (change.partial or {}).items()}
    return apply_change(
        task, Change(change.id, change.subject, change.after, change.before, partial)
    )


def make_whole(change: Change, before: Task | None, after: Task | None) -> Change:
    """The change with its lists and mappings in full, given the task on either side of it."""
    if not (change.partial and change.before and change.after and before and after):
        return change
    was, now = msgspec.to_builtins(
        [{name: getattr(task, name) for name in change.partial} for task in (before, after)]
    )
    return replace(change, before=change.before | was, after=change.after | now, partial=None)


def brief(change: Change) -> Change:
    """The change with its long text cut. Replaying it still gives the same card.

    A task that came or went has none of that text, because one event may hold every task.
    """
    left_out = _LEFT_OUT if change.before is None or change.after is None else ()
    before, after = (side and _cut(side, left_out) for side in (change.before, change.after))
    return replace(change, before=before, after=after)


def is_well_formed(change: Change) -> bool:
    """Whether a change from outside, as in an export, is one that `diff` could have made."""
    sides = [side for side in (change.before, change.after) if side is not None]
    if not sides or sides[0].keys() != sides[-1].keys() or sides[0].keys() - _FIELDS:
        return False
    known = {"id": change.id, "subject": ""} if len(sides) == 2 else {}
    try:
        typed = all(msgspec.convert(known | side, Task).id == change.id for side in sides)
    except msgspec.ValidationError:
        return False
    return typed and all(
        known and name in _COLLECTIONS and [*map(len, indexes)] == [_size(s, name) for s in sides]
        for name, indexes in (change.partial or {}).items()
    )


def patch(task: Task | None, fields: dict[str, Any] | None) -> Task | None:
    """The task with these fields replaced. Raises `msgspec.ValidationError`."""
    if fields is None:
        return None
    return msgspec.convert(asdict(task) | fields if task and "id" not in fields else fields, Task)


def _cut(fields: dict[str, Any], left_out: Container[str]) -> dict[str, Any]:
    """An edit keeps each of its notes, because their number tells what it did."""
    if fields.keys().isdisjoint((*_LONG_TEXTS, "notes")):
        return fields
    kept = {name: value for name, value in fields.items() if name not in left_out}
    cut = {name: text[:BRIEF_LENGTH] for name in _LONG_TEXTS if (text := kept.get(name))}
    if notes := kept.get("notes"):
        cut["notes"] = [note | {"text": note["text"][:BRIEF_LENGTH]} for note in notes]
    return kept | cut if cut else kept


def _size(side: dict[str, Any], name: str) -> int | None:
    return None if side.get(name) is None else len(side[name])


def _differing(was: Any, now: Any) -> Indexes | None:
    """The indexes of the items that went and that came, unless the whole says it as well."""
    if not (was and now) or len(msgspec.json.encode(was)) <= SHORT_BYTES:
        return None
    old, new = _identities(was), _identities(now)
    if new[: len(old)] == old:
        return [], list(range(len(old), len(new)))
    if old[: len(new)] == new:
        return list(range(len(new), len(old))), []
    common = set(old).intersection(new)
    if [item for item in old if item in common] != [item for item in new if item in common]:
        return None  # the items that stayed have changed places
    went = [index for index, item in enumerate(old) if item not in common]
    return went, [index for index, item in enumerate(new) if item not in common]


def _identities(collection: Any) -> Sequence[Hashable]:
    if isinstance(collection, dict):
        return [msgspec.json.encode(item) for item in collection.items()]
    return tuple(collection)


def _picked(collection: Any, indexes: list[int]) -> Any:
    if isinstance(collection, dict):
        items = list(collection.items())
        return dict(items[index] for index in indexes)
    return [collection[index] for index in indexes]


def _edited(collection: Any, went: Any, came: Any, indexes: Indexes) -> Any:
    """Items are removed by value, because a lost entry would have moved their indexes."""
    if isinstance(came, dict):
        kept = [(key, value) for key, value in (collection or {}).items() if key not in went]
        return dict(_inserted(kept, list(came.items()), indexes[1]))
    items = list(collection)
    for index, item in reversed(list(zip(indexes[0], went, strict=True))):
        if msgspec.to_builtins(items[index : index + 1]) == [item]:
            del items[index]
        else:
            items = [other for other in items if msgspec.to_builtins(other) != item]
    return _inserted(items, came, indexes[1])


def _inserted(items: list[Any], came: Sequence[Any], indexes: list[int]) -> list[Any]:
    for index, item in zip(indexes, came, strict=True):
        items[index:index] = [item]
    return items
