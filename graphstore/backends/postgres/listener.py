"""Wakes a follower whenever any process commits to the store."""

import selectors
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg import sql

from graphstore.backends.postgres.link import connect

RECONNECT_SECONDS = 0.5


def channel(store: int) -> str:
    return f"taskweb_{store}"


@contextmanager
def listen(dsn: str, store: int, wake: Callable[[], None]) -> Iterator[None]:
    stop, stopped = socket.socketpair()
    arguments = (dsn, store, wake, stopped)
    thread = threading.Thread(target=_relay, args=arguments, name="listener", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.close()
        thread.join(2 * RECONNECT_SECONDS)


def _relay(dsn: str, store: int, wake: Callable[[], None], stopped: socket.socket) -> None:
    with stopped:
        while True:
            with suppress(psycopg.Error), connect(dsn) as connection:
                connection.execute(sql.SQL("LISTEN {}").format(sql.Identifier(channel(store))))
                wake()  # for whatever was committed while nobody listened
                while _sleep(stopped, connection.fileno()):
                    if list(connection.notifies(timeout=0)):
                        wake()
            if not _sleep(stopped, timeout=RECONNECT_SECONDS):
                return
            wake()  # so that followers learn that the database is away


def _sleep(stopped: socket.socket, *sockets: int, timeout: float | None = None) -> bool:
    """Until a socket is readable or the time is up. False once told to stop."""
    with selectors.DefaultSelector() as selector:
        for readable in (stopped.fileno(), *sockets):
            selector.register(readable, selectors.EVENT_READ)
        return all(key.fd != stopped.fileno() for key, _ in selector.select(timeout))
