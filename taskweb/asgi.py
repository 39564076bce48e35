"""The ASGI application: static files, the API, the pages and the sockets, behind one guard."""

import os
import time
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "taskweb.settings")
pages: Any = get_asgi_application()

# These import models, so they have to wait until Django is set up.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from taskweb import background, static_files  # noqa: E402
from taskweb.api.handler import ApiHandler  # noqa: E402
from taskweb.api.sockets import urlpatterns as sockets  # noqa: E402
from taskweb.mcp import http as mcp  # noqa: E402
from taskweb.metrics.series import REQUEST_DURATION  # noqa: E402
from taskweb.web.guard import Guard  # noqa: E402
from taskweb.web.protocol import Application, Message, Receive, Scope, Send  # noqa: E402

api = ApiHandler()
HTTP_ROUTES: list[tuple[str, Application]] = [
    (static_files.PREFIX, static_files.server()),
    (mcp.PREFIX, mcp.application),
    ("/api/v1/stores", api),
    ("/api/v1/whoami", api),
]
# A request is timed under its path's first part. The set is fixed, so no client can add a series.
TIMED_AS = {"": "page", "s": "page", "logout": "login", "password": "login"} | {
    name: name for name in ("admin", "api", "healthz", "login", "mcp", "metrics", "static")
}


async def http(scope: Scope, receive: Receive, send: Send) -> None:
    """Route a request, and time it here, since most routes bypass Django's middleware."""
    began = time.perf_counter()

    async def timed_send(message: Message) -> None:
        if message["type"] == "http.response.start":
            route = TIMED_AS.get(scope["path"][1:].partition("/")[0], "other")
            status = f"{message['status'] // 100}xx"
            REQUEST_DURATION.labels(route, status).observe(time.perf_counter() - began)
        await send(message)

    matches = (app for prefix, app in HTTP_ROUTES if scope["path"].startswith(prefix))
    await next(matches, pages)(scope, receive, timed_send)


guarded = Guard(ProtocolTypeRouter({"http": http, "websocket": URLRouter(sockets)}))


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    background.start()  # Daphne sends no lifespan event, and `manage.py runserver` has no hook.
    await guarded(scope, receive, send)
