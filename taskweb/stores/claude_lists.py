"""Claude Code's task lists: one folder each, coming and going under one root."""

import os
from pathlib import Path

import graphstore
from taskweb.stores.places import FileState


def root_at(path: Path) -> Path | None:
    """The root of lists that the path is, or that it holds as Claude Code's own folder does."""
    if path.name == ".claude":
        return (path / "tasks").resolve()
    for root in (path, path / "tasks"):
        if root.resolve() == graphstore.claude_lists().resolve():  # It may have no list yet.
            return root.resolve()
        if root.name == "tasks" and any(map(has_tasks, lists_in(root))):
            return root
    return None


def lists_in(root: Path) -> dict[Path, FileState]:
    """Each list with its time of last change, oldest first, for one `stat` a list.

    Claude Code makes a lock folder beside a task to change it, so edits show here too.
    """
    try:
        with os.scandir(root) as entries:
            folders = [e for e in entries if e.is_dir(follow_symlinks=False) and e.name[0] != "."]
    except OSError:
        return {}
    times = ((at, entry.name) for entry in folders if (at := _changed_at(entry)) is not None)
    return {root / name: FileState(at) for at, name in sorted(times)}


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
