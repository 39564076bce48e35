"""`/mcp/{store}`: lets in the bearer of a token, with the rights that REST would give them."""

import asyncio
from importlib import import_module
from typing import Any
from urllib.parse import parse_qsl

from taskweb.accounts import access, credentials
from taskweb.mcp.authorized_request import AuthorizedRequest
from taskweb.web.protocol import Receive, Scope, Send, header, send_refusal
from taskweb.web.refusals import Refusal

PREFIX = "/mcp/"

_sessions: Any = None


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    global _sessions
    try:
        request = await _authorize(scope, receive)
    except Refusal as refusal:
        await send_refusal(send, refusal)
        return
    if _sessions is None:  # The SDK takes a second to import, which most servers need not pay.
        module = await asyncio.to_thread(import_module, "taskweb.mcp.sessions")
        _sessions = _sessions or module.McpSessions()
    await _sessions.handle(request, scope, send)


async def _authorize(scope: Scope, receive: Receive) -> AuthorizedRequest:
    credential = credentials.bearer(header(scope, b"authorization"))
    caller = access.logged_in(await credential.acaller() if credential else None)
    assert credential is not None
    store = scope["path"].removeprefix(PREFIX).removesuffix("/")
    await access.aauthorize(caller, store)
    query = dict(parse_qsl(scope["query_string"].decode(errors="replace")))
    named = header(scope, b"taskweb-agent").encode("latin-1").decode(errors="replace")
    agent = named.strip() or query.get("agent")
    caller.identity(agent)  # This refuses a bad name now, and not at the first call.
    return AuthorizedRequest(credential, caller, store, agent, query.get("tools") == "all", receive)
