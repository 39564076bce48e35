"""The thread that keeps a store current while anyone follows it or waits on it."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.history import Entry
from graphstore.live.waiters import Waiters
from graphstore.pace import Pace
from graphstore.pauses import TICK_SECONDS
from graphstore.results import Problem

if TYPE_CHECKING:
    from graphstore.engine import Engine
    from graphstore.live.follower import Follower

RECORD_DELAY = 0.1  # followers hear first, and a burst of edits becomes one entry
LINGER = 10  # a worker that waits again soon finds the watcher still armed


class StoreWatcher:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self.waiters = Waiters(engine)
        self.followers: list[Follower] = []
        self.failure: Problem | None = None  # why the store cannot be read just now
        self._wake = threading.Event()
        self._guard = threading.Lock()
        self._thread: threading.Thread | None = None
        self._needed_at = 0.0
        self._record_at: float | None = None
        self._closed = False

    def start(self) -> None:
        with self._guard:
            self._needed_at = time.monotonic()
            if not self._closed and not (self._thread and self._thread.is_alive()):
                self._engine.pause_monitor.expect_ticks(True)
                self._thread = threading.Thread(target=self._run, name="store-watcher", daemon=True)
                self._thread.start()

    def nudge(self) -> None:
        self._wake.set()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        for follower in list(self.followers):
            follower.close()
        self.waiters.close()
        if (thread := self._thread) and thread is not threading.current_thread():
            thread.join()

    def collect(self, entries: list[Entry]) -> None:
        for follower in self.followers:
            follower.collect(entries)

    def announce(self, *, time_passed: bool = False) -> None:
        """Wake whoever the latest changes concern. The engine's mutex is held."""
        for follower in self.followers:
            follower.rouse(regardless=time_passed)
        self.waiters.rouse(regardless=time_passed)

    def _run(self) -> None:
        pace = Pace()
        with self._engine.backend.watch(self._wake.set):
            while self._needed():
                pace.rest()
                self._wake.clear()
                self._sleep(self._catch_up())

    def _sleep(self, seconds: float) -> None:
        """While a task is claimed, wake often enough to tell a pause from a quiet moment."""
        engine, until = self._engine, time.monotonic() + seconds
        while engine.graph.by_state["in_progress"] and not self.failure:
            engine.pause_monitor.tick()
            if until - time.monotonic() < TICK_SECONDS or self._wake.wait(TICK_SECONDS):
                break
        self._wake.wait(until - time.monotonic())

    def _needed(self) -> bool:
        with self._guard:
            if self.followers or self.waiters:
                self._needed_at = time.monotonic()
            if self._closed or time.monotonic() - self._needed_at > LINGER:
                self._thread = None
                self._engine.pause_monitor.expect_ticks(False)
            return self._thread is threading.current_thread()

    def _catch_up(self) -> float:
        """Return how long to sleep if nothing happens."""
        engine = self._engine
        try:
            engine.refresh()
            self.failure = None
        except TaskError as error:
            engine.pause_monitor.note_outage()
            remedy = "The tasks shown are the last that could be read."
            self.failure = Problem("unreadable", None, None, error.message, remedy, ())
        delays = [1.0 if self.failure else engine.backend.patience, *self._record()]
        with engine.mutex:
            delays += self._until_stale()  # first, or a lease could lapse between the two unseen
            delays.append(max(engine.graph.next_due - engine.backend.now(), 1) / 1000)
            self.announce(time_passed=True)
            return 0 if self._closed else min(delays)

    def _record(self) -> list[float]:
        """Enter other programs' changes, never waiting long for a lock that someone holds."""
        if not (self._engine.backend.unrecorded and any(f.records for f in self.followers)):
            self._record_at = None
            return []
        if self._record_at is not None and self._record_at <= time.monotonic():
            self._record_at = time.monotonic() + 10 * RECORD_DELAY
            with suppress(TaskError):
                self._engine.record_outside_changes(timeout=0.02)
                self._record_at = None
        self._record_at = self._record_at or time.monotonic() + RECORD_DELAY
        return [max(self._record_at - time.monotonic(), 0)]

    def _until_stale(self) -> list[float]:
        graph, silence = self._engine.graph, limits.stale_after()
        now = self._engine.backend.now()
        claimed = (graph.tasks[task_id] for task_id in graph.by_state["in_progress"])
        moments = (graph.pauses.stale_at(task, silence) for task in claimed)
        return [(moment - now + 1) / 1000 for moment in moments if moment >= now]
