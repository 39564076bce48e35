"""Hearing of what runners store beside the tasks, which no follower of the graph is woken for."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext

from graphstore.engine import Engine
from graphstore.records import attempts, runners


class RunChanges:
    """A hint to read again. It may name too much, but never too little."""

    def __init__(self, engine: Engine, names: Collection[str] | None) -> None:
        self._engine = engine
        self._names = names

    @property
    def of_runners(self) -> bool:
        return self._any_under(f"{runners.FOLDER}/")

    def of_task(self, task_id: str) -> bool:
        """Whether the task's attempts may have changed, or their logs or conversations."""
        task = self._engine.graph.tasks.get(task_id)
        stem = f"{attempts.FOLDER}/{task.first_id if task else task_id}"
        return self._any_under(f"{stem}.", f"{stem}-")

    def _any_under(self, *prefixes: str) -> bool:
        return self._names is None or any(name.startswith(prefixes) for name in self._names)


def watch(engine: Engine, notify: Callable[[RunChanges], None]) -> AbstractContextManager[None]:
    if engine.backend.traits.plan:  # No runner works on a plan that is shown in place.
        return nullcontext()
    folders = (attempts.FOLDER, runners.FOLDER)
    return engine.backend.blobs.watch(folders, lambda names: notify(RunChanges(engine, names)))
