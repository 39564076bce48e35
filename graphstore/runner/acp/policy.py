"""What an agent may do without asking, and the words in which a person is asked about the rest."""

import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from graphstore.redaction import redact_for_approval, redact_within

SERVER_NAME = "taskweb"  # what an agent calls our MCP server

# One more double underscore would make it the tool of another server, such as `taskweb__admin`.
_OUR_TOOL = re.compile(rf"mcp__{SERVER_NAME}__[a-z]+(_[a-z]+)*")
_READING, _WRITING = ("read", "search"), ("edit", "delete", "move")
# Git, Taskweb or an agent takes rights or commands from these, at any depth.
_PROTECTED_NAMES = frozenset(
    {
        *(".git", ".gitmodules", ".githooks", ".husky"),
        *("taskweb.toml", ".tasks", ".taskweb", ".mcp.json"),
        *(".claude", ".claude.json", ".codex", ".gemini", ".opencode"),
        *("opencode.json", "opencode.jsonc"),
    }
)
# The words of one command, with nothing that a shell would expand, redirect or run besides.
_PLAIN_COMMAND = re.compile(r"""(?:[\w@%+=:,./ -]|'[^'\n]*'|"[^"$`\\!\n]*")+""", re.ASCII)
_FOLDER_KEYS = ("cwd", "workdir")
# These arguments of a shell tool do not change what the command may do.
_INCIDENTAL_KEYS = ("description", "timeout", "run_in_background")


@dataclass
class ToolCall:
    """What is known of a call so far. An agent sends it in several parts."""

    title: str = ""
    name: str | None = None
    kind: str | None = None
    arguments: Any = None
    locations: list[str] = field(default_factory=list)
    new_texts: dict[str, str] = field(default_factory=dict)  # what an edit would write, by path
    meta: dict[str, Any] = field(default_factory=dict)

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys((*self.locations, *self.new_texts)))

    @property
    def tool_name(self) -> str | None:
        """The protocol has no field for an MCP tool's server, so each agent has its own way."""
        match self.meta, self.arguments:
            case {"gemini-cli": {"mcp": {"server_name": server, "tool_name": tool}}}, _:
                return f"mcp__{server}__{tool}"
            case {"is_mcp_tool_call": True}, {"server": server, "tool": tool}:
                return f"mcp__{server}__{tool}"
        return self.name

    @property
    def is_mcp(self) -> bool:
        """Only its server knows what such a tool does, whatever its kind and arguments suggest."""
        return (self.tool_name or "").startswith("mcp__")

    @property
    def command(self) -> str | None:
        """The line that a shell tool would run. Gemini CLI gives it only as the title."""
        if self.is_mcp:
            return None
        match self.kind, self.arguments:
            case "execute", {"command": str(line)}:
                return line
            case "execute", {"command": list(words)}:
                return shlex.join(map(str, words))
            case "execute", None:
                return self.title
        return None


@dataclass
class Policy:
    root: Path  # It may read and edit what is in here.
    folder: Path  # Relative paths start here.
    commands: Sequence[str] = ()
    tools: Sequence[str] = ()
    protected: Sequence[Path] = ()  # besides those that are known by their names

    def __post_init__(self) -> None:
        self.root, self.folder = self._resolve(self.root), self._resolve(self.folder)

    def allows(self, call: ToolCall) -> bool:
        name = call.tool_name or ""
        if _OUR_TOOL.fullmatch(name) or (name and any(fnmatchcase(name, p) for p in self.tools)):
            return True
        if call.is_mcp:
            return False
        if (command := call.command) is not None:
            listed = any(_is_listed(command, entry) for entry in self.commands)
            return listed and not self._other_arguments(call)
        paths = list(map(self._resolve, call.paths))
        if call.kind in _READING:
            return bool(paths) and all(map(self._is_inside, paths))
        return call.kind in _WRITING and bool(paths) and all(map(self._is_editable, paths))

    def describe(self, call: ToolCall) -> str:
        """All that the call would do. Allowing it for the run allows calls with this very text."""
        return _visible(self._text(call))

    def show(self, call: ToolCall, secrets: Sequence[str]) -> str:
        """The description without secrets, which is what a person reads."""
        call = replace(call, arguments=redact_within(call.arguments, secrets))
        return _visible(redact_for_approval(self._text(call), secrets))

    def _text(self, call: ToolCall) -> str:
        if (command := call.command) is not None:
            parts, arguments = [f"Run: {command}"], self._other_arguments(call)
        else:
            name = call.tool_name
            parts = [f"{call.title} ({name})" if name else call.title or "An unnamed tool"]
            parts += [f"File: {self._relative(path)}" for path in call.paths]
            arguments = call.arguments
            if not arguments:
                parts += [f"New text:\n{text}" for text in call.new_texts.values()]
        if arguments:
            parts.append(f"With: {json.dumps(arguments, ensure_ascii=False, sort_keys=True)}")
        return "\n".join(parts)

    def _other_arguments(self, call: ToolCall) -> dict[str, Any]:
        """Those of a shell tool that matter, such as another folder or leave to skip a sandbox."""
        given = call.arguments if isinstance(call.arguments, dict) else {}
        return {
            key: value
            for key, value in given.items()
            if key not in ("command", *_INCIDENTAL_KEYS)
            and value not in (None, False)
            and not (key in _FOLDER_KEYS and self._resolve(str(value)) == self.folder)
        }

    def _resolve(self, path: str | Path) -> Path:
        """Follow links and `..`. A tool may take `~` for the home folder, and so does this."""
        return Path(os.path.realpath(self.folder / os.path.expanduser(str(path).replace("\0", ""))))

    def _is_inside(self, path: Path) -> bool:
        # A run that starts in the home folder must not hand over the user's keys and shell files.
        return path.is_relative_to(self.root) and not self._resolve("~").is_relative_to(self.root)

    def _is_editable(self, path: Path) -> bool:
        if not self._is_inside(path) or path == self.root:
            return False
        names = {part.casefold() for part in path.relative_to(self.root).parts}
        # A protected name may itself be a link, to a file with an ordinary name.
        protected = (*self.protected, *(self.root / name for name in _PROTECTED_NAMES))
        within = (one for one in map(self._resolve, protected) if one.is_relative_to(self.root))
        return names.isdisjoint(_PROTECTED_NAMES) and not any(map(path.is_relative_to, within))

    def _relative(self, given: str) -> str:
        path = self._resolve(given)
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)


def _is_listed(command: str, entry: str) -> bool:
    command = command.strip().removesuffix(" 2>&1")
    if not entry.endswith(" *"):
        return command == entry
    start = entry.removesuffix(" *")
    arguments = command.removeprefix(start)
    more = command.startswith(f"{start} ") and _PLAIN_COMMAND.fullmatch(arguments)
    return command == start or bool(more)


def _visible(text: str) -> str:
    """A control character, or one that turns text round, could hide a part of a command."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
