"""MCP on stdin and stdout, for the one agent that started this process."""

import asyncio
import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mcp.server.stdio import stdio_server

import graphstore
from graphstore import Client, TaskError, agent_names, async_calls
from taskweb.config import home
from taskweb.mcp import tools
from taskweb.mcp.agent import Agent
from taskweb.mcp.server import build

_THREADS = 16


def serve(place: str | None, name: str | None, all_tools: bool, bound: bool = False) -> None:
    """A server that is `bound` acts on the claim in its environment, and takes no other task."""
    # Ctrl-C ends it at once. Python's own handling would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    agent = name or f"{graphstore.default_agent()}/{agent_names.new_connection()}"
    store = graphstore.open(place, agent=agent, home=home.folder)
    with ThreadPoolExecutor(_THREADS) as threads, store:
        store.is_person = False
        gc.freeze()
        kind = _BoundCaller if bound else _StdioCaller
        asyncio.run(_run(kind(store, threads, named=bool(name), all_tools=all_tools)))


async def _run(caller: "_StdioCaller") -> None:
    server = build(lambda context: caller, caller.instructions)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


class _StdioCaller:
    instructions = tools.INSTRUCTIONS

    def __init__(
        self, store: Client, threads: ThreadPoolExecutor, named: bool, all_tools: bool
    ) -> None:
        self.all_tools = all_tools
        self._store = store
        self._threads = threads
        # A runner hands its claim to the command that it starts, which may be this one's parent.
        self._agent = Agent(None if named else self._perform, os.environ.get("TASKWEB_CLAIM"))

    def may(self, operation: str) -> bool:
        return True

    async def call(self, operation: str, arguments: dict[str, Any]) -> Any:
        return await self._agent.call(self._perform, operation, arguments)

    async def _perform(self, operation: str, arguments: dict[str, Any]) -> Any:
        return (await async_calls.send(self._store, operation, arguments, self._threads)).result


class _BoundCaller(_StdioCaller):
    """For the agent of a runner, which holds and renews the claim."""

    instructions = tools.BOUND_INSTRUCTIONS

    def may(self, operation: str) -> bool:
        return operation not in tools.FOR_OWN_CLAIMS

    async def call(self, operation: str, arguments: dict[str, Any]) -> Any:
        own = os.environ["TASKWEB_TASK_ID"]
        if operation in tools.REPORTS:
            checked = graphstore.OPERATIONS[operation].check(arguments)
            allowed = checked["task_id"] == own
        else:
            allowed = self.may(operation)
        if not allowed:
            message = f"You were started for task {own}. Work and report on that task alone."
            raise TaskError("forbidden", message, task_id=own)
        return await super().call(operation, arguments)
