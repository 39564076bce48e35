"""Following a remote store over its WebSocket, through any number of reconnections."""

import logging
import math
import threading
import time
from contextlib import ExitStack

import msgspec
from msgspec.structs import replace
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from graphstore.errors import TaskError
from graphstore.live.task_map import TaskMap
from graphstore.live.updates import Updates
from graphstore.remote.server import CONNECT_SECONDS, Retries, Server, Unreachable
from graphstore.results import Counts, Event, GraphView, Problem, Remarks, TaskView, Update
from graphstore.task import id_order

SNAPSHOT_SECONDS = 120

# At the debug level the library would log the handshake's headers, and so the token.
_logger = logging.getLogger(__name__)
_logger.addFilter(lambda record: record.levelno > logging.DEBUG)


class FeedMessage(msgspec.Struct):
    """A part of a snapshot, or a change. Only a snapshot's first part has the counts."""

    type: str
    seq: int
    tasks: list[TaskView]
    gone: list[TaskView]
    part: int = 0
    parts: int = 1
    position: int = 0
    removed: list[str] = []
    events: list[Event] = []
    counts: Counts | None = None
    problems: list[Problem] | None = None
    remarks: Remarks | None = None


class RemoteFollower(Updates):
    def __init__(self, server: Server) -> None:
        self._server = server
        self._closed = threading.Event()
        self._socket: ClientConnection | None = None
        self._opened = ExitStack()
        self._tasks = TaskMap()
        self._seq: int | None = None
        self._problems: list[Problem] = []
        self._remarks: Remarks = ()
        self._retries = Retries(self._closed)
        try:
            self._last = self._update(self._receive(SNAPSHOT_SECONDS))
        except TimeoutError:
            self._disconnect()
            raise Unreachable(server.origin, "it sent no snapshot") from None

    def snapshot(self) -> GraphView:
        tasks, gone, last = _in_order(self._tasks.tasks), _in_order(self._tasks.gone), self._last
        return GraphView(last.position, tasks, gone, last.counts, last.problems, last.remarks)

    def next(self, timeout: float | None = None) -> Update | None:
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while not self._closed.is_set():
            try:
                message = self._receive(timeout and max(deadline - time.monotonic(), 0))
            except TimeoutError:
                break
            except Unreachable as error:
                if not self._retries.pause(error, math.inf) or time.monotonic() > deadline:
                    break
                continue
            self._retries = Retries(self._closed)
            former, self._last = self._last, self._update(message)
            update = self._last
            noted = (update.problems, update.remarks) != (former.problems, former.remarks)
            if update.tasks or update.removed or update.events or noted:
                return update
        return None

    def close(self) -> None:
        self._closed.set()
        self._disconnect()

    def _receive(self, timeout: float | None) -> FeedMessage:
        """The next change, or a whole snapshot."""
        socket = self._socket or self._connect()
        try:
            message = msgspec.json.decode(socket.recv(timeout), type=FeedMessage)
            for _ in range(message.parts - 1):
                part = msgspec.json.decode(socket.recv(), type=FeedMessage)
                message.tasks += part.tasks
                message.gone += part.gone
        except WebSocketException as error:
            self._disconnect()
            raise Unreachable(self._server.origin, error) from None
        self._seq = message.seq
        return message

    def _connect(self) -> ClientConnection:
        server, since = self._server, "" if self._seq is None else f"?since={self._seq}"
        url = f"ws{server.origin.removeprefix('http')}/ws/v1/stores/{server.store}{since}"
        try:
            # Given a socket, the library refuses redirects rather than following them.
            opening = connect(
                url,
                sock=self._opened.enter_context(server.dial()),
                ssl=server.tls,
                additional_headers=server.credentials,
                open_timeout=CONNECT_SECONDS,
                max_size=None,
                logger=_logger,
            )
            self._socket = socket = self._opened.enter_context(opening)
        except (OSError, ValueError, WebSocketException) as error:
            self._disconnect()
            if isinstance(error, InvalidStatus) and error.response.status_code == 403:
                message = (
                    f"{server.origin} refuses to show this store. Check its name and the token."
                )
                raise TaskError("forbidden", message) from None
            raise Unreachable(server.origin, error) from None
        if self._closed.is_set():
            self._disconnect()
        return socket

    def _disconnect(self) -> None:
        self._socket = None
        self._opened.close()

    def _update(self, message: FeedMessage) -> Update:
        if message.type == "snapshot":
            message = self._as_change(message)
        self._problems = self._problems if message.problems is None else message.problems
        self._remarks = self._remarks if message.remarks is None else message.remarks
        assert message.counts is not None
        update = Update(
            message.position,
            message.tasks,
            message.removed,
            message.gone,
            message.counts,
            self._problems,
            message.events,
            self._remarks,
        )
        self._tasks.apply(update)
        return update

    def _as_change(self, snapshot: FeedMessage) -> FeedMessage:
        """A caller that has fallen behind still hears only of what differs."""
        tasks = [task for task in snapshot.tasks if task != self._tasks.get(task.id)]
        gone = [task for task in snapshot.gone if task != self._tasks.get(task.id)]
        present = {task.id for task in (*snapshot.tasks, *snapshot.gone)}
        known = (*self._tasks.tasks, *self._tasks.gone)
        removed = [i for i in known if i not in present] + [task.id for task in gone]
        remarks = snapshot.remarks or ()
        return replace(snapshot, tasks=tasks, gone=gone, removed=removed, remarks=remarks)


def _in_order(tasks: dict[str, TaskView]) -> list[TaskView]:
    return [tasks[task_id] for task_id in sorted(tasks, key=id_order)]
