"""`claim_next` with a wait: try, sleep until there may be work, try again."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

from graphstore.engine import Engine
from graphstore.errors import TaskError
from graphstore.live.waiters import Waiter
from graphstore.operations.claims import claim_next
from graphstore.operations.definition import Invocation, Reply
from graphstore.results import Offer
from graphstore.transaction import Transaction

if TYPE_CHECKING:
    import asyncio
    from concurrent.futures import Executor, Future

    from graphstore.client import Client
    from graphstore.store import Store

LOCK_RETRY_SECONDS = 0.05  # so that a lock timeout of 0 does not make a wait spin


class WaitingClaim:
    """It joins the waiters before its first try, so no wake-up can fall between the two."""

    def __init__(self, engine: Engine, call: Invocation[Offer], wake: Callable[[], None]) -> None:
        arguments = call.arguments
        self._engine = engine
        self._call = call
        self._watcher = engine.watched()
        label, stay = arguments.get("label"), arguments.get("stay", False)
        self._waiter = Waiter(call.actor, label, stay, wake)
        self._deadline: float = time.monotonic() + arguments["wait_seconds"]

    def __enter__(self) -> Self:
        self._watcher.waiters.enter(self._waiter)
        return self

    def __exit__(self, *exception: object) -> None:
        self._watcher.waiters.leave(self._waiter)
        if self._watcher.waiters:
            self._watcher.nudge()  # a call that this waiter did not use goes to another

    @property
    def remaining(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    @property
    def _is_over(self) -> bool:
        return not self.remaining or self._watcher.waiters.closed

    def attempt(self) -> Offer | None:
        """The answer, or None to keep waiting."""
        try:
            offer = self._engine.run(self._call)
        except TaskError as error:
            if error.code != "task_lock_timeout" or self._is_over:
                raise
            time.sleep(LOCK_RETRY_SECONDS)
            self._waiter.wake()
            return None
        ended = offer.reason == "finished" and not self._waiter.stay
        if offer.task or ended or self._is_over:
            return offer
        self._waiter.called = False
        self._watcher.start()
        self._watcher.nudge()
        return None


class _Withdrawable(Invocation[Offer]):
    """Its caller may go while it queues for a thread or for the lock."""

    withdrawn = False

    def decide(self, txn: Transaction) -> Offer:
        return Offer(None, "waiting") if self.withdrawn else super().decide(txn)


def wait_for_task(engine: Engine, call: Invocation[Offer]) -> Offer:
    woken = threading.Event()
    with WaitingClaim(engine, call, woken.set) as wait:
        while (offer := wait.attempt()) is None:
            woken.wait(wait.remaining)
            woken.clear()
        return offer


async def claim_when_ready(
    store: "Store",
    arguments: Mapping[str, Any],
    key: str | None = None,
    executor: "Executor | None" = None,
) -> Reply[Offer]:
    """`claim_next` that holds no thread while it waits. Cancelled, it leaves nothing claimed."""
    import asyncio

    call = _Withdrawable(
        claim_next, {"wait_seconds": 0} | claim_next.check(arguments), store.agent, key
    )
    loop, woken = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(woken.set)

    with await asyncio.to_thread(WaitingClaim, store.engine, call, wake) as wait:
        while True:
            attempt = loop.run_in_executor(executor, wait.attempt)
            try:
                offer = await asyncio.shield(attempt)
            except asyncio.CancelledError:
                call.withdrawn = True
                # A claim that is being written is a lost reply: a key lets the caller collect it.
                if key is None:
                    attempt.add_done_callback(lambda done: give_back(store, done))
                raise
            if offer:
                store.claims.keep(offer)
                return Reply(offer, call.position)
            with suppress(TimeoutError):
                async with asyncio.timeout(wait.remaining):  # `wait_for` can swallow a cancel
                    await woken.wait()
            woken.clear()


def give_back(store: "Client", attempt: "asyncio.Future[Any] | Future[Any]") -> None:
    """Nobody heard which task `claim_next` took, so nobody would work on it."""
    offer = None if attempt.cancelled() or attempt.exception() else attempt.result()

    def release() -> None:
        if isinstance(offer, Offer) and offer.task:
            with suppress(TaskError):
                store.release_task(offer.task.id, claim=offer.task.claim)

    threading.Thread(target=release).start()
