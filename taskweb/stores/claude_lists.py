"""Claude Code's task lists: one folder each, coming and going under one root."""

import os
from pathlib import Path

import graphstore


def root_at(path: Path) -> Path | None:
    """The root of lists that the path is, or that it holds as Claude Code's own folder does."""
    for root in (path, path / "tasks"):
        if root.resolve() == graphstore.claude_lists().resolve():  # It may have no list yet.
            return root.resolve()
        if root.name == "tasks" and any(has_tasks(root / name) for name in scan(root)):
            return root
    return None


def scan(root: Path) -> dict[str, int]:
    """Each list's name and time of last change, for one `stat` a list.

    Claude Code makes a lock folder beside a task to change it, so edits show here too.
    """
    try:
        with os.scandir(root) as entries:
            folders = [e for e in entries if e.is_dir(follow_symlinks=False) and e.name[0] != "."]
    except OSError:
        return {}
    return {entry.name: at for entry in folders if (at := _changed_at(entry)) is not None}


def has_tasks(folder: Path) -> bool:
    """Whether there is anything to show: task files, or our history of ones that were wiped."""
    try:
        return any(name.endswith(".json") or name == ".taskweb" for name in os.listdir(folder))
    except OSError:
        return False


def _changed_at(entry: os.DirEntry[str]) -> int | None:
    try:
        return entry.stat().st_mtime_ns
    except OSError:  # Removed since it was listed.
        return None
