"""Listing and reading a project's files, without leaving it and without waiting on a pipe."""

import os
import stat
from fnmatch import fnmatchcase
from pathlib import Path

from graphstore import limits
from graphstore.errors import TaskError


class ProjectFolder:
    """Paths are from the root, with forward slashes. The root has no symbolic link in it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.visited: set[str] = set()  # the folders that have been looked into

    def match(self, pattern: str, *, folders: bool = False) -> list[str]:
        """The regular files, or the folders, that fit. Only a name with `*` lists a folder."""
        *parents, last = pattern.split("/")
        found = [""]
        for name in parents:
            found = [f"{path}/" for parent in found for path in self._children(parent, name, True)]
        return [path for parent in found for path in self._children(parent, last, folders)]

    def text(self, path: str) -> str:
        location = self.root / path
        try:
            if not self._contains(path):
                raise unreadable(location, "it is a link that leads out of the project")
            # Without this flag, opening a pipe waits for a writer.
            with open(os.open(location, os.O_RDONLY | os.O_NONBLOCK), "rb") as stream:
                status = os.fstat(stream.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise unreadable(location, "it is not a regular file")
                check_size(status.st_size, str(location))
                return decode(stream.read(), str(location))
        except OSError as error:
            raise unreadable(location, error.strerror) from None

    def _children(self, parent: str, pattern: str, folders: bool) -> list[str]:
        self.visited.add(parent)
        names = [pattern]
        if "*" in pattern:
            try:
                listed = os.listdir(self.root / parent)
            except OSError:
                return []
            # Editors and tools hide their temporary files behind a dot.
            names = sorted(n for n in listed if n[0] != "." and fnmatchcase(n, pattern))
        is_kind = os.path.isdir if folders else os.path.isfile
        paths = (parent + name for name in names)
        return [path for path in paths if is_kind(self.root / path) and self._contains(path)]

    def _contains(self, path: str) -> bool:
        return Path(os.path.realpath(self.root / path)).is_relative_to(self.root)


def unreadable(path: Path, cause: str | None) -> TaskError:
    return TaskError("invalid_arguments", f"{path} cannot be read: {cause}.")


def decode(data: bytes | bytearray, name: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"{name}, line {line}: It is not UTF-8 text. Save it as UTF-8."
        raise TaskError("invalid_arguments", message, line=line) from None


def check_size(size: int, name: str) -> None:
    if size > limits.IMPORT_BYTES:
        raise TaskError("invalid_arguments", f"{name} is over the limit of 256 MiB. Split it.")
