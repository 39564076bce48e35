"""A store that this process opens itself."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec.structs import replace

from graphstore import faults
from graphstore.backends.folder.backend import FolderBackend
from graphstore.client import OPERATIONS, Client
from graphstore.engine import Engine
from graphstore.errors import storage_errors
from graphstore.operations import recovery
from graphstore.operations.definition import Invocation, Operation, Reply
from graphstore.operations.history import past_task
from graphstore.operations.reading import explain_task
from graphstore.results import Explanation, Fault, Health, Offer, TaskView, Vitals

if TYPE_CHECKING:
    from graphstore.live.follower import Follower

R = TypeVar("R")

_ADMINISTRATIVE = {name for name, operation in OPERATIONS.items() if operation.administrative}
_PEOPLE_ONLY = {name for name, operation in OPERATIONS.items() if operation.people_only}


class Store(Client):
    """Safe to share between threads. A read never waits for the store's lock."""

    def __init__(self, engine: Engine, agent: str, administrator: bool = True) -> None:
        super().__init__(agent)
        self.engine = engine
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

    def acting_as(self, agent: str, *, administrator: bool = True) -> "Store":
        """A server says who is no administrator: they cannot undo an administrator's work."""
        store = Store(self.engine, agent, administrator and not self._withheld)
        store.is_person = self.is_person
        return store

    def follow(self, *, record: bool = False) -> "Follower":
        """Hear of every change. With `record`, also enter other programs' in the history."""
        from graphstore.live.follower import Follower

        return Follower(self.engine, record)

    def inspect(self, task_id: str) -> Explanation:
        """`explain_task`, even while problems make the layout refuse operations."""
        call = Invocation(explain_task, explain_task.check({"task_id": task_id}), self.agent)
        call.lenient = True
        return self.engine.run(call)

    def task_at(self, task_id: str, position: int | str) -> TaskView:
        """One task in full, as it stood at a position in the history."""
        return self.perform(past_task, {"task_id": task_id, "position": position})

    def health(self) -> Health:
        engine = self.engine
        holder = engine.backend.lock_holder()
        return Health(engine.load_seconds, engine.write_seconds, engine.reads, holder)

    def vitals(self) -> Vitals:
        """From memory, without a look at the storage. A follower keeps that current."""
        with self.engine.mutex:
            vitals, watcher = self.engine.views().vitals(), self.engine.watcher
            missing = self.engine.backend.missing
        return replace(vitals, unreadable=bool(missing or (watcher and watcher.failure)))

    def recall(self, ids: Iterable[str] | None = None) -> list[TaskView]:
        """Those of these tasks that exist, or else all tasks, in full and from memory."""
        with self.engine.mutex:
            graph, views = self.engine.graph, self.engine.views()
            wanted = graph.ordered() if ids is None else ids
            return [views.detail(i) for i in wanted if i in graph.tasks and i not in graph.gone]

    def faults(self) -> list[Fault]:
        """Recent lock timeouts and storage errors of every process, oldest first."""
        return faults.read(self.engine.backend.blobs)

    def close(self) -> None:
        """Stop watching, for every agent that shares this store."""
        self.engine.close()

    def _run(
        self, operation: Operation[..., R], arguments: dict[str, Any], key: str | None
    ) -> Reply[R]:
        withheld = self._withheld if self.is_person else _PEOPLE_ONLY.union(self._withheld)
        call = Invocation(operation, arguments, self.agent, key, withheld)
        if operation.name == recovery.restore.name and arguments["name"] == recovery.LATEST:
            self._recreate_folder()
        if not arguments.get("wait_seconds"):
            with operation.around(arguments):
                return Reply(self.engine.run(call), call.position)
        from graphstore.waiting import wait_for_task

        offer = wait_for_task(self.engine, cast(Invocation[Offer], call))
        return Reply(cast(R, offer), call.position)

    def _recreate_folder(self) -> None:
        """The lock is inside the folder, so a restore must make that before it can begin."""
        backend = self.engine.backend
        self.engine.refresh()
        restorable = backend.missing and backend.missing.restorable and not backend.read_only
        if restorable and isinstance(backend, FolderBackend):
            with storage_errors():
                backend.backup.recreate_folder()
            self.engine.refresh()
