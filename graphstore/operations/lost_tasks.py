"""Bringing back the tasks that a wipe took, without undoing what has been done since."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from graphstore.backends.wipes import Loss, is_further_along
from graphstore.task import BLANK, LIST_FIELDS, Task, same
from graphstore.task_versions import fields_of, is_same_task, merge_items, renumbered_from, with_ids
from graphstore.transaction import Transaction

# These make sense only together, so they all come from one side.
_LIFECYCLE = ("status", "owner", "claim", "result", "reason", "started_at", "completed_at")


def bring_back(txn: Transaction, tasks: dict[str, Task], loss: Loss) -> dict[str, str]:
    """Change `tasks` in place, and return the new ids of those that had to make room."""
    in_the_way = [
        task_id
        for task_id, left in loss.left.items()
        if left is None and task_id in tasks and not _is_saved(tasks[task_id], loss)
    ]
    new_ids = {task_id: txn.new_id() for task_id in in_the_way}
    if new_ids:
        renumbered = [_renumber(task, new_ids, loss) for task in tasks.values()]
        tasks.clear()
        tasks.update((task.id, task) for task in renumbered)
    for task_id, left in loss.left.items():
        saved, present = loss.saved.get(task_id), tasks.get(task_id)
        if saved:
            saved = replace(saved, damage=None)
            tasks[task_id] = _merge(txn, saved, left, present) if present else saved
        elif present and left and present.updated_at == left.updated_at:
            del tasks[task_id]
    return new_ids


def _is_saved(task: Task, loss: Loss) -> bool:
    saved = loss.saved.get(task.id)
    if saved is None:
        return False
    only_set_back = task.id not in loss.left or loss.left[task.id] is not None
    return only_set_back or bool(task.damage) or is_same_task(saved, task)


def _renumber(task: Task, new_ids: Mapping[str, str], loss: Loss) -> Task:
    """A link that the task had before the wipe meant the saved task, and any other the new one."""
    moved = with_ids(task, new_ids, loss.saved[task.id] if _is_saved(task, loss) else BLANK)
    return renumbered_from(moved, task) if task.id in new_ids else moved


def _merge(txn: Transaction, saved: Task, left: Task | None, present: Task) -> Task:
    """The saved task, with each field that has been changed since the wipe."""
    if left is None:  # its file came back by other means, such as `git stash pop`
        written = (present.updated_at or 0) > (saved.updated_at or 0)
        if not (written or is_further_along(present, saved)):
            return saved
        # Another program's file came back without the fields that only the journal holds.
        left = Task(saved.id, "") if txn.backend.traits.foreign else saved
    since: dict[str, Any] = {
        name: getattr(present, name)
        for name in Task.__struct_fields__
        if not same(getattr(present, name), getattr(left, name))
    }
    for name in since.keys() & LIST_FIELDS:
        since[name] = merge_items(getattr(left, name), getattr(saved, name), since[name])
    moved_on = since.keys() & _LIFECYCLE and (present.completed or not saved.completed)
    since |= fields_of(present if moved_on else saved, _LIFECYCLE)
    return replace(saved, **since | {"damage": None, "gone": False, "rewound_from": None})
