"""Runs the application under Daphne, and adds the limits that Daphne lacks.

Daphne documents no way to add them, so this module alone depends on its internals.
test_library_internals.py fails, and names the part, when one of those changes.
"""

import asyncio
import gc
import resource
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# Daphne comes first: importing it installs the reactor that Twisted then hands out.
from daphne.server import Server  # isort: skip
from daphne.http_protocol import HTTPFactory, WebRequest
from django.conf import settings
from django.urls import get_resolver
from twisted.internet import reactor as twisted_reactor
from twisted.internet.protocol import Protocol

from taskweb.asgi import application
from taskweb.web.errors import TOO_LARGE
from taskweb.web.protocol import Message

reactor: Any = twisted_reactor
MESSAGE_LIMIT = 4 * 1024 * 1024
LINGER_SECONDS = 10
CHECK_PAUSE_SECONDS = 4
PING_SECONDS = 50  # This leaves the server idle, and is within a proxy's usual 60 seconds.
# Connections inherit these. macOS calls the first TCP_KEEPALIVE.
KEEPALIVE = {"TCP_KEEPIDLE": 20, "TCP_KEEPALIVE": 20, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}
# While one thread computes, the others wait this long for the GIL after each system call. At
# Python's 5 ms, the dozens that a request makes add up to a delay that people notice.
SWITCH_SECONDS = 0.0001
OPEN_FILES = 10_240  # macOS grants no more than this.


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve on a listening socket until interrupted."""
    get_resolver().url_patterns  # noqa: B018 (imports the views now, not on the first request)
    _allow_many_sockets()
    gc.freeze()  # Collections need not walk Django and Twisted each time.
    sys.setswitchinterval(SWITCH_SECONDS)
    _Server(listener, on_ready).run()


def _allow_many_sockets() -> None:
    """A shell's usual limit of 256 or 1,024 open files is too few for a fleet of agents."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _probe_silent_clients(listener: socket.socket) -> None:
    """An agent whose machine vanishes never hangs up, and its wait would go on to claim a task."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in KEEPALIVE.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class _Server(Server):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(
            application,
            endpoints=["none"],  # Daphne insists on one, but we bring a socket that is bound.
            request_buffer_size=256 * 1024,
            websocket_max_message_size=MESSAGE_LIMIT,
            websocket_max_frame_size=MESSAGE_LIMIT,
            ping_interval=PING_SECONDS,
            ready_callable=self._adopt_listener,
            server_name="taskweb",
        )
        self.endpoints: list[str] = []
        self._listener = listener
        self._on_ready = on_ready

    def _adopt_listener(self) -> None:
        workers = ThreadPoolExecutor(64, thread_name_prefix="worker")
        asyncio.get_event_loop().set_default_executor(workers)
        self._listener.setblocking(False)
        _probe_silent_clients(self._listener)
        factory = _LimitedFactory(self)
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, factory)
        self._listener.close()
        reactor.callWhenRunning(self._on_ready)

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        """Make a sender wait for a slow reader. Daphne would buffer for it without end."""
        if message["type"] != "websocket.send":
            await super().handle_reply(protocol, message)
        elif protocol.state == protocol.STATE_OPEN:  # Daphne raises on one that is closing.
            protocol.handle_reply(message)
            await protocol.backpressure.writable.wait()
        if message["type"] == "websocket.accept":
            protocol.backpressure = _Backpressure(protocol.transport)

    def application_checker(self) -> None:
        """Both of Daphne's checks walk every connection, and then call for themselves again."""
        reactor.callLater(CHECK_PAUSE_SECONDS, super().application_checker)

    def timeout_checker(self) -> None:
        reactor.callLater(CHECK_PAUSE_SECONDS, super().timeout_checker)

    def kill_all_applications(self) -> Any:
        # Daphne's own method fails on a connection whose application has already ended.
        self.connections: dict[Any, dict[str, Any]] = {
            protocol: details
            for protocol, details in self.connections.items()
            if "application_instance" in details
        }
        return super().kill_all_applications()

    def protocol_disconnected(self, protocol: Any) -> None:
        if protocol in self.connections:
            super().protocol_disconnected(protocol)


class _Backpressure:
    """Twisted pauses this producer while the socket's buffer is full."""

    def __init__(self, transport: Any) -> None:
        self.writable = asyncio.Event()
        self.writable.set()
        transport.unregisterProducer()
        transport.registerProducer(self, streaming=True)

    def pauseProducing(self) -> None:
        self.writable.clear()

    def resumeProducing(self) -> None:
        self.writable.set()

    stopProducing = resumeProducing


class _LimitedRequest(WebRequest):  # type: ignore[misc]
    """Refuses a large body as it arrives. Daphne would store all of it before asking us."""

    refused = False

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)  # Django parses what it needs.

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        super().handleContentChunk(data)
        self._check(self.content.tell())

    def process(self) -> Any:
        return None if self.refused else super().process()

    def _check(self, size: int) -> None:
        if size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE or self.refused:
            return
        self.refused = True
        body, transport = TOO_LARGE.to_json(), self.channel.transport
        transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        # Closing now would reset a client that is still sending, before it reads the answer.
        transport.protocol = _DiscardingProtocol(self.channel)
        reactor.callLater(LINGER_SECONDS, transport.abortConnection)


class _DiscardingProtocol(Protocol):
    def __init__(self, channel: Any) -> None:
        self.channel = channel

    def connectionLost(self, reason: Any = None) -> None:
        self.channel.connectionLost(reason)


class _LimitedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = _LimitedRequest
        return protocol

    def log(self, request: Any) -> None:
        """Twisted would format a line for each request, which no log keeps."""
