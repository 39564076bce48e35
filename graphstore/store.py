"""A store that this process opens itself."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from graphstore.backends import fault_log
from graphstore.client import OPERATIONS, Client
from graphstore.engine import Engine
from graphstore.errors import storage_errors
from graphstore.live.follower import Follower
from graphstore.live.store_watcher import StoreWatcher
from graphstore.live.waiting_call import run_and_wait
from graphstore.operations import recovery
from graphstore.operations.definition import Invocation, Operation, Reply
from graphstore.operations.history import past_task
from graphstore.operations.reading import explain_task
from graphstore.results import EngineHealth, Explanation, Fault, TaskView, Vitals

R = TypeVar("R")

_ADMINISTRATIVE = {name for name, operation in OPERATIONS.items() if operation.administrative}
_PEOPLE_ONLY = {name for name, operation in OPERATIONS.items() if operation.people_only}


class Store(Client):
    """Safe to share between threads. A read never waits for the store's lock."""

    def __init__(
        self,
        engine: Engine,
        agent: str,
        administrator: bool = True,
        watcher: StoreWatcher | None = None,
    ) -> None:
        super().__init__(agent)
        self.engine = engine
        self.watcher = watcher or StoreWatcher(engine)
        self._withheld = () if administrator else _ADMINISTRATIVE

    @property
    def location(self) -> str:
        return self.engine.backend.location

    @property
    def layout(self) -> str:
        return self.engine.backend.traits.layout

    @property
    def read_only(self) -> bool:
        return self.engine.backend.read_only

    @property
    def is_plan(self) -> bool:
        """Whether it shows another tool's plan in place."""
        return self.engine.backend.traits.plan is not None

    def require_claimable(self) -> None:
        """Refuse a plan that is shown in place, and say how to copy it."""
        if plan := self.engine.backend.traits.plan:
            raise plan.refusal()

    def acting_as(self, agent: str, *, administrator: bool = True) -> "Store":
        """A server says who is no administrator: they cannot undo an administrator's work."""
        store = Store(self.engine, agent, administrator and not self._withheld, self.watcher)
        store.is_person = self.is_person
        return store

    def follow(self, *, record: bool = False) -> Follower:
        """Hear of every change. With `record`, also enter other programs' in the history."""
        return self.watcher.follow(record=record)

    def prepare(self, operation: Operation[..., R], arguments: object, key: str) -> Invocation[R]:
        """Check a call by this agent, for `Engine.run_group`."""
        return self._invocation(operation, self._check(operation, arguments), key)

    def inspect(self, task_id: str) -> Explanation:
        """`explain_task`, even while problems make the layout refuse operations."""
        call = Invocation(explain_task, explain_task.check({"task_id": task_id}), self.agent)
        call.lenient = True
        return self.engine.run(call)

    def task_at(self, task_id: str, position: int | str) -> TaskView:
        """One task in full, as it stood at a position in the history."""
        return self.perform(past_task, {"task_id": task_id, "position": position})

    def health(self) -> EngineHealth:
        engine = self.engine
        holder = engine.backend.lock_holder()
        return EngineHealth(engine.load_seconds, engine.write_seconds, engine.reads, holder)

    def vitals(self) -> Vitals:
        """These come from memory, which a follower keeps current, and not from the storage."""
        with self.engine.readable() as engine:
            backend = engine.backend
            problems = backend.problems() if self.is_plan else []
            stale = any(problem.kind == "unreadable" for problem in problems)
            unreadable = backend.missing or engine.unreadable or stale
            return replace(engine.views().vitals(), unreadable=bool(unreadable))

    def recall(self, ids: Iterable[str] | None = None) -> list[TaskView]:
        """Return these tasks where they exist, or else all tasks, in full and from memory."""
        with self.engine.mutex:
            graph, views = self.engine.graph, self.engine.views()
            wanted = graph.ordered() if ids is None else ids
            return [views.detail(i) for i in wanted if i in graph.tasks and i not in graph.gone]

    def faults(self) -> list[Fault]:
        """Recent lock timeouts and storage errors of every process, oldest first."""
        return fault_log.read(self.engine.backend.blobs)

    def close(self) -> None:
        """Stop watching, for every agent that shares this store."""
        self.watcher.close()
        self.engine.close()

    def _invocation(
        self, operation: Operation[..., R], checked: dict[str, Any], key: str | None
    ) -> Invocation[R]:
        withheld = self._withheld if self.is_person else _PEOPLE_ONLY.union(self._withheld)
        call = Invocation(operation, checked, self.agent, key, withheld)
        if call.writes:
            self.require_claimable()
        return call

    def _run(
        self, operation: Operation[..., R], arguments: dict[str, Any], key: str | None
    ) -> Reply[R]:
        call = self._invocation(operation, arguments, key)
        if operation.name == recovery.restore.name and arguments["name"] == recovery.LATEST:
            self._recreate_storage()
        if operation.waits(arguments):
            return run_and_wait(self.watcher, call)
        with operation.around(arguments):
            return Reply(self.engine.run(call), call.position)

    def _recreate_storage(self) -> None:
        """The lock went with the storage, so a restore must make that before it can begin."""
        backend = self.engine.backend
        self.engine.refresh()
        if backend.missing and backend.missing.restorable and not backend.read_only:
            with storage_errors():
                backend.recreate()
            self.engine.refresh()
