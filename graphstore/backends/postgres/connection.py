"""The connections that a process's stores share, and their failures in our words.

The pool connects in the caller's thread. psycopg_pool connects in the background, where a wrong
password or a full database would reach the caller only as a timeout.
"""

import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, LiteralString
from weakref import WeakSet, WeakValueDictionary

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from graphstore.errors import TaskError

Connection = psycopg.Connection[tuple[Any, ...]]
Rows = list[tuple[Any, ...]]

STATEMENT_CONNECTIONS = 6
LOCK_CONNECTIONS = 10
WAIT_SECONDS = 30
_IN_TRANSACTION = (TransactionStatus.INTRANS, TransactionStatus.INERROR)

# A server that vanishes without a word must not hang a caller. The URL can override these.
_DEFAULTS: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
    "application_name": "taskweb",
}

logger = logging.getLogger(__name__)


def connection_options(dsn: str) -> dict[str, Any]:
    try:
        # Left to the database's own encoding, text would come back as bytes, or be refused.
        return _DEFAULTS | conninfo_to_dict(dsn) | {"client_encoding": "UTF8"}
    except psycopg.Error:  # Its message would quote the URL, password and all.
        message = "The PostgreSQL URL is malformed. Use postgresql://user:password@host/database."
        raise TaskError("invalid_arguments", message) from None


def connect(dsn: str) -> Connection:
    return psycopg.connect(autocommit=True, **connection_options(dsn))


def accepts_connections(dsn: str) -> bool:
    """Open connections go on answering in a full database, so only a new one can tell."""
    try:
        with database_errors():
            connect(dsn).close()
    except TaskError as error:
        logger.warning("%s", error)
        return False
    return True


def fetch(
    connection: Connection, query: LiteralString, values: Mapping[str, Any] | None = None
) -> Rows:
    cursor = connection.execute(query, values, binary=True)
    return cursor.fetchall() if cursor.description else []


@contextmanager
def database_errors(
    advice: str = "Check the server and try again.", **details: object
) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        cause = str(error).strip().partition("\n")[0]
        message = f"PostgreSQL failed: {cause.rstrip('.')}. {advice}"
        raise TaskError("task_storage_error", message, errno=_errno(error), **details) from error


def _errno(error: psycopg.Error) -> str:
    state = error.sqlstate or ""
    if isinstance(error, psycopg.OperationalError) and state[:2] in ("", "08", "25", "57"):
        return "ECONNRESET"
    return {"53100": "ENOSPC", "42501": "EACCES", "25006": "EROFS"}.get(state, "EIO")


class ConnectionPool:
    """Lends up to `size` connections at once, and keeps them open while it has users."""

    def __init__(self, dsn: str, size: int) -> None:
        self._dsn = dsn
        self._size = size
        self._free = threading.Semaphore(size)
        self._mutex = threading.Lock()
        self._idle: list[Connection] = []
        self._users: WeakSet[object] = WeakSet()

    def add_user(self, user: object) -> None:
        with self._mutex:
            self._users.add(user)

    def remove_user(self, user: object) -> None:
        with self._mutex:
            self._users.discard(user)
            if not self._users:
                self._close_idle()

    @contextmanager
    def connection(self, timeout: float = WAIT_SECONDS) -> Iterator[Connection]:
        if not self._free.acquire(timeout=timeout):
            raise PoolTimeout(f"this process's {self._size} connections stayed busy")
        try:
            with self._mutex:
                idle = self._idle.pop() if self._idle else None
            connection = idle or connect(self._dsn)
            try:
                yield connection
            finally:
                self._take_back(connection)
        finally:
            self._free.release()

    def _take_back(self, connection: Connection) -> None:
        """No transaction, and so no lock, passes to the next borrower."""
        if connection.info.transaction_status in _IN_TRANSACTION:
            with suppress(psycopg.Error):
                connection.rollback()
        with self._mutex:
            if connection.broken:  # What ended this one has most likely ended the others.
                self._close_idle()
            if self._users and connection.info.transaction_status == TransactionStatus.IDLE:
                self._idle.append(connection)
            else:
                connection.close()

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()


class PoolTimeout(psycopg.OperationalError):
    """Every connection of a pool stayed in use."""


_pools: WeakValueDictionary[tuple[int, str, str], ConnectionPool] = WeakValueDictionary()
_pools_mutex = threading.Lock()


def _shared_pool(dsn: str, purpose: str, size: int, user: object) -> ConnectionPool:
    with _pools_mutex:  # A forked child must not use its parent's sockets.
        pool = _pools.setdefault((os.getpid(), dsn, purpose), ConnectionPool(dsn, size))
    pool.add_user(user)
    return pool


class Database:
    """One store's use of the shared connections.

    Locks have a pool of their own, because a lock's holder runs statements, and because writers
    that wait must not delay readers.
    """

    def __init__(self, dsn: str) -> None:
        self.dsn = dsn
        self.lock_pool = _shared_pool(dsn, "locks", LOCK_CONNECTIONS, self)
        self._pool = _shared_pool(dsn, "statements", STATEMENT_CONNECTIONS, self)
        self._one_at_a_time = threading.Lock()  # A busy store leaves connections for the others.

    def rows(self, query: LiteralString, values: Mapping[str, Any] | None = None) -> Rows:
        """Run one statement, which must be harmless to repeat."""
        with database_errors(), self._one_at_a_time:
            with self._pool.connection() as connection:
                try:
                    return fetch(connection, query, values)
                except psycopg.OperationalError:
                    if not connection.broken:  # One that died while idle is worth another try.
                        raise
            with self._pool.connection() as connection:
                return fetch(connection, query, values)

    def close(self) -> None:
        self._pool.remove_user(self)
        self.lock_pool.remove_user(self)
