"""A slow holder of the lock reports its progress in the store, and other writers wait for it.

A holder that has been suspended or killed reports nothing, and neither does one whose work has
stalled, so waiting for those still ends in a timeout.
"""

import logging
import threading
import time

import msgspec

from graphstore import limits, progress
from graphstore.backends import PROGRESS, Backend, lock_timeout_error
from graphstore.engine.pause_monitor import SHORTEST_PAUSE, PauseMonitor
from graphstore.errors import TaskError, logged

REPORT_SECONDS = 1.0
MISSED_REPORTS = 3  # Encoding a large change keeps the thread that reports from running.
STALLED_SECONDS = 60  # One step, such as flushing every new file, may take this long.

logger = logging.getLogger(__name__)


class LockProgress(msgspec.Struct, frozen=True):
    """The last report stays, so that those who queued behind its writer have time to get in."""

    time: int
    actor: str
    stage: str
    done: int
    total: int | None

    def announce(self, *, own: bool = False) -> None:
        """Pass it on to this thread's listeners, who may be waiting for another's write."""
        stage = self.stage if own else f"Waiting for {self.actor}: {self.stage}"
        progress.announce(stage, self.done, self.total)


class ProgressReporter(progress.reported_to):
    """Lives as long as one hold on the lock, and starts a thread only if progress is announced."""

    def __init__(self, backend: Backend, pause_monitor: PauseMonitor, actor: str) -> None:
        super().__init__(self._note)
        self._backend = backend
        self._pause_monitor = pause_monitor
        self._actor = actor
        self._locked_at = self._moved_at = time.monotonic()
        self._step: tuple[str, int, int | None] = ("", 0, None)
        self._reporting: tuple[threading.Thread, threading.Event] | None = None

    def _note(self, stage: str, done: int, total: int | None) -> None:
        self._step, self._moved_at = (stage, done, total), time.monotonic()
        if self._reporting is None:
            ended = threading.Event()
            thread = threading.Thread(target=self._run, args=[ended], name="progress", daemon=True)
            thread.start()
            self._reporting = thread, ended

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        del self._listener  # It refers back to this object, which would outlive the write.
        if self._reporting:
            thread, ended = self._reporting
            ended.set()
            thread.join()

    def _run(self, ended: threading.Event) -> None:
        while not ended.wait(REPORT_SECONDS):
            if time.monotonic() - self._moved_at < STALLED_SECONDS:
                report = LockProgress(self._backend.now(), self._actor, *self._step)
                with logged(logger, "Progress was not reported", OSError, TaskError):
                    self._backend.blobs.publish(PROGRESS, msgspec.json.encode(report))
            # The pause is recorded as it grows, because this process may be killed before its end.
            self._pause_monitor.note_locked(time.monotonic() - self._locked_at)


class LockWait:
    """One wait for the lock. Its timeout counts from the holder's last report of progress.

    Those who queued behind a slow write each catch up on it in turn, so their timeout also
    counts from when the lock last changed hands.
    """

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._extended = self._was_paused = self._met_new_holder = False
        self.timeout = limits.lock_timeout()  # for the next try
        self.asked_at = self._tried_at = self._taken_at = time.perf_counter()
        self.granted_at: float | None = None

    def extend_or_raise(self, error: TaskError) -> None:
        if error.code != "task_lock_timeout" or self.granted_at is not None:
            raise error
        backend, now = self._backend, time.perf_counter()
        overran, self._tried_at = now - self._tried_at - self.timeout, now
        # A try that ends late was paused, perhaps together with the holder, so it does not count.
        # The next one does, or a database that is always slow to refuse would be tried for ever.
        self._was_paused = overran * 1000 > SHORTEST_PAUSE and not self._was_paused
        if self._was_paused:
            self.timeout = limits.lock_timeout()
            return
        if (report := recent_report(backend)) is None:
            held = error.details.get("held_seconds")
            if not self._extended:
                # A holder that has only just got the lock has had no time to finish or to report.
                if self._met_new_holder or held is None or held > self.timeout / 2:
                    raise error
                self._met_new_holder = True
                return
            if held is not None:
                self._taken_at = now - held
            if now - self._taken_at < limits.lock_timeout():
                return
            waited = round(now - self.asked_at)
            raise lock_timeout_error(backend.location, waited, backend.lock_holder()) from None
        if not self._extended:
            logger.warning("Waiting for a large change by %s to finish.", report.actor)
        report.announce()
        self.timeout, self._extended = REPORT_SECONDS, True


def recent_report(backend: Backend) -> LockProgress | None:
    unreadable = (OSError, TaskError, msgspec.DecodeError, UnicodeDecodeError)
    with logged(logger, f"{PROGRESS} is skipped", *unreadable):
        if data := backend.blobs.read(PROGRESS):
            report = msgspec.json.decode(data, type=LockProgress)
            age = abs(backend.now() - report.time) / 1000  # The clock may have been set back.
            if age < max(limits.lock_timeout(), MISSED_REPORTS * REPORT_SECONDS):
                return report
    return None
