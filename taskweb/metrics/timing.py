"""Times every HTTP request, including those that bypass Django's middleware."""

import time

from taskweb.metrics.series import REQUEST_DURATION
from taskweb.web.protocol import Application, Message, Receive, Scope, Send

# By a path's first part. A fixed set, so that no client can add a series.
ROUTES = {"": "page", "s": "page", "logout": "login", "password": "login"} | {
    name: name for name in ("admin", "api", "healthz", "login", "mcp", "metrics", "static")
}


def timed(application: Application) -> Application:
    async def timed_application(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def timed_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = ROUTES.get(scope["path"][1:].partition("/")[0], "other")
                status = f"{message['status'] // 100}xx"
                REQUEST_DURATION.labels(route, status).observe(time.perf_counter() - began)
            await send(message)

        await application(scope, receive, timed_send)

    return timed_application
