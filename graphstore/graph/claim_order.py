"""The order in which tasks are handed out: priority, longest chain behind, then age."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from graphstore.graph.task_states import TaskStates
from graphstore.task import FINISHED, Task, id_order

Rank = tuple[int, int, int, str, str]  # ends with the id
Filter = tuple[str | None, str | None]  # an assignee and a label


def claim_rank(task: Task, chain: int) -> Rank:
    """The lowest rank is claimed first. `chain` is the length that `ClaimQueue.chain` gives."""
    return task.priority, -chain, task.created_at or 0, id_order(task.id), task.id


class ClaimQueue:
    """Heaps of ready tasks, one for each filter in use. An outdated entry is dropped when met."""

    def __init__(self, graph: TaskStates, stuck: Callable[[], set[str]]) -> None:
        self._graph = graph
        self._stuck = stuck
        self._changes = graph.observe()
        # If a task's chain length is here, so is that of everything that it obstructs.
        self._chains: dict[str, int] = {}
        self._heaps: dict[Filter, list[Rank]] = {}

    def take_chains(self, original: "ClaimQueue") -> None:
        """Start from what the queue of the graph that this one copies has worked out."""
        self._chains = original._chains.copy()
        self._changes.add(original._changes)

    def next_for(self, agent: str, label: str | None, now: int) -> Task | None:
        self.catch_up()
        ranks = [self._head((None, label)), self._head((agent, label))]
        ranks += [self.rank(task) for task in self.lapsed(now) if _has_label(task, label)]
        best = min(filter(None, ranks), default=None)
        return self._graph.tasks[best[-1]] if best else None

    def listing(self, agent: str, label: str | None, now: int) -> list[Task]:
        """What `next_for` chooses from, best first, and then the tasks meant for other agents."""
        ready = [self._graph.tasks[task_id] for task_id in self._graph.by_state["ready"]]
        reserved = {task.id for task in ready if task.owner not in (None, agent)}
        tasks = [task for task in (*ready, *self.lapsed(now)) if _has_label(task, label)]
        return sorted(tasks, key=lambda task: (task.id in reserved, self.rank(task)))

    def on_offer(self, label: str | None, now: int) -> int:
        """How many tasks any agent could take. Outdated entries can make it a little too high."""
        self.catch_up()
        ready = len(self._heaps[None, label]) if self._head((None, label)) else 0
        return ready + sum(_has_label(task, label) for task in self.lapsed(now))

    def has_assigned(self, agent: str, label: str | None) -> bool:
        """Whether a ready task is meant for this agent alone. Call `catch_up` first."""
        return self._head((agent, label)) is not None

    def lapsed(self, now: int) -> list[Task]:
        """Tasks whose lease has run out, and that another agent could start."""
        graph = self._graph
        claimed = [graph.tasks[task_id] for task_id in graph.by_state["in_progress"]]
        expired = [task for task in claimed if graph.pauses.is_overdue(task, now)]
        return [task for task in expired if graph.can_start(task)]

    def outlook(self, label: str | None) -> Literal["waiting", "stuck", "finished"]:
        """Why there is nothing to hand out."""
        graph, by_state = self._graph, self._graph.by_state
        if self._any(by_state["in_progress"], label) or self._any(by_state["ready"], label):
            return "waiting"
        deferred = (i for head in graph.deferred for i in (head, *graph.descendants(head)))
        if self._any((i for i in deferred if graph.states[i] == "held"), label):
            return "waiting"
        may_move = by_state["in_progress"] or by_state["ready"] or graph.deferred
        if may_move and self._any(by_state["blocked"] - self._stuck(), label):
            return "waiting"
        return "finished" if self.finished(label) else "stuck"

    def finished(self, label: str | None) -> bool:
        return not any(
            self._any(ids, label)
            for state, ids in self._graph.by_state.items()
            if state not in FINISHED
        )

    def rank(self, task: Task) -> Rank:
        return claim_rank(task, self.chain(task.id))

    def run_rank(self, task: Task, oldest: bool) -> tuple[bool, Rank]:
        """A runner merges approved work first. With `oldest`, it goes by age alone."""
        by_age = (0, 0, task.created_at or 0, id_order(task.id), task.id)
        return not task.awaits_merge, by_age if oldest else self.rank(task)

    def chain(self, task_id: str) -> int:
        """The number of tasks in the longest line of unfinished work that starts here."""
        self.catch_up()
        chains = self._chains
        stack: list[tuple[str, Sequence[str] | None]] = [(task_id, None)]
        while stack:
            node, behind = stack.pop()
            if behind is not None:
                chains[node] = 1 + max([chains[i] for i in behind])
            elif node not in chains:
                chains[node] = 1  # This stands for a leaf, and ends the walk round a cycle.
                if behind := self._graph.obstructed(node):
                    stack.append((node, behind))
                    stack += [(i, None) for i in behind if i not in chains]
        return chains[task_id]

    def longest_chain(self) -> int:
        """The length of the critical path. Only chains that a change has reached are redone."""
        self.catch_up()
        for state, ids in self._graph.by_state.items():
            if state not in FINISHED:
                for task_id in ids.difference(self._chains):
                    self.chain(task_id)
        return max(self._chains.values(), default=0)

    def _any(self, ids: Iterable[str], label: str | None) -> bool:
        return any(_has_label(self._graph.tasks[task_id], label) for task_id in ids)

    def catch_up(self) -> None:
        if not self._changes.touched:
            return
        graph, delta = self._graph, self._changes.take()
        outdated = self._forget_chains(delta.rewired | delta.chain_changed)
        ready = graph.by_state["ready"]
        self._heaps = {
            key: heap for key, heap in self._heaps.items() if len(heap) < 2 * len(ready) + 64
        }
        for task_id in (delta.touched | outdated) & ready:
            task = graph.tasks[task_id]
            for label in (None, *task.labels):
                if (heap := self._heaps.get((task.owner, label))) is not None:
                    heapq.heappush(heap, self.rank(task))

    def _forget_chains(self, changed: set[str]) -> set[str]:
        forgotten = set(changed)
        stack = list(changed) if self._chains else []
        while stack:
            node = stack.pop()
            self._chains.pop(node, None)
            earlier = [i for i in self._graph.prerequisites(node) if i in self._chains]
            stack += [i for i in earlier if i not in forgotten]
            forgotten.update(earlier)
        return forgotten

    def _head(self, wanted: Filter) -> Rank | None:
        tasks, ready = self._graph.tasks, self._graph.by_state["ready"]
        heap = self._heaps.get(wanted)
        if heap is None:
            heap = sorted([self.rank(tasks[i]) for i in ready if _matches(tasks[i], wanted)])
            self._heaps[wanted] = heap
        while heap:
            task = tasks[heap[0][-1]] if heap[0][-1] in ready else None
            if task and _matches(task, wanted) and self.rank(task) == heap[0]:
                return heap[0]
            heapq.heappop(heap)
        return None


def _has_label(task: Task, label: str | None) -> bool:
    return label is None or label in task.labels


def _matches(task: Task, wanted: Filter) -> bool:
    return task.owner == wanted[0] and _has_label(task, wanted[1])
