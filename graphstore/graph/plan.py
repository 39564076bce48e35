"""The unfinished work as a schedule."""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import chain

from graphstore.graph import walks
from graphstore.graph.claim_order import Rank, claim_rank
from graphstore.graph.graph import Graph
from graphstore.results import Bottleneck, Forecast, Plan
from graphstore.task import id_order

SortKey = Callable[[str], Rank]

BOTTLENECKS = 10
_SAMPLES = 200  # The latest durations say most about the next ones.
_STEPS = 250_000  # This is enough to count for every task of any plan of 1,000.


class Schedule:
    """The unfinished tasks in waves. The tasks of one wave can run side by side."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.edges = graph.unfinished()
        self.waves = walks.waves(self.edges)
        self.order = list(chain.from_iterable(self.waves))

    def plan(self, agents: int, now: int) -> Plan:
        """The plan lists each wave in the order in which its tasks would be claimed."""
        unplannable = sorted(self.edges.keys() - self.order, key=id_order)
        claim_order = self._claim_order(unplannable)
        waves = [sorted(wave, key=claim_order) for wave in self.waves]
        return Plan(
            order=list(chain.from_iterable(waves)),
            waves=waves,
            critical_path=self._critical_path(waves),
            bottlenecks=self._bottlenecks(),
            unplannable=unplannable,
            forecast=self._forecast(agents, now, claim_order),
        )

    def _claim_order(self, unplannable: list[str]) -> SortKey:
        """The waves give all chain lengths in one pass, in a third of the claim queue's time."""
        tasks = self.graph.tasks
        chains = {node: self.graph.queue.chain(node) for node in unplannable}
        for node in reversed(self.order):
            behind = self.edges[node]
            chains[node] = 1 + max(map(chains.__getitem__, behind)) if behind else 1
        return lambda node: claim_rank(tasks[node], chains[node])

    def _critical_path(self, waves: list[list[str]]) -> list[str]:
        """Every task waits for one in the wave before its own, so the path is found backwards."""
        path: list[str] = []
        for wave in reversed(waves):
            for node in wave:
                if not path or path[-1] in self.edges[node]:
                    path.append(node)
                    break
        return path[::-1]

    def _bottlenecks(self) -> list[Bottleneck]:
        """Of the tasks that wait for no other, those that hold up the most.

        Counting for them all is quadratic, so a huge tangled plan counts only the likeliest.
        """
        bounds, budget = self._bounds(), max(BOTTLENECKS * len(self.edges), _STEPS)
        heads = sorted(self.waves[0] if self.waves else (), key=bounds.__getitem__, reverse=True)
        best: list[tuple[int, int, str]] = []  # a heap
        for place, head in enumerate(heads):
            if budget <= 0 or bounds[head] <= (best[0][0] if len(best) == BOTTLENECKS else 0):
                break
            count = len(walks.region([head], self.edges.__getitem__)) - 1
            budget -= count
            push = heapq.heappush if len(best) < BOTTLENECKS else heapq.heappushpop
            push(best, (count, -place, head))
        tasks = self.graph.tasks
        return [Bottleneck(i, tasks[i].subject, n) for n, _, i in sorted(best, reverse=True)]

    def _bounds(self) -> dict[str, int]:
        """The most tasks that each could hold up: one reached in two ways is counted twice."""
        bounds = dict.fromkeys(self.edges, len(self.edges))
        for node in reversed(self.order):
            behind = self.edges[node]
            bounds[node] = min(len(behind) + sum(map(bounds.__getitem__, behind)), len(self.edges))
        return bounds

    def _forecast(self, agents: int, now: int, claim_order: SortKey) -> Forecast:
        done = [self.graph.tasks[task_id] for task_id in self.graph.by_state["completed"]]
        timed = [(t.completed_at, t.started_at) for t in done if t.completed_at and t.started_at]
        spans = [end - start for end, start in heapq.nlargest(_SAMPLES, timed) if end > start]
        if not spans:
            return Forecast(agents, None, None, 0)
        typical = sorted(spans)[len(spans) // 2]
        total = self._simulate(agents, typical, now, claim_order)
        return Forecast(agents, total / 1000, typical / 1000, len(spans))

    def _simulate(self, agents: int, typical: int, now: int, claim_order: SortKey) -> int:
        """Milliseconds until the last task ends, if agents take them as `claim_next` would."""
        tasks = self.graph.tasks

        def rank(node: str) -> tuple[bool, Rank, str]:
            return tasks[node].status != "in_progress", claim_order(node), node

        def remaining(node: str) -> int:
            started = tasks[node].started_at if tasks[node].status == "in_progress" else None
            return max(typical - (now - started), 0) if started else typical

        unmet = Counter(chain.from_iterable(self.edges.values()))
        ready = sorted(rank(node) for node in self.edges if node not in unmet)
        running: list[tuple[int, str]] = []
        clock = 0
        while ready or running:
            while ready and len(running) < agents:
                node = heapq.heappop(ready)[-1]
                heapq.heappush(running, (clock + remaining(node), node))
            clock, node = heapq.heappop(running)
            for following in self.edges[node]:
                unmet[following] -= 1
                if not unmet[following]:
                    heapq.heappush(ready, rank(following))
        return clock
