"""The ASGI application: static files, the API, the pages and the sockets, behind one guard."""

import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "taskweb.settings")
pages: Any = get_asgi_application()

# These import models, so they have to wait until Django is set up.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from taskweb import static_files  # noqa: E402
from taskweb.api.handler import ApiHandler  # noqa: E402
from taskweb.api.sockets import urlpatterns as sockets  # noqa: E402
from taskweb.live.signals import store_changed, store_loaded  # noqa: E402
from taskweb.mcp import http as mcp  # noqa: E402
from taskweb.metrics import monitor  # noqa: E402
from taskweb.metrics.timing import timed  # noqa: E402
from taskweb.stores import recovery  # noqa: E402
from taskweb.web.guard import Guard  # noqa: E402
from taskweb.web.protocol import Application, Receive, Scope, Send  # noqa: E402

store_loaded.connect(monitor.on_store_loaded)
store_loaded.connect(recovery.on_store_loaded)
store_changed.connect(monitor.on_store_changed)

api = ApiHandler()
HTTP_ROUTES: list[tuple[str, Application]] = [
    (static_files.PREFIX, static_files.server()),
    (mcp.PREFIX, mcp.application),
    ("/api/v1/stores", api),
    ("/api/v1/whoami", api),
]


async def http(scope: Scope, receive: Receive, send: Send) -> None:
    matches = (app for prefix, app in HTTP_ROUTES if scope["path"].startswith(prefix))
    await next(matches, pages)(scope, receive, send)


application = Guard(ProtocolTypeRouter({"http": timed(http), "websocket": URLRouter(sockets)}))
