"""A store's lock: an advisory lock, held by the transaction that will commit the change."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import sql
from psycopg.pq import TransactionStatus

from graphstore.backends import lock_timeout_error
from graphstore.backends.postgres.connection import Connection, Database, database_errors
from graphstore.backends.postgres.schema import LOCKS
from graphstore.errors import TaskError, logged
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

logger = logging.getLogger(__name__)


class StoreLock:
    def __init__(self, dsn: str, reader: Database, store: int, location: str) -> None:
        self._database = Database(dsn)
        self._reader = reader
        self._store = store
        self._location = location
        self._thread_lock = threading.Lock()  # The threads of a process share one connection.
        self._held: Connection | None = None

    @property
    def transaction(self) -> Connection:
        """This never reconnects, because a new connection would not hold the lock."""
        assert self._held is not None
        return self._held

    @contextmanager
    def hold(self, actor: str, timeout: float) -> Iterator[None]:
        if not self._thread_lock.acquire(timeout=timeout):
            raise lock_timeout_error(self._location, timeout, self.holder())
        try:
            with database_errors():
                self._begin(actor, timeout)
            yield
        finally:
            self._end()
            self._thread_lock.release()

    def holder(self) -> LockHolder | None:
        with logged(logger, "The lock's holder is not known", TaskError):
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
        self._database.close()

    def _begin(self, actor: str, timeout: float, retry: bool = True) -> None:
        self._held = self._database.connection
        milliseconds = str(max(round(timeout * 1000), 1))  # 0 would mean no limit
        # An escaped name fits any database's encoding.
        name = actor.encode("ascii", "backslashreplace").decode()
        begin = _BEGIN.format(milliseconds=milliseconds, actor=name, locks=LOCKS, store=self._store)
        try:
            self._held.execute(begin, prepare=False)
        except psycopg.errors.LockNotAvailable:
            raise lock_timeout_error(self._location, timeout, self.holder()) from None
        except psycopg.OperationalError:
            if not (retry and self._database.broken):
                raise
            self._begin(actor, timeout, retry=False)

    def _end(self) -> None:
        connection, self._held = self._held, None
        if connection and connection.info.transaction_status != TransactionStatus.IDLE:
            try:
                connection.rollback()
            except psycopg.Error:
                connection.close()
