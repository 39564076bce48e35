"""A folder of JSON tasks as a dependency graph that many agents can share.

store = graphstore.open("path/to/project", agent="alice")
task = store.claim_next().task
store.complete_task(task.id)
"""

import logging

from graphstore.client import OPERATIONS, Client
from graphstore.discovery import claude_lists, default_agent, locate
from graphstore.errors import TaskError
from graphstore.opening import init, open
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

logging.getLogger(__name__).addHandler(logging.NullHandler())
