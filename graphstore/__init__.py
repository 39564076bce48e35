"""A folder of JSON tasks as a dependency graph that many agents can share.

store = graphstore.open("path/to/project", agent="alice")
task = store.claim_next().task
store.complete_task(task.id)
"""

from graphstore.backends.folder.backend import FolderBackend
from graphstore.client import OPERATIONS, Client
from graphstore.discovery import Place, claude_lists, default_agent, init, locate
from graphstore.engine import Engine
from graphstore.errors import TaskError, storage_errors
from graphstore.store import Store

__all__ = [
    "OPERATIONS",
    "Client",
    "Store",
    "TaskError",
    "claude_lists",
    "default_agent",
    "init",
    "locate",
    "open",
]


def open(
    store: Place | None = None,
    *,
    agent: str | None = None,
    read_only: bool = False,
    must_exist: bool = True,
) -> Store:
    """Open a project's store or a task folder; by default `TASKWEB_STORE`, or the nearest."""
    folder = locate(store, must_exist=must_exist)
    with storage_errors():
        backend = FolderBackend(str(folder), read_only=read_only)
        return Store(Engine(backend), default_agent() if agent is None else agent)
