"""Comparing, renumbering and merging versions of a task.

A git conflict, a restore after a wipe, an import and an undo all merge with these.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from graphstore.task import BLANK, CONTENT_FIELDS, FIRST_ID, Task, same

T = TypeVar("T")
Fields = dict[str, Any]

_ABSENT: Any = object()


def is_same_task(one: Task, other: Task) -> bool:
    """Whether two records with one id are versions of one task, where no base tells."""
    if one.created_at and other.created_at:
        return one.created_at == other.created_at
    return one.subject == other.subject


def is_among(task: Task, tasks: Mapping[str, Task]) -> bool:
    return task.id in tasks and is_same_task(task, tasks[task.id])


def fingerprint(task: Task) -> tuple[int | None, str]:
    """What a task is recognised by after its id has changed."""
    return task.created_at, task.subject


def content(task: Task) -> Fields:
    """The fields that somebody chose, without those that every write moves."""
    return fields_of(task, (*CONTENT_FIELDS, "gone"))


def fields_of(task: Task, names: Iterable[str]) -> Fields:
    return {name: getattr(task, name) for name in names}


def with_ids(task: Task, ids: Mapping[str, str], except_in: Task = BLANK) -> Task:
    """Rename the task's own id, its edges and its parent. Links that `except_in` has stay."""

    def renamed(links: Sequence[str], staying: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(i if i in staying else ids.get(i, i) for i in links))

    parent = task.parent
    return replace(
        task,
        id=ids.get(task.id, task.id),
        blocked_by=renamed(task.blocked_by, except_in.blocked_by),
        blocks=renamed(task.blocks, except_in.blocks),
        implied_blockers=renamed(task.implied_blockers, except_in.blocked_by),
        parent=ids.get(parent, parent) if parent and parent != except_in.parent else parent,
    )


def renumbered_from(task: Task, former: Task) -> Task:
    """The task under its new id, with what lets its logs, history and imports find it."""
    return replace(task, metadata=(task.metadata or {}) | {FIRST_ID: former.first_id})


def merge_items(
    base: Sequence[T], ours: Sequence[T], theirs: Sequence[T], key: Callable[[T], Hashable] = repr
) -> tuple[T, ...]:
    """Our items, without those that the other side removed and with those that it added."""
    removed = set(map(key, base)).difference(map(key, theirs))
    known = set(map(key, (*base, *ours)))
    kept = [item for item in ours if key(item) not in removed]
    return (*kept, *(item for item in theirs if key(item) not in known))


def merge_keys(base: Fields | None, ours: Fields, theirs: Fields) -> tuple[Fields, list[str]]:
    """The merged mapping, and the keys that both sides changed, which keep our value.

    With no base, any difference is such a conflict.
    """
    merged, conflicts = {}, []
    for key in ours | theirs:
        one, other = ours.get(key, _ABSENT), theirs.get(key, _ABSENT)
        was = object() if base is None else base.get(key, _ABSENT)
        merged[key] = other if same(one, was) else one
        if not (same(one, other) or same(one, was) or same(other, was)):
            conflicts.append(key)
    return {key: value for key, value in merged.items() if value is not _ABSENT}, conflicts
