"""What an operation works with: the graph, and changes to it that can be taken back."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from graphstore import agent_names
from graphstore.backends import Backend, wipes
from graphstore.errors import TaskError
from graphstore.graph import Graph
from graphstore.history.reader import HistoryReader
from graphstore.task import Task, same
from graphstore.views import Views


class Transaction:
    """Changes go into the graph at once, so a handler sees what follows from them.

    A handler runs again if a task in `read_set` turns out to have changed on disk, so
    anything that it does outside the graph belongs in `before_commit`.
    """

    def __init__(
        self, graph: Graph, backend: Backend, actor: str, withheld: Collection[str] = ()
    ) -> None:
        self.graph = graph
        self.backend = backend
        self.actor = actor
        self.withheld = withheld  # the operations that the actor's role does not cover
        self.now = backend.now()
        self.views = Views(graph, backend, self.now)
        self.before: dict[str, Task | None] = {}
        self.read_set: set[str] = set()  # the ids of the tasks that the decision rests on
        self.before_commit: list[Callable[[], object]] = []
        self.after_commit: list[Callable[[], object]] = []  # These run under the lock too.
        self.key: str | None = None  # the digest of the call's idempotency key
        self.forced = False
        self.keys: dict[str, str] = {}  # what the caller calls new tasks, whose ids it never saw
        self.highest_id = 0  # once this commits, ids up to it are never handed out
        self.undoes: tuple[int, ...] = ()
        self.repairing = False  # damaged files may be replaced; the backend keeps their bytes
        self.allowed_missing: set[str] = set()  # edges to these ids may be put back as they were
        self.trust_links = False  # the tasks once stood like this, so their edges are not checked

    @cached_property
    def history(self) -> HistoryReader:
        return HistoryReader(self.backend.segments(), self.backend.journal_state.position)

    @property
    def after(self) -> dict[str, Task | None]:
        tasks = self.graph.tasks
        return {i: tasks.get(i) for i, old in self.before.items() if not same(tasks.get(i), old)}

    def find(self, task_id: str) -> Task:
        """A task to look at, which may be damaged or gone."""
        self.read_set.add(task_id)
        if task := self.graph.tasks.get(task_id):
            return task
        if wiped := self.backend.wiped:
            raise wipes.refusal(wiped)
        message = f"There is no task {task_id}. List the tasks, or the archive, to see the ids."
        raise TaskError("task_not_found", message, task_id=task_id)

    def task(self, task_id: str, version: int | None = None) -> Task:
        """A task to change, which must still be at the version that the caller has seen."""
        task = self.find(task_id)
        self._refuse_damaged(task)
        if task.gone:
            raise task.refusal("was completed and its file removed. It can only be read")
        if version not in (None, task.version):
            raise TaskError(
                "task_conflict",
                f"Task {task_id} has changed: it is at version {task.version}, not {version}. "
                "Read it again and repeat the edit.",
                task=to_builtins(self.views.detail(task_id)),
            )
        return task

    def rely_on_readiness(self, task: Task) -> None:
        """Have everything that decides whether the task can start checked against the disk."""
        self.read_set.update(self.graph.prerequisites(task.id), [task.id])
        self.read_set.update(ancestor.id for ancestor in self.graph.ancestors(task))

    def new_id(self) -> str:
        # An id that some task already names would silently adopt that edge.
        graph = self.graph
        return next(i for i in self._ids if i not in graph.absent and i not in graph.declared)

    def update(self, task: Task, **fields: Any) -> list[str]:
        return self.put(replace(task, **fields))

    def put(self, *tasks: Task) -> list[str]:
        """Add or change tasks, and return the ids that this made ready."""
        changed = [task for task in tasks if not same(task, self.graph.tasks.get(task.id))]
        return self.stage({task.id: self._stamp(task) for task in changed})

    def link(self, dependant: str, blockers: Iterable[str]) -> None:
        task = self.task(dependant)
        known = self.graph.blockers.get(dependant, ())
        added = [blocker for blocker in dict.fromkeys(blockers) if blocker not in known]
        implied = without(task.implied_blockers, set(added))
        self.update(task, blocked_by=(*task.blocked_by, *added), implied_blockers=implied)

    def unlink(self, dependant: str, blockers: Iterable[str]) -> None:
        """Remove edges from whichever side names them."""
        task, dropped = self.find(dependant), set(blockers)
        declaring = [self.find(b) for b in dropped if b in self.graph.declared.get(dependant, ())]
        self.put(
            _without_blockers(task, dropped),
            *(replace(other, blocks=without(other.blocks, {dependant})) for other in declaring),
        )

    def remove(self, ids: Iterable[str]) -> None:
        """Remove tasks with their edges. Their children move up to the nearest that stays."""
        graph, removed = self.graph, set(ids)
        indexes = (graph.dependants, graph.declared, graph.children)
        neighbours = {n for i in removed for index in indexes for n in index.get(i, ())} - removed
        self.put(*(self._detached(graph.tasks[neighbour], removed) for neighbour in neighbours))
        self.stage(dict.fromkeys(removed))

    def stage(self, tasks: Mapping[str, Task | None]) -> list[str]:
        """Change records exactly as given, leaving versions and times alone."""
        for task_id in [i for i in tasks if i not in self.before]:  # history keeps this order
            old = self.graph.tasks.get(task_id)
            if old:
                self._refuse_damaged(old)
            self.before[task_id] = old
        self.read_set.update(tasks)
        return self.graph.apply(tasks) if tasks else []

    def roll_back(self) -> None:
        if self.before:
            self.graph.apply(self.before)
            self.before = {}

    @cached_property
    def _ids(self) -> Iterator[str]:
        return (i for i in self.backend.new_ids() if i not in self.graph.tasks)

    def _stamp(self, task: Task) -> Task:
        old = self.before.get(task.id, self.graph.tasks.get(task.id))
        claim, by_owner = task.claim, agent_names.same_agent(task.owner or "", self.actor)
        if claim and by_owner:
            claim = replace(claim, seen_at=self.now)
        same_claim = claim and old and old.claim and old.claim.digest == claim.digest
        if task.asks_permission and not same_claim:
            task = replace(task, request=None)  # No agent is left to hear the answer.
        # An import finds the version that was exported by its time, so no two may share one.
        last = (old and old.changed_at) or 0
        return replace(
            task,
            version=old.version + 1 if old else task.version + 1,
            created_at=task.created_at if old else task.created_at or self.now,
            updated_at=last + 1 if self.now <= last < self.now + 1000 else self.now,
            claim=claim,
            drift=0,
            noticed_at=None,
            heard_at=None if by_owner else task.silent_since(old),
        )

    def _detached(self, task: Task, removed: set[str]) -> Task:
        parent = task.parent
        if parent in removed:
            staying = (a.id for a in self.graph.ancestors(task) if a.id not in removed)
            parent = next(staying, None)
        blocks = without(task.blocks, removed)
        return replace(_without_blockers(task, removed), blocks=blocks, parent=parent)

    def _refuse_damaged(self, task: Task) -> None:
        if task.damage and not self.repairing:
            file = self.backend.file_of(task.id)
            message = f"{file} cannot be read: {task.damage} Repair it, or run `taskweb doctor`."
            raise TaskError("task_storage_error", message, task_id=task.id, file=file)


def without(ids: tuple[str, ...], dropped: set[str]) -> tuple[str, ...]:
    return tuple(task_id for task_id in ids if task_id not in dropped)


def _without_blockers(task: Task, dropped: set[str]) -> Task:
    blocked_by, implied = without(task.blocked_by, dropped), without(task.implied_blockers, dropped)
    return replace(task, blocked_by=blocked_by, implied_blockers=implied)
