"""Looking back."""

import heapq
import weakref
from collections.abc import Container, Iterator, Mapping
from itertools import islice, takewhile
from typing import Annotated

import msgspec
from msgspec.structs import replace
from pydantic import Field

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.graph import Graph
from graphstore.history import HEARTBEAT, Entry, changes
from graphstore.history.reader import HistoryReader
from graphstore.operations.arguments import Label, Limit, Position, TaskId
from graphstore.operations.definition import operation
from graphstore.results import GraphView, History, TaskView
from graphstore.task import Task
from graphstore.transaction import Transaction
from graphstore.views import Views

PAGE_BYTES = 16 * limits.MIB


@operation(lenient=True, history_only=True)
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
    since_time: Annotated[Position, Field(description="Only from then on, in epoch ms")] = 0,
    brief: Annotated[bool, Field(description="As `partial`, with long text cut too")] = False,
) -> History:
    """Who changed what, and when: the latest events that match, oldest first.

    If `more` is true, ask again with `before` set to the first event's position.
    """
    history = txn.history.brief() if brief else txn.history
    matching = _events(history, txn.backend.journal_state.tasks, task_id, since, before)
    recent = takewhile(lambda e: e.time >= since_time, matching)
    entries = (
        entry
        for entry in recent
        if actor in (None, entry.actor) and operation_name in (None, entry.operation)
        if heartbeats or entry.operation != HEARTBEAT
    )
    found = list(islice(entries, limit + 1))
    shown = found[:limit][::-1]
    if brief:
        shown = [replace(e, changes=list(map(changes.brief, e.changes))) for e in shown]
    elif not partial:
        shown = _latest_that_fit(history.whole(shown))
    events = [entry.event() for entry in shown]
    return History(events, txn.history.begins, txn.history.position, more=len(found) > len(shown))


def _latest_that_fit(entries: list[Entry]) -> list[Entry]:
    """In full, each event about a note has all of the task's notes twice. One always fits."""
    room = PAGE_BYTES
    for kept, entry in enumerate(reversed(entries)):
        for change in entry.changes:
            if (room := room - len(msgspec.json.encode(change))) < 0:
                return entries[-max(kept, 1) :]
    return entries


@operation(lenient=True, slow=True)
def get_graph(txn: Transaction, position: Position | None = None) -> GraphView:
    """Every task without its long text: now, or as it stood at a position in the history."""
    if position is None:
        return txn.views.whole(txn.backend.journal_state.position)
    return _views_at(txn, position, in_full=()).whole(position)


@operation(lenient=True, slow=True)
def past_task(txn: Transaction, task_id: TaskId, position: Position) -> TaskView:
    """One task in full, as it stood at a position in the history."""
    views = _views_at(txn, position, in_full={task_id})
    if task_id not in views.graph.tasks:
        message = f"There was no task {task_id} at position {position}."
        raise TaskError("task_not_found", message, task_id=task_id)
    return views.detail(task_id)


def as_of(txn: Transaction, position: int, in_full: Container[str] | None = None) -> Transaction:
    """A transaction to read from, over the tasks as they stood at a position in the history.

    Given `in_full`, the other tasks may lack their long text.
    """
    if position == txn.history.position == txn.history.begins:
        return txn
    graph = Graph()
    weakref.finalize(txn, graph.drop_indexes)  # Each step of a replay makes another graph.
    history = txn.history if in_full is None else txn.history.brief(in_full)
    graph.apply(history.state_at(position).tasks)
    graph.advance(graph.changed_at)
    return Transaction(graph, txn.backend, txn.actor)


def _views_at(txn: Transaction, position: int, in_full: Container[str]) -> Views:
    then = as_of(txn, position, in_full)
    if then is txn:
        return txn.views
    # Without its heartbeats a live claim would look stale, so there the clock stands at zero.
    now = then.graph.changed_at if txn.history.has_heartbeats(position) else 0
    return Views(then.graph, txn.backend, now, position)


def _events(
    history: HistoryReader,
    tasks: Mapping[str, Task],
    task_id: str | None,
    since: int,
    before: int | None,
) -> Iterator[Entry]:
    """The newest comes first. A task has the events of each id that it had, while it had it."""
    if task_id is None:
        return history.backwards(before=before, since=since)
    task = tasks.get(task_id) or Task(task_id, "")
    by_id = (_events_under(history, tasks, i, task, since) for i in {task.id, task.first_id})
    entries = heapq.merge(*by_id, key=lambda entry: -entry.position)
    return (entry for entry in entries if before is None or entry.position < before)


def _events_under(
    history: HistoryReader, tasks: Mapping[str, Task], task_id: str, task: Task, since: int
) -> Iterator[Entry]:
    holder = tasks.get(task_id)
    created_at = holder.created_at if holder else None
    for entry in history.backwards(since=since, task_id=task_id):
        change = next(change for change in entry.changes if change.id == task_id)
        if change.after is None:
            created_at = (change.before or {}).get("created_at")
        if None in (created_at, task.created_at) or created_at == task.created_at:
            yield replace(entry, changes=[change])
        created_at = (change.before or {}).get("created_at", created_at)
