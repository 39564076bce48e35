"""A store's lock: an advisory lock, held by the transaction that will commit the change."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus

from graphstore.backends.locking import timed_out
from graphstore.backends.postgres.link import Connection, Link, database_errors
from graphstore.backends.postgres.schema import LOCKS
from graphstore.errors import TaskError
from graphstore.results import LockHolder

# One round trip. READ COMMITTED lets the next statement see what the last holder wrote, and
# the idle limit frees the lock of a holder that has frozen or been cut off.
_BEGIN = sql.SQL("""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SELECT set_config('lock_timeout', {milliseconds}, true),
        set_config('idle_in_transaction_session_timeout', '2min', true),
        set_config('application_name', {actor}, true);
    SELECT pg_advisory_xact_lock({locks}, {store})
""")


class StoreLock:
    def __init__(self, dsn: str, reader: Link, store: int, location: str) -> None:
        self._link = Link(dsn)
        self._reader = reader
        self._store = store
        self._location = location
        self._turn = threading.Lock()  # the threads of a process share one connection
        self._held: Connection | None = None

    @property
    def transaction(self) -> Connection:
        """Never a new connection, which would not hold the lock."""
        assert self._held is not None
        return self._held

    @contextmanager
    def hold(self, actor: str, timeout: float) -> Iterator[None]:
        if not self._turn.acquire(timeout=timeout):
            raise timed_out(self._location, timeout, self.holder())
        try:
            with database_errors():
                self._begin(actor, timeout)
            yield
        finally:
            self._end()
            self._turn.release()

    def holder(self) -> LockHolder | None:
        with suppress(TaskError):
            for seconds, who in self._reader.rows(
                """
                SELECT extract(epoch FROM clock_timestamp() - state_change), application_name
                FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'advisory' AND granted AND datname = current_database()
                    AND (classid, objid, objsubid) = (%(locks)s::oid, %(store)s::oid, 2)
                """,
                {"locks": LOCKS, "store": self._store},
            ):
                return LockHolder(float(seconds or 0), who or None)
        return None

    def close(self) -> None:
        self._link.close()

    def _begin(self, actor: str, timeout: float, retry: bool = True) -> None:
        self._held = self._link.connection
        milliseconds = str(max(round(timeout * 1000), 1))  # 0 would mean no limit
        name = actor.encode("ascii", "backslashreplace").decode()  # fits any database's encoding
        begin = _BEGIN.format(milliseconds=milliseconds, actor=name, locks=LOCKS, store=self._store)
        try:
            self._held.execute(begin, prepare=False)
        except psycopg.errors.LockNotAvailable:
            raise timed_out(self._location, timeout, self.holder()) from None
        except psycopg.OperationalError:
            if not (retry and self._link.broken):
                raise
            self._begin(actor, timeout, retry=False)

    def _end(self) -> None:
        connection, self._held = self._held, None
        if connection and connection.info.transaction_status != TransactionStatus.IDLE:
            try:
                connection.rollback()
            except psycopg.Error:
                connection.close()
