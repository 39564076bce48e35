"""One store as the server holds it: opened on first use, and followed while it matters."""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import msgspec

from graphstore import OPERATIONS, Store, TaskError, async_calls
from graphstore.operations.definition import Reply
from graphstore.plan_files import FoundPlan
from graphstore.results import Counts
from taskweb.live.feed import NO_COUNTS, Feed
from taskweb.stores import places

R = TypeVar("R")

WRITERS = 16
READERS = 4
SLOW_READERS = 2  # Each has a copy of the graph, and all of them share one core.
UNREADABLE = ("missing", "unreadable")
STARTED_AT = time.monotonic()


class PlanSource(msgspec.Struct):
    """The file of another tool that a read-only store shows."""

    tool: str
    file: str  # from the project's root
    archived: bool


class StoreSummary(msgspec.Struct):
    name: str
    title: str
    layout: str
    counts: Counts
    working: list[str]
    updated_at: int | None
    exists: bool
    problems: int
    unreadable: str | None  # This is the cause. The other fields are then the last known.
    plan: PlanSource | None


class CallThreads(NamedTuple):
    """Each store has its own, since all of its callers may be waiting for it."""

    writers: ThreadPoolExecutor
    readers: ThreadPoolExecutor
    slow_readers: ThreadPoolExecutor

    @classmethod
    def for_store(cls, name: str) -> Self:
        return cls(
            ThreadPoolExecutor(WRITERS, f"write-{name}"),
            ThreadPoolExecutor(READERS, f"read-{name}"),
            ThreadPoolExecutor(SLOW_READERS, f"slow-read-{name}"),
        )


class ServedStore:
    def __init__(self, name: str, location: places.Location, *, read_only: bool) -> None:
        self.name = name
        self.location = location
        self.title = places.title_of(location)
        self.project = places.project_of(location)
        self.plan = location if isinstance(location, FoundPlan) else None
        self.pinned = False  # A pinned store was asked for, by name or by working directory.
        self.present = False  # At the last look, a store that was found had something to show.
        self.files = places.NOT_SEEN
        self.feed: Feed | None = None
        self._read_only = read_only
        self._store: Store | None = None
        self._opening = threading.Lock()
        self._following = threading.Lock()
        self.wanted_at = 0.0
        self._calls = 0
        self._summary: tuple[object, StoreSummary] | None = None
        self._threads = CallThreads.for_store(name)
        self._writes: async_calls.WriteQueue | None = None

    @property
    def store(self) -> Store:
        with self._opening:
            if self._store is None:
                self.wanted_at = time.monotonic()
                store = self._open()
                store.engine.pause_monitor.start_serving(time.monotonic() - STARTED_AT)
                self._store = store
            return self._store

    async def call(
        self,
        identity: str,
        name: str,
        arguments: dict[str, Any],
        key: str | None = None,
        *,
        administrator: bool = False,
        person: bool = True,
    ) -> Reply[Any]:
        """Run an operation off the event loop. Cancelling a wait for work claims nothing."""
        self._calls += 1
        try:
            store = self._store or await self.read(lambda: self.store)
            client = store.acting_as(identity, administrator=administrator)
            client.is_person = person
            if (operation := OPERATIONS[name]).writes:
                if self._writes is None or self._writes.engine is not store.engine:
                    self._writes = async_calls.WriteQueue(store.engine, self._threads.writers)
                return await self._writes.send(client, name, arguments, key)
            return await self.read(lambda: client.send(name, arguments), slow=operation.slow)
        finally:
            self.wanted_at = time.monotonic()
            self._calls -= 1

    async def read(self, work: Callable[[], R], *, slow: bool = False) -> R:
        """Run something that reads the store, off the event loop."""
        threads = self._threads.slow_readers if slow else self._threads.readers
        return await asyncio.wrap_future(threads.submit(work))

    def follow(self) -> Feed:
        """The running feed, started if need be. It never blocks."""
        with self._following:
            self.wanted_at = time.monotonic()
            if self.feed is None:
                self.feed = Feed(self.name, lambda: self.store, record=not self._read_only)
            return self.feed

    @property
    def writable(self) -> bool:
        return not self._read_only and self.plan is None

    @property
    def needed(self) -> bool:
        feed = self.feed
        return self.pinned or self._calls > 0 or bool(feed and feed.sockets)

    @property
    def has_leases_to_confirm(self) -> bool:
        store = self._store
        return bool(store and self.writable and store.engine.pause_monitor.has_leases_to_confirm())

    @property
    def is_open(self) -> bool:
        return bool(self._store or self.feed)

    def unfollow(self) -> None:
        with self._following:
            feed, self.feed = self.feed, None
        if feed is not None:
            feed.stop()

    def close(self) -> None:
        """Give up the memory, threads and open files. The next use opens the store again."""
        self.unfollow()
        self._threads = CallThreads.for_store(self.name)  # Threads end once nobody holds them.
        self._writes = None
        with self._opening:
            store, self._store = self._store, None
        if store is not None:
            store.close()

    def updated_at(self) -> int:
        """In milliseconds. A store that was only found is not read for this."""
        if self.pinned:
            return self.summary().updated_at or 0
        return self.files.changed_at // 1_000_000

    def is_finished(self) -> bool:
        """Whether this is a plan that its tool has put away, or that has no work left."""
        if self.plan is None:
            return False
        if self.plan.archived:
            return True
        summary = self.summary()
        counts = summary.counts
        return 0 < counts.total == counts.completed + counts.abandoned and not summary.unreadable

    def summary(self) -> StoreSummary:
        try:
            if self.feed or self.pinned:
                return self._summarize(self.store)
            folder = self.location
            return self._dormant_summary(_stamp(folder) if isinstance(folder, Path) else self.files)
        except TaskError as error:
            return StoreSummary(
                name=self.name,
                title=self.title,
                layout="unknown",
                counts=NO_COUNTS,
                working=[],
                updated_at=None,
                exists=False,
                problems=1,
                unreadable=error.message,
                plan=self._source(),
            )

    def _dormant_summary(self, stamp: object) -> StoreSummary:
        """Read again only after a change. A dormant store is not worth keeping in memory."""
        if self._summary is None or self._summary[0] != stamp:
            with self._open() as store:
                self._summary = stamp, self._summarize(store)
        return self._summary[1]

    def _summarize(self, store: Store) -> StoreSummary:
        summary, title = store.get_summary(), self.title
        missing = next((p.message for p in summary.problems if p.kind in UNREADABLE), None)
        if summary.layout == "claude" and places.is_generated(title) and not missing:
            title = _first_subject(store) or title
        return StoreSummary(
            name=self.name,
            title=title,
            layout=summary.layout,
            counts=summary.counts,
            working=summary.working,
            updated_at=summary.updated_at,
            exists=not isinstance(self.location, Path) or os.access(self.location, os.R_OK),
            problems=len(summary.problems),
            unreadable=missing,
            plan=self._source(),
        )

    def _source(self) -> PlanSource | None:
        if (plan := self.plan) is None:
            return None
        return PlanSource(plan.title, places.as_text(plan.file), plan.archived)

    def _open(self) -> Store:
        return places.open_at(self.location, read_only=self._read_only)


def _first_subject(store: Store) -> str | None:
    """Once Claude Code has wiped a list, the subject comes from the tasks that were there."""
    tasks = store.list_tasks(limit=1).tasks or store.list_tasks(state="gone", limit=1).tasks
    return tasks[0].subject if tasks else None


def _stamp(folder: Path) -> object:
    """A value that differs after any file in the folder has changed, and is cheap to get."""
    try:
        with os.scandir(folder) as entries:
            return hash(frozenset((entry.name, entry.stat().st_ctime_ns) for entry in entries))
    except OSError:
        return object()
