"""What holds for every connection: a known Host, and the security headers."""

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from taskweb.config import hosts
from taskweb.web.protocol import Application, Message, Receive, Scope, Send, header, send_refusal
from taskweb.web.refusals import Refusal

POLICY = (
    b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    b"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
DEFAULT_HEADERS = {
    b"content-security-policy": POLICY,
    b"x-content-type-options": b"nosniff",
    b"x-frame-options": b"DENY",
    b"referrer-policy": b"same-origin",
    b"cross-origin-opener-policy": b"same-origin",
    b"cache-control": b"no-store",
}
UNKNOWN_HOST = Refusal(
    400,
    "unknown_host",
    "This server does not answer to that host name. Start it with `--public-url` and the address "
    "that you opened, or add the name to TASKWEB_ALLOWED_HOSTS.",
)


class Guard:
    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = _with_defaults(list(message.get("headers", ())))
            await send(message)

        is_http = scope["type"] == "http"
        if _host_is_known(scope):
            await self.application(scope, receive, send_with_headers if is_http else send)
        elif is_http:
            await send_refusal(send_with_headers, UNKNOWN_HOST)
        else:
            await send({"type": "websocket.close"})


def _host_is_known(scope: Scope) -> bool:
    name, _ = split_domain_port(header(scope, b"host"))
    # A server on 0.0.0.0 answers to whichever of its addresses the connection reached.
    # Unlike a name, an address cannot be pointed at us by someone else's DNS.
    reached = [hosts.in_url(scope["server"][0])] if scope.get("server") else []
    return bool(name) and validate_host(name, settings.TASKWEB_HOST_NAMES + reached)


def _with_defaults(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    present = {name.lower() for name, _ in headers}
    return headers + [field for field in DEFAULT_HEADERS.items() if field[0] not in present]
