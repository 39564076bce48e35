"""Agents' names. A name is its user, then a part for each thing that tells one agent from another.

`ann` is a person, `ann/claude-1a2b3c4d` is the shell of one of her conversations, and
`ann/claude-1a2b3c4d/mcp-5e6f7a8b` is an MCP server that this conversation started.
"""

import hashlib
import os
import re

# What each coding agent tells the commands that it runs about the conversation they belong to.
CONVERSATION_VARIABLES = {"CLAUDE_CODE_SESSION_ID": "claude", "CODEX_THREAD_ID": "codex"}

_LOGIN_LENGTH = 35  # with both further parts, that makes the longest name that a server takes
_CONVERSATION = rf"/(?:{'|'.join(CONVERSATION_VARIABLES.values())})-[0-9a-f]{{8}}"
_CONNECTION = r"/mcp-[0-9a-f]{8}"


def in_conversation(login: str) -> str:
    """The name of an unnamed caller, who may be a coding agent."""
    found = [name for name in CONVERSATION_VARIABLES if os.environ.get(name)]
    if not found:
        return login
    # An agent that another one started has both variables. Ids may begin with the time, so a
    # digest tells them apart where a prefix would not.
    ids = os.fsencode("\n".join([login, *(os.environ[name] for name in found)]))
    digest = hashlib.blake2b(ids, digest_size=4).hexdigest()
    return f"{login[:_LOGIN_LENGTH]}/{CONVERSATION_VARIABLES[found[-1]]}-{digest}"


def new_connection() -> str:
    """The last part of an unnamed MCP agent's name."""
    return f"mcp-{os.urandom(4).hex()}"


def same_user(one: str, other: str) -> bool:
    return one.partition("/")[0] == other.partition("/")[0]


def same_agent(one: str, other: str) -> bool:
    """Whether these are one name, or a conversation's shell and its MCP server."""
    return one == other or serves(one, other) or serves(other, one)


def serves(connection: str, shell: str) -> bool:
    """Whether the first name is of an MCP server that the second's conversation started."""
    return _extends(connection, shell, _CONNECTION) and bool(re.search(f"{_CONVERSATION}$", shell))


def is_conversation_of(name: str, login: str) -> bool:
    return _extends(name, login[:_LOGIN_LENGTH], _CONVERSATION)


def _extends(name: str, prefix: str, pattern: str) -> bool:
    return name.startswith(prefix) and bool(re.fullmatch(pattern, name[len(prefix) :]))
