"""Finding what looks like a task in the folder, but has a name under which it is not read."""

import os
import re
import stat
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from graphstore import disk, task_json
from graphstore.backends.folder.layouts import FILE_BYTES, Layout
from graphstore.results import Problem
from graphstore.task_json import Unreadable

# Programs write a task under a temporary name, and rename it a moment later.
TEMPORARY_SECONDS = 10
_TEMPORARY = re.compile(r"[._~-]te?mp(?![a-z])|^\.?tmp", re.IGNORECASE)
# Locks, Vim's swap files and macOS's resource forks borrow a task's name, and hold no task.
_COMPANION = re.compile(r"^\.[_#]|\.(lock|sw[a-p])$")


class UnreadFiles:
    """Any thread may read `problems`, so that list is replaced and never changed."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._seen: dict[str, tuple[int, Problem | None]] = {}  # The number is the file's stamp.
        self.problems: list[Problem] = []

    def rescan(self, names: Collection[str]) -> None:
        """These are all the names in the folder that are not those of tasks."""
        self.update({*names, *self._seen})

    def update(self, names: Collection[str]) -> None:
        for name in names:
            if not (self._layout.ids_of(name) or _COMPANION.search(name)):
                self._examine(name)
        self.problems = [problem for _, (_, problem) in sorted(self._seen.items()) if problem]

    def _examine(self, name: str) -> None:
        path = os.path.join(self._layout.folder, name)
        status = disk.lstat(path)
        if status is None or (
            _TEMPORARY.search(name) and time.time() - status.st_mtime < TEMPORARY_SECONDS
        ):
            self._seen.pop(name, None)
        elif name not in self._seen or self._seen[name][0] != disk.stamp(status):
            if stat.S_ISDIR(status.st_mode):
                problem = self._folder_problem(name, path)
            else:
                problem = self._file_problem(name, path, status)
            self._seen[name] = disk.stamp(status), problem

    def _folder_problem(self, name: str, path: str) -> Problem | None:
        with suppress(OSError):
            if not name.startswith(".") and any(map(self._has_task_name, os.listdir(path))):
                message = "holds task files, and folders inside the store are not read."
                return _problem(name, message, "Move the folder away, or its tasks up a level.")
        return None

    def _file_problem(self, name: str, path: str, status: os.stat_result) -> Problem | None:
        content: Any = None
        if stat.S_ISREG(status.st_mode) and status.st_size <= FILE_BYTES:
            with suppress(OSError, Unreadable):
                content = task_json.load(disk.read(path) or b"")
        if type(content) is list and any(map(task_json.resembles_task, content)):
            message = "holds a list of tasks, and only a file with one task is read."
            return _problem(name, message, "Bring them in with `taskweb import`, and move it away.")
        # The content decides, and the name only where the content is not JSON.
        if task_json.resembles_task(content) or (content is None and self._has_task_name(name)):
            message = "looks like a task, but is not read under that name."
            return _problem(name, message, self._remedy(content))
        return None

    def _has_task_name(self, name: str) -> bool:
        """Whether it is a task's name, give or take its case and what a copy has added."""
        parts = re.match(r"[.#]?([\w-]+)(.*)", name.lower())
        if parts is None or ".json" not in parts[2]:
            return False
        return bool(self._layout.pattern.fullmatch(f"{parts[1]}.json"))

    def _remedy(self, content: Any) -> str:
        with suppress(ValueError):
            if proper := content and self._layout.file_name(
                task_json.identifier(content.get("id"))
            ):
                return (
                    f"A task with its id is read from {proper}. Rename it to that, or if that "
                    "file exists, copy over what is missing there and remove this one."
                )
        return f"Give it a name like {self._layout.template.format('ID')}, or move it away."


def _problem(name: str, predicate: str, remedy: str) -> Problem:
    # A file's name need not be valid text, and a reply must be.
    shown = os.fsencode(name).decode(errors="replace")
    return Problem("unread", None, shown, f"{shown} {predicate}", remedy, ())
