"""Wakes a follower whenever any process commits to the store, or changes one of its blobs."""

import logging
import os
import selectors
import socket
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psycopg
from psycopg import sql

from graphstore.backends.postgres.connection import Connection, connect
from graphstore.errors import logged

RECONNECT_SECONDS = 0.5

Wake = Callable[[Collection[str] | None], None]  # It takes payloads, or None after a gap.

logger = logging.getLogger(__name__)
_listeners: dict[tuple[int, str], "_Listener"] = {}
_mutex = threading.Lock()


def channel(store: int) -> str:
    return f"taskweb_{store}"


def blob_channel(store: int) -> str:
    return f"taskweb_{store}_blobs"


@contextmanager
def listen(dsn: str, name: str, wake: Wake) -> Iterator[None]:
    subscription = _Subscription(name, wake)
    key = os.getpid(), dsn  # A forked child does not have its parent's thread.
    with _mutex:
        if key not in _listeners:
            _listeners[key] = _Listener(dsn)
        listener = _listeners[key]
        listener.set_subscriptions(listener.subscriptions | {subscription})
    try:
        yield
    finally:
        with _mutex:
            listener.set_subscriptions(listener.subscriptions - {subscription})
            if last := not listener.subscriptions:
                del _listeners[key]
        if last:
            listener.stop()


@dataclass(frozen=True, eq=False)
class _Subscription:
    channel: str
    wake: Wake

    def notify(self, payloads: Collection[str] | None) -> None:
        with logged(logger, f"A follower of {self.channel} failed", Exception):
            self.wake(payloads)


class _Listener:
    """One thread and one connection listen for all of a process's stores in a database."""

    def __init__(self, dsn: str) -> None:
        self.subscriptions: frozenset[_Subscription] = frozenset()
        self._dsn = dsn
        # A byte tells the thread that the subscriptions have changed, and the end, to stop.
        self._signal, self._signalled = socket.socketpair()
        self._signal.setblocking(False)
        self._failing = False
        self._thread = threading.Thread(target=self._run, name="listener", daemon=True)
        self._thread.start()

    def set_subscriptions(self, subscriptions: frozenset[_Subscription]) -> None:
        self.subscriptions = subscriptions
        with suppress(BlockingIOError):  # The bytes that are waiting say the same.
            self._signal.send(b".")

    def stop(self) -> None:
        self._signal.close()
        self._thread.join(2 * RECONNECT_SECONDS)

    def _run(self) -> None:
        with self._signalled:
            while True:
                try:
                    with connect(self._dsn) as connection:
                        self._relay(connection)
                except Exception as error:
                    if not self._failing:
                        self._failing, bug = True, not isinstance(error, psycopg.Error)
                        logger.warning("Polling until LISTEN works again: %s", error, exc_info=bug)
                if not self._sleep(timeout=RECONNECT_SECONDS):
                    return
                for subscription in self.subscriptions:
                    subscription.notify(None)  # Followers then learn whether the database is away.

    def _relay(self, connection: Connection) -> None:
        known: frozenset[_Subscription] = frozenset()
        while True:
            if (current := self.subscriptions) is not known:
                _change_channels(connection, known, current)
                self._failing = False
                for subscription in current - known:
                    subscription.notify(None)  # It may have missed a commit before it listened.
                known = current
            payloads = defaultdict(set)
            for note in connection.notifies(timeout=0):
                payloads[note.channel].add(note.payload)
            for subscription in known:
                if subscription.channel in payloads:
                    subscription.notify(payloads[subscription.channel])
            if not self._sleep(connection.fileno()):
                return

    def _sleep(self, *sockets: int, timeout: float | None = None) -> bool:
        """Wait until a socket is readable or the time is up. Return False once told to stop."""
        with selectors.DefaultSelector() as selector:
            for readable in (self._signalled.fileno(), *sockets):
                selector.register(readable, selectors.EVENT_READ)
            ready = [key.fd for key, _ in selector.select(timeout)]
        return self._signalled.fileno() not in ready or bool(self._signalled.recv(4096))


def _change_channels(
    connection: Connection, former: Set[_Subscription], current: Set[_Subscription]
) -> None:
    had, wanted = ({each.channel for each in group} for group in (former, current))
    for name in wanted - had:
        connection.execute(sql.SQL("LISTEN {}").format(sql.Identifier(name)))
    for name in had - wanted:
        connection.execute(sql.SQL("UNLISTEN {}").format(sql.Identifier(name)))
