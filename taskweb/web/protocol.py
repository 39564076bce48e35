"""The little that the bare ASGI applications here have in common."""

from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from typing import Any

from taskweb.web.refusals import HEADERS, Refusal

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]


def header(scope: Scope, name: bytes) -> str:
    return ",".join(value.decode("latin-1") for key, value in scope["headers"] if key == name)


async def respond(send: Send, status: int, headers: Mapping[str, str], body: bytes) -> None:
    fields = {"content-length": str(len(body)), **headers}
    encoded = [(name.lower().encode(), value.encode()) for name, value in fields.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})


async def send_refusal(send: Send, refusal: Refusal) -> None:
    headers = {"content-type": "application/json", **HEADERS.get(refusal.status, {})}
    await respond(send, refusal.status, headers, refusal.to_json())
