"""The folder behind the backend seam."""

import logging
import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import msgspec

from graphstore import disk
from graphstore.backends import Changes, Commit, Outdated, Traits, wipes
from graphstore.backends.folder.backup import Backup
from graphstore.backends.folder.blobs import SIDE, FolderBlobStore
from graphstore.backends.folder.committer import Committer
from graphstore.backends.folder.conflict_tasks import FolderConflict
from graphstore.backends.folder.git_conflict import find_conflict
from graphstore.backends.folder.journal import Journal
from graphstore.backends.folder.layouts import LAYOUTS, Layout, recognise
from graphstore.backends.folder.layouts.native import FORMAT_FILE
from graphstore.backends.folder.sealed_segments import NOTICES
from graphstore.backends.folder.state import FolderState
from graphstore.backends.folder.wipe_detector import WipeDetector
from graphstore.errors import TaskError, logged
from graphstore.history import Checkpoint, JournalState, Segment, SegmentExport
from graphstore.results import LockHolder, Problem

ALWAYS_RESCAN = 128  # So few files are checked in under half a millisecond.
FLOOD = 1_000  # So many events at once may have overflowed the kernel's queue.

logger = logging.getLogger(__name__)


class FolderBackend:
    def __init__(self, folder: str, *, read_only: bool = False) -> None:
        self.location = folder
        self.backup = Backup(folder)
        self.blobs = FolderBlobStore(folder, self.backup.update_file)
        self._detector = WipeDetector(folder, self.backup)
        self._read_only = read_only
        self._layout = self._recognise()
        self._state = FolderState(self._layout, Journal(folder, self.blobs))
        self._committer = Committer(self._state, self.blobs)
        self._scanned_at = 0.0
        self._file_events: list[Collection[str] | None] = []  # Names, or None to rescan.
        self._watchers = 0
        self._races_lost = 0  # How often in a row another program took a new file's name.
        self._reported = 0  # Entries up to this position have been handed on.
        self._reported_in: dict[str, int] = {}  # The same for each journal that we have left.
        if not read_only and self.backup.can_catch_up():
            try:
                with self.lock("taskweb", 0):
                    pass  # Unlocking brings the copy up to date.
            except (TaskError, OSError) as error:
                logger.debug("The copy of %s is left to the next writer: %s", folder, error)

    @property
    def project(self) -> str | None:
        home = self._layout.home
        inside = home and self.location.endswith(f"/{home}")
        return self.location.removesuffix(f"/{home}") if inside else None

    @property
    def traits(self) -> Traits:
        return self._layout.traits

    @property
    def journal_state(self) -> JournalState:
        return self._state.journal_state

    @property
    def read_only(self) -> bool:
        folder = self.location
        return self._read_only or (not os.access(folder, os.W_OK) and os.path.exists(folder))

    @property
    def missing(self) -> Problem | None:
        return self._detector.missing

    @property
    def wiped(self) -> Problem | None:
        recorded = os.access(f"{self.location}/{SIDE}/{wipes.FOLDER}", os.F_OK)
        return self._detector.wiped or (wipes.outstanding(self.blobs) if recorded else None)

    @property
    def unrecorded(self) -> bool:
        """A watcher leaves a wiped folder alone, so that `git stash pop` can still fill it."""
        gone = self.missing or self._detector.wiped
        return bool(self._state.unrecorded) and not (gone or self.read_only)

    @property
    def poll_seconds(self) -> float:
        """At this interval, rescans take about a quarter of a percent of a core."""
        return max(5, len(self._state.files.stamps) / 500)

    @property
    def rescan_due(self) -> bool:
        small = len(self._state.files.stamps) <= ALWAYS_RESCAN
        return small or time.monotonic() - self._scanned_at >= self.poll_seconds

    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def file_of(self, task_id: str) -> str | None:
        return self._layout.file_name(task_id)

    def problems(self) -> list[Problem]:
        if self.missing:
            return [self.missing]
        problems = list(filter(None, (self.wiped, self._state.interruption)))
        for name in self.blobs.names(NOTICES):
            with logged(logger, f"{name} is skipped", msgspec.DecodeError, UnicodeDecodeError):
                problems.append(msgspec.json.decode(self.blobs.read(name) or b"", type=Problem))
        return problems + self._state.journal.problems() + self._state.files.unread.problems

    def verify(self) -> None:
        self._state.journal.verify()

    def conflict(self, marked: Collection[str]) -> FolderConflict | None:
        names = sorted(filter(None, map(self.file_of, marked)))
        found = find_conflict(self._layout, names) if os.path.isdir(self.location) else None
        return FolderConflict(self._layout, found, names) if found else None

    def dismiss_problems(self) -> None:
        self._committer.catch_up_journal()  # Taking damage out of the journal leaves a notice.
        for name in self.blobs.names(NOTICES):
            self.blobs.delete(name)

    def recreate(self) -> None:
        self.backup.recreate_folder()

    @contextmanager
    def lock(self, actor: str, timeout: float) -> Iterator[None]:
        self._is_missing(refuse=True)
        with ExitStack() as after_unlock, self._layout.lock.hold(actor, timeout):
            try:
                yield
            finally:
                after_unlock.push(self._committer.after_unlock())
                if not (wiped := self.backup.is_ahead()):
                    self.backup.update()
            if wiped:
                message = (
                    "The store's files were deleted during this change. Run `taskweb restore "
                    "latest`, then check whether the change is there."
                )
                raise TaskError("task_storage_error", message)

    def lock_holder(self) -> LockHolder | None:
        return self._layout.lock.holder()

    def may_be_mid_commit(self) -> bool:
        return self._layout.lock.may_be_held_by_taskweb()

    def poll(self, *, locked: bool = False, thorough: bool = False) -> Changes:
        state = self._state
        events = [self._file_events.pop() for _ in range(len(self._file_events))]
        names = {name for event in events for name in event or ()}
        # The stamp is taken before the journal is read, so any commit behind it is in there.
        stamp = disk.stamp_at(self.location)
        if self._is_missing(refuse=locked):
            return Changes()
        state.follow_journal()
        if thorough or None in events or len(names) > FLOOD or self._must_rescan(stamp, locked):
            self._rescan(stamp)
        else:
            state.reread([name for name in names if self._layout.ids_of(name)])
            if names:
                state.files.unread.update(names)
                state.known_stamps.append(stamp)
        return self._collect_changes(locked)

    def recheck(self, ids: Collection[str], *, locked: bool = False) -> Changes:
        if self._is_missing(refuse=locked):
            return Changes()
        state = self._state
        state.follow_journal()
        state.reread(state.files.stale(state.names(ids)))
        return self._collect_changes(locked)

    def new_ids(self) -> Iterator[str]:
        layout, taken = self._layout, self._state.files.stamps
        # A program that takes no lock may number its tasks faster than we sync ours, so leap.
        ids = layout.new_ids(self.journal_state.highest_id + max(2**self._races_lost // 2 - 1, 0))
        return (task_id for task_id in ids if layout.file_name(task_id) not in taken)

    def commit(self, commits: Sequence[Commit], read_set: Collection[str]) -> None:
        try:
            self._committer.commit(commits, read_set)
        except Outdated:
            tasks = (task_id for commit in commits for task_id in commit.tasks)
            new = self._state.names(i for i in tasks if i not in self.journal_state.tasks)
            self._races_lost += any(disk.lstat(self._state.files.path(name)) for name in new)
            raise
        self._races_lost, self._reported = 0, commits[-1].entry.position

    def segments(self) -> Sequence[Segment]:
        return self._state.journal.segments() or list(self._committer.memory.segments)

    def inherit(self, exports: Iterable[SegmentExport], start: Checkpoint) -> None:
        self._layout.reserve_ids(start.highest_id)
        self.backup.discard()  # It would be taken for a history that the folder has lost.
        self._state.outdated = True
        self._state.journal.rewrite(exports, start)
        self._reload()

    @contextmanager
    def watch(self, wake: Callable[[], None]) -> Iterator[None]:
        from graphstore.backends.folder import watcher

        def notify(names: Collection[str] | None) -> None:
            self._file_events.append(None if names is None or FORMAT_FILE in names else names)
            wake()

        self._watchers += 1
        try:
            with watcher.watch(self.location, os.path.dirname(self._state.journal.path), notify):
                yield
        finally:
            self._watchers -= 1

    def close(self) -> None:
        self._state.journal.close()

    def _recognise(self) -> Layout:
        return (recognise(self.location) or LAYOUTS["taskweb"])(self.location)

    def _is_missing(self, *, refuse: bool) -> bool:
        """While the folder is away, memory stays as it was, so that it can resume from there."""
        was_missing = self.missing
        self._detector.check_folder()
        if was_missing and not self.missing:
            self._file_events.append(None)
        if self.missing and not self._state.journal.exists:
            self._skip_saved_history()
        if refuse and self.missing:
            raise wipes.refusal(self.missing)
        return self.missing is not None

    def _resume_history(self) -> None:
        """Go on with the copy's history, in which the wipe becomes another program's change.

        So new tasks get new ids, and nothing that happens next can overwrite the copy.
        """
        state = self._state
        self._detector.wait_until_quiet()
        self._is_missing(refuse=True)
        if saved := self._detector.saved():
            logger.warning("%s was wiped, and its history is taken from the copy", self.location)
            self.backup.recreate_folder()
            self._load_afresh()
            ids = (*state.journal_state.tasks, *state.unrecorded)
            found = {i: task for i in ids if (task := state.get(i)) and not task.gone}
            loss, newcomers = saved.compare(self._layout, found)
            wipes.record(self.blobs, saved.state.position, saved.wiped_at, loss)
            self.backup.copy_back()
            self.backup.set_canary()
            self._load_afresh()
            # Left to itself, a file would be merged with the saved task whose id it has taken.
            absent = [i for i in loss.left if i not in found and i in state.journal_state.tasks]
            state.unrecorded |= dict.fromkeys(absent) | {i: found[i] for i in newcomers}
        else:
            self.backup.set_canary()
            self._load_afresh()

    def _load_afresh(self) -> None:
        self._layout, self._state.outdated = self._recognise(), True
        self._reload()

    def _must_rescan(self, stamp: int, locked: bool) -> bool:
        unexplained = stamp not in self._state.known_stamps
        if locked:
            return unexplained or self.traits.foreign or self._state.outdated
        return self.rescan_due or self._state.outdated or (unexplained and not self._watchers)

    def _rescan(self, stamp: int) -> None:
        state, layout = self._state, self._recognise()
        if type(layout) is not type(self._layout):
            self._layout, state.outdated = layout, True
        if not state.outdated:
            state.reread(state.files.changed())
        state.known_stamps.append(stamp)
        self.backup.locate_again()
        self._reload()

    def _reload(self) -> None:
        while self._state.outdated:
            left = self._state.journal.identity
            self._reported_in[left] = max(self._reported, self._reported_in.get(left, 0))
            self._committer.memory.segments.clear()
            self._state.load(self._layout)
            # A journal that was away for a while, as in a stash, holds nothing new up to here.
            found = self._state.journal.identity
            self._reported = self._reported_in.get(found, 0) if found else 0
            self._check_history()
        self._scanned_at = time.monotonic()

    def _check_history(self) -> None:
        self._detector.check_history()
        if self._detector.wiped:
            self._skip_saved_history()

    def _skip_saved_history(self) -> None:
        """When the copy's history comes back, its entries are not new."""
        if saved := self._detector.saved():
            self._reported_in[saved.journal.identity] = saved.state.position

    def _collect_changes(self, locked: bool) -> Changes:
        state = self._state
        if state.outdated:
            self._reload()
        if state.has_changes and self._is_missing(refuse=locked):
            return Changes()  # It went while we were reading it.
        cleaned = (locked or state.has_changes) and self.backup.was_cleaned()
        if cleaned or self._detector.wiped or not state.journal.exists:
            self._check_history()
        if locked:
            if cleaned or self._detector.wiped:
                self._resume_history()
            if self.backup.path and state.journal_state.tasks and not state.journal.exists:
                self._committer.prepare_journal()  # The copy has the tasks only in the journal.
            self._committer.catch_up_journal()
        elif state.unrecorded and not state.journal.exists and self.read_only:
            self._committer.record_in_memory()
        changes = state.take_changes()
        # A reload reads entries again that have been handed on before.
        changes.entries = [entry for entry in changes.entries if entry.position > self._reported]
        self._reported = self.journal_state.position
        return changes
