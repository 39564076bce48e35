"""Choosing which new links to leave out, so that no task waits for itself."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

from graphstore.formats import progress
from graphstore.graph import walks
from graphstore.graph.dependencies import Links
from graphstore.plan_merge.links import TaskLink, links_of, without_links
from graphstore.task import Task, id_order

_REASONS = {
    "edge": "Waiting for {} would close a cycle.",
    "parent": "Being a child of {} would close a cycle.",
}


def links_to_cut(
    store: Links, drafts: Mapping[str, Task], keys: Mapping[str, str]
) -> dict[TaskLink, str]:
    """The drafts' new links that must go, each with its reason. `keys` has the row of each id."""
    new = [link for task in drafts.values() for link in links_of(task) if not link.is_in(store)]
    if not new:
        return {}
    progress.announce("Looking for cycles")
    stored = {i: _outline(task, store.blockers.get(i, ())) for i, task in store.tasks.items()}
    whole = stored | {task.id: _outline(task, task.blocked_by) for task in drafts.values()}
    graph = Links()
    graph.relink(whole)
    groups = walks.cycle_groups({task_id: graph.successors(task_id) for task_id in graph.tasks})
    if not groups:
        return {}
    group_of = {task_id: group for group in groups for task_id in group}

    def closes_cycle(link: TaskLink) -> bool:
        waiters = _waiters(graph, link, group_of)
        return any(_leads(graph, waiters[first], first, group_of[first]) for first in waiters)

    def source_order(link: TaskLink) -> tuple[object, ...]:
        """Edges go in before parent links, and the order of the source's rows decides nothing."""
        return link.kind, id_order(keys[link.task]), id_order(keys[link.target])

    suspects = sorted((link for link in new if _waiters(graph, link, group_of)), key=source_order)
    absent = set(suspects)
    graph.relink({i: without_links(whole[i], absent) for i in {link.task for link in suspects}})
    # No edge into a task decides whether another one closes a cycle, so they go in together.
    for (_, task_id), together in groupby(suspects, key=lambda link: (link.kind, link.task)):
        tried = list(together)
        absent.difference_update(tried)
        graph.relink({task_id: without_links(whole[task_id], absent)})
        if closing := list(filter(closes_cycle, tried)):
            absent.update(closing)
            graph.relink({task_id: without_links(whole[task_id], absent)})
    cut = (link for link in suspects if link in absent)
    return {link: _REASONS[link.kind].format(keys[link.target]) for link in cut}


def _outline(task: Task, blockers: tuple[str, ...]) -> Task:
    return Task(task.id, "", blocked_by=blockers, parent=task.parent)


def _waiters(graph: Links, link: TaskLink, group_of: Mapping[str, set[str]]) -> dict[str, set[str]]:
    """For each task, those in its cycle group that this link makes wait for it."""
    edges = [(link.target, link.task)] if link.kind == "edge" else []
    waiters = defaultdict(set)
    for first, then in graph.new_waits(edges, [] if edges else [graph.tasks[link.task]]):
        if first in group_of.get(then, ()):
            waiters[first].add(then)
    return waiters


def _leads(graph: Links, starts: set[str], goal: str, within: set[str]) -> bool:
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
