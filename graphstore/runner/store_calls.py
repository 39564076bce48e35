"""What one attempt tells the store, through an outage or on a full disk."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.operations.definition import Operation
from graphstore.records.attempts import Attempt, is_disk_full
from graphstore.results import TaskView

R = TypeVar("R")

PACE = 0.25  # seconds before the store is asked again
OUTAGE = 300  # seconds without the store before a run gives up
_LASTING = ("EROFS", "EACCES", "EPERM", "ENOENT", "ELOOP")


class Reporter:
    def __init__(
        self, store: Client, task: TaskView, attempt: int, warn: Callable[[str], None]
    ) -> None:
        self.hurried = False  # the user will not wait, for the store or for a command to end
        self.disk_full = False
        self._warned = False
        self._store = store
        self._task = task
        self._warn = warn
        self._identity = {"task_id": task.id, "attempt": attempt, "claim": task.claim}

    def attempts(self) -> list[Attempt]:
        call = partial(self._store.list_attempts, self._task.id)
        return retry(call, OUTAGE, self._gives_up).attempts

    def attempt(self, number: int) -> Attempt | None:
        return next((attempt for attempt in self.attempts() if attempt.number == number), None)

    def send(self, operation: Operation[..., R], **arguments: Any) -> R:
        call = partial(self._store.perform, operation, self._identity | arguments)
        return retry(call, OUTAGE, self._gives_up)

    def finish(self, **ending: Any) -> Attempt:
        """Only the outcome is worth giving up the log for, and waiting for room on the disk."""
        try:
            return self.send(Client.finish_run, **ending)
        except TaskError as error:
            if not is_disk_full(error):
                raise
        ending |= self._identity | {"make_room": True}
        call = partial(self._store.perform, Client.finish_run, ending)
        return retry(call, OUTAGE, lambda _: self.hurried)

    def warn_if_storage_fails(self, error: TaskError) -> None:
        self.disk_full |= is_disk_full(error)
        if (self.disk_full or is_wipe(error)) and not self._warned:
            self._warned = True
            self._warn(f"Task {self._task.id}: {error}")

    def _gives_up(self, error: TaskError) -> bool:
        self.warn_if_storage_fails(error)
        return self.hurried or is_disk_full(error)


def is_transient(error: TaskError) -> bool:
    """Whether the store may well answer differently in a moment."""
    lasting = "file" in error.details or error.details.get("errno") in _LASTING
    passing = error.code in ("task_lock_timeout", "task_storage_error") and not lasting
    return passing or is_wipe(error)


def is_wipe(error: TaskError) -> bool:
    return bool(error.details.get("restorable"))


def retry(
    call: Callable[[], R], seconds: float, gives_up: Callable[[TaskError], bool] = lambda _: False
) -> R:
    """Repeat a call, which must be safe to repeat, while the store is busy or out of reach."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return call()
        except TaskError as error:
            if gives_up(error) or not is_transient(error) or time.monotonic() >= deadline:
                raise
        time.sleep(PACE)
