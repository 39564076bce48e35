"""`/mcp/{store}`: lets in the bearer of a token, with the rights that REST would give them."""

import asyncio
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NoReturn
from urllib.parse import parse_qsl

from graphstore import OPERATIONS
from taskweb.accounts import access, credentials
from taskweb.accounts.revocation import refuse_when_revoked
from taskweb.web.protocol import Receive, Scope, Send, first_of, header, send_refusal
from taskweb.web.refusals import Refusal

PREFIX = "/mcp/"

_sessions: Any = None


@dataclass(frozen=True)
class Admission:
    """One request that has been let in."""

    credential: credentials.Bearer
    caller: access.Caller
    store: str
    agent: str | None
    all_tools: bool
    receive: Receive

    async def perform(self, agent: str, operation: str, arguments: dict[str, Any]) -> Any:
        served = access.authorize(self.caller, self.store, OPERATIONS[operation])
        call = served.call(self.caller.identity(agent), operation, arguments, person=False)
        if not OPERATIONS[operation].waits(arguments):
            return (await call).result
        revoked = refuse_when_revoked(self.credential, self.store, OPERATIONS[operation])
        return (await first_of(call, self._refuse_when_gone(), revoked)).result

    async def _refuse_when_gone(self) -> NoReturn:
        """In a session the SDK lets a call run on after its client has hung up."""
        while (await self.receive())["type"] != "http.disconnect":
            pass
        raise Refusal(400, "disconnected", "The client hung up, so nothing was claimed.")


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    global _sessions
    try:
        admission = await _admit(scope, receive)
    except Refusal as refusal:
        await send_refusal(send, refusal)
        return
    if _sessions is None:  # The SDK takes a second to import, which most servers need not pay.
        module = await asyncio.to_thread(import_module, "taskweb.mcp.sessions")
        _sessions = _sessions or module.McpSessions()
    await _sessions.handle(admission, scope, send)


async def _admit(scope: Scope, receive: Receive) -> Admission:
    credential = credentials.bearer(header(scope, b"authorization"))
    caller = access.logged_in(await credential.acaller() if credential else None)
    assert credential is not None
    store = scope["path"].removeprefix(PREFIX).removesuffix("/")
    await access.aauthorize(caller, store)
    query = dict(parse_qsl(scope["query_string"].decode(errors="replace")))
    named = header(scope, b"taskweb-agent").encode("latin-1").decode(errors="replace")
    agent = named.strip() or query.get("agent")
    caller.identity(agent)  # refuses a bad name now, and not at the first call
    return Admission(credential, caller, store, agent, query.get("tools") == "all", receive)
