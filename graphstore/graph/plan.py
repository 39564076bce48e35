"""The unfinished work as a schedule."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import chain

from graphstore.graph import walks
from graphstore.graph.claim_order import Rank, claim_rank
from graphstore.graph.graph import Graph
from graphstore.graph.stuck_index import DEAD_ENDS
from graphstore.results import Bottleneck, Forecast, Plan
from graphstore.task import Task, id_order

SortKey = Callable[[str], Rank]
# The milliseconds of work on a task before its last claim, such as before a question or a review.
EarlierWork = Callable[[Task], int]
Edges = dict[str, Collection[str]]

BOTTLENECKS = 10
_SAMPLES = 50  # The latest durations say most about the next ones, and each costs a read.
_STEPS = 250_000  # This is enough to count for every task of any plan of 1,000.


class Schedule:
    """The unfinished tasks in waves. The tasks of one wave can run side by side."""

    def __init__(self, graph: Graph, goals: Iterable[str] | None = None) -> None:
        self.graph = graph
        self.edges = graph.unfinished()
        if goals is not None:
            needed = walks.region(self.edges.keys() & goals, self._obstacles)
            self.edges = self._among(needed)
        self.waves = walks.waves(self.edges)
        self.order = list(chain.from_iterable(self.waves))

    def plan(self, agents: int, now: int, earlier_work: EarlierWork = lambda _: 0) -> Plan:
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
            forecast=self._forecast(agents, now, claim_order, earlier_work),
        )

    def _obstacles(self, node: str) -> list[str]:
        return [other for other in self.graph.obstacles(node) if other in self.edges]

    def _among(self, nodes: Collection[str]) -> Edges:
        kept = (node for node in self.edges if node in nodes)
        return {node: [other for other in self.edges[node] if other in nodes] for node in kept}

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

    def _forecast(
        self, agents: int, now: int, claim_order: SortKey, earlier_work: EarlierWork
    ) -> Forecast:
        done = [self.graph.tasks[task_id] for task_id in self.graph.by_state["completed"]]
        timed = [
            (t.completed_at, t.started_at, t.id) for t in done if t.completed_at and t.started_at
        ]
        spans = [
            end - start + earlier_work(self.graph.tasks[task_id])
            for end, start, task_id in heapq.nlargest(_SAMPLES, timed)
            if end > start
        ]
        edges = self._unattended()
        left_out = len(self.edges) - len(edges)
        if not spans:
            return Forecast(agents, None, None, 0, left_out)
        typical = sorted(spans)[len(spans) // 2]
        running = (self.graph.tasks[i] for i in self.graph.by_state["in_progress"] if i in edges)
        spent = {task.id: now - task.started_at for task in running if task.started_at}
        # An overdue task is not about to end: nothing is known of it, so it counts in full.
        left = {node: typical - time for node, time in spent.items() if 0 <= time < typical}
        total = self._simulate(edges, agents, lambda node: left.get(node, typical), claim_order)
        seconds = total / 1000 if edges or not left_out else None
        overdue = sum(time >= typical for time in spent.values())
        return Forecast(agents, seconds, typical / 1000, len(spans), left_out, overdue)

    def _unattended(self) -> Edges:
        """The work that agents can finish without a person, or a date, letting it go on."""
        graph = self.graph
        stopped = graph.stuck_index.stuck.union(
            graph.requested, *(graph.by_state[state] for state in (*DEAD_ENDS, "held"))
        )
        behind = walks.region(self.edges.keys() & stopped, self.edges.__getitem__)
        return self._among(self.edges.keys() - behind.keys()) if behind else self.edges

    def _simulate(
        self, edges: Edges, agents: int, remaining: Callable[[str], int], claim_order: SortKey
    ) -> int:
        """Milliseconds until the last task ends, if agents take them as `claim_next` would."""
        tasks = self.graph.tasks

        def rank(node: str) -> tuple[bool, Rank, str]:
            return tasks[node].status != "in_progress", claim_order(node), node

        unmet = Counter(chain.from_iterable(edges.values()))
        ready = sorted(rank(node) for node in edges if node not in unmet)
        running: list[tuple[int, str]] = []
        clock = 0
        while ready or running:
            while ready and len(running) < agents:
                node = heapq.heappop(ready)[-1]
                heapq.heappush(running, (clock + remaining(node), node))
            clock, node = heapq.heappop(running)
            for following in edges[node]:
                unmet[following] -= 1
                if not unmet[following]:
                    heapq.heappush(ready, rank(following))
        return clock
