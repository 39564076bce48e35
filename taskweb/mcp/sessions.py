"""MCP sessions over HTTP. A session is what tells one unnamed agent from another."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import mcp_types as types
import msgspec
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from graphstore import OPERATIONS, agent_names, limits
from taskweb.accounts import access
from taskweb.accounts.revocation import refuse_when_revoked
from taskweb.mcp.agent import IDLE_SECONDS, Agent
from taskweb.mcp.authorized_request import AuthorizedRequest
from taskweb.mcp.server import Context, McpCaller, build
from taskweb.web.protocol import Message, Scope, Send, first_of, header, respond
from taskweb.web.refusals import Refusal

_WITH_SESSIONS = ("", *HANDSHAKE_PROTOCOL_VERSIONS)


class McpSession:
    def __init__(self, request: AuthorizedRequest) -> None:
        self.name = request.agent or agent_names.new_connection()
        self.agent = Agent(None if request.agent else self._renew)
        self.seen_at = time.monotonic()
        self.streams: int | None = None  # None while the client goes on without one
        self._request = request

    @property
    def present(self) -> bool:
        """An open stream shows that the client lives. Without one, only its requests do."""
        if self.streams is None:
            return time.monotonic() - self.seen_at < limits.stale_after() / 1000
        return self.streams > 0

    @property
    def expired(self) -> bool:
        return not self.streams and time.monotonic() - self.seen_at > IDLE_SECONDS

    def mark_seen(self) -> None:
        self.seen_at, self.streams = time.monotonic(), self.streams or None

    async def _renew(self, operation: str, arguments: dict[str, Any]) -> None:
        if self.expired:
            self.agent.leave()
        elif self.present:
            caller = access.logged_in(await self._request.credential.acaller(used=False))
            await replace(self._request, caller=caller).perform(self.name, operation, arguments)


@dataclass
class _HttpCaller:
    request: AuthorizedRequest
    session: McpSession
    all_tools: bool

    def may(self, operation: str) -> bool:
        return access.permits(self.request.caller, self.request.store, OPERATIONS[operation])

    async def call(self, operation: str, arguments: dict[str, Any]) -> Any:
        perform = partial(self.request.perform, self.session.name)
        return await self.session.agent.call(perform, operation, arguments)


class McpSessions:
    def __init__(self) -> None:
        self._open: dict[tuple[str, str], McpSession] = {}
        self._manager = StreamableHTTPSessionManager(
            build(self._caller),
            json_response=True,
            session_idle_timeout=IDLE_SECONDS,
            max_request_body_size=limits.REQUEST_BYTES,
        )
        self._started = asyncio.Event()
        self._running = asyncio.create_task(self._run())  # Daphne has no lifespan to do this in.

    async def handle(self, request: AuthorizedRequest, scope: Scope, send: Send) -> None:
        version = header(scope, b"mcp-protocol-version")
        if version not in _WITH_SESSIONS and not request.agent:
            await _ask_for_a_session(version, send)
            return
        await self._started.wait()
        # The SDK lets only the user that opened a session use it.
        token = AccessToken(token="", client_id=_holder(request), scopes=[])
        scope = {**scope, "user": AuthenticatedUser(token), "authorized": request}
        if scope["method"] == "GET":
            await self._stream(request, scope, send)
            return
        await self._manager.handle_request(scope, request.receive, send)
        if scope["method"] == "DELETE" and (ended := self._open.pop(_key(scope), None)):
            ended.agent.leave()

    async def _run(self) -> None:
        async with self._manager.run():
            self._started.set()
            await asyncio.Event().wait()

    async def _stream(self, request: AuthorizedRequest, scope: Scope, send: Send) -> None:
        session: McpSession | None = None

        async def send_and_note(message: Message) -> None:
            nonlocal session
            await send(message)
            if message.get("status") == 200:
                session = self._session(scope)
                session.streams = (session.streams or 0) + 1
                # Daphne holds the headers back until there is a body, so send a comment.
                await send({"type": "http.response.body", "body": b":\n\n", "more_body": True})

        stream = self._manager.handle_request(scope, request.receive, send_and_note)
        try:
            with suppress(Refusal):
                revoked = refuse_when_revoked(request.credential, request.store)
                return await first_of(stream, revoked)
            if session:
                await send({"type": "http.response.body", "body": b""})
        finally:
            if session and session.streams:
                session.streams, session.seen_at = session.streams - 1, time.monotonic()

    def _caller(self, context: Context) -> McpCaller:
        assert context.request is not None
        scope = context.request.scope
        return _HttpCaller(scope["authorized"], self._session(scope), scope["authorized"].all_tools)

    def _session(self, scope: Scope) -> McpSession:
        key, request = _key(scope), scope["authorized"]
        if not key[1] or header(scope, b"mcp-protocol-version") not in _WITH_SESSIONS:
            # With no session, the name ties an agent's calls together. No id holds a space.
            key = key[0], f"agent {request.agent or agent_names.new_connection()}"
        if key not in self._open:
            self._open = {k: session for k, session in self._open.items() if not session.expired}
            self._open[key] = McpSession(request)
        self._open[key].mark_seen()
        return self._open[key]


def _holder(request: AuthorizedRequest) -> str:
    return f"{request.credential.digest} {request.store}"


def _key(scope: Scope) -> tuple[str, str]:
    return _holder(scope["authorized"]), header(scope, b"mcp-session-id")


async def _ask_for_a_session(version: str, send: Send) -> None:
    """The newer protocol has no sessions. On this reply, a client falls back to one that has."""
    error = {
        "code": types.UNSUPPORTED_PROTOCOL_VERSION,
        "message": "An unnamed agent needs a session. Use an earlier protocol version, "
        "or name the agent with a Taskweb-Agent header or ?agent=NAME.",
        "data": {"supported": list(HANDSHAKE_PROTOCOL_VERSIONS), "requested": version},
    }
    body = msgspec.json.encode({"jsonrpc": "2.0", "id": None, "error": error})
    await respond(send, 400, {"content-type": "application/json"}, body)
