"""HTTP to one server. Redirects are never followed, so the token goes nowhere else."""

import http.client
import logging
import os
import random
import re
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from weakref import WeakSet

import msgspec

from graphstore.errors import TaskError
from graphstore.limits import environment_settings
from graphstore.live.updates import Updates

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 10
GATEWAY_FAILURES = (502, 503, 504)


class Unreachable(TaskError):
    """No answer came, so the request may or may not have been carried out."""

    def __init__(self, origin: str, cause: object, *, down: bool = False) -> None:
        distrusted = isinstance(cause, ssl.SSLCertVerificationError)
        advice = (
            "For a private authority, set SSL_CERT_FILE" if distrusted else "Check that it is up"
        )
        message = f"No answer from {origin}: {str(cause).rstrip('.')}. {advice}."
        # A server that is known to be down is down for everyone. Silence may be our network's.
        down = down or isinstance(cause, ConnectionRefusedError)
        errno = "ECONNREFUSED" if down else "ECONNRESET"
        super().__init__("task_storage_error", message, errno=errno)


class Retries:
    """Paces the tries to reach a server, which may be restarting."""

    def __init__(self, closed: threading.Event) -> None:
        self._closed = closed
        self._give_up_at: float | None = None
        self._failures = 0
        self._delay = 0.0

    def pause(self, error: Unreachable, at_least_until: float) -> bool:
        """Sleep before the next try, or return False if it is time to give up."""
        now = time.monotonic()
        self._give_up_at = self._give_up_at or now + environment_settings().retry_seconds
        if now >= max(self._give_up_at, at_least_until):
            return False
        self._failures += 1
        # The first failure is often just a kept connection that has closed.
        if self._failures == 2 and not self._closed.is_set():
            logger.warning("%s Trying again.", error.message)
        delay, self._delay = self._delay, min(2 * self._delay + 0.05, 2)
        return not self._closed.wait(delay * random.uniform(0.5, 1))


class _ErrorReply(msgspec.Struct):
    error: dict[str, Any]


class Server:
    """A pool of connections to one server, which is safe to share between threads."""

    def __init__(self, url: str, token: str | None) -> None:
        self.origin, self.store = _split(url)
        self.secure = self.origin.startswith("https:")
        self._token = (token or os.environ.get("TASKWEB_TOKEN", "")).strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            message = f"{self.origin} needs an API token. Set TASKWEB_TOKEN to one."
            raise TaskError("unauthenticated", message)
        self.closed = threading.Event()
        self.followers: WeakSet[Updates] = WeakSet()
        self._idle: list[http.client.HTTPConnection] = []
        self._busy: set[http.client.HTTPConnection] = set()

    @property
    def credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._token}"}

    @cached_property
    def tls(self) -> ssl.SSLContext | None:
        return ssl.create_default_context() if self.secure else None

    def dial(self) -> socket.socket:
        connection = self._new_connection()
        return socket.create_connection((connection.host, connection.port), CONNECT_SECONDS)

    def request(
        self, path: str, body: bytes | None, headers: Mapping[str, str], timeout: float
    ) -> tuple[bytes, int | None]:
        """GET, or POST a body, once. Returns the reply, and a write's position in history.

        Raises the server's own error, or `Unreachable`.
        """
        fields = {name: value.encode() for name, value in {**self.credentials, **headers}.items()}
        connection = self._borrow()
        try:
            if connection.sock is None:
                connection.connect()
            connection.sock.settimeout(timeout)
            connection.request("GET" if body is None else "POST", path, body, fields)
            response = connection.getresponse()
            content = response.read()
        except BaseException as error:
            connection.close()
            if isinstance(error, OSError | http.client.HTTPException):
                raise Unreachable(self.origin, error) from None
            raise
        finally:
            self._give_back(connection)
        if response.status != 200:
            raise self.refusal(response.status, content)
        position = response.headers.get("Taskweb-Position", "")
        return content, int(position) if position.isdecimal() else None

    def refusal(self, status: int, content: bytes) -> TaskError:
        with suppress(msgspec.DecodeError, UnicodeDecodeError, KeyError):
            details = msgspec.json.decode(content, type=_ErrorReply).error
            error = TaskError(details.pop("code"), details.pop("message"), **details)
            if status != 503 or error.code == "task_lock_timeout":
                return error
            return Unreachable(self.origin, error.message)
        if status in GATEWAY_FAILURES:
            return Unreachable(self.origin, f"its proxy answered {status}", down=status != 504)
        hint = "Redirects are not followed" if 300 <= status < 400 else "It is not a Taskweb server"
        message = f"{self.origin} answered with status {status}. {hint}: check the store's URL."
        return TaskError("task_storage_error", message)

    def close(self) -> None:
        """This also cuts short any wait for work, so that the server claims nothing for it."""
        self.closed.set()
        for follower in list(self.followers):
            follower.close()
        for connection in list(self._busy):
            with suppress(OSError, AttributeError):
                connection.sock.shutdown(socket.SHUT_RDWR)
        while self._idle:
            self._idle.pop().close()

    def _borrow(self) -> http.client.HTTPConnection:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._new_connection()
        self._busy.add(connection)
        return connection

    def _give_back(self, connection: http.client.HTTPConnection) -> None:
        self._busy.discard(connection)
        if self.closed.is_set():
            connection.close()
        elif connection.sock is not None:
            self._idle.append(connection)

    def _new_connection(self) -> http.client.HTTPConnection:
        host = self.origin.partition("//")[2]
        if self.secure:
            return http.client.HTTPSConnection(host, timeout=CONNECT_SECONDS, context=self.tls)
        return http.client.HTTPConnection(host, timeout=CONNECT_SECONDS)


def _split(url: str) -> tuple[str, str]:
    """The origin and the quoted name of the store, from the address of its page."""
    with suppress(ValueError):
        parts = urlsplit(url)
        store = re.fullmatch(r"/s/([^/]+)(/.*)?", parts.path)
        if store and parts.hostname and parts.port != 0 and not re.search(r"[@\s]", parts.netloc):
            return f"{parts.scheme}://{parts.netloc}", quote(unquote(store[1]), safe="")
    # The URL is not quoted: it may be a login link, which holds a token.
    message = "A remote store's URL is its page, https://HOST/s/NAME, with no user or password."
    raise TaskError("invalid_arguments", message)
