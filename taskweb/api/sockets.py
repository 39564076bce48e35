"""The WebSocket on which a client hears a store's changes, and what its runners are doing."""

import asyncio
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.urls import path, re_path

from graphstore import TaskError
from taskweb.accounts import access, credentials
from taskweb.accounts.revocation import refuse_when_revoked
from taskweb.live import run_messages
from taskweb.live.feed import Feed
from taskweb.live.run_feed import RunSubscription
from taskweb.stores import registry
from taskweb.web.protocol import Scope, first_of, header
from taskweb.web.refusals import Refusal

ACCESS_LOST = 4403
NO_LONGER_SERVED = 4404
TRY_AGAIN = 4503


class FeedConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    _streaming: asyncio.Task[None] | None = None
    _runs: RunSubscription | None = None

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:  # `disconnect` does not run when the server stops.
            if self._streaming is not None:
                self._streaming.cancel()
            if self._runs is not None:
                self._runs.close()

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
            feed = served.follow()
            self._runs = RunSubscription(feed.runs)
            self._streaming = asyncio.create_task(self._stream(feed, self._runs, credential))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        # A browser shows a page none of the protocol's own pings, so the page sends its own.
        if text_data == "ping":
            await self.send(text_data='{"type":"pong"}')
        elif text_data and self._runs:
            try:
                self._runs.ask(run_messages.parse_request(text_data))
            except TaskError as error:
                await self.send(text_data=run_messages.error(error))

    async def _stream(
        self, feed: Feed, runs: RunSubscription, credential: credentials.Credential
    ) -> None:
        sources = feed.messages(_since(self.scope)), runs.runner_messages(), runs.task_messages()
        with suppress(Refusal):
            await first_of(*map(self._forward, sources), refuse_when_revoked(credential, feed.name))
        if registry.get(feed.name) is None:
            await self.close(NO_LONGER_SERVED)
        else:
            await self.close(TRY_AGAIN if feed.stopped else ACCESS_LOST)

    async def _forward(self, messages: AsyncGenerator[str, None]) -> None:
        async with aclosing(messages) as texts:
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
