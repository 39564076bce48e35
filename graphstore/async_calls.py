"""Calling a store from an event loop. A call that is cancelled leaves nothing claimed."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from graphstore.client import OPERATIONS, Client
from graphstore.engine import Engine
from graphstore.engine.staging import Outcomes
from graphstore.errors import TaskError
from graphstore.live.waiting_call import WaitingCall
from graphstore.operations.definition import Invocation, Reply
from graphstore.results import Offer
from graphstore.store import Store
from graphstore.transaction import Transaction

R = TypeVar("R")

LARGEST_GROUP = 24  # Reads wait for a group, and more writes would save little more.

logger = logging.getLogger(__name__)


async def send(
    client: Client, name: str, arguments: dict[str, Any], threads: Executor, key: str | None = None
) -> Reply[Any]:
    """`Client.send` on one of the threads. A local store holds none of them while it waits."""
    operation = OPERATIONS[name]
    if isinstance(client, Store) and operation.waits(arguments):
        call = _CancellableCall(operation, operation.check(arguments), client.agent, key)
        return await _wait(client, call, threads)
    return await _in_thread(threads, partial(client.send, name, arguments, key), client, key)


class WriteQueue:
    """One store's writes from one event loop. Those that come during a commit share the next."""

    def __init__(self, engine: Engine, threads: Executor) -> None:
        self.engine = engine
        self._threads = threads
        self._queued: dict[Invocation[Any], asyncio.Future[Reply[Any] | TaskError | None]] = {}
        self._draining: asyncio.Task[None] | None = None

    async def send(
        self, store: Store, name: str, arguments: dict[str, Any], key: str | None
    ) -> Reply[Any]:
        operation = OPERATIONS[name]
        if key and operation.groupable and not operation.waits(arguments):
            call = store.prepare(operation, arguments, key)
            if reply := await self._join(call):
                store.claims.learn(operation, call.arguments, reply.result)
                return reply
        return await send(store, name, arguments, self._threads, key)

    async def _join(self, call: Invocation[Any]) -> Reply[Any] | None:
        """None means that the group has left the call out."""
        self._queued[call] = asyncio.get_running_loop().create_future()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        try:
            outcome = await self._queued[call]
        finally:
            del self._queued[call]
        if isinstance(outcome, TaskError):
            raise outcome
        return outcome

    async def _drain(self) -> None:
        while calls := [call for call, turn in self._queued.items() if not turn.done()]:
            outcomes = await self._run_group(group := calls[:LARGEST_GROUP])
            for call in group:
                if (turn := self._queued.get(call)) and not turn.done():
                    turn.set_result(outcomes.get(call))

    async def _run_group(self, calls: list[Invocation[Any]]) -> Outcomes:
        """Each call has an idempotency key or is a heartbeat, so it is safe to run again."""
        try:
            return await asyncio.wrap_future(self._threads.submit(self.engine.run_group, calls))
        except Exception:
            logger.exception("A group of writes failed, so each of them runs alone")
            return {}


class _CancellableCall(Invocation[Any]):
    """Its caller may go while it queues for the lock."""

    cancelled = False

    def decide(self, txn: Transaction) -> Any:
        if self.cancelled:
            raise asyncio.CancelledError
        return super().decide(txn)


async def _wait(store: Store, call: _CancellableCall, threads: Executor) -> Reply[Any]:
    loop, woken = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(woken.set)

    with WaitingCall(store.watcher, call, wake) as wait:
        try:
            while (reply := await _in_thread(threads, wait.attempt, store, call.key)) is None:
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait.remaining):  # `wait_for` can swallow a cancel.
                        await woken.wait()
                woken.clear()
        except asyncio.CancelledError:
            call.cancelled = True
            raise
    store.claims.keep(reply.result)
    return reply


async def _in_thread(
    threads: Executor, work: Callable[[], R], client: Client, key: str | None
) -> R:
    running = threads.submit(work)
    try:
        return await asyncio.wrap_future(running)
    except asyncio.CancelledError:
        # A claim that is being written is a lost reply: a key lets the caller collect it.
        if key is None:
            running.add_done_callback(partial(_release_unheard, client))
        raise


def _release_unheard(client: Client, running: Future[Any]) -> None:
    """Nobody heard which task the call took, so nobody would work on it."""
    reply = None if running.cancelled() or running.exception() else running.result()
    if not (reply and isinstance(reply.result, Offer) and (task := reply.result.task)):
        return

    def release() -> None:
        try:
            client.release_task(task.id, claim=task.claim)
        except TaskError as error:
            logger.warning("Task %s stays claimed by a call that was cancelled: %s", task.id, error)

    threading.Thread(target=release).start()
