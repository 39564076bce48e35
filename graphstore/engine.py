"""One store's memory in one process: lock, catch up, decide, commit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from graphstore import faults, limits
from graphstore.backends import Backend, News, Outdated, Queueing
from graphstore.errors import TaskError, storage_errors
from graphstore.graph import Graph
from graphstore.history import Answer, Entry, diff
from graphstore.operations.definition import Request
from graphstore.transaction import Transaction
from graphstore.views import Views

if TYPE_CHECKING:
    from graphstore.live.sentinel import Sentinel

R = TypeVar("R")

ATTEMPTS = 50  # another program may win a race for a file, but hardly this often in a row


class Engine:
    """The backend's lock is always taken before `mutex`, so waiting for it delays no reader."""

    def __init__(self, backend: Backend) -> None:
        started = time.perf_counter()
        self.backend = backend
        self.graph = Graph()
        self.mutex = threading.RLock()
        self.sentinel: Sentinel | None = None  # made for the first follower or waiter
        self.reads = 0
        self.write_seconds: float | None = None
        if isinstance(backend, Queueing):
            backend.when_next(self._prepare)
        self.refresh()
        self.load_seconds = time.perf_counter() - started

    def watched(self) -> "Sentinel":
        from graphstore.live.sentinel import Sentinel

        with _SETUP:
            self.sentinel = self.sentinel or Sentinel(self)
        return self.sentinel

    def close(self) -> None:
        if self.sentinel:
            self.sentinel.close()
        with self.mutex:
            self.backend.close()

    def views(self) -> Views:
        return Views(self.graph, self.backend, self.backend.now())

    def refresh(self) -> None:
        with self._exclusive():
            self._absorb(self.backend.poll())

    def record_outside_changes(self, timeout: float) -> None:
        with storage_errors(), self.backend.lock("taskweb", timeout), self._exclusive():
            self._absorb(self.backend.poll(locked=True))

    def run(self, request: Request[R]) -> R:
        if not request.writes:
            with self._exclusive():
                self.reads += 1
                return self._settle(request, waited=None)
        if self.backend.read_only:
            message = "This store is open read-only. Open it where it can be written."
            raise TaskError("task_storage_error", message, errno="EROFS")
        try:
            return self._write(request)
        except TaskError as error:
            faults.note(self.backend.shelf, request.actor, request.operation.name, error)
            raise

    def _write(self, request: Request[R]) -> R:
        if self.backend.overdue:
            self.refresh()
        asked = time.perf_counter()
        with storage_errors(), self.backend.lock(request.actor, limits.lock_timeout()):
            granted = time.perf_counter()
            with self._exclusive():
                result = self._settle(request, waited=granted - asked)
        self.write_seconds = time.perf_counter() - granted
        return result

    def _prepare(self) -> None:
        """Catch up on the writers ahead of us, so that less is left to do under the lock."""
        with self._exclusive():
            self._absorb(self.backend.recheck(()))
            self.graph.settle()

    def _settle(self, request: Request[R], waited: float | None) -> R:
        """Decide from memory, and again whenever the disk turns out to disagree."""
        locked = request.writes
        self._absorb(self.backend.poll(locked=locked, thorough=request.operation.thorough))
        if answer := request.key and self.backend.ledger.answers.get(request.key):
            return request.replay(answer)
        for _ in range(ATTEMPTS):
            txn = Transaction(self.graph, self.backend, request.actor, request.withheld)
            try:
                return self._attempt(request, txn, waited)
            except Outdated:
                self._absorb(self.backend.recheck(txn.basis, locked=locked))
            except TaskError:
                if not self._learns_more(txn, locked):
                    raise
        raise TaskError("task_conflict", "Another program keeps changing these tasks. Try again.")

    def _attempt(self, request: Request[R], txn: Transaction, waited: float | None) -> R:
        try:
            if self.backend.traits.strict and not request.lenient:
                _refuse_problems(txn)
            result = request.decide(txn)
            txn.seal()
            if waited is not None and (txn.after or txn.before_commit):
                self._commit(txn, request.operation.name, waited, request.answer(result, txn.now))
                return result
        except BaseException:
            txn.roll_back()
            raise
        txn.roll_back()  # a read may stage changes to see what would follow
        if self._learns_more(txn, request.writes):
            raise Outdated
        return result

    def _commit(
        self, txn: Transaction, operation: str, waited: float, answer: Answer | None
    ) -> None:
        for step in txn.before_commit:
            step()
        if tasks := txn.after:
            entry = Entry(
                self.backend.ledger.position + 1,
                txn.now,
                txn.actor,
                operation,
                [change for i, task in tasks.items() if (change := diff(txn.before[i], task))],
                round(waited * 1000, 3),
                txn.forced,
                txn.undoes,
                answer,
                highest_id=txn.highest_id,
            )
            self.backend.commit(entry, tasks, txn.basis)
            self._absorb(News(entries=[entry]))

    def _learns_more(self, txn: Transaction, locked: bool) -> bool:
        """Whether the tasks that a decision rested on have changed behind the journal's back."""
        if not txn.basis:
            return False
        news = self.backend.recheck(txn.basis, locked=locked)
        self._absorb(news)
        journaled = () if locked else [c.id for entry in news.entries for c in entry.changes]
        return bool(news.tasks.keys() - journaled)

    def _absorb(self, news: News) -> None:
        if news.tasks:
            self.graph.apply(news.tasks)
        if news.entries and self.sentinel:
            self.sentinel.collect(news.entries)

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        with self.mutex, storage_errors():
            try:
                yield
            finally:
                if self.sentinel:
                    self.sentinel.announce()


_SETUP = threading.Lock()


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
