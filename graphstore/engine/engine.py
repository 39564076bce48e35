"""Running a call on a store's memory: lock, catch up, decide, commit."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from graphstore import limits, progress
from graphstore.backends import Changes, Commit, Outdated, fault_log
from graphstore.engine import replies, staging
from graphstore.engine.lock_progress import LockWait, ProgressReporter
from graphstore.engine.memory import StoreMemory
from graphstore.errors import TaskError, storage_errors
from graphstore.graph import Graph
from graphstore.graph.claim_expiry import GracePeriod
from graphstore.operations.definition import Invocation
from graphstore.transaction import Transaction

R = TypeVar("R")

ATTEMPTS = 50  # Another program may win a race for a file, but hardly this often in a row.
GROUP_WAIT_SECONDS = 0.25  # A group waits so long for the lock, and then each call for itself.


class Engine(StoreMemory):
    """A slow read runs on a snapshot of its own, and a slow write leaves one for other reads."""

    reads = 0
    write_seconds: float | None = None  # The last write held the lock for so long.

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

    def run_group(self, calls: Sequence[Invocation[Any]]) -> staging.Outcomes:
        """Store groupable writes with one set of flushes.

        A write has an outcome only if it was stored, or may have been. Any other, such as one that
        is refused, is left for `run`.
        """
        if self.backend.read_only:
            return {}
        group, wait = staging.WriteGroup(self.graph, self.backend), LockWait(self.backend)
        wait.timeout = min(limits.lock_timeout(), GROUP_WAIT_SECONDS)
        try:
            self._rescan_if_due()
            self._under_lock(calls[0].actor, wait, partial(self._commit_group, group, calls))
        except Outdated:
            return {}
        except TaskError as error:
            if not (group.stored or error.details.get("maybe_written")):
                return {}
            first = next(iter(group.replies))
            fault_log.record(self.backend.blobs, first.actor, first.operation.name, error)
            return dict.fromkeys(group.replies, error)
        return group.replies

    def _read(self, call: Invocation[R]) -> R:
        with self.readable() as engine:
            try:
                return engine._read_own_memory(call)
            except TaskError:
                if engine is self or not engine._may_be_behind:
                    raise
        return self._read_own_memory(call)  # A task that the snapshot lacks may be on its way in.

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

    def _decide(self, call: Invocation[R], waited: float | None) -> R:
        """Decide from memory, and again whenever the disk turns out to disagree."""
        locked = call.writes
        self._catch_up(locked=locked, thorough=call.operation.thorough)
        if locked and call.operation.slow:
            self._leave_snapshot(may_be_behind=False)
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

    def _commit_group(
        self, group: staging.WriteGroup, calls: Sequence[Invocation[Any]], waited: float
    ) -> None:
        self._catch_up(locked=True)
        self._apply(Changes(entries=group.commit(calls, waited)))

    def _read_set_changed(self, txn: Transaction, locked: bool) -> bool:
        """Whether the tasks that a decision rested on have changed behind the journal's back."""
        if not txn.read_set:
            return False
        changes = self.backend.recheck(txn.read_set, locked=locked)
        self._apply(changes)
        journaled = () if locked else [c.id for entry in changes.entries for c in entry.changes]
        return bool(changes.tasks.keys() - journaled)
