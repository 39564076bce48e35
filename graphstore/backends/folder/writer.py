"""Putting a change into the task files: all of it or none, and durably."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import msgspec
from msgspec.structs import replace

from graphstore import disk, progress
from graphstore.backends import Outdated
from graphstore.backends.folder.blobs import DAMAGED, SIDE, FolderBlobStore
from graphstore.backends.folder.files import TaskFiles
from graphstore.backends.folder.intent import INTENT, Intent, IntentStep, fingerprint
from graphstore.backends.folder.layouts import FILE_BYTES
from graphstore.errors import TaskError
from graphstore.history import Entry
from graphstore.task import Task, is_number


class Write(msgspec.Struct, frozen=True, gc=False):
    """None for `old` or `new` means that there is no file."""

    id: str
    task: Task | None
    path: str
    old: bytes | None
    new: bytes | None


class Writer:
    """Only the holder of the lock uses this, so temporary files can have fixed names."""

    def __init__(self, files: TaskFiles, blobs: FolderBlobStore) -> None:
        self._files = files
        self._layout = files.layout
        self._blobs = blobs
        self._side = files.path(SIDE)
        self._intent = f"{self._side}/{INTENT}"

    def plan(self, task_id: str, known: Task | None, task: Task | None) -> Write:
        layout, write = self._layout, self._rewrite(task_id, task, existing=known is not None)
        if write.new and len(write.new) > FILE_BYTES:
            message = f"Task {task_id} would be over the limit of 1 MiB as a file. Shorten it."
            raise TaskError("invalid_arguments", message)
        # A change to side data alone leaves another program's file as that program wrote it.
        intact = layout.traits.foreign and write.old and known and not known.damage
        if intact and known and write.new == layout.encode(known, write.old):
            return replace(write, new=write.old)
        return write

    def preserve(self, writes: Sequence[Write], known: Mapping[str, Task]) -> None:
        """Keep what would otherwise be lost with the files: damaged bytes, and used ids."""
        for write in writes:
            if write.id in known and known[write.id].damage and write.old is not None:
                name = f"{DAMAGED}/{time.time_ns()}-{_blob_name(os.path.basename(write.path))}"
                disk.duplicate(write.path, self._blobs.path(name, prepare=True))
        if removed := [int(w.id) for w in writes if w.new is None and is_number(w.id)]:
            self._layout.reserve_ids(max(removed))

    def write_one(self, write: Write) -> None:
        """A rename is atomic by itself. The caller syncs the folder."""
        staged = self._stage([write])
        with _removed_on_error(staged):
            self._layout.lock.confirm()
            self._create([write], staged)
            self._replace([write], staged)

    def write_intent(self, entry: Entry, writes: Sequence[Write]) -> dict[str, str]:
        """Record the intent. Once this returns, the change stands whatever happens next."""
        steps = [IntentStep(w.id, w.task, fingerprint(w.old), fingerprint(w.new)) for w in writes]
        intent = Intent(os.stat(self._layout.folder).st_ino, replace(entry, changes=[]), steps)
        staged = self._stage(writes)
        try:
            with _removed_on_error(staged):
                self._layout.lock.confirm()
                disk.replace(self._intent, msgspec.json.encode(intent), f"{self._intent}.tmp")
                self._create(writes, staged)
        except BaseException:
            self.remove_intent()
            raise
        return staged

    def apply_intent(self, writes: Sequence[Write], staged: Mapping[str, str]) -> None:
        """Write the intent's files. The caller journals the change, then calls `remove_intent`."""
        with _removed_on_error(staged):
            self._replace(writes, staged)
        disk.sync(self._layout.folder)

    def finish(self, steps: Sequence[IntentStep]) -> None:
        """Write the files that an interrupted change did not reach."""
        writes = [self._rewrite(step.id, step.task, existing=True) for step in steps]
        writes = [w for w, s in zip(writes, steps, strict=True) if fingerprint(w.old) != s.new]
        staged = self._stage(writes)
        with _removed_on_error(staged):
            self._create(writes, staged)
        self.apply_intent(writes, staged)

    def remove_intent(self) -> None:
        disk.remove(self._intent)

    def remove_staged(self) -> None:
        """Remove the temporary files of a writer that died."""
        for name in os.listdir(self._side):
            if name.startswith("staged-"):
                disk.remove(os.path.join(self._side, name))

    def _rewrite(self, task_id: str, task: Task | None, existing: bool) -> Write:
        layout, name = self._layout, self._layout.file_name(task_id)
        if name is None:
            message = f"The {layout.name} layout cannot hold a task with the id {task_id!r}."
            raise TaskError("invalid_arguments", message)
        old = self._files.content(name) if existing else None
        if task and task.damage:
            return Write(task_id, task, self._files.path(name), old, self._damaged_bytes(name))
        new = None if task is None or task.gone else layout.encode(task, old)
        return Write(task_id, task, self._files.path(name), old, new)

    def _damaged_bytes(self, name: str) -> bytes:
        """What the file held before its last repair, which an undo puts back."""
        copies = [c for c in self._blobs.names(DAMAGED) if c.partition("-")[2] == _blob_name(name)]
        if copies and (data := self._blobs.read(copies[-1])):
            return data
        message = f"The bytes that {name} had before its repair are no longer kept."
        raise TaskError("task_storage_error", message)

    def _stage(self, writes: Sequence[Write]) -> dict[str, str]:
        """Write the new bytes aside, so that a full disk is met before anything changes."""
        needed = [write for write in writes if write.new not in (None, write.old)]
        staged = {w.path: f"{self._side}/staged-{number}" for number, w in enumerate(needed)}
        few = len(needed) < 32
        with _removed_on_error(staged):
            for write in progress.track_many("Writing the files", needed):
                former = disk.lstat(write.path) if write.old else None
                mode = former.st_mode if former else None
                disk.retrying(disk.write_new, staged[write.path], write.new or b"", mode, few)
            if not few:
                disk.sync_many(list(staged.values()))
        return staged

    def _create(self, writes: Sequence[Write], staged: Mapping[str, str]) -> None:
        """New files go first, because only they can find their name taken, and be taken back."""
        created = []
        try:
            for write in progress.track_many("Adding the files", writes):
                if write.old is None and write.new is not None:
                    disk.name_new(staged[write.path], write.path)
                    created.append(write.path)
        except BaseException as error:
            for path in created:
                disk.remove(path)
            if isinstance(error, FileExistsError):
                raise Outdated from None
            raise

    def _replace(self, writes: Sequence[Write], staged: Mapping[str, str]) -> None:
        """Removals go last, so that no other program sees an edge to a missing file."""
        for write in progress.track_many("Putting the files in place", writes):
            if write.old is not None and write.path in staged:
                disk.retrying(os.replace, staged[write.path], write.path)
        for write in progress.track_many("Putting the files in place", writes):
            if write.old is not None and write.new is None:
                disk.remove(write.path)


@contextmanager
def _removed_on_error(staged: Mapping[str, str]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for path in staged.values():
            with suppress(OSError):  # The first error is the one to report.
                disk.remove(path)
        raise


def _blob_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[:150]
