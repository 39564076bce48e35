"""What another program did to a store that has no history, and so has no event to say it."""

from collections.abc import Iterable

from graphstore.history import OUTSIDE
from graphstore.results import Change, Event, TaskView, Update


class LastSeen:
    """Each task's status and time of change, as they were when last counted."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, int | None]] = {}

    def begin_with(self, tasks: Iterable[TaskView]) -> None:
        self._last = _of(tasks) | self._last

    def follow(self, update: Update) -> None:
        for task_id in update.removed:
            self._last.pop(task_id, None)
        self._last.update(_of(update.tasks))

    def compare(self, tasks: list[TaskView], time: int) -> Event:
        """Whatever differs from what was last seen, as one event. These tasks are then the last."""
        earlier, self._last = self._last, _of(tasks)
        changes = [Change(task_id, "", {}, None) for task_id in earlier.keys() - self._last]
        for task in tasks:
            if (seen := earlier.get(task.id)) != self._last[task.id]:
                changes.append(_change(task, seen[0] if seen else None))
        return Event(0, time, OUTSIDE, OUTSIDE, changes)


def _of(tasks: Iterable[TaskView]) -> dict[str, tuple[str, int | None]]:
    return {task.id: (task.status, task.updated_at) for task in tasks}


def _change(task: TaskView, was: str | None) -> Change:
    at = task.updated_at
    moved = {"status": task.status, "started_at": at, "completed_at": at}
    after = {"noticed_at": at, **(moved if task.status != was else {})}
    return Change(task.id, task.subject, {"status": was} if was else None, after)
