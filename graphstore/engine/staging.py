"""Making a call's changes in memory, and the commit that would store them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from graphstore.backends import Backend, Commit
from graphstore.engine import integrity, replies
from graphstore.errors import TaskError
from graphstore.graph import Graph
from graphstore.graph.claim_expiry import GracePeriod
from graphstore.history import Entry, diff
from graphstore.operations.definition import Invocation, Reply
from graphstore.task import Task
from graphstore.transaction import Transaction

R = TypeVar("R")
Outcomes = Mapping[Invocation[Any], Reply[Any] | TaskError]


def stage(call: Invocation[R], txn: Transaction) -> R:
    """Run the handler and check its changes. If this raises, the caller takes them back."""
    if (missing := txn.backend.missing) and not call.lenient:
        raise TaskError("task_storage_error", f"{missing.message} {missing.remedy}")
    if txn.backend.traits.strict and not call.lenient:
        _refuse_problems(txn)
    result = call.decide(txn)
    integrity.enforce(txn)
    return result


def entry_for(
    call: Invocation[R],
    txn: Transaction,
    tasks: Mapping[str, Task | None],
    result: R,
    position: int,
    waited: float,
) -> Entry:
    return Entry(
        position,
        txn.now,
        txn.actor,
        call.event_name,
        [change for i, task in tasks.items() if (change := diff(txn.before[i], task))],
        round(waited * 1000, 3),
        txn.forced,
        txn.undoes,
        replies.keep(call, txn, result, position),
        highest_id=txn.highest_id,
    )


class WriteGroup:
    """Writes that are stored together. Each sees those before it, and has an entry of its own."""

    def __init__(self, graph: Graph, backend: Backend) -> None:
        self._graph = graph
        self._backend = backend
        self._before: dict[str, Task | None] = {}
        self._commits: list[Commit] = []
        self._read_set: set[str] = set()
        self.replies: dict[Invocation[Any], Reply[Any]] = {}
        self.stored = False

    def commit(self, calls: Iterable[Invocation[Any]], waited: float) -> list[Entry]:
        """Under the lock, store the calls that fit. If this raises, the graph is as it was."""
        try:
            for call in calls:
                self._add(call, waited)
            if self._commits:
                self._backend.commit(self._commits, self._read_set)
                self.stored = True
        except BaseException:
            self._graph.apply(self._before)
            raise
        return [commit.entry for commit in self._commits]

    def _add(self, call: Invocation[Any], waited: float) -> None:
        """Leave the call out if it is a retry, is refused, or changes no task or another's."""
        journal = self._backend.journal_state
        if call.key and (call.key in journal.replies or call.key in (c.key for c in self.replies)):
            return
        txn = Transaction(self._graph, self._backend, call.actor, call.withheld)
        try:
            result = stage(call, txn)
            if (tasks := txn.after) and self._before.keys().isdisjoint(txn.before):
                position = journal.position + len(self._commits) + 1
                entry = entry_for(call, txn, tasks, result, position, waited)
                self._commits.append(Commit(entry, tasks))
                self._read_set |= txn.read_set
                self.replies[call] = Reply(result, position)
                self._before |= txn.before
                txn.before = {}  # From here on, only the group takes these changes back.
        except (TaskError, GracePeriod):
            pass
        finally:
            txn.roll_back()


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
