"""Finding out which task files have changed, and reading them."""

import errno
import hashlib
import os
import stat
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from graphstore import disk, limits, progress
from graphstore.backends.folder.layouts import FILE_BYTES, Layout
from graphstore.backends.folder.stray_files import UnreadFiles
from graphstore.errors import TaskError
from graphstore.task import Task
from graphstore.task_json import Unreadable

# Programs that write in place leave a file half-written, or away, for a moment.
HALF_WRITTEN_SECONDS = 0.4
AWAY_SECONDS = 0.05

Known = Callable[[str], Task | None]  # It gives the task that a file was last known to hold.
SHARED_BYTES = 2_000  # In a shorter file, looking for text to share costs more than it saves.

SLOW_SCAN = 10 * progress.MANY  # A stat costs a tenth of what reading a file does.
UNKNOWN = 0  # This is the stamp of a file that must be read again.


class FileRead(NamedTuple):
    """Neither a task nor damage means that no task is there."""

    task: Task | None = None
    damage: str | None = None
    modified: int = 0


ABSENT = FileRead()


class TaskFiles:
    def __init__(self, layout: Layout, stamps: dict[str, int]) -> None:
        self.layout = layout
        self.stamps = stamps
        self.unread = UnreadFiles(layout)
        self._prefix = os.path.join(layout.folder, "")

    def path(self, name: str) -> str:
        return self._prefix + name

    def changed(self) -> list[str]:
        """The names of the files that have come, gone or changed since they were read."""
        stamps, ids_of = self.stamps, self.layout.ids_of
        if len(stamps) >= SLOW_SCAN:
            progress.announce("Checking the files", 0, len(stamps))
        try:
            listed = disk.retrying(os.listdir, self.layout.folder)
        except (FileNotFoundError, NotADirectoryError):
            listed = []
        names: list[str] = []
        others: list[str] = []
        for name in listed:
            (names if name in stamps or ids_of(name) else others).append(name)
        self.unread.rescan(others)
        if len(names) > limits.TASKS:
            message = f"{self.layout.folder} holds over {limits.TASKS:,} tasks. Move some away."
            raise TaskError("task_storage_error", message)
        return [*self.stale(names), *(stamps.keys() - names)]

    def stale(self, names: Collection[str]) -> list[str]:
        stamps, prefix = self.stamps, self._prefix
        return [n for n in names if not stamps.get(n) or disk.stamp_at(prefix + n) != stamps[n]]

    def stamp_if_unchanged(self, name: str, written: str) -> None:
        """A file that still holds the bytes of this fingerprint need not be decoded."""
        with suppress(OSError):  # It stays unstamped, so the next read finds out why.
            status, data = self._read_bytes(name)
            if fingerprint(data) == written:
                self.stamps[name] = _settled_stamp(status)

    def content(self, name: str) -> bytes | None:
        """The file's bytes; none at all for a file that we refuse to read."""
        try:
            return disk.retrying(self._read_bytes, name)[1]
        except FileNotFoundError:
            return None
        except OSError as error:
            if error.errno not in _REFUSALS:
                raise
            return b""

    def read(self, names: Collection[str], known: Known) -> dict[str, FileRead]:
        """Look again before calling a file damaged, or a known one deleted."""
        tracked = progress.track_many("Reading the files", names)
        seen = {name: disk.retrying(self._read_one, name, known) for name in tracked}
        started = time.monotonic()
        unsettled = [name for name, read in seen.items() if read.task is None]
        while unsettled := self._to_reread(unsettled, seen, known, time.monotonic() - started):
            time.sleep(0.01)
            seen.update({name: disk.retrying(self._read_one, name, known) for name in unsettled})
        return seen

    def _to_reread(
        self, names: list[str], seen: dict[str, FileRead], known: Known, waited: float
    ) -> list[str]:
        if not names or waited >= HALF_WRITTEN_SECONDS:
            return []
        now, folder = time.time(), disk.lstat(self.layout.folder)
        moving = waited < AWAY_SECONDS and folder and now - folder.st_mtime < AWAY_SECONDS
        fresh = (now - HALF_WRITTEN_SECONDS) * 1000
        return [
            name
            for name in names
            if (seen[name].damage and seen[name].modified > fresh)
            or (moving and seen[name] is ABSENT and (task := known(name)) and not task.gone)
        ]

    def _read_one(self, name: str, known: Known) -> FileRead:
        try:
            status, data = self._read_bytes(name)
        except (FileNotFoundError, NotADirectoryError):
            self.stamps.pop(name, None)
            return ABSENT
        except OSError as error:
            if error.errno not in _REFUSALS:
                raise
            self.stamps[name] = UNKNOWN
            return FileRead(damage=_REFUSALS[error.errno])
        self.stamps[name] = _settled_stamp(status)
        modified = status.st_mtime_ns // 1_000_000
        try:
            task = self._decode(name, data)
        except Unreadable as error:
            return FileRead(None, str(error), modified)
        if task and len(data) > SHARED_BYTES and (former := known(name)):
            task = _sharing_text(task, former)
        return FileRead(task, None, modified)

    def _read_bytes(self, name: str) -> tuple[os.stat_result, bytes]:
        descriptor = os.open(self._prefix + name, os.O_RDONLY | disk.SAFE)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise OSError(errno.EISDIR, name)
            if status.st_size > FILE_BYTES:
                raise OSError(errno.EFBIG, name)
            return status, os.read(descriptor, status.st_size + 1)
        finally:
            os.close(descriptor)

    def _decode(self, name: str, data: bytes) -> Task | None:
        task = self.layout.decode(data)
        if task and self.layout.file_name(task.id) != name:
            raise Unreadable(f"Its id, {task.id[:60]!r}, does not match the file's name.")
        return task


_REFUSALS = {
    errno.ELOOP: "It is a symbolic link, and links are not followed.",
    errno.EACCES: "Permission to read it is denied.",
    errno.EISDIR: "It is not a regular file.",
    errno.ENXIO: "It is not a regular file.",
    errno.EFBIG: "It is over the limit of 1 MiB for a task.",
}


def fingerprint(data: bytes | None) -> str | None:
    return None if data is None else hashlib.blake2b(data, digest_size=12).hexdigest()


def _sharing_text(task: Task, former: Task) -> Task:
    """After a large write or a checkout, many files are read together, and few have changed."""
    texts = {name: getattr(former, name) for name in ("description", "result", "notes")}
    return replace(task, **{name: was for name, was in texts.items() if was == getattr(task, name)})


def _settled_stamp(status: os.stat_result) -> int:
    """A file could change again within the clock's tick and keep its stamp, so wait one out."""
    tick = 20_000_000 if status.st_ctime_ns % 1_000_000_000 else 2_000_000_000
    return disk.stamp(status) if time.time_ns() - status.st_ctime_ns > tick else UNKNOWN
