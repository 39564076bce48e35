"""The unfinished work as a schedule."""

import heapq
from collections import Counter
from collections.abc import Collection
from itertools import chain

from graphstore.graph import walks
from graphstore.graph.graph import Graph
from graphstore.results import Bottleneck, Forecast, Plan
from graphstore.task import id_order

BOTTLENECKS = 10
_SAMPLES = 200  # the latest durations say most about the next ones
_STEPS = 250_000  # enough to count for every task of any plan of 1,000


class Schedule:
    """Waves and chain lengths of the unfinished tasks."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.edges = graph.unfinished()
        self.waves = walks.waves(self.edges)
        self.order = list(chain.from_iterable(self.waves))

    def plan(self, agents: int, now: int) -> Plan:
        chains = self._chains()
        return Plan(
            order=self.order,
            waves=self.waves,
            critical_path=self._critical_path(chains),
            bottlenecks=self._bottlenecks(),
            unplannable=sorted(self.edges.keys() - self.order, key=id_order),
            forecast=self._forecast(agents, now, chains),
        )

    def _chains(self) -> dict[str, int]:
        chains = dict.fromkeys(self.edges, 0)
        for node in reversed(self.order):
            chains[node] = 1 + max([chains[i] for i in self.edges[node]], default=0)
        return chains

    def _critical_path(self, chains: dict[str, int]) -> list[str]:
        path: list[str] = []
        options: Collection[str] = self.waves[0] if self.waves else ()
        while options and chains[step := max(options, key=chains.__getitem__)]:
            path.append(step)
            options = self.edges[step]
        return path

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
            bounds[node] = min(sum([1 + bounds[i] for i in self.edges[node]]), len(self.edges))
        return bounds

    def _forecast(self, agents: int, now: int, chains: dict[str, int]) -> Forecast:
        done = [self.graph.tasks[task_id] for task_id in self.graph.by_state["completed"]]
        timed = [(t.completed_at, t.started_at) for t in done if t.completed_at and t.started_at]
        spans = [end - start for end, start in heapq.nlargest(_SAMPLES, timed) if end > start]
        if not spans:
            return Forecast(agents, None, None, 0)
        typical = sorted(spans)[len(spans) // 2]
        total = self._simulate(agents, typical, now, chains)
        return Forecast(agents, total / 1000, typical / 1000, len(spans))

    def _simulate(self, agents: int, typical: int, now: int, chains: dict[str, int]) -> int:
        """Milliseconds until the last task ends, if agents take them as `claim_next` would."""
        tasks = self.graph.tasks

        def rank(node: str) -> tuple[bool, int, int, str]:
            return tasks[node].status != "in_progress", tasks[node].priority, -chains[node], node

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
