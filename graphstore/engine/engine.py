"""One store's memory in one process: lock, catch up, decide, commit.

Slow work and reads never share that memory. A slow read runs on a snapshot of its own. A slow
write, or catching up on one, leaves a snapshot for the reads that come meanwhile.
"""

import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar, cast

from graphstore import limits, progress
from graphstore.backends import Backend, Changes, Commit, Outdated, fault_log
from graphstore.engine import replies, staging
from graphstore.engine.lock_progress import LockWait, ProgressReporter
from graphstore.engine.pause_monitor import PauseMonitor
from graphstore.engine.snapshot import SnapshotBackend
from graphstore.errors import TaskError, storage_errors
from graphstore.graph import Graph
from graphstore.graph.claim_expiry import GracePeriod
from graphstore.history import Entry
from graphstore.operations.definition import Invocation
from graphstore.results import Problem
from graphstore.transaction import Transaction
from graphstore.views import Views

R = TypeVar("R")

ATTEMPTS = 50  # Another program may win a race for a file, but hardly this often in a row.
LOOK_SECONDS = 0.01  # Whoever waits for the mutex looks this often whether there is a snapshot.
GROUP_WAIT_SECONDS = 0.25  # A group waits so long for the lock, and then each call for itself.


class Observer(Protocol):
    def notify(self, entries: list[Entry], *, time_passed: bool) -> None:
        """The graph may have changed, and these entries are new. The engine's mutex is held."""


class Engine:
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
        self._snapshot: Engine | None = None  # This is set only while the mutex is held.
        self._may_be_behind = False  # This is true of a snapshot that others could commit past.
        self.reads = 0
        self.write_seconds: float | None = None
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
    def readable(self) -> Iterator["Engine"]:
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
            self._snapshot = self._copy(may_be_behind=True)

    def notify_observers(self, *, time_passed: bool = False) -> None:
        """Call this with the mutex held."""
        entries, self._new_entries = self._new_entries, []
        for observer in self.observers:
            observer.notify(entries, time_passed=time_passed)

    def record_outside_changes(self, timeout: float) -> None:
        with (
            storage_errors(),
            self.backend.lock("taskweb", timeout),
            ProgressReporter(self.backend, self.pause_monitor, "taskweb"),
            self.exclusive(),
        ):
            self._catch_up(locked=True)

    def run(self, call: Invocation[R]) -> R:
        if not call.writes:
            self.reads += 1
            if call.operation.history_only:
                return self._read_history(call)
            return self._read_slowly(call) if call.operation.slow else self._read(call)
        if self.backend.read_only:
            message = "This store is open read-only. Open it where it can be written."
            raise TaskError("task_storage_error", message, errno="EROFS")
        while True:
            asked = time.monotonic()
            try:
                return self._write(call)
            except GracePeriod as grace:
                self.pause_monitor.wait_out(grace)
            except TaskError as error:
                if error.code == "task_lock_timeout":
                    held = error.details.get("held_seconds") or time.monotonic() - asked
                    self.pause_monitor.note_locked(held)
                fault_log.record(self.backend.blobs, call.actor, call.operation.name, error)
                raise

    def run_group(self, calls: Sequence[Invocation[Any]]) -> staging.Replies:
        """Store groupable writes with one set of flushes, and return the results of those made.

        Any other, such as one that is refused, is left for `run`. Each call has an idempotency
        key or is a heartbeat, so that is safe however the group failed.
        """
        results: staging.Replies = {}
        if self.backend.read_only:
            return results
        try:
            self._rescan_if_due()
            wait = LockWait(self.backend)
            wait.timeout = min(limits.lock_timeout(), GROUP_WAIT_SECONDS)
            self._under_lock(calls[0].actor, wait, lambda s: results.update(self._group(calls, s)))
        except (TaskError, Outdated):
            if results:  # It went wrong after the commit, which a retry would not mention.
                raise
        return results

    def _acquire_unless_diverted(self) -> "Engine | None":
        """Take the mutex, or else return the snapshot that its slow holder has left."""
        while not self.mutex.acquire(timeout=0 if self._snapshot else LOOK_SECONDS):
            if snapshot := self._snapshot:
                return snapshot
        return None

    def _read(self, call: Invocation[R]) -> R:
        with self.readable() as engine:
            if engine is self:
                return self._read_own_memory(call)
            if not call.operation.thorough:
                try:
                    return engine._read_own_memory(call)
                except TaskError:
                    if not engine._may_be_behind:  # A task that it lacks may be on its way in.
                        raise
        return self._read_own_memory(call)

    def _read_own_memory(self, call: Invocation[R]) -> R:
        with self.exclusive():
            return self._decide(call, waited=None)

    def _read_slowly(self, call: Invocation[R]) -> R:
        with self.readable() as engine:
            own = None if engine is self or engine._may_be_behind else engine._copy()
        if own is None:
            with self.exclusive():
                self._catch_up(thorough=call.operation.thorough)
                own = self._copy()
        return own._read_own_memory(call)

    def _read_history(self, call: Invocation[R]) -> R:
        with self.readable() as engine:
            engine.refresh()
            own = engine._copy(Graph())
        return own._read_own_memory(call)

    def _copy(self, graph: Graph | None = None, *, may_be_behind: bool = False) -> "Engine":
        backend = SnapshotBackend(self.backend, self._position)
        engine = Engine(cast(Backend, backend), self.graph.copy() if graph is None else graph)
        engine.unreadable, engine._may_be_behind = self.unreadable, may_be_behind
        weakref.finalize(engine, engine.graph.drop_indexes)
        return engine

    def _rescan_if_due(self) -> None:
        if self.backend.rescan_due:
            with self.readable() as engine:
                if engine is self:  # Slow work is waited for at the lock, which can time out.
                    self.refresh()

    def _write(self, call: Invocation[R]) -> R:
        self._rescan_if_due()
        wait = LockWait(self.backend)
        while True:
            try:
                return self._under_lock(call.actor, wait, partial(self._decide, call))
            except TaskError as error:
                wait.extend_or_raise(error)

    def _under_lock(self, actor: str, wait: LockWait, work: Callable[[float], R]) -> R:
        """The work is told how many seconds it waited for the lock."""
        with storage_errors(), self.backend.lock(actor, wait.timeout):
            wait.granted_at = granted = time.perf_counter()
            with ProgressReporter(self.backend, self.pause_monitor, actor), self.exclusive():
                result = work(granted - wait.asked_at)
        self.write_seconds = seconds = time.perf_counter() - granted
        self.pause_monitor.note_write(seconds)
        return result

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

    def _decide(self, call: Invocation[R], waited: float | None) -> R:
        """Decide from memory, and again whenever the disk turns out to disagree."""
        locked = call.writes
        self._catch_up(locked=locked, thorough=call.operation.thorough)
        if locked and call.operation.slow:
            self._snapshot = self._copy()
            progress.announce("Checking")
        if reply := call.key and self.backend.journal_state.replies.get(call.key):
            call.position = reply.position or None
            return replies.replay(call, Transaction(self.graph, self.backend, call.actor), reply)
        for _ in range(ATTEMPTS):
            txn = Transaction(self.graph, self.backend, call.actor, call.withheld)
            try:
                return self._attempt(call, txn, waited)
            except Outdated:
                self._apply(self.backend.recheck(txn.read_set, locked=locked))
            except TaskError:
                if not self._read_set_changed(txn, locked):
                    raise
        raise TaskError("task_conflict", "Another program keeps changing these tasks. Try again.")

    def _attempt(self, call: Invocation[R], txn: Transaction, waited: float | None) -> R:
        try:
            result = staging.stage(call, txn)
            if waited is not None and (txn.after or txn.before_commit or txn.after_commit):
                self._commit(call, txn, result, waited)
                return result
        except BaseException:
            txn.roll_back()
            raise
        txn.roll_back()  # A read may stage changes to see what would follow.
        if self._read_set_changed(txn, call.writes):
            raise Outdated
        return result

    def _commit(self, call: Invocation[R], txn: Transaction, result: R, waited: float) -> None:
        for step in txn.before_commit:
            step()
        if tasks := txn.after:
            position = self.backend.journal_state.position + 1
            entry = staging.entry_for(call, txn, tasks, result, position, waited)
            self.backend.commit([Commit(entry, tasks)], txn.read_set)
            self._apply(Changes(entries=[entry]))
            call.position = position
        for step in txn.after_commit:
            step()

    def _group(self, calls: Sequence[Invocation[Any]], waited: float) -> staging.Replies:
        self._catch_up(locked=True)
        group = staging.WriteGroup(self.graph, self.backend, waited)
        try:
            for call in calls:
                group.add(call)
            if group.commits:
                self.backend.commit(group.commits, group.read_set)
        except BaseException:
            group.roll_back()
            raise
        self._apply(Changes(entries=[commit.entry for commit in group.commits]))
        return group.results

    def _read_set_changed(self, txn: Transaction, locked: bool) -> bool:
        """Whether the tasks that a decision rested on have changed behind the journal's back."""
        if not txn.read_set:
            return False
        changes = self.backend.recheck(txn.read_set, locked=locked)
        self._apply(changes)
        journaled = () if locked else [c.id for entry in changes.entries for c in entry.changes]
        return bool(changes.tasks.keys() - journaled)

    def _apply(self, changes: Changes) -> None:
        self.graph.advance(self.backend.now())
        if changes.tasks:
            self.graph.apply(changes.tasks)
        self._position = self.backend.journal_state.position
        self.pause_monitor.check()
        self._new_entries += changes.entries
