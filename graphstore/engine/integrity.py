"""The checks that every commit passes, whichever operation made it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.graph import Graph, walks
from graphstore.graph.dependencies import Edge
from graphstore.graph.problems import name_cycle
from graphstore.task import BLANK, INCIDENTAL_FIELDS, Task
from graphstore.transaction import Transaction

_PROGRESS = ("status", "owner", "claim", "request", "work", "started_at", "completed_at")
_NO_PROGRESS = {name: getattr(BLANK, name) for name in (*_PROGRESS, *INCIDENTAL_FIELDS)}


def enforce(txn: Transaction) -> None:
    """Check the changes as a whole, and write their edges as the layout wants them."""
    if not txn.before:
        return
    graph = txn.graph
    changed = [(txn.before[i] or BLANK, task) for i, task in txn.after.items() if task]
    edges = [edge for old, new in changed for edge in _added_edges(old, new)]
    moved = [new for old, new in changed if new.parent and new.parent != old.parent]
    if len(graph) > limits.TASKS and any(old is BLANK for old, _ in changed):
        message = f"A store holds at most {limits.TASKS:,} tasks. Archive finished ones first."
        raise TaskError("invalid_arguments", message)
    if "answer_request" in txn.withheld:
        _check_no_decision(txn)
    for old, new in changed:
        _check_size(old, new)
    if (edges or moved) and not txn.trust_links:
        _check_targets(txn, edges, moved)
        _check_cycles(graph, edges, moved, txn.keys)
        for task in moved:
            _check_depth(graph, task)
    if txn.backend.traits.edges == "until_completed":
        flipped = [new.id for old, new in changed if old.completed != new.completed]
        edges += [(i, dependant) for i in flipped for dependant in graph.dependants.get(i, ())]
        rewritten = [new for _, new in changed] + _place_edges(txn, edges)
        while edges := [(b, t.id) for t in rewritten for b in t.blocked_by if graph.satisfied(b)]:
            rewritten = _place_edges(txn, edges)
    elif edges:
        _place_edges(txn, edges)


def _added_edges(old: Task, new: Task) -> Iterator[Edge]:
    if new.blocked_by != old.blocked_by:
        known = set(old.blocked_by)
        yield from ((blocker, new.id) for blocker in new.blocked_by if blocker not in known)
    if new.blocks != old.blocks:
        known = set(old.blocks)
        yield from ((new.id, dependant) for dependant in new.blocks if dependant not in known)


def _check_no_decision(txn: Transaction) -> None:
    """Whoever may not answer or approve must not get there by an undo, an import or a restore."""
    for task_id, after in txn.after.items():
        old, new = txn.before[task_id] or BLANK, after or BLANK
        waits = new.request == old.request and new.status in ("pending", "in_progress")
        decision = new.claim and new.claim.decision
        if old.request and not waits and not old.asks_permission:
            deed = f"end the {old.request.kind} on"
        elif decision and decision != (old.claim and old.claim.decision):
            deed = "decide the permission on"
        elif new.awaits_merge and new.work != old.work:
            deed = "approve the work on"
        else:
            continue
        message = f"That would {deed} task {task_id}, which only a person may do. Tell the user."
        raise TaskError("forbidden", message, task_id=task_id)


def _check_size(old: Task, task: Task) -> None:
    try:
        size = len(msgspec.json.encode(task))
    except UnicodeEncodeError as error:
        message = f"Task {task.id} holds text that is not valid Unicode: {error.reason}."
        raise TaskError("invalid_arguments", message) from None
    limit = limits.TASK_BYTES
    if size > limit and _content_size(task) > max(limit, _content_size(old)):
        message = f"Task {task.id} would take {size:,} bytes, over the limit of 1 MiB. Shorten it."
        raise TaskError("invalid_arguments", message, task_id=task.id)


def _content_size(task: Task) -> int:
    """Its progress does not count, so that a full task can still be claimed and finished."""
    return len(msgspec.json.encode(replace(task, **_NO_PROGRESS)))


def _check_targets(txn: Transaction, edges: list[Edge], moved: list[Task]) -> None:
    named = {task_id for edge in edges for task_id in edge}
    named.update(task.parent for task in moved if task.parent)
    txn.read_set |= named
    if missing := sorted(named.difference(txn.graph.tasks, txn.allowed_missing)):
        message = f"There is no task {missing[0]} to link to. Create it first, or check the id."
        raise TaskError("task_not_found", message, task_id=missing[0])


def _check_cycles(graph: Graph, edges: list[Edge], moved: list[Task], keys: dict[str, str]) -> None:
    """Refuse a new wait that lies on a cycle. A cycle that was there already is a problem."""
    heads = {dependant for _, dependant in edges} | {task.id for task in moved}
    heads.update([child for head in heads for child in graph.descendants(head)])
    cycle_groups = walks.cycle_groups(walks.region(heads, graph.successors))
    group_of = {task_id: group for group in cycle_groups for task_id in group}
    for first, then in graph.new_waits(edges, moved) if cycle_groups else ():
        if first in group_of.get(then, ()):
            back = [then]
            if first != then:
                back = walks.shortest_path(first, then, graph.prerequisites, group_of[then])
            cycle = [keys.get(task_id, task_id) for task_id in (then, *back)]
            _refuse_edge_to_ancestor(graph, edges, keys, cycle)
            message = f"That would close a cycle: {name_cycle(cycle)}. Leave out one of these."
            raise TaskError("task_graph_error", message, cycle=cycle)


def _refuse_edge_to_ancestor(
    graph: Graph, edges: list[Edge], keys: dict[str, str], cycle: list[str]
) -> None:
    """Such an edge makes a cycle too, but one whose other waits nobody drew."""
    for outer, inner in (pair for edge in edges for pair in (edge, edge[::-1])):
        task = graph.tasks.get(inner)
        if task and outer != inner and any(a.id == outer for a in graph.ancestors(task)):
            ancestor, descendant = keys.get(outer, outer), keys.get(inner, inner)
            raise TaskError(
                "task_graph_error",
                f"Task {descendant} “{task.subject}” is part of task {ancestor} "
                f"“{graph.tasks[outer].subject}”, so an edge between them would close a cycle. "
                "A parent already waits for its children.",
                cycle=cycle,
                ancestor=ancestor,
                descendant=descendant,
            )


def _check_depth(graph: Graph, task: Task) -> None:
    levels = len(graph.ancestors(task)) + 1 + sum(1 for _ in graph.generations(task.id))
    if levels > limits.NESTING:
        message = f"Tasks nest at most {limits.NESTING} levels deep. Choose a higher parent."
        raise TaskError("invalid_arguments", message, task_id=task.id)


def _place_edges(txn: Transaction, edges: list[Edge]) -> list[Task]:
    """Name each edge in the records where the layout's own program looks for it."""
    style, tasks = txn.backend.traits.edges, txn.graph.tasks
    wanted: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    for blocker, dependant in edges:
        if blocker in tasks and _writable(tasks.get(dependant)):
            cleared = style == "until_completed" and tasks[blocker].completed
            wanted[dependant, "blocked_by"][blocker] = not cleared
            if _writable(tasks[blocker]):
                wanted[blocker, "blocks"][dependant] = style != "dependant"
    placed: dict[str, Task] = {}
    for (task_id, side), named in wanted.items():
        task = placed.get(task_id) or tasks[task_id]
        current: tuple[str, ...] = getattr(task, side)
        ids = tuple(i for i, keep in (dict.fromkeys(current, True) | named).items() if keep)
        if ids != current:
            fields: dict[str, Any] = {side: ids}
            placed[task_id] = replace(task, **fields)
    txn.stage(placed)
    return list(placed.values())


def _writable(task: Task | None) -> bool:
    return task is not None and not task.damage and not task.gone
