"""Choosing which new links to leave out, so that no task waits for itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from graphstore.formats import progress
from graphstore.graph import Graph, walks
from graphstore.graph.links import Edge
from graphstore.plan_merge.links import TaskLink, links_of
from graphstore.task import Task, id_order

_REASONS = {
    "edge": "Waiting for {} would close a cycle.",
    "parent": "Being a child of {} would close a cycle.",
}


def links_to_cut(
    store: Graph, drafts: Mapping[str, Task], keys: Mapping[str, str]
) -> dict[TaskLink, str]:
    """The drafts' new links that must go, each with its reason. `keys` has the row of each id."""
    new = [link for task in drafts.values() for link in links_of(task) if not link.is_in(store)]
    if not new:
        return {}
    progress.announce("Looking for cycles")
    stored = {i: _outline(task, store.blockers.get(i, ())) for i, task in store.tasks.items()}
    graph = Graph()
    graph.apply(stored | {task.id: _outline(task, task.blocked_by) for task in drafts.values()})
    groups = walks.cycle_groups({task_id: graph.successors(task_id) for task_id in graph.tasks})
    if not groups:
        return {}
    group_of = {task_id: group for group in groups for task_id in group}

    def waits_in_groups(link: TaskLink) -> Iterator[Edge]:
        return ((a, b) for a, b in _waits(graph, link) if a in group_of.get(b, ()))

    def source_order(link: TaskLink) -> tuple[object, ...]:
        """Edges go in before parent links, and the order of the source's rows decides nothing."""
        return link.kind, id_order(keys[link.task]), id_order(keys[link.target])

    suspects = sorted((link for link in new if any(waits_in_groups(link))), key=source_order)
    for link in suspects:
        graph.apply({link.task: link.removed_from(graph.tasks[link.task])})
    cut = {}
    for link in suspects:
        before = graph.tasks[link.task]
        graph.apply({link.task: link.added_to(before)})
        waiters = defaultdict(set)
        for first, then in waits_in_groups(link):
            waiters[first].add(then)
        if any(_leads(graph, waiters[first], first, group_of[first]) for first in waiters):
            graph.apply({link.task: before})
            cut[link] = _REASONS[link.kind].format(keys[link.target])
    return cut


def _outline(task: Task, blockers: tuple[str, ...]) -> Task:
    return Task(task.id, "", blocked_by=blockers, parent=task.parent)


def _waits(graph: Graph, link: TaskLink) -> Iterator[Edge]:
    if link.kind == "edge":
        return graph.new_waits([(link.target, link.task)], [])
    return graph.new_waits([], [graph.tasks[link.task]])


def _leads(graph: Graph, starts: set[str], goal: str, within: set[str]) -> bool:
    """The search runs from both ends, so that growing a long chain costs only its shorter part."""
    near, far = (set(starts), [*starts], graph.successors), ({goal}, [goal], graph.prerequisites)
    while near[1] and far[1]:
        seen, stack, step = near
        following = within.intersection(step(stack.pop())) - seen
        if not following.isdisjoint(far[0]):
            return True
        seen |= following
        stack += following
        near, far = far, near
    return goal in starts
