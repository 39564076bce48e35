"""Pushes what runners are doing to the sockets that have asked for it.

A socket is sent the present state whenever it is ready for more, so a slow one skips what it
missed and nothing queues for it.
"""

import asyncio
import logging
import threading
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import suppress

from graphstore import Store, TaskError
from graphstore.live import run_changes
from taskweb.live import run_messages
from taskweb.live.run_messages import TaskReader, WatchRunners, WatchTask
from taskweb.threads import threads

FRAME_SECONDS = 0.03
RETRY_SECONDS = 1.0  # This is also how soon a runner that has gone silent is seen to be gone.
RUNNERS_PER_SECOND = 250_000  # characters to each socket
TASK_PER_SECOND = 2_000_000

logger = logging.getLogger(__name__)


class RunFeed:
    """Its thread starts with the first socket that asks, and reads the runners once for all."""

    def __init__(self, name: str, open_store: Callable[[], Store]) -> None:
        self.open_store = open_store
        self.runners: str | None = None  # the latest message, while anyone wants it
        self._name = name
        self._subscriptions: frozenset[RunSubscription] = frozenset()
        self._runners_changed = threading.Event()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def subscribe(self, subscription: "RunSubscription") -> None:
        self._subscriptions |= {subscription}
        self._runners_changed.set()
        if self._thread is None:
            name = f"runs-{self._name}"
            self._thread = threads.repeat(name, RETRY_SECONDS, self._follow, self._stopping)

    def unsubscribe(self, subscription: "RunSubscription") -> None:
        self._subscriptions -= {subscription}

    def tasks_changed(self, task_ids: Collection[str]) -> None:
        """Whether an attempt is running depends on its task's claim, which is in the graph."""
        self._wake_watchers(task_ids.__contains__)

    def stop(self) -> None:
        self._stopping.set()
        self._runners_changed.set()

    def _follow(self) -> None:
        try:
            store = self.open_store()
        except TaskError as error:  # The store's own feed shows this on the page.
            logger.debug("The runners of %s cannot be followed yet: %s", self._name, error)
            return
        with run_changes.watch(store.engine, self._on_change):
            threads.up[threading.current_thread().name] = True  # This call lasts until a failure.
            while not self._stopping.is_set():
                self._runners_changed.clear()
                again = self._read_runners(store)
                rest = max(FRAME_SECONDS, len(self.runners or "") / RUNNERS_PER_SECOND)
                if not self._stopping.wait(rest):
                    self._runners_changed.wait(RETRY_SECONDS if again else None)

    def _read_runners(self, store: Store) -> bool:
        """Return whether time alone may change the answer."""
        if not any(subscription.wants_runners for subscription in self._subscriptions):
            self.runners = None
            return False
        try:
            runners = store.list_runners().runners
        except TaskError as error:
            logger.debug("The runners of %s cannot be read: %s", self._name, error)
            return True
        self.runners = run_messages.runners(runners)
        for subscription in self._subscriptions:
            subscription.runners_changed()
        return bool(runners)

    def _on_change(self, changes: run_changes.RunChanges) -> None:
        if changes.of_runners:
            self._runners_changed.set()
        self._wake_watchers(changes.of_task)

    def _wake_watchers(self, changed: Callable[[str], bool]) -> None:
        for subscription in self._subscriptions:
            if (reader := subscription.reader) and changed(reader.task_id):
                subscription.task_changed()


class RunSubscription:
    """What one socket has asked for. Make it on the event loop; any thread may wake it."""

    def __init__(self, feed: RunFeed) -> None:
        self.wants_runners = False
        self.reader: TaskReader | None = None
        self._feed = feed
        self._loop = asyncio.get_running_loop()
        self._runners_due, self._task_due = asyncio.Event(), asyncio.Event()

    def ask(self, request: WatchRunners | WatchTask) -> None:
        if isinstance(request, WatchRunners):
            self.wants_runners = True
        else:
            self.reader = TaskReader(request.task_id, request.attempt) if request.task_id else None
            self._task_due.set()
        self._feed.subscribe(self)

    def close(self) -> None:
        self._feed.unsubscribe(self)

    def runners_changed(self) -> None:
        if self.wants_runners:
            self._set(self._runners_due)

    def task_changed(self) -> None:
        self._set(self._task_due)

    async def runner_messages(self) -> AsyncGenerator[str, None]:
        sent = None
        while await self._runners_due.wait():
            self._runners_due.clear()
            if (text := self._feed.runners) and text != sent:
                yield (sent := text)

    async def task_messages(self) -> AsyncGenerator[str, None]:
        while await self._task_due.wait():
            self._task_due.clear()
            if (reader := self.reader) is None:
                continue
            for text in await asyncio.to_thread(reader.read, self._feed.open_store):
                if reader is self.reader:
                    yield text
                    await asyncio.sleep(len(text) / TASK_PER_SECOND)
            if reader.more:
                self._task_due.set()
            await asyncio.sleep(FRAME_SECONDS)

    def _set(self, due: asyncio.Event) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(due.set)
