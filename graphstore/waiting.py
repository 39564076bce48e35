"""The server's way to wait for work."""

from concurrent.futures import Executor
from typing import Any

from graphstore import async_calls
from graphstore.operations.definition import Reply
from graphstore.store import Store


async def claim_when_ready(
    store: Store, arguments: dict[str, Any], key: str | None, threads: Executor
) -> Reply[Any]:
    return await async_calls.send(store, "claim_next", arguments, threads, key)
