"""The WebSocket on which a client hears a store's changes."""

import asyncio
import re
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.urls import path, re_path

from taskweb.accounts import access, credentials
from taskweb.accounts.revocation import refuse_when_revoked
from taskweb.live.feed import Feed
from taskweb.stores import registry
from taskweb.web.protocol import Scope, first_of, header
from taskweb.web.refusals import Refusal

ACCESS_LOST = 4403
NO_LONGER_SERVED = 4404
TRY_AGAIN = 4503


class FeedConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    _streaming: asyncio.Task[None] | None = None

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:  # `disconnect` does not run when the server stops.
            if self._streaming is not None:
                self._streaming.cancel()

    async def connect(self) -> None:
        name = self.scope["url_route"]["kwargs"]["store"]
        credential = _credential(self.scope)
        if credential is None:
            await self.close()
            return
        try:
            served = await access.aauthorize(await credential.acaller(), name)
        except Refusal as refusal:
            if refusal.status == 503:  # A refused handshake would tell the client to stop trying.
                await self.accept()
            await self.close(TRY_AGAIN)
        else:
            await self.accept()
            self._streaming = asyncio.create_task(self._stream(served.follow(), credential))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """A browser shows a page none of the protocol's own pings, so the page sends its own."""
        if text_data == "ping":
            await self.send(text_data='{"type":"pong"}')

    async def _stream(self, feed: Feed, credential: credentials.Credential) -> None:
        with suppress(Refusal):
            await first_of(self._forward(feed), refuse_when_revoked(credential, feed.name))
        if registry.get(feed.name) is None:
            await self.close(NO_LONGER_SERVED)
        else:
            await self.close(TRY_AGAIN if feed.stopped else ACCESS_LOST)

    async def _forward(self, feed: Feed) -> None:
        async with aclosing(feed.messages(_since(self.scope))) as texts:
            async for text in texts:
                await self.send(text_data=text)


class NoSuchSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        await self.close()


def _credential(scope: Scope) -> credentials.Credential | None:
    """A browser sends our cookie from any page, so it counts only when the page is ours."""
    host, origin = header(scope, b"host"), header(scope, b"origin")
    ours = origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
    cookies = header(scope, b"cookie") if ours else ""
    return credentials.presented(header(scope, b"authorization"), cookies)


def _since(scope: Scope) -> int | None:
    given = parse_qs(scope["query_string"].decode()).get("since", [""])[0]
    return int(given) if re.fullmatch(r"[0-9]{1,19}", given) else None


urlpatterns = [
    path("ws/v1/stores/<store>", FeedConsumer.as_asgi()),
    re_path("", NoSuchSocket.as_asgi()),
]
