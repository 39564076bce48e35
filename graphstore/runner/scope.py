"""The part of the graph that a run has chosen, as the store last showed it."""

import time
from collections import ChainMap
from collections.abc import Container, Sequence
from itertools import chain

from msgspec.structs import replace

from graphstore.graph import Graph, walks
from graphstore.live.task_map import TaskMap
from graphstore.results import GraphView, Problem, TaskView, Update
from graphstore.task import FINISHED, Task, id_order


class Scope:
    """An update costs what it changes, unless it changes the edges that `until` follows.

    `graph` is the core's own, fed with the store's views. It says what waits for what.
    """

    def __init__(
        self, view: GraphView, agent: str, label: str | None, until: Sequence[str], worktrees: bool
    ) -> None:
        self._map = TaskMap(view.tasks, view.gone)
        self.tasks = ChainMap(self._map.tasks, self._map.gone)
        self.graph = Graph()
        self.unfinished: set[str] = set()  # of the chosen tasks
        self.startable: set[str] = set()
        self.position = view.position
        self._agent = agent
        self._label = label
        self._until = until
        self._worktrees = worktrees
        self._within: set[str] | None = None
        self._changes = self.graph.observe()
        self._follow([*view.tasks, *view.gone], view.problems, [])

    def apply(self, update: Update) -> None:
        self._map.apply(update)
        self._follow([*update.tasks, *update.gone], update.problems, update.removed)

    def chosen(self, task: TaskView) -> bool:
        labelled = self._label is None or self._label in task.labels
        return labelled and (self._within is None or task.id in self._within)

    def left(self) -> list[TaskView]:
        return [self.tasks[task_id] for task_id in sorted(self.unfinished, key=id_order)]

    def awaited(self) -> list[TaskView]:
        """Work in someone's hands that is chosen, or that chosen work waits for."""
        claimed = (self.tasks[task_id] for task_id in self.graph.by_state["in_progress"])
        live = [task for task in claimed if task.look in ("in_progress", "permission")]
        if all(task.id in self.unfinished for task in live):
            return live
        needed = walks.region(self.unfinished, self._obstacles)
        return [task for task in live if task.id in needed]

    def waves(
        self, oldest: bool, resumed: Container[str]
    ) -> tuple[list[list[TaskView]], list[TaskView]]:
        """The chosen work in the layers in which it could start, and what never could.

        Each layer is in the order in which a runner would take its tasks. `resumed` has the
        aborted tasks that a run begins by retrying.
        """
        graph, left = self.graph, self.left()
        successors: dict[str, list[str]] = {task.id: [] for task in left}
        barred = [task.id for task in left if not self._could_start(task, task.id in resumed)]
        for task_id in successors:
            for obstacle in self._obstacles(task_id):
                successors.get(obstacle, barred).append(task_id)
        hopeless = walks.region(barred, successors.__getitem__)
        edges = {
            task_id: [i for i in following if i not in hopeless]
            for task_id, following in successors.items()
            if task_id not in hopeless
        }
        ranks = {i: graph.queue.run_rank(graph.tasks[i], oldest) for i in edges}
        layers = [sorted(wave, key=ranks.__getitem__) for wave in walks.waves(edges)]
        placed = set(chain.from_iterable(layers))
        rest = [task for task in left if task.id not in placed]
        return [[self.tasks[i] for i in layer] for layer in layers], rest

    def why_not(self, task: TaskView) -> str:
        """Why an unfinished task is where it is, in a sentence."""
        if task.request:
            return task.request.text
        if task.state == "in_progress":
            return f"Held by {task.owner}{', who has gone silent' if task.stale else ''}."
        if task.state == "blocked" and (obstacles := self._obstacles(task.id)):
            more = f" and {len(obstacles) - 3} more" if obstacles[3:] else ""
            return f"It waits for {', '.join(map(self._mention, obstacles[:3]))}{more}."
        if task.status == "pending" and task.work and not self._worktrees:
            return "It has unmerged work, which only a run with --worktree takes up."
        if task.state == "ready":
            return "It is ready." if self._ours(task) else f"It is assigned to {task.owner}."
        return task.damage or task.reason or task.why or f"It is {task.state}."

    def _mention(self, task_id: str) -> str:
        task = self.tasks.get(task_id)
        outside = "" if task is None or self.chosen(task) else ", not chosen"
        return f"{task_id} ({task.state.replace('_', ' ') if task else 'missing'}{outside})"

    def _could_start(self, task: TaskView, resumed: bool) -> bool:
        """Whether this run would take the task once nothing blocks it."""
        available = self._available(task) or (resumed and self._equipped_for(task))
        return available and (task.state == "ready" or not self.graph.is_held(self._record(task)))

    def _available(self, task: TaskView) -> bool:
        lapsed = task.state == "in_progress" and task.stale and task.lease_expires_at is not None
        unclaimed = task.status == "pending" and not task.damage and self._ours(task)
        return (lapsed or unclaimed) and self._equipped_for(task)

    def _equipped_for(self, task: TaskView) -> bool:
        return self._worktrees or not task.work

    def _ours(self, task: TaskView) -> bool:
        return task.owner in (None, self._agent)

    def _record(self, task: TaskView) -> Task:
        """Approved work holds a task for everyone but a runner, so the record leaves it out."""
        return replace(self.graph.tasks[task.id], work=None)

    def _obstacles(self, task_id: str) -> list[str]:
        return list(dict.fromkeys(self.graph.obstacles(task_id))) if task_id in self.tasks else []

    def _follow(
        self, tasks: Sequence[TaskView], problems: Sequence[Problem], removed: Sequence[str]
    ) -> None:
        self.graph.advance(int(time.time() * 1000))
        self.graph.apply_views(tasks, problems, removed)
        changes = self._changes.take()
        if self._until and changes.rewired:
            self._within = set(walks.region(self._until, self.graph.prerequisites))
            changes.touched.update(self.tasks)
        self.unfinished -= changes.touched
        self.startable -= changes.touched
        for task in filter(None, map(self.tasks.get, changes.touched)):
            if self.chosen(task) and task.state not in FINISHED:
                self.unfinished.add(task.id)
                if self._can_start(task):
                    self.startable.add(task.id)

    def _can_start(self, task: TaskView) -> bool:
        """The store's own state decides where it can, since `not_before` goes by its clock."""
        if task.status == "pending" and not task.work:
            return task.state == "ready" and self._ours(task)
        return self._available(task) and self.graph.can_start(self._record(task))
