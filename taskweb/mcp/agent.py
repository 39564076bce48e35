"""One connected agent: it remembers its claims' tokens, and keeps its leases alive."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any

from graphstore import OPERATIONS, TaskError
from graphstore.environment import tuning
from graphstore.keyring import Keyring
from taskweb.web.refusals import Refusal

Perform = Callable[[str, dict[str, Any]], Awaitable[Any]]

_CLAIMING = ("claim_task", "claim_next")
_PASSING = ("task_lock_timeout", "task_storage_error", "database_unavailable")


def fresh_name() -> str:
    return f"mcp-{os.urandom(4).hex()}"


class Agent:
    """With `renew`, claims are leased, and it is what sends their heartbeats.

    That is for an agent with no name of its own: once it is gone, nobody can come back as it.
    """

    def __init__(self, renew: Perform | None = None) -> None:
        self.tokens = Keyring()
        self._renew = renew
        self._lease = tuning().mcp_lease
        self._leased: dict[str, str] = {}
        self._renewing: asyncio.Task[None] | None = None

    async def call(self, perform: Perform, name: str, arguments: dict[str, Any]) -> Any:
        operation = OPERATIONS[name]
        if "task_id" in arguments or "task_ids" in arguments:
            arguments = operation.check(arguments)
            arguments |= self.tokens.tokens_for(operation, arguments)
        leasing = name in _CLAIMING and self._renew and arguments.get("lease_seconds") is None
        lease = {"lease_seconds": self._lease} if leasing and self._lease else {}
        result = await perform(name, arguments | lease)
        self.tokens.learn(operation, arguments, result)
        if lease and (task := self.tokens.keep(result)):
            self._keep(task.id, self.tokens[task.id])
        return result

    def leave(self) -> None:
        """Stop renewing. What it holds lapses within one lease."""
        self._leased.clear()

    def _keep(self, task_id: str, token: str) -> None:
        self._leased[task_id] = token
        if self._renewing is None or self._renewing.done():
            self._renewing = asyncio.create_task(self._renew_leases())

    async def _renew_leases(self) -> None:
        while self._leased:
            await asyncio.sleep(self._lease / 3)
            for task_id, token in list(self._leased.items()):
                held = self.tokens.get(task_id) == token and await self._still_held(task_id, token)
                if not held and self._leased.get(task_id) == token:
                    del self._leased[task_id]

    async def _still_held(self, task_id: str, token: str) -> bool:
        assert self._renew is not None
        try:
            await self._renew("heartbeat", {"task_id": task_id, "claim": token})
        except (TaskError, Refusal) as error:
            return error.code in _PASSING
        return True
