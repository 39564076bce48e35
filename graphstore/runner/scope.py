"""The part of the graph that a run has chosen, as the store last showed it."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from graphstore import limits
from graphstore.graph import walks
from graphstore.results import GraphView, TaskView, Update
from graphstore.task import id_order

FINISHED = ("completed", "abandoned")
INTERRUPTED = "Interrupted: "  # begins the reason of every abort that the next run retries


class Scope:
    """Kept current at the cost of each change, unless the change redraws an `until`."""

    def __init__(
        self, view: GraphView, agent: str, label: str | None, until: Sequence[str], worktrees: bool
    ) -> None:
        self.tasks: dict[str, TaskView] = {}
        self.unfinished: set[str] = set()  # of the chosen tasks
        self.startable: set[str] = set()
        self.position = view.position
        self._agent = agent
        self._label = label
        self._until = until
        self._worktrees = worktrees
        self._within: set[str] | None = None
        self._claimed: set[str] = set()  # chosen or not
        self._children: dict[str | None, set[str]] = {}
        self._take([*view.tasks, *view.gone], [])

    def apply(self, update: Update) -> None:
        self._take([*update.tasks, *update.gone], update.removed)

    def chosen(self, task: TaskView) -> bool:
        labelled = self._label is None or self._label in task.labels
        return labelled and (self._within is None or task.id in self._within)

    def left(self) -> list[TaskView]:
        return [self.tasks[task_id] for task_id in sorted(self.unfinished, key=id_order)]

    def awaited(self) -> list[TaskView]:
        """Work in someone's hands that is chosen, or that chosen work waits for."""
        claimed = (self.tasks[task_id] for task_id in self._claimed)
        live = [task for task in claimed if not (task.stale or task.request)]
        if all(task.id in self.unfinished for task in live):
            return live
        needed = walks.region(self.unfinished, self._obstacles)
        return [task for task in live if task.id in needed]

    def prerequisites(self, task_id: str) -> list[str]:
        """Its blockers, its children, and its ancestors' blockers."""
        task = self.tasks[task_id]
        inherited = chain.from_iterable(
            ancestor.blocked_by for ancestor in islice(self._ancestors(task), limits.NESTING)
        )
        found = chain(task.blocked_by, self._children.get(task_id, ()), inherited)
        return [i for i in found if i in self.tasks]

    def waves(self) -> tuple[list[list[TaskView]], list[TaskView]]:
        """The chosen work in the layers in which it could start, and what never could."""
        successors: dict[str, list[str]] = {task.id: [] for task in self.left()}
        barred = [task.id for task in self.left() if not self._could_start(task)]
        for task_id in successors:
            for obstacle in self._obstacles(task_id):
                successors.get(obstacle, barred).append(task_id)
        hopeless = walks.region(barred, successors.__getitem__)
        edges = {
            task_id: [i for i in following if i not in hopeless]
            for task_id, following in successors.items()
            if task_id not in hopeless
        }
        layers = [sorted(wave, key=id_order) for wave in walks.waves(edges)]
        placed = set(chain.from_iterable(layers))
        rest = [task for task in self.left() if task.id not in placed]
        return [[self.tasks[i] for i in layer] for layer in layers], rest

    def why_not(self, task: TaskView) -> str:
        """Why an unfinished task is where it is, in a sentence."""
        if task.request:
            return task.request.text
        if task.state == "in_progress":
            return f"Held by {task.owner}{', who has gone silent' if task.stale else ''}."
        if task.state == "blocked" and (obstacles := self._obstacles(task.id) or task.waiting_on):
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

    def _could_start(self, task: TaskView) -> bool:
        waiting = (task.state in ("ready", "blocked") or self._mergeable(task)) and self._ours(task)
        sound = self._equipped_for(task) and all(i in self.tasks for i in task.waiting_on)
        return sound and (waiting or task.id in self.startable or resumable(task))

    def _equipped_for(self, task: TaskView) -> bool:
        return self._worktrees or not task.work

    def _mergeable(self, task: TaskView) -> bool:
        """Whether it is held only until a runner merges its approved work."""
        if not (task.state == "held" and task.work and task.work.approved and not task.request):
            return False
        return not any(t.hold for t in (task, *islice(self._ancestors(task), limits.NESTING)))

    def _ours(self, task: TaskView) -> bool:
        return task.owner in (None, self._agent)

    def _obstacles(self, task_id: str) -> list[str]:
        def in_the_way(other: TaskView) -> bool:
            excused = other.state == "abandoned" and other.parent == task_id
            return other.state != "completed" and not excused

        return [i for i in dict.fromkeys(self.prerequisites(task_id)) if in_the_way(self.tasks[i])]

    def _ancestors(self, task: TaskView) -> Iterable[TaskView]:
        while task.parent in self.tasks:
            task = self.tasks[task.parent]
            yield task

    def _take(self, tasks: Sequence[TaskView], removed: Sequence[str]) -> None:
        redrawn = bool(removed) or any(_edges(t) != _edges(self.tasks.get(t.id)) for t in tasks)
        for task_id in removed:
            self._forget(task_id)
        for task in tasks:
            self._forget(task.id)
            self.tasks[task.id] = task
            self._children.setdefault(task.parent, set()).add(task.id)
        if self._until and redrawn:
            targets = [task_id for task_id in self._until if task_id in self.tasks]
            self._within = set(walks.region(targets, self.prerequisites))
            tasks = list(self.tasks.values())
        for task in tasks:
            self._sort(task)

    def _forget(self, task_id: str) -> None:
        if former := self.tasks.pop(task_id, None):
            self._children[former.parent].discard(task_id)
        for group in (self.unfinished, self.startable, self._claimed):
            group.discard(task_id)

    def _sort(self, task: TaskView) -> None:
        claimed, chosen = task.state == "in_progress", self.chosen(task)
        lapsed = claimed and task.stale and task.lease_expires_at is not None
        ready = task.state == "ready" or (self._mergeable(task) and not task.waiting_on)
        free = (lapsed or (ready and self._ours(task))) and self._equipped_for(task)
        for group, belongs in (
            (self.unfinished, chosen and task.state not in FINISHED),
            (self.startable, chosen and free),
            (self._claimed, claimed),
        ):
            (group.add if belongs else group.discard)(task.id)


def resumable(task: TaskView) -> bool:
    """Whether a runner aborted it. What a person stopped stays stopped."""
    return task.state == "aborted" and (task.reason or "").startswith(INTERRUPTED)


def _edges(task: TaskView | None) -> object:
    return task and (task.blocked_by, task.parent)
