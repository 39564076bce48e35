import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response

from taskweb.web.protocol import Receive


class ApiHandler(ASGIHandler):
    """Django's request handling, without the middleware, the signals or a thread per request.

    The API's views authenticate for themselves and use no connection of their own. The stock
    handler would keep a thread for each long poll, and cost more than most operations do.
    """

    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[Any] = []
        self._template_response_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        self._middleware_chain = convert_exception_to_response(self._get_response_async)  # type: ignore[attr-defined]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A client can set the root path, and so could reach a page that counts on middleware.
        scope = {**scope, "root_path": ""}
        with suppress(RequestAborted), await self.read_body(receive) as body:
            request, response = self.create_request(scope, body)
            if request is not None:
                with _cancelled_on_hang_up(receive):
                    response = await self.get_response_async(request)
            assert response is not None
            await self.send_response(response, send)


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
