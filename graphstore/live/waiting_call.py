"""A call that waits for work: try, sleep until there may be some, and try again."""

import threading
import time
from collections.abc import Callable
from typing import Generic, Self, TypeVar

from graphstore.errors import TaskError
from graphstore.live.store_watcher import StoreWatcher
from graphstore.live.waiters import Waiter
from graphstore.operations.definition import Invocation, Reply

R = TypeVar("R")

RETRY_SECONDS = 0.2  # Without this, an outage or a lock timeout of 0 would make a wait spin.


class WaitingCall(Generic[R]):
    """It joins the waiters before its first try, so no wake-up can fall between the two."""

    def __init__(
        self, watcher: StoreWatcher, call: Invocation[R], wake: Callable[[], None]
    ) -> None:
        self._watcher = watcher
        self._call = call
        label, stay = call.arguments.get("label"), call.arguments.get("stay", False)
        self._waiter = Waiter(call.actor, label, stay, wake)
        self._deadline = time.monotonic() + call.operation.wait_seconds(call.arguments)

    def __enter__(self) -> Self:
        self._watcher.waiters.enter(self._waiter)
        return self

    def __exit__(self, *exception: object) -> None:
        self._watcher.waiters.leave(self._waiter)
        if self._watcher.waiters:
            self._watcher.wake()  # A wake-up that this waiter did not use goes to another.

    @property
    def remaining(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    @property
    def _is_over(self) -> bool:
        return not self.remaining or self._watcher.waiters.closed

    def attempt(self) -> Reply[R] | None:
        """Try once. None means that the wait goes on."""
        call = self._call
        try:
            result = self._watcher.engine.run(call)
        except TaskError as error:
            if not _wait_outlasts(error) or self._is_over:
                raise
            time.sleep(RETRY_SECONDS)
            self._waiter.wake()
            return None
        if call.operation.ends_wait(result, call.arguments) or self._is_over:
            return Reply(result, call.position)
        self._waiter.woken = False
        self._watcher.start()
        self._watcher.wake()
        return None


def _wait_outlasts(error: TaskError) -> bool:
    """A wait outlasts a busy lock and a database that is down, unless it may have got a task."""
    down = error.details.get("errno") == "ECONNRESET" and not error.details.get("maybe_written")
    return down or error.code == "task_lock_timeout"


def run_and_wait(watcher: StoreWatcher, call: Invocation[R]) -> Reply[R]:
    woken = threading.Event()
    with WaitingCall(watcher, call, woken.set) as wait:
        while (reply := wait.attempt()) is None:
            woken.wait(wait.remaining)
            woken.clear()
        return reply
