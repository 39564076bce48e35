"""One store as the server holds it: opened on first use, and followed while it matters."""

import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

import graphstore
from graphstore import OPERATIONS, Store, TaskError
from graphstore.results import Counts, GraphView
from graphstore.task import id_order
from graphstore.waiting import claim_when_ready
from taskweb.live.feed import NO_COUNTS, Feed
from taskweb.stores import naming

WRITERS = 32


class StoreSummary(msgspec.Struct):
    name: str
    title: str
    layout: str
    counts: Counts
    working: list[str]
    updated_at: int | None
    exists: bool


class ServedStore:
    def __init__(self, name: str, location: Path, *, read_only: bool) -> None:
        self.name = name
        self.location = location
        self.pinned = False  # Asked for by name or by working directory, not found in a list.
        self.feed: Feed | None = None
        self._read_only = read_only
        self._store: Store | None = None
        self._opening = threading.Lock()
        self._following = threading.Lock()
        self.wanted_at = 0.0
        self._summary: tuple[object, StoreSummary] | None = None
        # Writers get threads of their own: they may all be waiting for a lock that someone holds.
        self._writers = ThreadPoolExecutor(WRITERS, thread_name_prefix=f"write-{name}")

    @property
    def store(self) -> Store:
        with self._opening:
            if self._store is None:
                self._store = self._open()
            return self._store

    async def call(
        self, identity: str, name: str, arguments: dict[str, Any], key: str | None = None
    ) -> Any:
        """Run an operation off the event loop. Cancelling a wait for work claims nothing."""
        client = (self._store or await asyncio.to_thread(lambda: self.store)).acting_as(identity)
        if name == "claim_next" and arguments.get("wait_seconds"):
            return await claim_when_ready(client, arguments, key=key)
        pool = self._writers if OPERATIONS[name].writes else None
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(pool, lambda: client.call(name, arguments, key=key))

    def follow(self) -> Feed:
        """The running feed, started if need be. It never blocks."""
        with self._following:
            self.wanted_at = time.monotonic()
            if self.feed is None:
                self.feed = Feed(self.name, lambda: self.store, record=not self._read_only)
            return self.feed

    @property
    def needed(self) -> bool:
        feed = self.feed
        return self.pinned or bool(feed and feed.sockets)

    def unfollow(self) -> None:
        with self._following:
            feed, self.feed = self.feed, None
        if feed is not None:
            feed.stop()

    def close(self) -> None:
        self.unfollow()
        if self._store is not None:
            self._store.close()

    def summary(self) -> StoreSummary:
        feed = self.feed
        stamp = feed.seq if feed and feed.loaded else _stamp(self.location)
        if self._summary is None or self._summary[0] != stamp:
            self._summary = stamp, self._summarize()
        return self._summary[1]

    def _summarize(self) -> StoreSummary:
        try:
            if self.feed:
                return self._read_summary(self.store)
            with self._open() as store:  # A dormant list is not worth keeping in memory.
                return self._read_summary(store)
        except TaskError:
            title = naming.label_of(self.location)
            return StoreSummary(self.name, title, "unknown", NO_COUNTS, [], None, exists=False)

    def _read_summary(self, store: Store) -> StoreSummary:
        summary, title = store.get_summary(), naming.label_of(self.location)
        if naming.is_generated(title):
            title = _first_subject(store.get_graph()) or title
        return StoreSummary(
            name=self.name,
            title=title,
            layout=summary.layout,
            counts=summary.counts,
            working=summary.working,
            updated_at=summary.updated_at,
            exists=self.location.is_dir(),
        )

    def _open(self) -> Store:
        return graphstore.open(self.location, read_only=self._read_only, must_exist=False)


def _first_subject(graph: GraphView) -> str | None:
    readable = (task for task in (*graph.tasks, *graph.gone) if task.state != "invalid")
    first = min(readable, key=lambda task: id_order(task.id), default=None)
    return first.subject if first else None


def _stamp(folder: Path) -> object:
    """Differs after any file in the folder has changed, at a small part of the cost of reading."""
    try:
        with os.scandir(folder) as entries:
            return hash(frozenset((entry.name, entry.stat().st_ctime_ns) for entry in entries))
    except OSError:
        return object()
