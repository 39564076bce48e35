"""One store's memory in one process: lock, catch up, decide, commit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from graphstore import limits
from graphstore.backends import Backend, Changes, Outdated, fault_log
from graphstore.engine import integrity, replies
from graphstore.engine.pause_monitor import PauseMonitor
from graphstore.errors import TaskError, storage_errors
from graphstore.graph import Graph
from graphstore.graph.claim_expiry import GracePeriod
from graphstore.history import Entry, StoredReply, diff
from graphstore.operations.definition import Invocation
from graphstore.results import Problem
from graphstore.transaction import Transaction
from graphstore.views import Views

R = TypeVar("R")

ATTEMPTS = 50  # Another program may win a race for a file, but hardly this often in a row.


class Observer(Protocol):
    def notify(self, entries: list[Entry], *, time_passed: bool) -> None:
        """The graph may have changed, and these entries are new. The engine's mutex is held."""


class Engine:
    """The backend's lock is always taken before `mutex`, so waiting for it delays no reader."""

    def __init__(self, backend: Backend) -> None:
        started = time.perf_counter()
        self.backend = backend
        self.graph = Graph()
        self.mutex = threading.RLock()
        self.pause_monitor = PauseMonitor(backend, self.graph)
        self.observers: tuple[Observer, ...] = ()
        self.unreadable: Problem | None = None  # A watcher says why it cannot keep memory current.
        self._new_entries: list[Entry] = []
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
        with self._exclusive():
            self._apply(self.backend.poll())

    def notify_observers(self, *, time_passed: bool = False) -> None:
        """Call this with the mutex held."""
        entries, self._new_entries = self._new_entries, []
        for observer in self.observers:
            observer.notify(entries, time_passed=time_passed)

    def record_outside_changes(self, timeout: float) -> None:
        with storage_errors(), self.backend.lock("taskweb", timeout), self._exclusive():
            self._apply(self.backend.poll(locked=True))

    def run(self, call: Invocation[R]) -> R:
        if not call.writes:
            with self._exclusive():
                self.reads += 1
                return self._decide(call, waited=None)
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

    def _write(self, call: Invocation[R]) -> R:
        if self.backend.rescan_due:
            self.refresh()
        asked = time.perf_counter()
        with storage_errors(), self.backend.lock(call.actor, limits.lock_timeout()):
            granted = time.perf_counter()
            with self._exclusive():
                result = self._decide(call, waited=granted - asked)
        self.write_seconds = seconds = time.perf_counter() - granted
        self.pause_monitor.note_write(seconds)
        return result

    def _decide(self, call: Invocation[R], waited: float | None) -> R:
        """Decide from memory, and again whenever the disk turns out to disagree."""
        locked = call.writes
        self._apply(self.backend.poll(locked=locked, thorough=call.operation.thorough))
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
            if (missing := self.backend.missing) and not call.lenient:
                raise TaskError("task_storage_error", f"{missing.message} {missing.remedy}")
            if self.backend.traits.strict and not call.lenient:
                _refuse_problems(txn)
            result = call.decide(txn)
            integrity.enforce(txn)
            if waited is not None and (txn.after or txn.before_commit or txn.after_commit):
                position = self.backend.journal_state.position + 1 if txn.after else None
                self._commit(txn, call.event_name, waited, replies.keep(call, txn, result))
                call.position = position
                return result
        except BaseException:
            txn.roll_back()
            raise
        txn.roll_back()  # A read may stage changes to see what would follow.
        if self._read_set_changed(txn, call.writes):
            raise Outdated
        return result

    def _commit(
        self, txn: Transaction, operation: str, waited: float, reply: StoredReply | None
    ) -> None:
        for step in txn.before_commit:
            step()
        if tasks := txn.after:
            entry = Entry(
                self.backend.journal_state.position + 1,
                txn.now,
                txn.actor,
                operation,
                [change for i, task in tasks.items() if (change := diff(txn.before[i], task))],
                round(waited * 1000, 3),
                txn.forced,
                txn.undoes,
                reply,
                highest_id=txn.highest_id,
            )
            self.backend.commit(entry, tasks, txn.read_set)
            self._apply(Changes(entries=[entry]))
        for step in txn.after_commit:
            step()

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
        self.pause_monitor.check()
        self._new_entries += changes.entries

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        with self.mutex, storage_errors():
            try:
                yield
            finally:
                self.notify_observers()


def _refuse_problems(txn: Transaction) -> None:
    for problem in txn.views.problems():
        if problem.kind in ("damaged", "missing_blocker", "cycle"):
            damaged = problem.kind == "damaged"
            raise TaskError(
                "task_storage_error" if damaged else "task_graph_error",
                f"{problem.message} The {txn.backend.traits.layout} layout allows no operation "
                f"until {problem.file} is repaired. See `taskweb doctor`.",
                file=problem.file,
            )
