"""Moving finished tasks out of the way, and back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from graphstore.errors import TaskError
from graphstore.graph import Graph, walks
from graphstore.operations.arguments import Limit, Reference, TaskId
from graphstore.operations.definition import operation
from graphstore.records import archive_index, recovery_points
from graphstore.records.recovery_points import DAY
from graphstore.results import TaskPage, Tasks, TaskView
from graphstore.task import Task, id_order
from graphstore.transaction import Transaction
from graphstore.views import Views


@operation(writes=True, administrative=True, thorough=True, slow=True)
def archive(
    txn: Transaction,
    days: Annotated[float, Field(ge=0, le=100_000)] = 30,
    task_ids: Annotated[Sequence[TaskId], Field(description="These, whatever their age")] = (),
) -> Tasks:
    """Move tasks that finished more than `days` ago into compressed storage.

    One stays while a child of it stays, or while it is abandoned and still holds work up.
    """
    graph = txn.graph
    chosen = {txn.task(task_id).id for task_id in task_ids} or _older(graph, txn.now - days * DAY)
    ids = sorted(_free_to_go(graph, chosen), key=id_order)
    if task_ids and (staying := chosen.difference(ids)):
        task_id = min(staying, key=id_order)
        message = f"Task {task_id} is unfinished, or other tasks still need it. Finish those first."
        raise TaskError("task_invalid_state", message, task_id=task_id)
    views = [replace(txn.views.card(task_id), archived=True) for task_id in ids]
    if ids:
        recovery_points.take(txn, "archive")
        archive_index.keep(txn, [_with_all_edges(graph, task_id) for task_id in ids])
        txn.remove(ids)
    return Tasks(views)


@operation()
def list_archived(
    txn: Transaction, limit: Limit = 1000, cursor: Reference | None = None
) -> TaskPage:
    """A page of the archived tasks. get_task reads one in full."""
    tasks = archive_index.tasks(txn)
    ids = [i for i in tasks if not cursor or id_order(i) > id_order(cursor)]
    page = [_view(txn, tasks[task_id]) for task_id in ids[:limit]]
    return TaskPage(page, len(tasks), page[-1].id if len(ids) > limit else None, [])


@operation(writes=True, administrative=True, slow=True)
def unarchive(txn: Transaction, task_ids: Annotated[list[TaskId], Field(min_length=1)]) -> Tasks:
    """Bring archived tasks back, with their parents and their edges to the tasks in the store."""
    archived = archive_index.tasks(txn)
    if missing := [task_id for task_id in task_ids if task_id not in archived]:
        message = f"Task {missing[0]} is not in the archive. List the archive to see what is."
        raise TaskError("task_not_found", message, task_id=missing[0])
    return Tasks([txn.views.listing(task_id) for task_id in bring_back(txn, task_ids, archived)])


def bring_back(
    txn: Transaction, task_ids: Iterable[str], archived: Mapping[str, Task]
) -> list[str]:
    """Put these tasks and their ancestors in the store, and return all of their ids."""
    ids = walks.region(task_ids, lambda i: [p for p in [archived[i].parent or ""] if p in archived])
    present = txn.graph.tasks.keys() | ids.keys()
    # An edge to a task that stays archived moves to that task's record, to come back with it.
    staying: dict[str, Task] = {}
    for task_id in ids:
        for side, opposite in (("blocked_by", "blocks"), ("blocks", "blocked_by")):
            for other_id in getattr(archived[task_id], side):
                other = staying.get(other_id) or archived.get(other_id)
                if other and other_id not in ids and task_id not in getattr(other, opposite):
                    edges: dict[str, Any] = {opposite: (*getattr(other, opposite), task_id)}
                    staying[other_id] = replace(other, **edges)
    archive_index.keep(txn, list(staying.values()))
    txn.put(*(_among(archived[task_id], present) for task_id in ids))
    return sorted(ids, key=id_order)


def find_archived(txn: Transaction, task_id: str) -> TaskView | None:
    task = archive_index.find(txn, task_id)
    return _view(txn, task) if task else None


def _older(graph: Graph, cutoff: float) -> set[str]:
    finished = [graph.tasks[i] for i in graph.by_state["completed"] | graph.by_state["abandoned"]]
    return {task.id for task in finished if (task.completed_at or task.changed_at or 0) <= cutoff}


def _free_to_go(graph: Graph, chosen: set[str]) -> set[str]:
    """The chosen tasks whose removal changes no other task's state, parent or damaged file."""
    free = {
        task_id
        for task_id in chosen
        if graph.tasks[task_id].finished
        and not graph.obstructed(task_id)
        and graph.by_state["invalid"].isdisjoint(graph.dependants.get(task_id, ()))
    }
    staying = (task for task in graph.tasks.values() if task.parent and task.id not in free)
    return free - {ancestor.id for task in staying for ancestor in graph.ancestors(task)}


def _with_all_edges(graph: Graph, task_id: str) -> Task:
    """The tasks that stay forget their edges to this one, so its own record keeps them."""
    blockers, dependants = graph.blockers.get(task_id, ()), graph.dependants.get(task_id, ())
    return replace(graph.tasks[task_id], blocked_by=blockers, blocks=tuple(dependants))


def _among(task: Task, present: set[str]) -> Task:
    return replace(
        task,
        blocked_by=tuple(i for i in task.blocked_by if i in present),
        blocks=tuple(i for i in task.blocks if i in present),
        parent=task.parent if task.parent in present else None,
    )


def _view(txn: Transaction, task: Task) -> TaskView:
    alone = Graph()
    alone.apply({task.id: task})
    view = Views(alone, txn.backend, txn.now).detail(task.id)
    return replace(view, archived=True, waiting_on=(), blocks=task.blocks)
