"""Keeps a claim alive and its log flowing, on a thread that a slow store may hold up."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

from graphstore import limits
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner.transcript import Transcript

R = TypeVar("R")

PACE = 0.25
RENEW_AFTER, CUT_OFF_AFTER = 0.25, 0.85  # as parts of a lease
OUTAGE = 300  # seconds without the store before a run gives up
_LASTING = ("EROFS", "EACCES", "EPERM", "ENOENT", "ELOOP")


class LeaseRenewer:
    def __init__(
        self, store: Client, task: TaskView, attempt: int, lease: float, transcript: Transcript
    ) -> None:
        self._beat = partial(store.without_retries().heartbeat, task.id, claim=task.claim)
        self._append = partial(store.append_log, task.id, attempt, task.claim or "")
        self._lease = lease
        self._over_network = "://" in store.location
        self._transcript = transcript
        self._renewed_at = time.time()  # the wall clock, so that a sleep makes a renewal due
        self._unanswered: float | None = None  # seconds spent asking the store in vain
        self._failed = False  # whether any of that asking has come back, with an error
        self._closing = threading.Event()
        self._due = threading.Event()
        # The store may hold up a heartbeat and a piece of log, and neither may delay the clock.
        jobs = (self._keep_time, self._renew, self._send_log)
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        self.refusal: TaskError | None = None  # the store's word that the claim has ended

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self._due.set()
        self._threads[-1].join()

    @property
    def lapsed(self) -> bool:
        """True when we alone may be cut off, a little before another agent could take the task.

        Time that merely passed does not count, because everyone may have been paused.
        """
        patience = (CUT_OFF_AFTER - RENEW_AFTER) * self._lease
        if not self._failed:  # The heartbeat may only be queueing for the lock, or catching up.
            if not self._over_network:
                return False
            patience = max(patience, 2 * limits.lock_timeout())
        return (self._unanswered or 0) > patience

    def confirm(self) -> bool:
        """Whether the claim still stands, as the store says now."""
        try:
            retry(self._heartbeat, OUTAGE, lambda: self.lapsed)
        except TaskError as error:
            self.refusal = error
        return self.refusal is None

    def _heartbeat(self) -> None:
        asked_at, self._unanswered = time.time(), self._unanswered or 0
        try:
            self._beat()
        except TaskError as error:
            self._failed = not _stops_everyone(error)
            if not self._failed:
                self._unanswered = None
            raise
        self._renewed_at, self._unanswered, self._failed = asked_at, None, False

    def _keep_time(self) -> None:
        """Counting steps, and not reading a clock, leaves out the time that we stood still."""
        step = min(PACE, self._lease / 10)
        while not self._closing.wait(step):
            if (unanswered := self._unanswered) is not None:
                self._unanswered = unanswered + step
            if abs(time.time() - self._renewed_at) >= RENEW_AFTER * self._lease:
                self._due.set()

    def _renew(self) -> None:
        while self._due.wait() and not self._closing.is_set():
            try:
                self._heartbeat()
            except TaskError as error:
                if not is_transient(error):
                    self.refusal = error
                    return
            self._due.clear()
            if self._closing.is_set():
                return

    def _send_log(self) -> None:
        while not self._closing.wait(PACE):
            self._send(patience=0)
        self._send(patience=0 if self.lapsed else 5)

    def _send(self, patience: float) -> None:
        try:
            retry(lambda: self._transcript.send(self._append), patience)
        except TaskError:
            return  # what is unsent goes with the next piece, and no log is worth the work itself


def _stops_everyone(error: TaskError) -> bool:
    """With a busy lock, a server that is down or a full disk, nobody can take the task."""
    shared = error.details.get("errno") in ("ECONNREFUSED", "ENOSPC")
    return shared or error.code == "task_lock_timeout"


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
