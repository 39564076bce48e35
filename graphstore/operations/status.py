"""What needs a person, what is running, and what has happened while they were away."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore.display.text import cut
from graphstore.graph import walks
from graphstore.operations.arguments import Limit, Position
from graphstore.operations.definition import operation
from graphstore.records import usage
from graphstore.records.usage import Spend
from graphstore.results import Problem, Result, TaskView
from graphstore.task import id_order
from graphstore.transaction import Transaction
from graphstore.views import CLIP


class InboxItem(Result, frozen=True):
    """A task that needs a person. Its request is whole, and its result is the start of it."""

    task: TaskView
    holds_up: int  # the unfinished tasks that wait for it, directly or through others
    waiting_since: int | None
    knock_on: bool = False  # it is stuck behind another task of the inbox

    @property
    def rank(self) -> tuple[bool, int, int, int]:
        """Causes come first, and of those what holds up the most, the urgent, and the oldest."""
        return self.knock_on, -self.holds_up, self.task.priority, self.waiting_since or 0


class Inbox(Result, frozen=True):
    items: list[InboxItem]
    total: int


class TaskSample(Result, frozen=True):
    """The first of `total` tasks."""

    tasks: list[TaskView]
    total: int


class StoreStatus(Result, frozen=True):
    """`completed`, `failed` and `cost` are of the time from `since` on, and the rest of now."""

    since: int
    inbox: Inbox
    problems: list[Problem]
    running: TaskSample
    completed: TaskSample
    failed: TaskSample
    cost: Spend


@operation(lenient=True)
def get_status(
    txn: Transaction,
    since: Annotated[Position, Field(description="In epoch milliseconds; by default, a day ago")]
    | None = None,
    limit: Annotated[Limit, Field(description="How many tasks each list has at most")] = 20,
) -> StoreStatus:
    """What needs a person, what is running, and what has finished, failed and been spent.

    The inbox begins with what holds up the most work. Unknown cost is null.
    """
    graph, stale = txn.graph, txn.views.stale()
    since = txn.now - usage.DAY if since is None else since
    running = sorted(graph.counted_under("in_progress") - stale, key=id_order)

    def sample(ids: list[str]) -> TaskSample:
        return TaskSample([txn.views.card(task_id) for task_id in ids[:limit]], len(ids))

    return StoreStatus(
        since=since,
        inbox=_inbox(txn, stale, limit),
        problems=txn.views.problems(),
        running=sample(running),
        completed=sample(_completed_since(txn, since)),
        failed=sample(_failed_since(txn, since)),
        cost=usage.total([line.usage for line in usage.spent(txn.backend.blobs, txn.now, since)]),
    )


def _inbox(txn: Transaction, stale: set[str], limit: int) -> Inbox:
    """A damaged task is a problem instead, and a hold counts only on the task that has it."""
    graph = txn.graph
    stuck = graph.stuck_index.stuck
    held = {task_id for task_id in graph.by_state["held"] if graph.tasks[task_id].hold}
    troubled = stuck.union(graph.by_state["failed"], graph.by_state["aborted"])
    ids = troubled.union(graph.requested, stale, held) - graph.by_state["invalid"]
    holds_up = walks.count_beyond(ids, graph.obstructed)

    def item(task: TaskView) -> InboxItem:
        knock_on = task.id in stuck and not troubled.isdisjoint(graph.obstacles(task.id))
        began = task.request.asked_at if task.request else task.updated_at
        return InboxItem(task, holds_up[task.id], began, knock_on)

    def in_full(task: TaskView) -> TaskView:
        stored = graph.tasks[task.id]
        result = stored.result and cut(stored.result, CLIP)
        return replace(task, request=graph.request_of(stored), result=result)

    items = [item(txn.views.card(task_id)) for task_id in sorted(ids, key=id_order)]
    first = sorted(items, key=lambda one: one.rank)[:limit]
    return Inbox([replace(one, task=in_full(one.task)) for one in first], len(ids))


def _completed_since(txn: Transaction, since: int) -> list[str]:
    """The latest comes first. They include those that another program has cleared away."""
    tasks = (txn.graph.tasks[i] for i in txn.graph.by_state["completed"] | txn.graph.gone)
    # What a plan had ticked when it was first read may be far older than its file's last save.
    exact = txn.backend.traits.plan is not None
    times = {task.id: task.completed_at or (0 if exact else task.changed_at or 0) for task in tasks}
    return _latest_first(times, (i for i in times if times[i] >= since))


def _failed_since(txn: Transaction, since: int) -> list[str]:
    """A task does not say when it failed, and a later note must not make an old failure new."""
    graph, recorded = txn.graph, txn.backend.journal_state.tasks
    tasks = (graph.tasks[i] for i in graph.by_state["failed"] | graph.by_state["aborted"])
    times = {task.id: task.changed_at or 0 for task in tasks if (task.changed_at or 0) >= since}
    # What another program has just written may not be in the history yet.
    unsure = {i for i in times if i in recorded and recorded[i].status == graph.tasks[i].status}
    for entry in takewhile(lambda e: unsure and e.time >= since, txn.history.brief().backwards()):
        for change in entry.changes:
            if change.id in unsure and "status" in (change.after or ()):
                times[change.id] = entry.time
                unsure.remove(change.id)
    return _latest_first(times, times.keys() - unsure)


def _latest_first(times: dict[str, int], ids: Iterable[str]) -> list[str]:
    return sorted(ids, key=lambda task_id: (times[task_id], id_order(task_id)), reverse=True)
