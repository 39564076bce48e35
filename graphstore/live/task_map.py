"""A copy of a store's tasks, which a follower's updates keep current."""

from collections.abc import Iterable

from msgspec.structs import replace

from graphstore.results import TaskView, Update


class TaskMap:
    """Tasks by id, without the descriptions that updates carry, as a snapshot has them.

    `gone` holds the tasks that were completed and then removed. No id is in both maps.
    """

    def __init__(self, tasks: Iterable[TaskView] = (), gone: Iterable[TaskView] = ()) -> None:
        self.tasks = {task.id: task for task in tasks}
        self.gone = {task.id: task for task in gone}

    def get(self, task_id: str) -> TaskView | None:
        """The task with this id, whether it is present or gone."""
        return self.tasks.get(task_id) or self.gone.get(task_id)

    def apply(self, update: Update) -> None:
        for task_id in update.removed:
            self.tasks.pop(task_id, None)
            self.gone.pop(task_id, None)
        for task in update.tasks:
            self.tasks[task.id] = _without_description(task)
            self.gone.pop(task.id, None)
        for task in update.gone:
            self.gone[task.id] = _without_description(task)


def _without_description(task: TaskView) -> TaskView:
    return replace(task, description=None, clipped=False)
