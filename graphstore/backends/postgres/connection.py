"""A connection that comes back after the server restarts, and speaks in our errors."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, LiteralString

import psycopg
from psycopg.conninfo import conninfo_to_dict

from graphstore.errors import TaskError

Connection = psycopg.Connection[tuple[Any, ...]]
Rows = list[tuple[Any, ...]]

# A server that vanishes without a word must not hang a caller. The URL can override these.
_DEFAULTS: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
    "application_name": "taskweb",
}


def connection_options(dsn: str) -> dict[str, Any]:
    try:
        # Left to the database's own encoding, text would come back as bytes, or be refused.
        return _DEFAULTS | conninfo_to_dict(dsn) | {"client_encoding": "UTF8"}
    except psycopg.Error:  # Its message would quote the URL, password and all.
        message = "The PostgreSQL URL is malformed. Use postgresql://user:password@host/database."
        raise TaskError("invalid_arguments", message) from None


def connect(dsn: str) -> Connection:
    return psycopg.connect(autocommit=True, **connection_options(dsn))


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


class Database:
    def __init__(self, dsn: str) -> None:
        self._dsn = dsn
        self._connection: Connection | None = None
        self._connecting = threading.Lock()

    @property
    def connection(self) -> Connection:
        with self._connecting:
            if self._connection is None or self._connection.closed:
                self._connection = connect(self._dsn)
            return self._connection

    @property
    def broken(self) -> bool:
        """Whether the last failure was only a connection that had died while it sat idle."""
        return self._connection is not None and self._connection.broken

    def rows(self, query: LiteralString, values: Mapping[str, Any] | None = None) -> Rows:
        """Run one statement, which must be harmless to repeat."""
        with database_errors():
            try:
                return self._fetch(query, values)
            except psycopg.OperationalError:
                if not self.broken:
                    raise
                return self._fetch(query, values)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def _fetch(self, query: LiteralString, values: Mapping[str, Any] | None) -> Rows:
        cursor = self.connection.execute(query, values, binary=True)
        return cursor.fetchall() if cursor.description else []
