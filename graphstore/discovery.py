"""Finding a store and an identity from where a program runs, and creating a store."""

import getpass
import os
import re
import time
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from graphstore import agent_names
from graphstore.backends import wipes
from graphstore.backends.folder.backup import Backup
from graphstore.backends.folder.blobs import FolderBlobStore
from graphstore.backends.folder.layouts import LAYOUTS, recognise
from graphstore.backends.folder.layouts.claude import lists_folder
from graphstore.errors import TaskError, storage_errors

Place = str | os.PathLike[str]

_HOMES = list(dict.fromkeys(layout.home for layout in LAYOUTS.values() if layout.home))
_NAMES = {Path(home).name for home in _HOMES}
_TRACKED, _UNTRACKED = b".lock\n", b"*\n"  # These go in the task folder's .gitignore.


class LinkedWorktree(NamedTuple):
    root: Path
    main: Path


def locate(place: Place | None = None, *, must_exist: bool = True) -> Path:
    """The task folder that `place` names, else `TASKWEB_STORE`, else the nearest one."""
    place = place or os.environ.get("TASKWEB_STORE")
    if folder := find_folder(place):
        return folder
    with storage_errors():
        start = _resolve(place)
    if not must_exist and not start.is_file():
        return (
            start if start.name in _NAMES or _is_list(start) else in_main_worktree(start) / ".tasks"
        )
    where = f"at {start}" if place else f"in {start} or above it"
    message = f"There is no task store {where}. Check the path, or create one: `taskweb init`."
    if start == claude_lists().resolve():
        message = f"Each folder in {start} is a store of its own. Name one of them."
    raise TaskError("task_storage_error", message, errno="ENOENT")


def find_folder(place: Place | None) -> Path | None:
    """With no place and no store nearby, it is the list that Claude Code has been told to use."""
    with storage_errors():
        start = _resolve(place)
        folder = _at(start) if place else _nearest(start) or _list_named(_current_list())
        return folder and folder.resolve()


def init(
    place: Place | None = None,
    *,
    layout: str | None = None,
    track: bool = False,
    fresh: bool = False,
) -> Path:
    """Create a store, or find the one that is there, and return its task folder.

    Unless `track` is set it is kept out of git, where one agent's stash would undo every claim.
    Where a store was wiped, `fresh` gives up what could be restored.
    """
    if layout is not None and layout not in LAYOUTS:
        message = f"There is no layout {layout!r}. Use one of {', '.join(LAYOUTS)}."
        raise TaskError("invalid_arguments", message)
    place = place or os.environ.get("TASKWEB_STORE")
    with storage_errors():
        if layout == "claude" and not place:
            place = claude_lists() / (_list_folder_name(_current_list()) or Path.cwd().name)
        start = _resolve(place)
        existing = _at(start)
        if existing and fresh:
            _give_up_wiped(existing)
        elif existing and (backup := Backup(str(existing))).is_ahead():
            backup.recreate_folder()
        if existing and existing.is_dir() and any(existing.iterdir()):
            folder, ignore = _same_layout(existing, layout), existing / ".gitignore"
            if track and ignore.is_file() and ignore.read_bytes() == _UNTRACKED:
                ignore.write_bytes(_TRACKED)
            return folder
        return _create(start, layout or "taskweb", track)


def default_agent() -> str:
    return os.environ.get("TASKWEB_AGENT") or agent_names.in_conversation(_login())


def _login() -> str:
    try:
        login = getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        login = "user"
    try:
        worktree = _worktree(Path.cwd())
    except FileNotFoundError:  # The working directory has been deleted.
        return login
    return f"{login}@{worktree.root.name}" if worktree else login


def claude_lists() -> Path:
    """The folder that holds Claude Code's task lists."""
    return Path(lists_folder())


def _resolve(place: Place | None) -> Path:
    """A bare name that is no path here may be that of one of Claude Code's lists."""
    path = os.path.expanduser(place or ".")
    is_name = os.sep not in path and not os.path.lexists(path)
    return ((is_name and _list_named(path)) or Path(path)).resolve()


def _current_list() -> str:
    return os.environ.get("CLAUDE_CODE_TASK_LIST_ID", "")


def _list_folder_name(name: str) -> str:
    """Claude Code replaces these characters in a list's name."""
    return re.sub(r"[^A-Za-z0-9_-]", "-", name)


def _list_named(name: str) -> Path | None:
    folders = (claude_lists() / n for n in (_list_folder_name(name), name) if n.strip("."))
    return next(filter(os.path.isdir, folders), None)


def _is_list(path: Path) -> bool:
    return path.parent == claude_lists().resolve()


def _create(start: Path, name: str, track: bool) -> Path:
    layout = LAYOUTS[name]
    named_itself = layout.home is None or start.name in _NAMES
    folder = start if named_itself else in_main_worktree(start) / (layout.home or "")
    layout(str(folder)).create()
    if layout.home:
        (folder / ".gitignore").write_bytes(_TRACKED if track else _UNTRACKED)
    return _same_layout(folder, name)


def _give_up_wiped(folder: Path) -> None:
    backup = Backup(str(folder))
    blobs = FolderBlobStore(str(folder), backup.update_file)
    if backup.is_ahead() or backup.was_cleaned():
        backup.discard()
    elif wipes.outstanding(blobs):
        wipes.clear(blobs, time.time_ns() // 1_000_000)
    elif blobs.names("journal") or any(folder.glob("*.json")):
        message = f"{folder} is a store in use. To start afresh, delete that folder first."
        raise TaskError("invalid_arguments", message)


def _same_layout(folder: Path, wanted: str | None) -> Path:
    found = recognise(str(folder))
    if wanted and found and found.name != wanted:
        message = f"{folder} is a store in the {found.name} layout. Choose another folder."
        raise TaskError("invalid_arguments", message)
    return folder


def _at(path: Path) -> Path | None:
    """The store of a project, or the path itself if it is a task folder."""
    if path.name not in _NAMES and (
        folder := _in_project(in_main_worktree(path)) or _in_project(path)
    ):
        return folder
    return path if (path.is_dir() and recognise(str(path))) or _has_backup(path) else None


def _nearest(start: Path) -> Path | None:
    if _is_list(start):
        return start
    shared = in_main_worktree(start)
    projects = [shared, *shared.parents, start, *start.parents]
    return next(filter(None, map(_in_project, projects)), None)


def _in_project(project: Path) -> Path | None:
    """A wiped store is still the project's, or its tasks would go to a store further up."""
    homes = [project / home for home in _HOMES]
    return next(chain(filter(Path.is_dir, homes), filter(_has_backup, homes)), None)


def _has_backup(folder: Path) -> bool:
    return Backup(str(folder)).exists


def in_main_worktree(path: Path) -> Path:
    """The same place in the main worktree, whose store all worktrees share."""
    worktree = _worktree(path)
    return worktree.main / path.relative_to(worktree.root) if worktree else path


def _worktree(path: Path) -> LinkedWorktree | None:
    root = next((p for p in (path, *path.parents) if os.path.exists(p / ".git")), None)
    if root is None or not (root / ".git").is_file():
        return None
    private = root / (root / ".git").read_text("utf-8").removeprefix("gitdir:").strip()
    if not os.path.isfile(private / "commondir"):  # A submodule has none.
        return None
    common = (private / (private / "commondir").read_text("utf-8").strip()).resolve()
    return LinkedWorktree(root, common.parent if common.name == ".git" else common)
