"""Looking at the tasks."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from graphstore import agent_names, limits
from graphstore.display.search import matches, terms
from graphstore.graph import explain, walks
from graphstore.graph.plan import Schedule
from graphstore.operations.archive import find_archived
from graphstore.operations.arguments import Label, Limit, Phase, Position, Reference, TaskId
from graphstore.operations.definition import operation
from graphstore.operations.history import as_of
from graphstore.records.attempts import AttemptFiles
from graphstore.results import Explanation, Plan, Summary, TaskPage, TaskView
from graphstore.task import State, Task, id_order
from graphstore.transaction import Transaction

Selection = Literal[State, "pending", "unfinished", "stuck", "stale", "requests", "gone"]
Goals = Annotated[
    Sequence[Reference],
    Field(max_length=limits.TASKS, description="Only these tasks, and what they wait for"),
]


@operation()
def get_task(txn: Transaction, task_id: TaskId) -> TaskView:
    """One task in full: its description, notes, result and edges."""
    if task_id not in txn.graph.tasks and (archived := find_archived(txn, task_id)):
        return archived
    txn.rely_on_readiness(txn.find(task_id))
    return txn.views.detail(task_id)


@operation()
def list_tasks(
    txn: Transaction,
    state: Selection | None = None,
    owner: Label | None = None,
    label: Label | None = None,
    phase: Phase | None = None,
    search: Annotated[str, Field(max_length=1000, description="Words to look for")] | None = None,
    limit: Limit = 1000,
    cursor: Annotated[Reference, Field(description="The last page's next_cursor")] | None = None,
) -> TaskPage:
    """A page of tasks in id order, with long text cut short, and the store's problems."""
    tasks, ids = txn.graph.tasks, _select(txn, state)
    if owner:
        ids = [i for i in ids if agent_names.same_agent(tasks[i].owner or "", owner)]
    if label:
        ids = [i for i in ids if label in tasks[i].labels]
    if phase:
        ids = [i for i in ids if tasks[i].phase == phase]
    if search and (wanted := terms(search)):
        ids = [i for i in ids if matches(tasks[i], wanted)]
    start = bisect_right(ids, id_order(cursor), key=id_order) if cursor else 0
    page = ids[start : start + limit]
    next_cursor = page[-1] if start + limit < len(ids) else None
    listed = list(map(txn.views.listing, page))
    return TaskPage(listed, len(ids), next_cursor, txn.views.problems(), txn.views.remarks())


@operation()
def list_ready(
    txn: Transaction, label: Label | None = None, limit: Limit = limits.TASKS
) -> TaskPage:
    """The tasks that can start now, in the order in which claim_next would give them to you.

    That includes tasks whose lease has lapsed. Those assigned to someone else come last.
    """
    tasks = txn.graph.queue.listing(txn.actor, label, txn.now)
    page = [txn.views.listing(task.id) for task in tasks[:limit]]
    return TaskPage(page, len(tasks), None, txn.views.problems(), txn.views.remarks())


@operation(lenient=True)
def get_summary(txn: Transaction) -> Summary:
    """How many tasks are in each state, who is working, and the store's problems."""
    return txn.views.summary()


@operation()
def explain_task(txn: Transaction, task_id: TaskId) -> Explanation:
    """Why a task waits, down to the root causes, and what finishing it would free."""
    graph, task = txn.graph, txn.find(task_id)
    txn.rely_on_readiness(task)
    waiting = graph.states[task_id] in ("ready", "blocked", "held")
    return Explanation(
        task=txn.views.detail(task_id),
        waits=explain.waits(graph, task) if waiting else [],
        root_causes=explain.root_causes(graph, task) if waiting else [],
        upstream=walks.beyond(task_id, graph.prerequisites),
        downstream=walks.beyond(task_id, graph.successors),
        frees=sorted(graph.would_free(task), key=id_order),
    )


@operation(slow=True)
def get_plan(
    txn: Transaction,
    agents: Annotated[int, Field(ge=1, le=100_000)] = 4,
    goals: Goals | None = None,
    position: Annotated[Position, Field(description="As of this point in history")] | None = None,
) -> Plan:
    """The unfinished work in order and in waves, its critical path and bottlenecks.

    The forecast is for this many agents, from how long tasks have taken so far.
    """
    graph = txn.graph if position is None else as_of(txn, position, in_full=()).graph
    now = txn.now if graph is txn.graph else graph.now
    return Schedule(graph, goals).plan(agents, now, partial(_earlier_work, txn))


def _earlier_work(txn: Transaction, task: Task) -> int:
    """After a review, a task's last claim covers only its merge."""
    spent = 0
    for attempt in AttemptFiles(txn, task.id).attempts().values():
        if attempt.ended_at and attempt.started_at < (task.started_at or 0):
            if attempt.outcome == "completed":  # The task was reopened since.
                spent = 0
            elif attempt.outcome in ("waiting", "failed"):
                spent += attempt.ended_at - attempt.started_at
    return spent


def _select(txn: Transaction, selection: Selection | None) -> list[str]:
    graph = txn.graph
    ids: Iterable[str]
    match selection:
        case None:
            return graph.ordered()
        case "unfinished":
            return [i for i in graph.ordered() if not graph.tasks[i].finished]
        case "pending":
            ids = graph.by_state["ready"] | graph.by_state["blocked"] | graph.by_state["held"]
        case "stuck":
            ids = graph.stuck_index.stuck
        case "stale":
            ids = txn.views.stale()
        case "requests":
            ids = graph.requested
        case "gone":
            ids = graph.gone
        case _:
            ids = graph.counted_under(selection)
    return sorted(ids, key=id_order)
