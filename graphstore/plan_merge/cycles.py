"""Choosing which new links to leave out, so that no task waits for itself."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby

from graphstore import progress
from graphstore.graph import walks
from graphstore.graph.dependencies import Links
from graphstore.plan_merge.links import TaskLink, links_of, with_note, without_links
from graphstore.task import Task, id_order

_REASONS = {
    "edge": "Waiting for {} would close a cycle.",
    "parent": "Being a child of {} would close a cycle.",
}


def cut_link(task: Task, link: TaskLink, reason: str) -> Task:
    """Nobody wrote an implied edge, so its loss needs no note."""
    rest = without_links(task, [link])
    return rest if _is_implied(task, link) else with_note(rest, reason)


def links_to_cut(
    store: Links, drafts: Mapping[str, Task], keys: Mapping[str, str]
) -> dict[TaskLink, str]:
    """The drafts' links that must go, each with its reason. `keys` has the row of each id.

    A link that the store has stays, unless it is only implied.
    """
    new = [
        link
        for task in drafts.values()
        for link in links_of(task)
        if not link.is_in(store) or _is_implied(task, link)
    ]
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

    def key(task_id: str) -> str:
        return keys.get(task_id, task_id)

    def weakness(link: TaskLink) -> int:
        """The weakest links go in last, so they are the ones that give way."""
        task = drafts[link.task]
        if _is_implied(task, link):
            return 3
        if link.kind == "parent":
            return 1
        parent = whole.get(task.parent or "")
        repeats = parent and _repeats(key(link.target), key(parent.id), map(key, parent.blocked_by))
        return 2 if repeats else 0

    def source_order(link: TaskLink) -> tuple[object, ...]:
        """The order of the source's rows decides nothing."""
        return weakness(link), id_order(key(link.task)), id_order(key(link.target))

    suspects = sorted((link for link in new if _waiters(graph, link, group_of)), key=source_order)
    absent = set(suspects)
    graph.relink({i: without_links(whole[i], absent) for i in {link.task for link in suspects}})
    # No edge into a task decides whether another one closes a cycle, so they go in together.
    for (_, task_id), together in groupby(suspects, key=lambda link: (weakness(link), link.task)):
        tried = list(together)
        absent.difference_update(tried)
        graph.relink({task_id: without_links(whole[task_id], absent)})
        if closing := list(filter(closes_cycle, tried)):
            absent.update(closing)
            graph.relink({task_id: without_links(whole[task_id], absent)})
    cut = (link for link in suspects if link in absent)
    return {link: _REASONS[link.kind].format(key(link.target)) for link in cut}


def _is_implied(task: Task, link: TaskLink) -> bool:
    return link.kind == "edge" and link.target in task.implied_blockers


def _repeats(blocker: str, parent: str, parents_blockers: Iterable[str]) -> bool:
    """Whether a child's blocker is only a copy of one of its parent's.

    Task Master often copies "3" from task 5 to its subtasks, where that means the sibling 5.3.
    """
    number = blocker.removeprefix(f"{parent}.")
    return any(number == other.rpartition("/")[2] for other in parents_blockers)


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
