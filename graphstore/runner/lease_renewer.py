"""Keeps a claim alive and its log flowing, on a thread that a slow store may hold up."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner.transcript import Transcript

R = TypeVar("R")

PACE = 0.25
OUTAGE = 300  # seconds without the store before a run gives up
_LASTING = ("EROFS", "EACCES", "EPERM", "ENOENT", "ELOOP")


class LeaseRenewer:
    def __init__(
        self, store: Client, task: TaskView, attempt: int, lease: float, transcript: Transcript
    ) -> None:
        self._beat = partial(store.heartbeat, task.id, claim=task.claim)
        self._append = partial(store.append_log, task.id, attempt, task.claim or "")
        self._lease = lease
        self._transcript = transcript
        self._renewed_at = time.monotonic()
        self._closing = threading.Event()
        # Two threads, so that a large piece of log never delays a heartbeat.
        self._threads = [threading.Thread(target=t, daemon=True) for t in (self._renew, self._ship)]
        self.refusal: TaskError | None = None  # the store's word that the claim has ended

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self._threads[1].join()

    @property
    def lapsed(self) -> bool:
        """True a little before another agent could take the task."""
        return time.monotonic() - self._renewed_at > 0.9 * self._lease

    def confirm(self) -> bool:
        """Whether the claim still stands, as the store says now."""
        try:
            retry(self._heartbeat, self._lease)
        except TaskError as error:
            self.refusal = error
        return self.refusal is None

    def _heartbeat(self) -> None:
        asked_at = time.monotonic()
        self._beat()
        self._renewed_at = asked_at

    def _renew(self) -> None:
        while not self._closing.wait(self._lease / 4) and self.confirm():
            pass

    def _ship(self) -> None:
        while not self._closing.wait(PACE):
            self._send(patience=0)
        self._send(patience=0 if self.lapsed else 5)

    def _send(self, patience: float) -> None:
        try:
            retry(lambda: self._transcript.send(self._append), patience)
        except TaskError:
            return  # what is unsent goes with the next piece, and no log is worth the work itself


def is_transient(error: TaskError) -> bool:
    """Whether the store may well answer differently in a moment."""
    lasting = "file" in error.details or error.details.get("errno") in _LASTING
    return error.code in ("task_lock_timeout", "task_storage_error") and not lasting


def retry(call: Callable[[], R], seconds: float, hurry: Callable[[], bool] = bool) -> R:
    """Repeat a call, which must be safe to repeat, while the store is busy or out of reach."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return call()
        except TaskError as error:
            if not is_transient(error) or time.monotonic() >= deadline or hurry():
                raise
        time.sleep(PACE)
