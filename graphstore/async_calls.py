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
from graphstore.errors import TaskError
from graphstore.live.waiting_call import WaitingCall
from graphstore.operations.definition import Invocation, Reply
from graphstore.results import Offer
from graphstore.store import Store
from graphstore.transaction import Transaction

R = TypeVar("R")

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
