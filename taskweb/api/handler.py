"""Runs the API's views without Django's middleware, its signals or a thread for each request.

The views authenticate for themselves and use no database connection of their own. The stock
handler would keep a thread for each long poll, and cost more than most operations do. Django does
not document the steps of its handler, so test_library_internals.py checks those that this uses.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest
from django.urls import resolve

from taskweb.web.protocol import Receive


class ApiHandler(ASGIHandler):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A client can set the root path, and so could reach a page that counts on middleware.
        scope = {**scope, "root_path": ""}
        with suppress(RequestAborted), await self.read_body(receive) as body:
            request, response = self.create_request(scope, body)
            if request is not None:
                with _cancelled_on_hang_up(receive):
                    response = await _respond(request)
            assert response is not None
            await self.send_response(response, send)


_resolve = lru_cache(maxsize=256)(resolve)  # Agents send the same few paths again and again.


async def _call_view(request: HttpRequest) -> Any:
    match = _resolve(request.path_info)
    return await match.func(request, **match.kwargs)


_respond: Callable[[HttpRequest], Any] = convert_exception_to_response(_call_view)


@contextmanager
def _cancelled_on_hang_up(receive: Receive) -> Iterator[None]:
    """After the body, the only message left to receive is the client's going."""
    handling = asyncio.current_task()
    assert handling is not None
    gone = asyncio.ensure_future(receive())
    gone.add_done_callback(cancel := lambda _: handling.cancel())
    try:
        yield
    finally:
        gone.remove_done_callback(cancel)
        gone.cancel()
