"""Operations as requests. A write whose reply is lost is sent again under the same key."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import copy_context
from typing import Any, TypeVar

import msgspec

from graphstore import limits
from graphstore.client import Client
from graphstore.engine.lock_progress import REPORT_SECONDS, LockProgress
from graphstore.errors import TaskError
from graphstore.live.updates import Updates
from graphstore.operations.definition import Invocation, Operation, Reply
from graphstore.remote.server import CONNECT_SECONDS, Retries, Server, Unreachable

R = TypeVar("R")

REPLY_SECONDS = 120
LONGEST_POLL_SECONDS = 300  # A connection that died in silence is noticed after this long.


class _Identity(msgspec.Struct):
    user: str


class _Health(msgspec.Struct):
    lock_progress: LockProgress | None = None


class RemoteStore(Client):
    """The server puts every agent under its token's user, so `agent` is `user/name`.

    An agent with the user's own name is that user, as on the page.
    """

    def __init__(self, server: Server, user: str, agent: str, read_only: bool) -> None:
        super().__init__(agent)
        self._server = server
        self._user = user
        self._read_only = read_only
        self._retrying = True
        self._name = "" if self.agent == user else self.agent.removeprefix(f"{user}/")
        self.agent = f"{user}/{self._name}" if self._name else user

    @classmethod
    def open(cls, server: Server, agent: str, *, read_only: bool) -> "RemoteStore":
        """This asks once, with no retry, so that a wrong address or token is reported at once."""
        try:
            reply, _ = server.request("/api/v1/whoami", None, {}, CONNECT_SECONDS)
            return cls(server, _decode(server, reply, _Identity).user, agent, read_only)
        except TaskError:
            server.close()
            raise

    @property
    def location(self) -> str:
        return f"{self._server.origin}/s/{self._server.store}"

    def acting_as(self, agent: str) -> "RemoteStore":
        store = RemoteStore(self._server, self._user, agent, self._read_only)
        store.is_person = self.is_person
        return store

    def without_retries(self) -> "RemoteStore":
        store = self.acting_as(self.agent)
        store._retrying = False
        return store

    def follow(self) -> Updates:
        from graphstore.remote.follower import RemoteFollower

        follower = RemoteFollower(self._server)
        self._server.followers.add(follower)
        return follower

    def close(self) -> None:
        self._server.close()

    def _run(
        self, operation: Operation[..., R], arguments: dict[str, Any], key: str | None
    ) -> Reply[R]:
        headers = {"Content-Type": "application/json", "Taskweb-Agent": self._name}
        if not self.is_person:
            headers["Taskweb-Unattended"] = "true"
        if writes := Invocation(operation, arguments, self.agent).writes:
            if self._read_only:
                message = "This store is open read-only. Open it without `read_only` to change it."
                raise TaskError("task_storage_error", message, errno="EROFS")
            headers["Idempotency-Key"] = key or os.urandom(16).hex()
        deadline = time.monotonic() + operation.wait_seconds(arguments)
        while True:
            with self._relaying_progress() if writes and operation.slow else nullcontext():
                reply = self._send(operation, arguments, headers, deadline)
            if operation.ends_wait(reply.result, arguments) or time.monotonic() >= deadline:
                return reply

    @contextmanager
    def _relaying_progress(self) -> Iterator[None]:
        """Announce how far the holder of the store's lock is, as a local store would."""
        server, ended = self._server, threading.Event()
        path = f"/api/v1/stores/{server.store}/health"

        def relay() -> None:
            while not ended.wait(REPORT_SECONDS):
                with suppress(TaskError):  # The call itself says what is wrong.
                    reply, _ = server.request(path, None, {}, CONNECT_SECONDS)
                    if report := _decode(server, reply, _Health).lock_progress:
                        report.announce(own=report.actor == self.agent)

        thread = threading.Thread(target=copy_context().run, args=[relay], daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
        thread.join()

    def _send(
        self,
        operation: Operation[..., R],
        arguments: dict[str, Any],
        headers: dict[str, str],
        deadline: float,
    ) -> Reply[R]:
        server, retries = self._server, Retries(self._server.closed)
        path = f"/api/v1/stores/{server.store}/ops/{operation.name}"
        while True:
            wait = min(max(deadline - time.monotonic(), 0), LONGEST_POLL_SECONDS)
            body = _encode(operation.with_wait(arguments, wait))
            try:
                reply, position = server.request(path, body, headers, wait + REPLY_SECONDS)
                return Reply(_decode(server, reply, operation.result), position)
            except Unreachable as error:
                if self._retrying and retries.pause(error, at_least_until=deadline):
                    continue
                if "Idempotency-Key" in headers:
                    error.message += " The change may have been made: look before you repeat it."
                raise
            except TaskError as error:
                if error.code != "task_lock_timeout" or time.monotonic() >= deadline:
                    raise


def _encode(arguments: dict[str, Any]) -> bytes:
    try:
        body = msgspec.json.encode(arguments)
    except UnicodeEncodeError as error:
        message = f"The arguments hold text that is not valid Unicode: {error.reason}."
        raise TaskError("invalid_arguments", message) from None
    if len(body) > limits.REQUEST_BYTES:
        raise TaskError("request_too_large", "A request may hold 16 MiB. Send less at a time.")
    return body


def _decode(server: Server, reply: bytes, kind: type[R]) -> R:
    try:
        return msgspec.json.decode(reply, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        message = f"{server.origin} sent an unexpected reply: {error}. Check the store's URL."
        raise TaskError("task_storage_error", message) from None
