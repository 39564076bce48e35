"""Cycles and stuck tasks, worked out on demand and only where changes could have made any."""

from collections.abc import Set
from copy import copy
from typing import Self

from graphstore.graph import walks
from graphstore.graph.task_states import TaskStates
from graphstore.task import State, id_order

DEAD_ENDS: tuple[State, ...] = ("failed", "aborted", "abandoned", "invalid")
WAITING: tuple[State, ...] = ("blocked", "held")


class StuckIndex:
    def __init__(self, graph: TaskStates) -> None:
        self._graph = graph
        self._changes = graph.observe()
        self._cycle_groups = walks.cycle_groups({i: graph.successors(i) for i in graph.tasks})
        self._recompute()

    @property
    def cycles(self) -> list[list[str]]:
        """One cycle from each group, as ids that each wait for the next, back to the first."""
        self.catch_up()
        return self._cycles

    @property
    def circular(self) -> set[str]:
        """The tasks that wait, through others, for themselves."""
        self.catch_up()
        return self._circular

    @property
    def stuck(self) -> set[str]:
        """The blocked tasks that only a person can free. The set is replaced if it changes."""
        self.catch_up()
        return self._stuck

    def stuck_only_behind(self, dead_ends: Set[str]) -> set[str]:
        """The stuck tasks that have no other cause than these."""
        return self.stuck - walks.region(self._causes() - dead_ends, self._kept_waiting).keys()

    def copy_for(self, graph: TaskStates) -> Self:
        """The index of a copy of the graph. What it holds is only ever replaced, so is shared."""
        index = copy(self)
        index._graph, index._changes = graph, graph.observe()
        index._changes.add(self._changes)
        return index

    def catch_up(self) -> None:
        if not self._changes.touched:
            return
        graph, delta = self._graph, self._changes.take()
        on_cycles = set().union(*self._cycle_groups)
        if delta.rewired:
            # A new cycle passes through a rewired task, or through one that inherits from it.
            heads = [i for r in delta.rewired for i in (r, *graph.descendants(r))]
            self._cycle_groups = walks.cycle_groups(
                walks.region([*heads, *on_cycles], graph.successors)
            )
            on_cycles = on_cycles.union(*self._cycle_groups)
        if not on_cycles.isdisjoint(delta.touched) or any(map(self._matters, delta.touched)):
            self._recompute()

    def _matters(self, task_id: str) -> bool:
        """Whether a change to this task could make any task stuck, or free one."""
        graph, hopeless = self._graph, self._hopeless
        state = graph.states.get(task_id)
        if task_id in hopeless or state in DEAD_ENDS or task_id in graph.absent:
            return True
        return (
            bool(hopeless)
            and state in WAITING
            and not hopeless.isdisjoint(graph.obstacles(task_id))
        )

    def _recompute(self) -> None:
        graph = self._graph
        firsts = {min(group, key=id_order): group for group in self._cycle_groups}
        self._cycles = [
            walks.shortest_path(first, first, graph.prerequisites, firsts[first])
            for first in sorted(firsts, key=id_order)
        ]
        # A cycle with a started or finished member will not hold anything up for ever.
        waiting = {i for group in self._cycle_groups for i in group if graph.states[i] in WAITING}
        live = {i: [o for o in graph.obstacles(i) if o in waiting] for i in waiting}
        self._circular: set[str] = set().union(*walks.cycle_groups(live))
        self._hopeless = set(walks.region(self._causes(), self._kept_waiting))
        self._stuck = self._hopeless & graph.by_state["blocked"]

    def _causes(self) -> set[str]:
        graph = self._graph
        return self._circular.union(graph.absent, *(graph.by_state[s] for s in DEAD_ENDS))

    def _kept_waiting(self, task_id: str) -> list[str]:
        return [i for i in self._graph.obstructed(task_id) if self._graph.states[i] in WAITING]
