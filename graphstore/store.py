"""A store that this process opens itself."""

from typing import TYPE_CHECKING, Any, TypeVar, cast

from graphstore import faults
from graphstore.client import Client
from graphstore.engine import Engine
from graphstore.operations.definition import Operation, Request
from graphstore.operations.reading import explain_task
from graphstore.results import Explanation, Fault, Health, Offer

if TYPE_CHECKING:
    from graphstore.live.follower import Follower

R = TypeVar("R")


class Store(Client):
    """Safe to share between threads. A read never waits for the store's lock."""

    def __init__(self, engine: Engine, agent: str) -> None:
        super().__init__(agent)
        self.engine = engine

    @property
    def location(self) -> str:
        return self.engine.backend.location

    @property
    def layout(self) -> str:
        return self.engine.backend.traits.layout

    @property
    def read_only(self) -> bool:
        return self.engine.backend.read_only

    def acting_as(self, agent: str) -> "Store":
        return Store(self.engine, agent)

    def follow(self, *, record: bool = False) -> "Follower":
        """Hear of every change. With `record`, also enter other programs' in the history."""
        from graphstore.live.follower import Follower

        return Follower(self.engine, record)

    def inspect(self, task_id: str) -> Explanation:
        """`explain_task`, even while problems make the layout refuse operations."""
        request = Request(explain_task, explain_task.check({"task_id": task_id}), self.agent)
        request.lenient = True
        return self.engine.run(request)

    def health(self) -> Health:
        engine = self.engine
        holder = engine.backend.lock_holder()
        return Health(engine.load_seconds, engine.write_seconds, engine.reads, holder)

    def faults(self) -> list[Fault]:
        """Recent lock timeouts and storage errors of every process, oldest first."""
        return faults.read(self.engine.backend.shelf)

    def close(self) -> None:
        """Stop watching, for every agent that shares this store."""
        self.engine.close()

    def _run(self, operation: Operation[..., R], arguments: dict[str, Any], key: str | None) -> R:
        request = Request(operation, arguments, self.agent, key)
        if not arguments.get("wait_seconds"):
            return self.engine.run(request)
        from graphstore.waiting import wait_for_task

        return cast(R, wait_for_task(self.engine, cast(Request[Offer], request)))
