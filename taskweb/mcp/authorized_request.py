"""One MCP request over HTTP, whose token has been checked."""

from dataclasses import dataclass
from typing import Any, NoReturn

from graphstore import OPERATIONS
from taskweb.accounts import access, credentials
from taskweb.accounts.revocation import refuse_when_revoked
from taskweb.web.protocol import Receive, first_of
from taskweb.web.refusals import Refusal


@dataclass(frozen=True)
class AuthorizedRequest:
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
