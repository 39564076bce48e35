"""PostgreSQL behind the backend seam. Only Taskweb writes here, so the entries tell all."""

import logging
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import chain, count

from graphstore.backends import Changes, Commit, Traits
from graphstore.backends.postgres import Address, listener, schema, segments
from graphstore.backends.postgres.blobs import PostgresBlobStore
from graphstore.backends.postgres.connection import Database, Rows, connect, database_errors
from graphstore.backends.postgres.lock import StoreLock
from graphstore.errors import TaskError, logged
from graphstore.history import (
    HEARTBEAT,
    Checkpoint,
    Entry,
    JournalState,
    Segment,
    SegmentExport,
    lines,
    retention,
)
from graphstore.results import LockHolder, Problem

_POLL = """
    SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint,
        (SELECT max(position) FROM taskweb.checkpoints WHERE store = %(store)s),
        (SELECT max(position) FROM taskweb.entries WHERE store = %(store)s),
        ARRAY(
            SELECT entry FROM taskweb.entries
            WHERE store = %(store)s AND position > %(position)s ORDER BY position
        )
"""
_LOAD = """
    SELECT body, ARRAY(
        SELECT e.entry FROM taskweb.entries e
        WHERE e.store = c.store AND e.position > c.position ORDER BY e.position
    )
    FROM taskweb.checkpoints c WHERE store = %(store)s ORDER BY position DESC LIMIT 1
"""
_APPEND = """
    WITH new AS (
        INSERT INTO taskweb.entries VALUES (%(store)s, %(position)s, %(body)s, %(heartbeat)s)
    )
    SELECT pg_notify(%(channel)s, '')
"""

logger = logging.getLogger(__name__)


class PostgresBackend:
    traits = Traits("postgresql")
    unrecorded = rescan_due = False
    project = missing = wiped = None
    poll_seconds = 30.0

    def __init__(self, address: Address, *, read_only: bool = False) -> None:
        self.location = str(address)
        self.read_only = read_only
        self.journal_state = JournalState()
        self._dsn = address.dsn
        self._database = Database(address.dsn)
        self._store = self._find(address.name)
        self.blobs = PostgresBlobStore(address.dsn, self._database, self._store)
        self._lock = StoreLock(self._database, self._store, self.location)
        self._clock_offset_ns = 0
        self._segment_start: int | None = None  # It is None until the store is loaded.
        self._checkpoint_bytes = self._entry_bytes = 0

    def now(self) -> int:
        """The database's time, so that every replica agrees on when a lease ends.

        It is rounded once, and down. Then it never runs ahead of the database, and the next
        writer's time is never earlier than ours.
        """
        return (self._clock_offset_ns + time.monotonic_ns()) // 1_000_000

    def file_of(self, task_id: str) -> None:
        return None

    def problems(self) -> list[Problem]:
        return []

    def verify(self) -> None:
        """The database checks its own pages."""

    def conflict(self, marked: Collection[str]) -> None:
        """Git never sees a database."""

    def dismiss_problems(self) -> None:
        """There are none: a transaction is never left half done."""

    def recreate(self) -> None:
        """A database is never `missing`: without it, every call fails."""

    def lock(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        return self._lock.hold(actor, timeout)

    def lock_holder(self) -> LockHolder | None:
        return self._lock.holder()

    def may_be_mid_commit(self) -> bool:
        return False

    def poll(self, *, locked: bool = False, thorough: bool = False) -> Changes:
        loaded = self._segment_start is not None
        known = self.journal_state.position
        [(clock_us, start, head, bodies)] = self._ask(known if loaded else segments.END, locked)
        self._clock_offset_ns = clock_us * 1000 - time.monotonic_ns()
        # Entries are missing if they were dropped before we read them, or a backup was restored.
        if not loaded or start is None or max(start, head or 0) != known + len(bodies):
            changes = self._load()
            if loaded and known:  # Followers still hear of those that are left.
                passed = (e for e in map(lines.decode, bodies) if e.position <= (start or 0))
                changes.entries[:0] = passed
            return changes
        if start != self._segment_start:
            self._segment_start, self._entry_bytes = start, 0
        entries = self._replay(bodies)
        tasks = self.journal_state.tasks
        return Changes({c.id: tasks.get(c.id) for entry in entries for c in entry.changes}, entries)

    def recheck(self, ids: Collection[str], *, locked: bool = False) -> Changes:
        return Changes()

    def new_ids(self) -> Iterator[str]:
        return map(str, count(self.journal_state.highest_id + 1))

    def commit(self, commits: Sequence[Commit], read_set: Collection[str]) -> None:
        transaction, size = self._lock.transaction, 0
        for entry in (commit.entry for commit in commits):
            size += len(body := b"".join(lines.encode(entry)))
            row = {"store": self._store, "position": entry.position, "body": body}
            row["heartbeat"] = entry.operation == HEARTBEAT
            with database_errors():
                transaction.execute(_APPEND, row | {"channel": listener.channel(self._store)})
        advice = "The change may have been made: look before you repeat it."
        with database_errors(advice, maybe_written=True):
            transaction.commit()
        for commit in commits:
            self.journal_state.enter(commit.entry, commit.tasks)
        self._entry_bytes += size
        if retention.is_full(self._entry_bytes, self._checkpoint_bytes):
            self._start_segment()

    def segments(self) -> Sequence[Segment]:
        return segments.segments(self._database, self._store)

    def inherit(self, exports: Iterable[SegmentExport], start: Checkpoint) -> None:
        with database_errors(), connect(self._dsn) as connection, connection.transaction():
            segments.rewrite(connection, self._store, chain(exports, [SegmentExport(start, [])]))
            # If the lock was lost meanwhile, another writer's entries would be wiped out.
            self._lock.transaction.execute("SELECT 1")
            connection.execute("SELECT pg_notify(%s, '')", [listener.channel(self._store)])
        self._load()

    def watch(self, wake: Callable[[], None]) -> AbstractContextManager[None]:
        return listener.listen(self._dsn, listener.channel(self._store), lambda _: wake())

    def close(self) -> None:
        self._database.close()

    def _find(self, name: str) -> int:
        try:
            if (store := schema.store_ids(self._database).get(name)) is None:
                raise schema.no_such_store(self.location)
        except TaskError:
            self._database.close()
            raise
        return store

    def _ask(self, after: int, locked: bool) -> Rows:
        values = {"store": self._store, "position": after}
        if not locked:
            return self._database.rows(_POLL, values)
        with database_errors():
            return self._lock.transaction.execute(_POLL, values, binary=True).fetchall()

    def _load(self) -> Changes:
        for body, bodies in self._database.rows(_LOAD, {"store": self._store}):
            former, self.journal_state = (
                self.journal_state,
                JournalState(lines.decode_checkpoint(body)),
            )
            self._segment_start = self.journal_state.position
            self._checkpoint_bytes, self._entry_bytes = len(body), 0
            entries = [entry for entry in self._replay(bodies) if entry.position > former.position]
            return Changes(dict.fromkeys(former.tasks) | self.journal_state.tasks, entries)
        raise schema.no_such_store(self.location)

    def _replay(self, bodies: list[bytes]) -> list[Entry]:
        entries = list(map(lines.decode, bodies))
        for entry, body in zip(entries, bodies, strict=True):
            self.journal_state.replay(entry)
            self._entry_bytes += len(body) if entry.position > (self._segment_start or 0) else 0
        return entries

    def _start_segment(self) -> None:
        """A checkpoint only restates committed entries, so it needs no lock, and may fail."""
        with logged(logger, "The checkpoint is left to the next writer", TaskError):
            checkpoint = self.journal_state.checkpoint()
            self._checkpoint_bytes = segments.start_segment(self._database, self._store, checkpoint)
            self._segment_start, self._entry_bytes = checkpoint.position, 0
