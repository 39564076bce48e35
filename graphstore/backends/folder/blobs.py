"""Named bytes in a task folder: its side folder, and the archive beside that."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from graphstore import disk
from graphstore.backends import BlobListener
from graphstore.errors import TaskError

SIDE = ".taskweb"
ARCHIVE = ".archive"
DAMAGED = "damaged"  # In the side folder, this keeps the bytes that a repair replaced.
_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)


class FolderBlobStore:
    """`changed` hears the path of each file that has changed, and whether it has only grown."""

    def __init__(self, folder: str, changed: Callable[[str, bool], None] = lambda *_: None) -> None:
        self._folder = folder
        self._changed = changed

    def path(self, name: str, *, prepare: bool = False) -> str:
        """Where a name is kept. With `prepare`, the folders above it are created."""
        if not _NAME.fullmatch(name):
            raise TaskError("invalid_arguments", f"{name!r} cannot name a file in the store.")
        # The archive holds tasks, so it must outlive a deleted side folder.
        parts = f".{name}" if name.split("/")[0] == "archive" else f"{SIDE}/{name}"
        *folders, last = parts.split("/")
        path = self._folder
        for folder in folders:
            path = os.path.join(path, folder)
            if not prepare:
                disk.refuse_link(path)
            elif disk.make_folder(path) and folder == SIDE:
                disk.replace(os.path.join(path, ".gitignore"), b"*\n")
        return os.path.join(path, last)

    def read(self, name: str, offset: int = 0) -> bytes | None:
        return disk.retrying(disk.read, self.path(name), offset)

    def write(self, name: str, data: bytes | disk.Parts) -> None:
        disk.replace(path := self.path(name, prepare=True), data)
        self._changed(path, False)

    def publish(self, name: str, data: bytes) -> None:
        temporary = f"{(path := self.path(name, prepare=True))}.tmp"
        disk.write_new(temporary, data, sync=False)
        os.replace(temporary, path)

    def append(self, name: str, data: bytes) -> int:
        size = disk.append(path := self.path(name, prepare=True), data, create=True)
        self._changed(path, True)
        return size

    def names(self, folder: str) -> list[str]:
        path = self.path(folder)
        disk.refuse_link(path)
        try:
            found = sorted(os.listdir(path))
        except (FileNotFoundError, NotADirectoryError):
            return []
        return [f"{folder}/{n}" for n in found if _NAME.fullmatch(n) and not n.endswith(".tmp")]

    def delete(self, name: str) -> None:
        disk.remove(path := self.path(name))
        self._changed(path, False)

    @contextmanager
    def watch(self, folders: Collection[str], notify: BlobListener) -> Iterator[None]:
        from graphstore.backends.folder import watcher

        def relay(folder: str, names: Collection[str] | None) -> None:
            notify(None if names is None else [f"{folder}/{name}" for name in names])

        with ExitStack() as watches:
            for folder in folders:
                path = self.path(folder)
                watches.enter_context(watcher.watch(path, path, partial(relay, folder)))
            yield
