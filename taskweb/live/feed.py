"""Follows one store on a thread, and numbers its changes for any number of sockets.

There is no channel layer: every server follows the store for itself, and a layer would encode
each message again for each socket and drop messages in a burst.
"""

import asyncio
import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable

from django.dispatch import Signal
from msgspec.structs import replace

from graphstore import Store, TaskError
from graphstore.live.follower import Follower
from graphstore.live.task_map import TaskMap
from graphstore.results import Counts, GraphView, Problem, Remarks, Update
from taskweb.live import messages
from taskweb.live.health import WriteStats
from taskweb.live.run_feed import RunFeed
from taskweb.threads import threads

BACKLOG_CHARACTERS = 2 * 1024 * 1024
FRAME_SECONDS = 0.02
FREE_ROUNDS = 10
RETRY_SECONDS = 2.0
NO_COUNTS = Counts(**dict.fromkeys(Counts.__struct_fields__, 0))

# Both are sent on a feed's own thread, after its sockets have been woken.
store_loaded = Signal()  # name, store, view
store_changed = Signal()  # name, update

logger = logging.getLogger(__name__)


class Pace:
    """A few rounds may follow each other at once. After those, each takes in a frame's changes.

    Otherwise a busy store would send every socket hundreds of messages a second.
    """

    def __init__(self) -> None:
        self._due = 0.0

    def rest(self) -> None:
        now = time.monotonic()
        self._due = max(self._due, now - FREE_ROUNDS * FRAME_SECONDS) + FRAME_SECONDS
        if self._due > now:
            time.sleep(self._due - now)


class Feed:
    def __init__(self, name: str, open_store: Callable[[], Store], *, record: bool) -> None:
        self.name = name
        # The start is random, so that a `since` from another run or replica is never current.
        self.seq = secrets.randbits(52)
        self.counts = NO_COUNTS
        self.problems: list[Problem] = []
        self._remarks: Remarks = ()
        self.activity = WriteStats()
        self.runs = RunFeed(name, open_store)
        self.loaded = self.failing = False
        self._position = 0
        self._map = TaskMap()
        self._backlog: deque[str] = deque()  # The changes that lead up to `seq`, without a gap.
        self._backlog_size = 0
        self._snapshot: list[str] | None = None
        self._state = threading.Lock()
        self._listeners: set[asyncio.Event] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._follower: Follower | None = None
        self._tried = threading.Event()
        self._stopping = threading.Event()
        self._thread = threads.repeat(
            f"feed-{name}", RETRY_SECONDS, lambda: self._follow(open_store, record), self._stopping
        )

    @property
    def sockets(self) -> int:
        return len(self._listeners)

    @property
    def stopped(self) -> bool:
        return self._stopping.is_set()

    def wait_loaded(self) -> bool:
        """Block until the store has been read, or has failed to open."""
        self._tried.wait()
        return self.loaded

    def view(self) -> GraphView:
        with self._state:
            return self._view()

    def view_since(self, seq: int) -> tuple[GraphView, list[str]] | None:
        """The view, and the messages that have led to it from `seq`, if those are still kept."""
        with self._state:
            missed = self._missed(seq)
            return None if missed is None else (self._view(), missed)

    def snapshot(self) -> list[str]:
        """The messages that a new socket would begin with, or none while the store loads."""
        return self._after(None)[1] if self._tried.is_set() else []

    async def messages(self, since: int | None) -> AsyncGenerator[str, None]:
        """Everything after `since`, without a gap, until the feed stops."""
        self._loop, changed = asyncio.get_running_loop(), asyncio.Event()
        self._listeners.add(changed)
        try:
            while not self._stopping.is_set():
                changed.clear()
                if self._tried.is_set():
                    since, texts = self._after(since)
                    for text in texts:
                        yield text
                await changed.wait()
        finally:
            self._listeners.discard(changed)

    def stop(self) -> None:
        self._stopping.set()
        self.runs.stop()
        self._tried.set()
        if self._follower is not None:
            self._follower.close()
        self._wake()
        self._thread.join(timeout=1)

    def _after(self, since: int | None) -> tuple[int, list[str]]:
        with self._state:
            if since is not None and (missed := self._missed(since)) is not None:
                return self.seq, missed
            self._snapshot = self._snapshot or messages.snapshot(self.seq, self._view())
            return self.seq, self._snapshot

    def _missed(self, since: int) -> list[str] | None:
        if 0 <= (count := self.seq - since) <= len(self._backlog):
            return [self._backlog[index] for index in range(-count, 0)]
        return None

    def _view(self) -> GraphView:
        return GraphView(
            position=self._position,
            tasks=list(self._map.tasks.values()),
            gone=list(self._map.gone.values()),
            counts=self.counts,
            problems=self.problems,
            remarks=self._remarks,
        )

    def _follow(self, open_store: Callable[[], Store], record: bool) -> None:
        pace = Pace()
        try:
            store = open_store()
            with store.follow(record=record) as follower:
                self._follower, self.failing = follower, False
                self._load(store, follower.snapshot())
                while not self._stopping.is_set() and (update := follower.next()):
                    self._publish(update)
                    pace.rest()
        except TaskError as error:
            if not self.failing and not self.stopped:
                logger.error("Cannot follow %s; retrying: %s", self.name, error)
            self._show_failure(str(error))
        except Exception:
            self._show_failure("The server hit an error. Its terminal has the details.")
            if not self.stopped:
                raise

    def _show_failure(self, cause: str) -> None:
        """Say why on the page, which would otherwise wait for ever."""
        if not self.failing and not self.stopped:
            self.failing, remedy = True, "The server keeps trying to read it."
            problem = Problem("unreadable", None, None, cause, remedy, ())
            self._show(replace(self.view(), problems=[problem]))

    def _load(self, store: Store, view: GraphView) -> None:
        self.activity.note(view.counts, [])
        self._show(view, loaded=True)
        threads.up[threading.current_thread().name] = True  # The call itself lasts until a failure.
        store_loaded.send_robust(Feed, name=self.name, store=store, view=view)

    def _show(self, view: GraphView, *, loaded: bool = False) -> None:
        with self._state:
            self._map = TaskMap(view.tasks, view.gone)
            self._position, self.counts, self.problems = view.position, view.counts, view.problems
            self._remarks = view.remarks
            self._advance(None)
            self.loaded = loaded
        self._tried.set()
        self._wake()

    def _publish(self, update: Update) -> None:
        text = messages.change(self.seq + 1, update, self.problems, self._remarks)
        with self._state:
            self._map.apply(update)
            self._position = update.position
            self.counts, self.problems = update.counts, update.problems
            self._remarks = update.remarks
            self._advance(text)
        self.activity.note(update.counts, update.events)
        self._wake()
        self.runs.tasks_changed({*update.removed, *(task.id for task in update.tasks)})
        store_changed.send_robust(Feed, name=self.name, update=update)

    def _advance(self, text: str | None) -> None:
        """Take the next number. With no message for it, every socket needs a new snapshot."""
        self.seq += 1
        self._snapshot = None
        if text is not None:
            self._backlog.append(text)
            self._backlog_size += len(text)
        while self._backlog and (text is None or self._backlog_size > BACKLOG_CHARACTERS):
            self._backlog_size -= len(self._backlog.popleft())

    def _wake(self) -> None:
        if self._listeners and self._loop is not None and self._loop.is_running():
            self._loop.call_soon_threadsafe(self._wake_listeners)

    def _wake_listeners(self) -> None:
        for changed in self._listeners:
            changed.set()
