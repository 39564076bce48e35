"""Looking back."""

from itertools import islice
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore.errors import TaskError
from graphstore.graph import Graph
from graphstore.history import HEARTBEAT, Entry
from graphstore.operations.arguments import Label, Limit, Position, TaskId
from graphstore.operations.definition import operation
from graphstore.results import GraphView, History, TaskView
from graphstore.transaction import Transaction
from graphstore.views import Views


@operation(lenient=True)
def get_history(
    txn: Transaction,
    task_id: TaskId | None = None,
    since: Annotated[Position, Field(description="Only after this position")] = 0,
    before: Annotated[Position, Field(description="Only before this position")] | None = None,
    actor: Label | None = None,
    operation_name: Annotated[Label, Field(description="Only this operation")] | None = None,
    heartbeats: Annotated[bool, Field(description="Include recent heartbeats")] = False,
    limit: Limit = 100,
    partial: Annotated[bool, Field(description="Of a long list, only what changed")] = False,
) -> History:
    """Who changed what, and when: the latest events that match, oldest first.

    If `more` is true, ask again with `before` set to the first event's position.
    """
    entries = (
        entry
        for entry in txn.past.backwards(before=before, since=since, task_id=task_id)
        if actor in (None, entry.actor) and operation_name in (None, entry.operation)
        if heartbeats or entry.operation != HEARTBEAT
    )
    found = list(islice(entries, limit + 1))
    shown = [_about(entry, task_id) for entry in reversed(found[:limit])]
    events = [entry.event() for entry in (shown if partial else txn.past.whole(shown))]
    return History(events, txn.past.begins, txn.past.position, more=len(found) > limit)


@operation(lenient=True)
def get_graph(txn: Transaction, position: Position | None = None) -> GraphView:
    """Every task without its long text: now, or as it stood at a position in the history."""
    if position is None:
        return txn.views.whole(txn.backend.journal_state.position)
    return _views_at(txn, position).whole(position)


@operation(lenient=True)
def past_task(txn: Transaction, task_id: TaskId, position: Position) -> TaskView:
    """One task in full, as it stood at a position in the history."""
    views = _views_at(txn, position)
    if task_id not in views.graph.tasks:
        message = f"There was no task {task_id} at position {position}."
        raise TaskError("task_not_found", message, task_id=task_id)
    return views.detail(task_id)


def as_of(txn: Transaction, position: int) -> Transaction:
    """A transaction to read from, over the tasks as they stood at a position in the history."""
    if position == txn.past.position == txn.past.begins:
        return txn
    graph = Graph()
    graph.apply(txn.past.state_at(position).tasks)
    graph.advance(graph.changed_at)
    return Transaction(graph, txn.backend, txn.actor)


def _views_at(txn: Transaction, position: int) -> Views:
    then = as_of(txn, position)
    if then is txn:
        return txn.views
    # Without its heartbeats a live claim would look stale, so there the clock stands at zero.
    now = then.graph.changed_at if txn.past.has_heartbeats(position) else 0
    return Views(then.graph, txn.backend, now)


def _about(entry: Entry, task_id: str | None) -> Entry:
    if task_id is None:
        return entry
    return replace(entry, changes=[change for change in entry.changes if change.id == task_id])
