"""Turning the steps of a plan into implied edges, which give way to those that it states."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby, product
from typing import Literal

from graphstore.formats.plan import EDGES, ParsedPlan, too_many_edges
from graphstore.graph import walks
from graphstore.graph.dependencies import Edge

OrderBy = Literal["heading", "line"]

_BY_HEADING = "The plan is ordered by heading, so each section waits for the one above it."
_OUT_OF_TURN = "It comes earlier in the plan's order, and a task between them was done out of turn."
_BY_LINE = "The plan is ordered by line, so each task waits for the one above it."


def order_by(plan: ParsedPlan, by: OrderBy) -> None:
    """Give any plan the order of its rows, or of their phases."""
    if by == "line":
        order_by_line(plan, _BY_LINE)
        return
    roots = (key for key, task in plan.rows.items() if task.parent not in plan.rows)
    sections = groupby(roots, key=lambda key: plan.rows[key].phase)
    order = ImpliedOrder(plan)
    order.add_steps((list(keys) for _, keys in sections), _BY_HEADING)
    order.apply()


def order_by_line(plan: ParsedPlan, rule: str) -> None:
    """Chain the tasks of each parent. A child inherits what its parent waits for."""
    siblings: dict[str | None, list[str]] = defaultdict(list)
    for key, task in plan.rows.items():
        siblings[task.parent if task.parent in plan.rows else None].append(key)
    order = ImpliedOrder(plan)
    for keys in siblings.values():
        order.add_steps(([key] for key in keys), rule)
    order.apply()


class PairCount:
    """A few words can join two long lists of tasks, so pairs are counted before they are made."""

    def __init__(self) -> None:
        self._count = 0

    def add(self, pairs: int, line: int | None = None) -> None:
        self._count += pairs
        if self._count > EDGES:
            raise too_many_edges(line)


class ImpliedOrder:
    """Collects steps. Call `apply` once the plan has all of its rows and stated edges.

    Nothing waits for an `optional` or an abandoned task, since that may never be completed.
    Every tool starts at its first open task, so one that was completed out of turn frees nothing.
    """

    def __init__(self, plan: ParsedPlan, optional: Collection[str] = ()) -> None:
        self._plan = plan
        self._optional = optional
        self._rules: dict[Edge, str] = {}
        self._pairs = PairCount()

    def add_steps(
        self, steps: Iterable[Sequence[str]], rule: str, after: Sequence[str] = ()
    ) -> Sequence[str]:
        """Make each step wait for the one before. Return what a further step would wait for."""
        rows = self._plan.rows
        for step in steps:
            self._pairs.add(len(after) * len(step))
            for edge in product(after, step):
                self._rules.setdefault(edge, rule)
            needed = (key for key in step if key not in self._optional)
            after = [key for key in needed if rows[key].status != "abandoned"] or after
        return after

    def apply(self) -> None:
        """Add the edges to the plan, but none that would close a cycle."""
        rules = self._rules
        cycles = walks.cycle_groups(_graph(self._plan, chain(self._plan.edges, rules)))
        if cycles:
            rules = self._without(cycles)
        for edge, rule in chain(rules.items(), self._past_completed(rules)):
            self._plan.imply(*edge, rule)

    def _past_completed(self, rules: dict[Edge, str]) -> Iterator[tuple[Edge, str]]:
        """Make each open task wait for the open ones that its completed blockers came after.

        Such an edge repeats a longer path, so it closes no cycle and gives no card another rank.
        """
        rows = self._plan.rows
        links = chain(rules, ((key, task.parent) for key, task in rows.items() if task.parent))
        if not any(b in rows and rows[b].completed and not rows[a].finished for a, b in links):
            return
        graph = _graph(self._plan, rules)
        open_before: dict[str, dict[str, None]] = defaultdict(dict)  # the nearest, for each node
        for node in _positions(graph):
            task, before = rows[node[1:]], open_before.pop(node, {})
            if not task.finished and node == _start(task.id):
                yield from (((blocker, task.id), _OUT_OF_TURN) for blocker in before)
                continue
            if not task.finished:
                before = {} if task.id in self._optional else {task.id: None}
            else:
                self._pairs.add(len(before) * len(graph[node]))
            for following in graph[node]:
                open_before[following] |= before

    def _without(self, cycles: list[set[str]]) -> dict[Edge, str]:
        """A task that states a later blocker leaves its place, and the others close the gap."""
        group = {node: number for number, nodes in enumerate(cycles) for node in nodes}
        position = _positions(_graph(self._plan, self._plan.edges))
        last = len(position)  # for what is on or behind a cycle of stated edges

        def goes_forward(blocker: str, dependant: str) -> bool:
            return position.get(_end(blocker), last) < position.get(_start(dependant), last)

        kept: dict[Edge, str] = {}
        blockers: dict[str, dict[str, None]] = defaultdict(dict)
        for (blocker, dependant), rule in self._rules.items():
            found = [blocker]
            on_cycle = group.get(_end(blocker), -1) == group.get(_start(dependant))
            if on_cycle and not goes_forward(blocker, dependant):
                self._pairs.add(len(blockers[blocker]))
                found = [key for key in blockers[blocker] if goes_forward(key, dependant)]
            for key in found:
                blockers[dependant][key] = None
                kept.setdefault((key, dependant), rule)
        return kept


def _start(key: str) -> str:
    return "<" + key


def _end(key: str) -> str:
    return ">" + key


def _graph(plan: ParsedPlan, edges: Iterable[Edge]) -> dict[str, list[str]]:
    """Each task has a start and an end, between which lie those of its children."""
    graph: dict[str, list[str]] = {}
    for key in plan.rows:
        graph[_start(key)], graph[_end(key)] = [_end(key)], []
    for key, task in plan.rows.items():
        if task.parent in plan.rows:
            graph[_start(task.parent)].append(_start(key))
            graph[_end(key)].append(_end(task.parent))
    for blocker, dependant in edges:
        if blocker in plan.rows and dependant in plan.rows:
            graph[_end(blocker)].append(_start(dependant))
    return graph


def _positions(graph: dict[str, list[str]]) -> dict[str, int]:
    """Number the nodes in the order given, except that none comes before what it waits for."""
    nodes = list(graph)
    index = {node: number for number, node in enumerate(nodes)}
    unmet = Counter(chain.from_iterable(graph.values()))
    ready = [index[node] for node in nodes if not unmet[node]]
    position: dict[str, int] = {}
    while ready:
        node = nodes[heapq.heappop(ready)]
        position[node] = len(position)
        for following in graph[node]:
            unmet[following] -= 1
            if not unmet[following]:
                heapq.heappush(ready, index[following])
    return position
