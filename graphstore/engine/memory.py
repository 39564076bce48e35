"""One store's graph in one process: keeping it current, and sharing it between threads.

Slow work and reads never share that graph. Whoever holds the mutex for long leaves a snapshot for
the reads that come meanwhile.
"""

import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, Self, cast

from graphstore import progress
from graphstore.backends import Backend, Changes
from graphstore.engine.pause_monitor import PauseMonitor
from graphstore.engine.snapshot import SnapshotBackend
from graphstore.errors import storage_errors
from graphstore.graph import Graph
from graphstore.history import Entry
from graphstore.results import Problem
from graphstore.views import Views

LOOK_SECONDS = 0.01  # Whoever waits for the mutex looks this often whether there is a snapshot.


class Observer(Protocol):
    def notify(self, entries: list[Entry], *, time_passed: bool) -> None:
        """The graph may have changed, and these entries are new. The engine's mutex is held."""


class StoreMemory:
    """The backend's lock is always taken before `mutex`, so waiting for it delays no reader."""

    def __init__(self, backend: Backend, graph: Graph | None = None) -> None:
        started = time.perf_counter()
        self.backend = backend
        self.graph = Graph() if graph is None else graph
        self.mutex = threading.RLock()
        self.pause_monitor = PauseMonitor(backend, self.graph)
        self.observers: tuple[Observer, ...] = ()
        self.unreadable: Problem | None = None  # A watcher says why it cannot keep memory current.
        self._new_entries: list[Entry] = []
        self._position = 0  # The graph shows this position, even while the backend reads on.
        self._snapshot: Self | None = None  # This is set only while the mutex is held.
        self._may_be_behind = False  # This is true of a snapshot that others could commit past.
        self.refresh()
        self.load_seconds = time.perf_counter() - started

    def close(self) -> None:
        with self.mutex:
            self.backend.close()

    def views(self) -> Views:
        return Views(self.graph, self.backend, self.backend.now())

    def refresh(self) -> None:
        with self.exclusive():
            self._catch_up()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Hold the mutex, to change memory or to do slow work on it."""
        if self._acquire_unless_diverted():
            progress.announce(progress.CATCHING_UP)  # We may hold the lock while we wait for it.
            self.mutex.acquire()
        try:
            with storage_errors():
                try:
                    yield
                finally:
                    if self._snapshot:
                        self.graph.update_indexes()
                    self.notify_observers()
        finally:
            self._snapshot = None
            self.mutex.release()

    @contextmanager
    def readable(self) -> Iterator[Self]:
        """This engine or, during slow work, its snapshot. Either way, its mutex is held."""
        if snapshot := self._acquire_unless_diverted():
            snapshot.mutex.acquire()
        engine = snapshot or self
        try:
            yield engine
        finally:
            engine.mutex.release()

    def divert_reads(self) -> None:
        """Inside `exclusive`, with nothing staged: send reads to a snapshot until that ends."""
        if self._snapshot is None:
            self._leave_snapshot(may_be_behind=True)

    def notify_observers(self, *, time_passed: bool = False) -> None:
        """Call this with the mutex held."""
        entries, self._new_entries = self._new_entries, []
        for observer in self.observers:
            observer.notify(entries, time_passed=time_passed)

    def _acquire_unless_diverted(self) -> Self | None:
        """Take the mutex, or else return the snapshot that its slow holder has left."""
        while not self.mutex.acquire(timeout=0 if self._snapshot else LOOK_SECONDS):
            if snapshot := self._snapshot:
                return snapshot
        return None

    def _leave_snapshot(self: Self, *, may_be_behind: bool) -> None:
        self._snapshot = self._copy(may_be_behind=may_be_behind)

    def _copy(self, graph: Graph | None = None, *, may_be_behind: bool = False) -> Self:
        backend = SnapshotBackend(self.backend, self._position)
        engine = type(self)(cast(Backend, backend), self.graph.copy() if graph is None else graph)
        engine.unreadable, engine._may_be_behind = self.unreadable, may_be_behind
        weakref.finalize(engine, engine.graph.drop_indexes)
        return engine

    def _rescan_if_due(self) -> None:
        if self.backend.rescan_due:
            with self.readable() as engine:
                if engine is self:  # Slow work is waited for at the lock, which can time out.
                    self.refresh()

    def _catch_up(self, *, locked: bool = False, thorough: bool = False) -> None:
        if thorough and len(self.graph.tasks) >= progress.MANY:
            self.divert_reads()
        with progress.reported_to(self._divert_if_large):
            changes = self.backend.poll(locked=locked, thorough=thorough)
        self._apply(changes)

    def _divert_if_large(self, stage: str, done: int, total: int | None) -> None:
        """The graph stands still during a poll, so it can be copied once that turns out slow."""
        if (total or 0) >= progress.MANY:
            self.divert_reads()

    def _apply(self, changes: Changes) -> None:
        self.graph.advance(self.backend.now())
        if changes.tasks:
            self.graph.apply(changes.tasks)
        self._position = self.backend.journal_state.position
        self.pause_monitor.check()
        self._new_entries += changes.entries
