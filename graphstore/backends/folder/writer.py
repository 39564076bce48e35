"""Putting a change into the task files: all of it or none, and durably."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import msgspec
from msgspec.structs import replace

from graphstore import disk, progress
from graphstore.backends import Outdated
from graphstore.backends.folder.blobs import DAMAGED, SIDE, FolderBlobStore
from graphstore.backends.folder.files import TaskFiles, fingerprint
from graphstore.backends.folder.intent import INTENT, Intent, IntentStep
from graphstore.backends.folder.layouts import FILE_BYTES
from graphstore.errors import TaskError
from graphstore.history import Entry
from graphstore.task import Task, is_number


class Write(msgspec.Struct, frozen=True, gc=False):
    """`old` and `new` are fingerprints of the file's bytes. None means that there is no file."""

    id: str
    task: Task | None
    path: str
    old: str | None
    new: str | None
    staged: str | None  # This temporary file has the new bytes, if they differ from the old.


class _Rewrite(msgspec.Struct, frozen=True, gc=False):
    """The bytes themselves, which are held for one task at a time."""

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

    def stage(self, tasks: Mapping[str, Task | None], known: Mapping[str, Task]) -> list[Write]:
        """Write the new bytes aside, so that a full disk is met before anything changes."""
        tracked = progress.track_many("Writing the files", tasks.items())
        rewrites = (self._plan(task_id, known.get(task_id), task) for task_id, task in tracked)
        return self._stage(rewrites, sum(task is not None for task in tasks.values()))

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
        self._layout.lock.confirm()
        self._create([write])
        self._replace([write])

    def write_intent(self, entries: Sequence[Entry], writes: Sequence[Write]) -> None:
        """Record the intent. Once this returns, the change stands whatever happens next."""
        steps = [IntentStep(w.id, w.task, w.old, w.new) for w in writes]
        *earlier, last = entries
        folder = os.stat(self._layout.folder).st_ino
        intent = Intent(folder, replace(last, changes=[]), steps, earlier)
        try:
            self._layout.lock.confirm()
            disk.replace(self._intent, intent.encode, f"{self._intent}.tmp")
            self._create(writes)
        except BaseException:
            self.remove_intent()
            raise

    def apply_intent(self, writes: Sequence[Write]) -> None:
        """Write the intent's files. The caller journals the change, then calls `remove_intent`."""
        with unstaged_on_error(writes):
            self._replace(writes)
        disk.sync(self._layout.folder)

    def finish(self, steps: Sequence[IntentStep]) -> None:
        """Write the files that an interrupted change did not reach."""
        rewrites = ((self._rewrite(s.id, s.task, existing=True), s.new) for s in steps)
        writes = self._stage((r for r, new in rewrites if fingerprint(r.old) != new), len(steps))
        with unstaged_on_error(writes):
            self._create(writes)
        self.apply_intent(writes)

    def remove_intent(self) -> None:
        disk.remove(self._intent)

    def remove_staged(self) -> None:
        """Remove the temporary files of a writer that died."""
        for name in os.listdir(self._side):
            if name.startswith("staged-"):
                disk.remove(os.path.join(self._side, name))

    def _plan(self, task_id: str, known: Task | None, task: Task | None) -> _Rewrite:
        layout, write = self._layout, self._rewrite(task_id, task, existing=known is not None)
        if write.new and len(write.new) > FILE_BYTES:
            message = f"Task {task_id} would be over the limit of 1 MiB as a file. Shorten it."
            raise TaskError("invalid_arguments", message)
        # A change to side data alone leaves another program's file as that program wrote it.
        intact = layout.traits.foreign and write.old and known and not known.damage
        if intact and known and write.new == layout.encode(known, write.old):
            return replace(write, new=write.old)
        return write

    def _rewrite(self, task_id: str, task: Task | None, existing: bool) -> _Rewrite:
        layout, name = self._layout, self._layout.file_name(task_id)
        if name is None:
            message = f"The {layout.name} layout cannot hold a task with the id {task_id!r}."
            raise TaskError("invalid_arguments", message)
        old = self._files.content(name) if existing else None
        if task and task.damage:
            return _Rewrite(task_id, task, self._files.path(name), old, self._damaged_bytes(name))
        new = None if task is None or task.gone else layout.encode(task, old)
        return _Rewrite(task_id, task, self._files.path(name), old, new)

    def _damaged_bytes(self, name: str) -> bytes:
        """What the file held before its last repair, which an undo puts back."""
        copies = [c for c in self._blobs.names(DAMAGED) if c.partition("-")[2] == _blob_name(name)]
        if copies and (data := self._blobs.read(copies[-1])):
            return data
        message = f"The bytes that {name} had before its repair are no longer kept."
        raise TaskError("task_storage_error", message)

    def _stage(self, rewrites: Iterable[_Rewrite], most_files: int) -> list[Write]:
        writes, few = list[Write](), most_files < 32
        with unstaged_on_error(writes):
            for each in rewrites:
                staged = None
                if each.new is not None and each.new != each.old:
                    staged = f"{self._side}/staged-{len(writes)}"
                    former = disk.lstat(each.path) if each.old else None
                    mode = former.st_mode if former else None
                    disk.retrying(disk.write_new, staged, each.new, mode, few)
                old, new = fingerprint(each.old), fingerprint(each.new)
                writes.append(Write(each.id, each.task, each.path, old, new, staged))
            if not few and (paths := [write.staged for write in writes if write.staged]):
                disk.sync_many(paths)
        return writes

    def _create(self, writes: Sequence[Write]) -> None:
        """New files go first, because only they can find their name taken, and be taken back."""
        created = []
        try:
            for write in progress.track_many("Adding the files", writes):
                if write.old is None and write.staged:
                    disk.name_new(write.staged, write.path)
                    created.append(write.path)
        except BaseException as error:
            for path in created:
                disk.remove(path)
            if isinstance(error, FileExistsError):
                raise Outdated from None
            raise

    def _replace(self, writes: Sequence[Write]) -> None:
        """Removals go last, so that no other program sees an edge to a missing file."""
        for write in progress.track_many("Putting the files in place", writes):
            if write.old is not None and write.staged:
                disk.retrying(os.replace, write.staged, write.path)
        for write in progress.track_many("Putting the files in place", writes):
            if write.old is not None and write.new is None:
                disk.remove(write.path)


@contextmanager
def unstaged_on_error(writes: Sequence[Write]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for path in [write.staged for write in writes if write.staged]:
            with suppress(OSError):  # The first error is the one to report.
                disk.remove(path)
        raise


def _blob_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[:150]
