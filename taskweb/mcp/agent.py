"""One connected agent: it remembers its claims' tokens, and keeps its leases alive."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from graphstore import OPERATIONS, TaskError, limits
from graphstore.graph.explain import name_ids
from graphstore.limits import environment_settings
from graphstore.operations.claim_tokens import ClaimTokens, named_tasks
from graphstore.operations.definition import Operation
from graphstore.operations.ownership import is_lease_token
from graphstore.results import Offer, TaskView
from taskweb.web.protocol import first_of
from taskweb.web.refusals import Refusal

logger = logging.getLogger(__name__)

Perform = Callable[[str, dict[str, Any]], Awaitable[Any]]

# Clients commonly give up on a call after 60 seconds, and some do not say that they have.
LONGEST_WAIT = 45
OVERRUN = 10  # A busy lock or a slow server may add this much to a wait.
SURELY_HEARD = 5  # No client gives up on a reply that comes this soon.
IDLE_SECONDS = 8 * 3600

_CLAIMING = ("claim_task", "claim_next")
_TRANSIENT = ("task_lock_timeout", "task_storage_error", "database_unavailable")


class OfferWithNotice(Offer, frozen=True):
    notice: str


class Agent:
    """With `renew`, claims are leased, and that function sends their heartbeats.

    That is for an agent with no name of its own, whose claims must end once it is gone.
    `inherited` is the token of a runner's claim, for the agent that this runner started.
    """

    def __init__(self, renew: Perform | None = None, inherited: str | None = None) -> None:
        self.tokens = ClaimTokens()
        self._renew = renew
        self._inherited = inherited
        self._lease = environment_settings().mcp_lease
        self._leased: dict[str, str] = {}
        self._renewing: asyncio.Task[None] | None = None
        self._wait_replaced = asyncio.Event()
        # Tasks that came so late that the client may have stopped listening, and that the agent
        # has not mentioned since. Each has the time at which it is given back.
        self._unconfirmed: dict[str, float] = {}

    async def call(self, perform: Perform, name: str, arguments: dict[str, Any]) -> Any:
        operation = OPERATIONS[name]
        if arguments.keys() & {"task_id", "task_ids"} or operation.waits(arguments):
            arguments = operation.check(arguments)
            for task_id in named_tasks(arguments):
                self._mentioned(task_id)
            arguments |= self.tokens.tokens_for(operation, arguments)
        leasing = name in _CLAIMING and self._renew and arguments.get("lease_seconds") is None
        lease = {"lease_seconds": self._lease} if leasing else {}
        if operation.waits_until:
            result = await self._ask_for_work(perform, operation, arguments | lease)
        else:
            result = await perform(name, arguments | lease)
        self.tokens.learn(operation, arguments, result)
        if lease and (task := self.tokens.keep(result)):
            self._keep(task.id)
        elif name == "heartbeat" and isinstance(result, TaskView):
            self._adopt(result, arguments.get("claim"))
        return result

    def leave(self) -> None:
        """Stop renewing. What the agent holds lapses within one lease."""
        self._leased.clear()

    def _mentioned(self, task_id: str) -> None:
        self._unconfirmed.pop(task_id, None)
        if self._inherited and is_lease_token(self._inherited, task_id):
            self.tokens[task_id], self._inherited = self._inherited, None

    def _adopt(self, task: TaskView, token: str | None) -> None:
        """A token that this connection never saw is from before a restart."""
        if token and task.id not in self.tokens:
            self.tokens[task.id] = token
            if self._renew and task.lease_expires_at:
                self._keep(task.id)

    async def _ask_for_work(
        self, perform: Perform, operation: Operation[..., Offer], arguments: dict[str, Any]
    ) -> Offer:
        self._wait_replaced.set()
        self._wait_replaced = asyncio.Event()
        asked_at = time.monotonic()
        # Asking for more work suggests that the agent never heard of these.
        soon = asked_at + limits.stale_after() / 1000
        self._unconfirmed = {i: min(end, soon) for i, end in self._unconfirmed.items()}
        missed = [task_id for task_id, end in self._unconfirmed.items() if end > asked_at]

        arguments = operation.with_wait(arguments, LONGEST_WAIT)

        async def claim() -> Offer:
            offer: Offer = await perform(operation.name, arguments)
            return offer

        if seconds := operation.wait_seconds(arguments):
            offer = await first_of(claim(), _give_up(self._wait_replaced, seconds + OVERRUN))
        else:
            offer = await claim()
        if offer.task and time.monotonic() - asked_at > SURELY_HEARD:
            self._unconfirmed[offer.task.id] = time.monotonic() + IDLE_SECONDS
        return OfferWithNotice(offer.task, offer.reason, _reminder(missed)) if missed else offer

    def _keep(self, task_id: str) -> None:
        self._leased[task_id] = self.tokens[task_id]
        if self._renewing is None or self._renewing.done():
            self._renewing = asyncio.create_task(self._renew_leases())

    async def _renew_leases(self) -> None:
        while self._leased:
            await asyncio.sleep(self._lease / 3)
            for task_id, token in list(self._leased.items()):
                held = self.tokens.get(task_id) == token and await self._still_held(task_id, token)
                if not held and self._leased.get(task_id) == token:
                    del self._leased[task_id]
                    self._unconfirmed.pop(task_id, None)

    async def _still_held(self, task_id: str, token: str) -> bool:
        assert self._renew is not None
        if task_id in self._unconfirmed and self._unconfirmed[task_id] <= time.monotonic():
            logger.warning("The agent never confirmed task %s, so its claim will lapse.", task_id)
            return False
        try:
            await self._renew("heartbeat", {"task_id": task_id, "claim": token})
        except (TaskError, Refusal) as error:
            if error.code not in _TRANSIENT:  # The task has ended, or someone else has it.
                return False
            logger.warning("The claim on task %s was not renewed. %s", task_id, error.message)
        return True


async def _give_up(replaced: asyncio.Event, seconds: float) -> Offer:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await replaced.wait()
    return Offer(None, "waiting")


def _reminder(task_ids: list[str]) -> str:
    return (
        f"An earlier wait claimed {name_ids(task_ids)} for you. If you missed that reply, read "
        "the task with get_task and do it, or use release_task. To keep it, call heartbeat."
    )
