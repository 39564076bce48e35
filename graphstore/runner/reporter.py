"""What one attempt tells the store, through an outage or on a full disk."""

from collections.abc import Callable
from typing import Any, TypeVar

from graphstore.attempts import Attempt, is_disk_full
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.operations.definition import Operation
from graphstore.results import TaskView
from graphstore.runner.lease_renewer import OUTAGE, retry

R = TypeVar("R")


class Reporter:
    def __init__(
        self, store: Client, task: TaskView, attempt: int, warn: Callable[[str], None]
    ) -> None:
        self.hurried = False  # the user will not wait, for the store or for a command to end
        self.disk_full = False
        self._store = store
        self._task = task
        self._warn = warn
        self._identity = {"task_id": task.id, "attempt": attempt, "claim": task.claim}

    def attempt(self, number: int) -> Attempt | None:
        listed = self._retrying(lambda: self._store.list_attempts(self._task.id)).attempts
        return next((attempt for attempt in listed if attempt.number == number), None)

    def send(self, operation: Operation[..., R], **arguments: Any) -> R:
        """A full disk is not waited for, since only the outcome is worth that."""
        return self._retrying(lambda: self._store.perform(operation, self._identity | arguments))

    def finish(self, **ending: Any) -> Attempt:
        try:
            return self.send(Client.finish_run, **ending)
        except TaskError as error:
            if not is_disk_full(error):
                raise
        ending |= self._identity | {"make_room": True}
        finish = Client.finish_run
        return retry(lambda: self._store.perform(finish, ending), OUTAGE, lambda: self.hurried)

    def warn_if_disk_full(self, error: TaskError) -> None:
        if is_disk_full(error) and not self.disk_full:
            self.disk_full = True
            self._warn(f"Task {self._task.id}: {error}")

    def _retrying(self, call: Callable[[], R]) -> R:
        full = False

        def attempt() -> R:
            nonlocal full
            try:
                return call()
            except TaskError as error:
                full = is_disk_full(error)
                self.warn_if_disk_full(error)
                raise

        return retry(attempt, OUTAGE, lambda: self.hurried or full)
