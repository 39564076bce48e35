"""The thread that keeps a store current while anyone follows it or waits on it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from graphstore import limits
from graphstore.engine import Engine
from graphstore.engine.pause_monitor import TICK_SECONDS
from graphstore.errors import TaskError
from graphstore.live.follower import Follower
from graphstore.live.waiters import Waiters
from graphstore.results import Problem

RECORD_DELAY = 0.1  # Followers hear first, and a burst of edits becomes one entry.
LINGER_SECONDS = 10  # A worker that waits again soon finds the thread still running.
RETRY_SECONDS = 1.0

logger = logging.getLogger(__name__)


class StoreWatcher:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.waiters = Waiters(engine)
        self._woken = threading.Event()
        self._mutex = threading.Lock()
        self._thread: threading.Thread | None = None
        self._needed_at = 0.0
        self._record_at: float | None = None
        self._closed = False

    def follow(self, *, record: bool) -> Follower:
        follower = Follower(self.engine, record)
        self.start()
        return follower

    def start(self) -> None:
        with self._mutex:
            self._needed_at = time.monotonic()
            if not self._closed and not (self._thread and self._thread.is_alive()):
                self.engine.pause_monitor.expect_ticks(True)
                self._thread = threading.Thread(target=self._run, name="store-watcher", daemon=True)
                self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closed = True
        self.wake()
        for follower in self._followers:
            follower.close()
        self.waiters.close()
        if (thread := self._thread) and thread is not threading.current_thread():
            thread.join()

    @property
    def _followers(self) -> list[Follower]:
        return [observer for observer in self.engine.observers if isinstance(observer, Follower)]

    def _run(self) -> None:
        with self._reporting_errors(), self.engine.backend.watch(self.wake):
            while self._needed():
                with self._reporting_errors():
                    self._woken.clear()
                    self._sleep(self._catch_up())

    def _needed(self) -> bool:
        with self._mutex:
            if self._followers or self.waiters:
                self._needed_at = time.monotonic()
            if self._closed or time.monotonic() - self._needed_at > LINGER_SECONDS:
                self._thread = None
                self.engine.pause_monitor.expect_ticks(False)
            return self._thread is threading.current_thread()

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        """After any error, the store counts as unreadable until a round succeeds."""
        engine = self.engine
        try:
            yield
        except Exception as error:
            expected = isinstance(error, TaskError)
            cause = str(error) if expected else f"Following the store failed: {error!r}."
            if engine.unreadable is None:
                location = engine.backend.location
                logger.error("%s cannot be read: %s", location, error, exc_info=not expected)
            remedy = "The tasks shown are the last that could be read."
            engine.unreadable = Problem("unreadable", None, None, cause, remedy, ())
            engine.pause_monitor.note_outage()
            for follower in self._followers:
                follower.notify([], time_passed=True)
            if not self._closed:
                self._woken.wait(RETRY_SECONDS)

    def _catch_up(self) -> float:
        """Return how long to sleep if nothing happens."""
        engine = self.engine
        engine.refresh()
        delays = [engine.backend.poll_seconds, *self._record()]
        with engine.mutex:
            delays += self._until_stale()  # This goes first, or a lease could lapse unseen.
            engine.pause_monitor.confirm_lapses()
            if engine.pause_monitor.awaits_server():
                delays.append(RETRY_SECONDS)
            delays.append(max(engine.graph.next_due - engine.backend.now(), 1) / 1000)
            engine.notify_observers(time_passed=True)
            engine.unreadable = None
            return 0 if self._closed else min(delays)

    def _sleep(self, seconds: float) -> None:
        """While a task is claimed, wake often enough to tell a pause from a quiet moment."""
        engine, until = self.engine, time.monotonic() + seconds
        while engine.graph.by_state["in_progress"]:
            engine.pause_monitor.tick()
            if until - time.monotonic() < TICK_SECONDS or self._woken.wait(TICK_SECONDS):
                break
        self._woken.wait(until - time.monotonic())

    def _record(self) -> list[float]:
        """Enter other programs' changes, never waiting long for a lock that someone holds."""
        if not (self.engine.backend.unrecorded and any(f.records for f in self._followers)):
            self._record_at = None
            return []
        if self._record_at is not None and self._record_at <= time.monotonic():
            try:
                self.engine.record_outside_changes(timeout=0.02)
                self._record_at = None
            except TaskError as error:
                logger.info("Another program's changes are not in the history yet: %s", error)
                self._record_at = time.monotonic() + RETRY_SECONDS
        self._record_at = self._record_at or time.monotonic() + RECORD_DELAY
        return [max(self._record_at - time.monotonic(), 0)]

    def _until_stale(self) -> list[float]:
        graph, silence = self.engine.graph, limits.stale_after()
        now = self.engine.backend.now()
        claimed = (graph.tasks[task_id] for task_id in graph.by_state["in_progress"])
        moments = (graph.pauses.stale_at(task, silence) for task in claimed)
        return [(moment - now + 1) / 1000 for moment in moments if moment >= now]
