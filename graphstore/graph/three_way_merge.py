"""Merging two versions of a store's tasks, given the version that both began from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from graphstore.task import LIST_FIELDS, MAPPING_FIELDS, Task, id_order, same
from graphstore.task_versions import (
    Fields,
    content,
    fields_of,
    fingerprint,
    is_same_task,
    merge_items,
    merge_keys,
    with_ids,
)

Tasks = Mapping[str, Task]

DELETED = "deleted"  # This stands in for the fields of a side that deleted the task.

# These tell how the work went, and make sense only if all of them come from one side.
_OUTCOME = ("status", "owner", "result", "reason", "request", "work", "failure")
_PROGRESS = (*_OUTCOME, "claim", "started_at", "completed_at")


class Versions(NamedTuple):
    """One task as each version has it. Its id may differ between them."""

    base: Task | None
    ours: Task | None
    theirs: Task | None


@dataclass
class MergedTask:
    id: str
    versions: Versions
    task: Task | None = None  # None if it is deleted
    other_side: Fields = field(default_factory=dict)  # the values that a person may prefer


def merge(
    base: Tasks, ours: Tasks, theirs: Tasks, *, ours_keep_ids: bool, new_id: Callable[[], str]
) -> list[MergedTask]:
    """Where two tasks have one id, one side's gets a new id, and its edges follow it."""
    merged = _assign_ids(list(_pair(base, ours, theirs)), ours_keep_ids, new_id)
    ids = [{t.id: m.id for m in merged if (t := m.versions[side])} for side in range(3)]
    renamed = [_renamed(m.versions, ids) for m in merged]
    disputed = {m.id for m, v in zip(merged, renamed, strict=True) if _changed_and_deleted(v)}
    for entry, (was, one, other) in zip(merged, renamed, strict=True):
        if one and other:
            entry.task, entry.other_side = _merge_fields(was, one, other, disputed)
            entry.other_side |= _other_meaning(entry, ids)
        elif entry.id in disputed:
            entry.task, entry.other_side = one or other, {DELETED: True}
        elif was is None:
            entry.task = one or other
    return merged


def _pair(base: Tasks, ours: Tasks, theirs: Tasks) -> Iterator[Versions]:
    ours_kept, ours_new = _follow(base, ours)
    theirs_kept, theirs_new = _follow(base, theirs)
    for task_id, task in base.items():
        yield Versions(task, ours_kept.get(task_id), theirs_kept.get(task_id))
    # Both sides have added one task if they picked the same commit, or imported the same plan.
    twins = {
        i: theirs_new.pop(i)
        for i, task in ours_new.items()
        if i in theirs_new and is_same_task(task, theirs_new[i])
    }
    elsewhere = {fingerprint(task): i for i, task in theirs_new.items() if task.created_at}
    for task_id, task in ours_new.items():
        twin = twins.get(task_id) or theirs_new.pop(elsewhere.get(fingerprint(task), ""), None)
        yield Versions(None, task, twin)
    yield from (Versions(None, None, task) for task in theirs_new.values())


def _follow(base: Tasks, side: Tasks) -> tuple[dict[str, Task], dict[str, Task]]:
    """The side's tasks by their ids in the base, and those that it has added.

    An earlier merge on that side may have renumbered a task, and put another in its place.
    """
    kept, new = {}, {i: task for i, task in side.items() if i not in base}
    by_fingerprint = {fingerprint(task): i for i, task in new.items()}
    by_creation = {task.created_at: i for i, task in new.items() if task.created_at}
    for task_id, was in base.items():
        in_place = side.get(task_id)
        moved_to = None
        if in_place and not is_same_task(was, in_place):
            moved_to = by_fingerprint.get(fingerprint(was)) or by_creation.get(was.created_at or 0)
        elif in_place is None and was.created_at:
            moved_to = by_fingerprint.get(fingerprint(was))
        if moved_to in new:
            kept[task_id] = new.pop(moved_to)
            new |= {task_id: in_place} if in_place else {}
        elif in_place:
            kept[task_id] = in_place
    return kept, new


def _assign_ids(
    rows: list[Versions], ours_keep_ids: bool, new_id: Callable[[], str]
) -> list[MergedTask]:
    def wanted_id(row: Versions) -> tuple[int, str]:
        """Return a rank, of which the lowest gets a contested id, and the id for the task."""
        staying, moving = (row.ours, row.theirs) if ours_keep_ids else (row.theirs, row.ours)
        if staying and not (moving and row.base and staying.id == row.base.id != moving.id):
            return 0, staying.id
        last = moving or row.base
        assert last is not None
        return (1 if moving else 2), last.id

    merged: dict[str, MergedTask] = {}
    wants = [(*wanted_id(row), row) for row in rows]
    for _, wanted, row in sorted(wants, key=lambda each: (each[0], id_order(each[1]))):
        task_id = new_id() if wanted in merged else wanted
        merged[task_id] = MergedTask(task_id, row)
    return sorted(merged.values(), key=lambda entry: id_order(entry.id))


def _renamed(row: Versions, ids: list[dict[str, str]]) -> Versions:
    """Each version's edges mean that version's tasks, except those of unknown meaning."""
    unknown = _unexplained_ids(row, ids)
    maps = [side | {i: i for i in unknown} for side in ids] if unknown else ids
    return Versions(*(task and with_ids(task, side) for task, side in zip(row, maps, strict=True)))


def _unexplained_ids(row: Versions, ids: list[dict[str, str]]) -> list[str]:
    """The ids that the task named before either side is known to have added its own such task."""
    named = (*row.base.blocked_by, *row.base.blocks, row.base.parent) if row.base else ()
    base, ours, theirs = ids
    return [i for i in named if i not in base and i in ours and i in theirs]


def _other_meaning(entry: MergedTask, ids: list[dict[str, str]]) -> Fields:
    """The task's edges, if those of unknown meaning were meant for the renumbered task."""
    assert entry.task is not None
    unknown = _unexplained_ids(entry.versions, ids)
    other = with_ids(entry.task, {i: side[i] for i in unknown for side in ids[1:] if side[i] != i})
    fields = fields_of(other, ("blocked_by", "blocks", "parent"))
    return {name: value for name, value in fields.items() if value != getattr(entry.task, name)}


def _changed_and_deleted(row: Versions) -> bool:
    left = row.ours or row.theirs
    if row.base is None or left is None or (row.ours and row.theirs):
        return False
    return not same(content(left), content(row.base))


def _merge_fields(
    base: Task | None, ours: Task, theirs: Task, disputed: set[str]
) -> tuple[Task, Fields]:
    """The merged task, and the other side's value of each field that both sides changed."""
    was, one, other = content(base) if base else None, content(ours), content(theirs)
    if base and base.parent in disputed and base.parent in (ours.parent, theirs.parent):
        one["parent"] = other["parent"] = base.parent  # Its deletion had moved the children up.
    fields, conflicts = merge_keys(was, one, other)
    merged_below = (*LIST_FIELDS, *MAPPING_FIELDS, *_PROGRESS)
    other_side = {name: other[name] for name in conflicts if name not in merged_below}
    for name in LIST_FIELDS:
        # The edges that went with a deletion stay for as long as the task does.
        former = [i for i in was[name] if name == "labels" or i not in disputed] if was else []
        fields[name] = merge_items(former, one[name], other[name])
    for name in MAPPING_FIELDS:
        former_keys, mine, yours = was and (was[name] or {}), one[name] or {}, other[name] or {}
        merged, conflicts = merge_keys(former_keys, mine, yours)
        fields[name] = merged or None
        # Other programs keep the time of their last write among their own keys.
        if any(not key.lower().startswith("updated") for key in conflicts):
            other_side[name], _ = merge_keys(former_keys, yours, mine)
    progress, other_progress = _merge_progress(base, ours, theirs)
    return replace(ours, **fields | progress), other_side | other_progress


def _merge_progress(base: Task | None, ours: Task, theirs: Task) -> tuple[Fields, Fields]:
    def outcome(task: Task) -> Fields:
        # Two people who finished a task alike do not disagree.
        return {n: getattr(task, n) for n in _OUTCOME if n != "owner" or not task.finished}

    was, one, other = base and outcome(base), outcome(ours), outcome(theirs)
    clash = one != other and was not in (one, other)
    # While the sides disagree, the task is not completed, so its dependants wait.
    take_theirs = ours.completed and not theirs.completed if clash else one == was != other
    kept, dropped = (theirs, ours) if take_theirs else (ours, theirs)
    fields = fields_of(kept, _PROGRESS)
    differing = {n: getattr(dropped, n) for n in _PROGRESS if getattr(dropped, n) != fields[n]}
    return fields, differing if clash else {}
