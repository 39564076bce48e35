"""Wakes a follower whenever any process commits to the store, or changes one of its blobs."""

import logging
import selectors
import socket
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

import psycopg
from psycopg import sql

from graphstore.backends.postgres.connection import connect

RECONNECT_SECONDS = 0.5

Wake = Callable[[Collection[str] | None], None]  # It takes payloads, or None after a gap.

logger = logging.getLogger(__name__)


def channel(store: int) -> str:
    return f"taskweb_{store}"


def blob_channel(store: int) -> str:
    return f"taskweb_{store}_blobs"


@contextmanager
def listen(dsn: str, name: str, wake: Wake) -> Iterator[None]:
    stop, stopped = socket.socketpair()
    arguments = (dsn, name, wake, stopped)
    thread = threading.Thread(target=_relay, args=arguments, name="listener", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.close()
        thread.join(2 * RECONNECT_SECONDS)


def _relay(dsn: str, name: str, wake: Wake, stopped: socket.socket) -> None:
    failing = False
    with stopped:
        while True:
            try:
                with connect(dsn) as connection:
                    connection.execute(sql.SQL("LISTEN {}").format(sql.Identifier(name)))
                    failing = False
                    wake(None)  # Something may have been committed while nobody listened.
                    while _sleep(stopped, connection.fileno()):
                        if payloads := {note.payload for note in connection.notifies(timeout=0)}:
                            wake(payloads)
            except Exception as error:
                if not failing:
                    failing, bug = True, not isinstance(error, psycopg.Error)
                    logger.warning("Polling until LISTEN works again: %s", error, exc_info=bug)
            if not _sleep(stopped, timeout=RECONNECT_SECONDS):
                return
            wake(None)  # Followers then learn whether the database is away.


def _sleep(stopped: socket.socket, *sockets: int, timeout: float | None = None) -> bool:
    """Wait until a socket is readable or the time is up. Return False once told to stop."""
    with selectors.DefaultSelector() as selector:
        for readable in (stopped.fileno(), *sockets):
            selector.register(readable, selectors.EVENT_READ)
        return all(key.fd != stopped.fileno() for key, _ in selector.select(timeout))
