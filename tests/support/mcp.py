"""The SDK's own client, over either transport, for tests that are not async."""

import json
import os
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.cli import COMMAND


def read(started):
    """The reply to a call that `Tools.start` began."""
    return json.loads(started.result(60).content[0].text)


class Tools:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __call__(self, tool, **arguments):
        """The result or the error, as the JSON that a model would read."""
        return json.loads(self.text(tool, **arguments))

    def text(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        (content,) = result.content
        assert result.is_error == ("error" in json.loads(content.text))
        return content.text

    def start(self, tool, **arguments):
        """A future of the raw result."""
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def start_waiting(self, **arguments):
        """A future of a wait that has surely begun, since it has replaced another."""
        both = [self.start("claim_next", wait_seconds=120, **arguments) for _ in range(2)]
        (replaced,), (waiting,) = wait(both, 30, FIRST_COMPLETED)
        assert read(replaced) == {"task": None, "reason": "waiting"}
        return waiting

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)

    def listed(self):
        tools = self.ask("list_tools").tools
        return {t.name: t.model_dump(mode="json", by_alias=True, exclude_none=True) for t in tools}


@contextmanager
def _connected(client):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as entered:
        yield Tools(portal, entered)


def over_stdio(store, *options, env=None, mode="auto"):
    program, *words = [*COMMAND, "mcp", "--store", str(store), *options]
    server = StdioServerParameters(command=program, args=words, env=os.environ | (env or {}))
    return _connected(Client(server, mode=mode))


def over_http(url, token, agent=None, mode="auto"):
    headers = {"Authorization": f"Bearer {token}"} | ({"Taskweb-Agent": agent} if agent else {})

    # When a test moves the clock, the server closes idle connections, perhaps as one is reused.
    limits = httpx2.Limits(max_keepalive_connections=0)

    @asynccontextmanager
    async def client():
        async with (
            httpx2.AsyncClient(
                headers=headers, timeout=120, limits=limits, trust_env=False
            ) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as connected,
        ):
            yield connected

    return _connected(client())
