"""Keeps a claim alive and its log flowing, on threads that a slow store may hold up."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from graphstore import limits
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner.call_queue import CallQueue
from graphstore.runner.store_calls import OUTAGE, PACE, is_transient, is_wipe, retry
from graphstore.runner.transcript import Transcript

logger = logging.getLogger(__name__)

RENEW_AFTER, CUT_OFF_AFTER = 0.25, 0.85  # as parts of a lease


class LeaseRenewer:
    def __init__(
        self, store: Client, task: TaskView, attempt: int, lease: float, transcript: Transcript
    ) -> None:
        self._beat = partial(store.without_retries().heartbeat, task.id, claim=task.claim)
        self._append = partial(store.append_log, task.id, attempt, task.claim or "")
        self._read = partial(store.without_retries().get_task, task.id)
        self._lease = lease
        self._started_at = task.started_at  # It tells our claim from a later one.
        self._over_network = "://" in store.location
        self._transcript = transcript
        self._renewed_at = time.time()  # the wall clock, so that a sleep makes a renewal due
        self._unanswered: float | None = None  # seconds for which heartbeats have not got through
        self._failed = False  # whether one of those heartbeats has come back with an error
        self._closing = threading.Event()
        self._due = threading.Event()
        self.refusal: TaskError | None = None  # set once the store says that the claim has ended

    @contextmanager
    def running(self, calls: CallQueue) -> Iterator[None]:
        # The store may hold up a heartbeat and a piece of log, and neither may delay the clock.
        calls.spawn(self._keep_time)
        calls.spawn(self._renew)
        if self._over_network:
            calls.spawn(self._watch_lease)
        sender = calls.spawn(self._send_log)
        try:
            yield
        finally:
            self._closing.set()
            self._due.set()
            sender.join()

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

    def confirm(self) -> None:
        """Ask the store now whether the claim still stands, and set `refusal` if it does not."""
        try:
            retry(self._heartbeat, OUTAGE, lambda _: self.lapsed)
        except TaskError as error:
            self.refusal = error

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
        """Steps are counted, since a clock would include the time for which we were paused."""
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

    def _watch_lease(self) -> None:
        """A heartbeat may be queueing behind a slow write. The store then extends every lease."""
        lease_end: int | None = None
        while not self._closing.wait(min(1, self._lease / 10)):
            if (self._unanswered or 0) < limits.lock_timeout():
                lease_end = None
                continue
            with suppress(TaskError):  # The heartbeat's own silence decides.
                task = self._read()
                former = lease_end
                lease_end = task.lease_expires_at if task.started_at == self._started_at else None
                if former and lease_end and lease_end > former and self._unanswered:
                    self._unanswered = max(self._unanswered - (lease_end - former) / 1000, 0)

    def _send_log(self) -> None:
        send = partial(self._transcript.send, self._append)
        while not self._closing.wait(PACE):
            with suppress(TaskError):  # What is unsent goes with the next piece.
                send()
        try:
            retry(send, 0 if self.lapsed else 5)
        except TaskError as error:
            logger.warning("The end of an attempt's log could not be stored. %s", error)


def _stops_everyone(error: TaskError) -> bool:
    """With a busy lock, a server that is down, a full disk or a wipe, nobody can take the task."""
    shared = error.details.get("errno") in ("ECONNREFUSED", "ENOSPC")
    return shared or error.code == "task_lock_timeout" or is_wipe(error)
