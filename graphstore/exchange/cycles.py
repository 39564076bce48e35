"""Choosing which new links to leave out, so that no task waits for itself.

Each task is two events, its start and its end. An edge runs from the blocker's end to the
dependant's start, and a child runs within its parent. A cycle of waits is a cycle of events.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from graphstore.graph import walks

Arc = tuple[str, str]
Arcs = dict[str, list[str]]


class TaskLink(NamedTuple):
    kind: Literal["edge", "parent"]
    task: str
    target: str  # its blocker or its parent

    def arcs(self) -> tuple[Arc, ...]:
        if self.kind == "edge":
            return ((f">{self.target}", f"<{self.task}"),)
        return (f"<{self.target}", f"<{self.task}"), (f">{self.task}", f">{self.target}")


def untangle(
    old: Iterable[TaskLink], new: Sequence[TaskLink], order: Callable[[TaskLink], Any]
) -> list[TaskLink]:
    """The new links that must go. Edges are placed before parent links, and each in `order`."""
    settled = [arc for link in old for arc in link.arcs()]
    events = _events([*settled, *(arc for link in new for arc in link.arcs())])
    group_of = {event: n for n, group in enumerate(walks.cycle_groups(events)) for event in group}
    if not group_of:
        return []

    def tangled(arcs: Iterable[Arc]) -> list[Arc]:
        return [(a, b) for a, b in arcs if group_of.get(a, -1) == group_of.get(b, -2)]

    lifetimes = [(event, f">{event[1:]}") for event in group_of if event[0] == "<"]
    web = _Web(tangled([*settled, *lifetimes]))
    suspects = [link for link in new if tangled(link.arcs())]
    suspects.sort(key=lambda link: (link.kind == "parent", order(link)))
    return [link for link in suspects if not web.admit(tangled(link.arcs()))]


def _events(arcs: list[Arc]) -> Arcs:
    events: Arcs = {}
    for task_id in {event[1:] for arc in arcs for event in arc}:
        events[f"<{task_id}"] = [end := f">{task_id}"]
        events[end] = []
    for first, then in arcs:
        events[first].append(then)
    return events


class _Web:
    def __init__(self, arcs: Iterable[Arc]) -> None:
        self._after: Arcs = defaultdict(list)
        self._before: Arcs = defaultdict(list)
        for arc in arcs:
            self._add(*arc)

    def admit(self, arcs: list[Arc]) -> bool:
        """Add all of the arcs, or none if they would close a cycle."""
        for number, (first, then) in enumerate(arcs):
            if self._leads(then, first):
                for earlier, later in arcs[:number]:
                    self._after[earlier].pop()
                    self._before[later].pop()
                return False
            self._add(first, then)
        return True

    def _add(self, first: str, then: str) -> None:
        self._after[first].append(then)
        self._before[then].append(first)

    def _leads(self, start: str, goal: str) -> bool:
        """Searches from both ends, so that growing a long chain costs its shorter part."""
        near, far = ({start}, [start], self._after), ({goal}, [goal], self._before)
        while start != goal and near[1] and far[1]:
            seen, stack, arcs = near
            for event in arcs[stack.pop()]:
                if event in far[0]:
                    return True
                if event not in seen:
                    seen.add(event)
                    stack.append(event)
            near, far = far, near
        return start == goal
