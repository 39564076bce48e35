"""Listing and reading a project's files, without leaving it and without waiting on a pipe."""

import os
import stat
from pathlib import Path

from graphstore.errors import TaskError
from graphstore.formats.places import name_matcher
from graphstore.text_files import check_size, decode, unreadable


class ProjectFolder:
    """Paths are from the root, with forward slashes. The root has no symbolic link in it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.visited: set[str] = set()  # the folders that have been looked into
        self.faults: list[TaskError] = []  # why some of them could not be listed

    def match(self, pattern: str, *, folders: bool = False) -> list[str]:
        """The regular files, or the folders, that fit. Only a name with `*` lists a folder."""
        *parents, last = pattern.split("/")
        found = [""]
        for name in parents:
            found = [f"{path}/" for parent in found for path in self._children(parent, name, True)]
        return [path for parent in found for path in self._children(parent, last, folders)]

    def text(self, path: str) -> str:
        if not Path(os.path.realpath(self.root / path)).is_relative_to(self.root):
            raise unreadable(self.root / path, "it is a link that leads out of the project")
        return self.matched_text(path)

    def matched_text(self, path: str) -> str:
        """Read a file that `match` has just returned, and so has found to be in the project."""
        location = os.path.join(self.root, path)
        try:
            with open(location, "rb", opener=_open_without_waiting) as stream:
                status = os.fstat(stream.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise unreadable(location, "it is not a regular file")
                check_size(status.st_size, location)
                return decode(stream.read(), location).removeprefix("\ufeff")
        except OSError as error:
            raise unreadable(location, error.strerror) from None

    def _children(self, parent: str, pattern: str, folders: bool) -> list[str]:
        self.visited.add(parent)
        if "*" not in pattern:
            return [parent + pattern] if self._is_inside(parent + pattern, folders) else []
        fits = name_matcher(pattern)
        try:
            with os.scandir(self.root / parent) as entries:
                # Editors and tools hide their temporary files behind a dot.
                named = [entry for entry in entries if entry.name[0] != "." and fits(entry.name)]
        except OSError as error:
            self.faults.append(unreadable(self.root / parent, error.strerror))
            return []
        return sorted(
            parent + entry.name
            for entry in named
            if (
                self._is_inside(parent + entry.name, folders)
                if entry.is_symlink()
                else (entry.is_dir() if folders else entry.is_file())
            )
        )

    def _is_inside(self, path: str, folder: bool) -> bool:
        """Whether a file or a folder is there. Its parent is known to be in the project."""
        location = f"{self.root}/{path}"
        if not (os.path.isdir(location) if folder else os.path.isfile(location)):
            return False
        if not os.path.islink(location):
            return True
        target = Path(os.path.realpath(location))
        if self.root not in target.parents:
            return False
        self.visited.add(f"{target.parent.relative_to(self.root)}/")  # Its changes show there.
        return True


def _open_without_waiting(path: str, flags: int) -> int:
    """Opening a pipe would otherwise wait for a writer."""
    return os.open(path, flags | os.O_NONBLOCK)
