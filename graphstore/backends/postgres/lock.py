"""A store's lock: an advisory lock, held by the transaction that will commit the change."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import psycopg
from psycopg import sql

from graphstore.backends import lock_timeout_error
from graphstore.backends.postgres.connection import (
    Connection,
    Database,
    PoolTimeout,
    database_errors,
)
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
    def __init__(self, database: Database, store: int, location: str) -> None:
        self._database = database
        self._store = store
        self._location = location
        self._thread_lock = threading.Lock()  # A store takes one connection from the pool.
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
            with ExitStack() as stack:
                with database_errors():
                    try:
                        self._held = stack.enter_context(self._locked_transaction(actor, timeout))
                    except (psycopg.errors.LockNotAvailable, PoolTimeout):
                        raise lock_timeout_error(self._location, timeout, self.holder()) from None
                yield
        finally:
            self._held = None
            self._thread_lock.release()

    def holder(self) -> LockHolder | None:
        # A server asks each second for each store, so an outage must not be logged here.
        with suppress(TaskError):
            for seconds, who in self._database.rows(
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

    @contextmanager
    def _locked_transaction(self, actor: str, timeout: float) -> Iterator[Connection]:
        """The pool rolls back what has not been committed, which frees the lock."""
        milliseconds = str(max(round(timeout * 1000), 1))  # 0 would mean no limit
        # An escaped name fits any database's encoding.
        name = actor.encode("ascii", "backslashreplace").decode()
        begin = _BEGIN.format(milliseconds=milliseconds, actor=name, locks=LOCKS, store=self._store)
        for last_try in (False, True):
            with self._database.lock_pool.connection(timeout) as connection:
                try:
                    connection.execute(begin, prepare=False)
                except psycopg.OperationalError:
                    if last_try or not connection.broken:  # It may have died while idle.
                        raise
                else:
                    yield connection
                    return
