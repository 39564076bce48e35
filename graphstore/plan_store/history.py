"""A plan's history: an ordinary journal, in a folder that is no part of the plan's project."""

import logging
import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from glob import escape, glob
from pathlib import Path

import msgspec
from msgspec import Struct

from graphstore import disk
from graphstore.backends import Changes
from graphstore.backends.folder.blobs import FolderBlobStore
from graphstore.backends.folder.committer import MemoryJournal
from graphstore.backends.folder.journal import Journal
from graphstore.backends.folder.lock import Flock
from graphstore.backends.folder.segment import Baseline
from graphstore.errors import TaskError, logged
from graphstore.history import OUTSIDE, Entry, JournalState, Segment, diff
from graphstore.history.entry import digest
from graphstore.plan_files import FoundPlan
from graphstore.task import Task

PLAN = "plan.json"
LAST_GOOD = "last-good.json"
LOCK = "lock"  # Each reading of the plan writes to it.
PRUNED = ".pruned"
DAY_SECONDS = 24 * 3600
KEPT_DAYS = 90  # A plan that has gone may only be on another branch.
LOCK_SECONDS = 2.0  # A holder needs milliseconds. After this long, the plan is shown without it.
_FAILURES = (OSError, TaskError)
_UNREADABLE = (*_FAILURES, msgspec.DecodeError, UnicodeDecodeError)

logger = logging.getLogger(__name__)


class LastGood(Struct):
    """What the next reading is compared with. It has no place in history, as lines have none."""

    text: str  # It is empty for a folder.
    files: dict[str, str]  # It has each task's file by id, in the plan's order.


class PlanHistory:
    """While the folder cannot be written, history goes on in memory from what it held."""

    def __init__(self, home: Path | None, found: FoundPlan) -> None:
        if home:
            _prune_histories(home)
        self._found = found
        self._folder = os.path.join(_project_folder(home, found.project), digest(found.location))
        self._has_home = home is not None
        self.blobs = FolderBlobStore(self._folder)
        self.state = JournalState()
        self.failure: str | None = None  # It says why the latest change is not on the disk.
        self._journal = Journal(self._folder, self.blobs)
        self._lock = Flock(os.path.join(self._folder, LOCK))
        self._memory = MemoryJournal()
        self._writable = False
        self._loaded = False
        self._detached = False  # Memory has changes that the journal on the disk lacks.
        self._last_good: LastGood | None = None
        self._last_good_stamp = 0
        self._changed: set[str] = set()
        self._entries: list[Entry] = []
        self._reported: int | None = None

    @property
    def begun(self) -> bool:
        return self._journal.exists or self._detached

    def last_good(self) -> LastGood | None:
        """The latest that any process has accepted."""
        with logged(logger, f"{LAST_GOOD} is skipped", *_UNREADABLE):
            stamp = 0 if self._detached else disk.stamp_at(self.blobs.path(LAST_GOOD))
            if stamp not in (0, self._last_good_stamp):
                data, self._last_good_stamp = self.blobs.read(LAST_GOOD) or b"", stamp
                self._last_good = msgspec.json.decode(data, type=LastGood)
        return self._last_good

    def segments(self) -> Sequence[Segment]:
        return [*self._journal.segments(), *self._memory.segments]

    def follow(self) -> None:
        """Apply what other processes have recorded."""
        if not self._detached:
            try:
                self._follow()
            except _FAILURES as error:
                self._note_failure(error)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude other processes if that can be done, and catch up with them."""
        with ExitStack() as held:
            try:
                if self._has_home:
                    os.makedirs(self._folder, mode=0o700, exist_ok=True)
                    held.enter_context(self._lock.hold("taskweb", LOCK_SECONDS))
                    self._follow()
                    self._writable = True
            except _FAILURES as error:
                self._note_failure(error)
            try:
                yield
            finally:
                self._writable = False

    def record(self, tasks: Mapping[str, Task | None], moment: int, highest_id: int) -> None:
        """Call this inside `locked`. The first reading is a baseline, since nobody saw it made."""
        state, entry = self.state, None
        if self.begun:
            changes = [c for i, task in tasks.items() if (c := diff(state.tasks.get(i), task))]
            if changes:
                position = state.position + 1
                entry = Entry(position, moment, OUTSIDE, OUTSIDE, changes, highest_id=highest_id)
        else:
            state.put(tasks)
            state.highest_id = max(state.highest_id, highest_id)
        self._detached = not self._write(entry)
        if entry:
            if self._detached:
                self._memory.append(entry, state)
            state.enter(entry, tasks)
            self._entries.append(entry)
        self._changed.update(tasks)

    def remember(self, last_good: LastGood) -> None:
        """Call this inside `locked`. It is not flushed, because its loss costs no history."""
        former, self._last_good = self._last_good, last_good
        same = former == last_good and list(last_good.files) == list(former.files if former else ())
        if self._writable and not (same and self._last_good_stamp):
            with logged(logger, f"{LAST_GOOD} is not kept", *_FAILURES):
                if not self._last_good_stamp:
                    self.blobs.write(PLAN, msgspec.json.encode(self._found, enc_hook=os.fspath))
                self.blobs.publish(LAST_GOOD, msgspec.json.encode(last_good))
                self._last_good_stamp = disk.stamp_at(self.blobs.path(LAST_GOOD))

    def take_changes(self) -> Changes:
        tasks = {task_id: self.state.tasks.get(task_id) for task_id in self._changed}
        # Loading the journal again gives entries that have been handed on before.
        reported = self.state.position if self._reported is None else self._reported
        entries = [entry for entry in self._entries if entry.position > reported]
        self._changed, self._entries, self._reported = set(), [], self.state.position
        return Changes(tasks, entries)

    def close(self) -> None:
        self._journal.close()

    def _follow(self) -> None:
        entries = self._journal.tail() if self._loaded and not self._detached else None
        while entries is None:
            self._load()
            entries = self._journal.tail()
        for entry in entries:
            self.state.replay(entry)
            self._changed.update(change.id for change in entry.changes)
        self._entries += entries
        if self._journal.damage:
            self.state.position = self._journal.position

    def _load(self) -> None:
        """If the folder has been deleted, a new journal starts from what is in memory."""
        if baseline := self._journal.open():
            self._changed.update(self.state.tasks)
            self.state = JournalState(baseline.checkpoint)
            self._changed.update(self.state.tasks)
            self._detached, self._entries = False, []
            self._memory.segments.clear()
        elif self._loaded:
            self._detached = self._detached or bool(self.state.tasks)
        self._loaded, self._last_good_stamp = True, 0

    def _write(self, entry: Entry | None) -> bool:
        """Return whether the journal on the disk is now up to date."""
        journal = self._journal
        if not self._writable:
            return not (entry or self._detached) and journal.exists
        try:
            if not journal.appendable or journal.full:
                journal.start_segment(Baseline(self.state.checkpoint(), {}))
                self._memory.segments.clear()
            if entry:
                journal.append(entry, sync=False)  # After a crash, the plan still has the change.
        except _FAILURES as error:
            self._note_failure(error)
            return False
        self.failure = None
        return True

    def _note_failure(self, error: Exception) -> None:
        cause = TaskError.from_os_error(error) if isinstance(error, OSError) else error
        self.failure = str(cause)
        logger.info("The history in %s is not kept: %s", self._folder, cause)


def remembered_plans(home: Path | None, project: Path) -> list[FoundPlan]:
    """The project's plans that have a history. A half-saved file may not say what it is."""
    return [found for _, found in _histories(escape(_project_folder(home, project)))]


def _prune_histories(home: Path) -> None:
    """Once a day, delete the histories of the plans that have gone and were last read long ago."""
    plans, now = home / "plans", time.time()
    with logged(logger, "Old histories are not pruned", OSError):
        last = disk.lstat(str(plans / PRUNED))
        if not plans.is_dir() or (last and now - last.st_mtime < DAY_SECONDS):
            return
        (plans / PRUNED).touch()
        for folder, found in _histories(f"{escape(str(plans))}/*"):
            read = disk.lstat(os.path.join(folder, LOCK))
            is_old = read and now - read.st_mtime > KEPT_DAYS * DAY_SECONDS
            if is_old and not os.path.exists(found.path):
                shutil.rmtree(folder)
                with suppress(OSError):  # Its project has other plans.
                    os.rmdir(os.path.dirname(folder))


def _histories(projects: str) -> list[tuple[str, FoundPlan]]:
    """Each history's folder and its plan, within the project folders that match the pattern."""
    decode = msgspec.json.Decoder(FoundPlan, dec_hook=lambda _, path: Path(path)).decode
    histories = []
    for folder in sorted(glob(f"{projects}/*")):
        with suppress(*_UNREADABLE):
            histories.append((folder, decode(FolderBlobStore(folder).read(PLAN) or b"")))
    return histories


def _project_folder(home: Path | None, project: Path) -> str:
    """With no home, this is a folder that cannot exist, in which nothing is ever found."""
    return os.path.join(home or os.devnull, "plans", digest(str(project)))
