"""What the holder of the lock does: finish, record and commit, with the journal in step."""

import logging
import os
import time
from collections import deque
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import ExitStack

import msgspec
from msgspec.structs import replace

from graphstore import disk, progress
from graphstore.backends import Commit, Outdated, fault_log
from graphstore.backends.folder.blobs import DAMAGED, FolderBlobStore
from graphstore.backends.folder.intent import INTENT, Intent, IntentStep
from graphstore.backends.folder.sealed_segments import NOTICES
from graphstore.backends.folder.state import FolderState
from graphstore.backends.folder.writer import Write, Writer, unstaged_on_error
from graphstore.errors import TaskError, logged
from graphstore.history import OUTSIDE, Checkpoint, Entry, JournalState, diff
from graphstore.task import Task

Tasks = Mapping[str, Task | None]

MEMORY_SEGMENT_ENTRIES = 5_000

logger = logging.getLogger(__name__)


class MemorySegment:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self.start = checkpoint.position
        self.entries: list[Entry] = []

    def checkpoint(self, in_full: Container[str] | None = None) -> Checkpoint:
        return self._checkpoint

    def backwards(
        self, mentioning: str | None = None, in_full: Container[str] | None = None
    ) -> Iterator[Entry]:
        return reversed(self.entries)


class MemoryJournal:
    """History for a folder that cannot be written."""

    def __init__(self) -> None:
        self.segments: deque[MemorySegment] = deque(maxlen=2)

    def append(self, entry: Entry, before: JournalState) -> None:
        if not self.segments or len(self.segments[-1].entries) >= MEMORY_SEGMENT_ENTRIES:
            self.segments.append(MemorySegment(before.checkpoint()))
        self.segments[-1].entries.append(entry)


class Committer:
    def __init__(self, state: FolderState, blobs: FolderBlobStore) -> None:
        self._state = state
        self._blobs = blobs
        self._folder = state.files.layout.folder
        self.memory = MemoryJournal()
        self._after_unlock = ExitStack()

    def commit(self, commits: Sequence[Commit], read_set: Collection[str]) -> None:
        state, files = self._state, self._state.files
        tasks = {task_id: task for commit in commits for task_id, task in commit.tasks.items()}
        known = state.journal_state.tasks
        existing = state.names(task_id for task_id in tasks if task_id in known)
        with files.layout.lock.guard([files.path(name) for name in existing]):
            state.reread(files.stale(state.names(read_set)))
            if state.has_changes or state.outdated:
                raise Outdated
            self.prepare_journal()
            writer = Writer(files, self._blobs)
            writes = writer.stage(tasks, known)
            try:
                with unstaged_on_error(writes):
                    writer.preserve(writes, known)
                    if highest_id := max(commit.entry.highest_id for commit in commits):
                        files.layout.reserve_ids(highest_id)
                    self._write(writer, commits, writes)
            except BaseException:
                state.reread_later(tasks)
                raise
        self._seal_if_full(writes)

    def after_unlock(self) -> ExitStack:
        """The work that commits have left for after the unlock, so that nobody waits for it."""
        return self._after_unlock.pop_all()

    def catch_up_journal(self) -> None:
        """Finish a dead writer's change, then enter other programs' changes in the journal."""
        state = self._state
        if state.journal.damaged:
            self.prepare_journal()
        if state.intent:
            self._finish(state.intent)
        if state.unrecorded:
            self.prepare_journal()
            tasks = dict(state.unrecorded)
            self._record(tasks, sync=False)
            self._seal_if_full()

    def record_in_memory(self) -> None:
        state = self._state
        entry = self._entry_for(tasks := dict(state.unrecorded))
        self.memory.append(entry, state.journal_state)
        state.enter(entry, tasks, report=True)

    def _write(self, writer: Writer, commits: Sequence[Commit], writes: list[Write]) -> None:
        """Once the change stands, a failure is logged, and the next writer makes up for it."""
        state, entry = self._state, commits[-1].entry
        # Side data and idempotency keys live in the journal, so they need an intent too.
        by_rename = len(writes) == 1 and not (state.files.layout.traits.foreign or entry.reply)
        if by_rename:
            writer.write_one(writes[0])
            self._after_unlock.callback(self._sync_folder)
        else:
            writer.write_intent([commit.entry for commit in commits], writes)
        try:
            if not by_rename:
                writer.apply_intent(writes)
            self._append(commits, sync=not by_rename, report=False)
            if not by_rename:
                writer.remove_intent()
        except OSError as error:
            fault_log.record(
                self._blobs, entry.actor, entry.operation, TaskError.from_os_error(error)
            )
            if by_rename:
                state.unrecorded.update(commits[-1].tasks)

    def _sync_folder(self) -> None:
        try:
            disk.sync(self._folder)
        except OSError as error:
            failure = TaskError.from_os_error(error)
            message = f"The change was made, but may not survive a power cut. {failure.message}"
            raise TaskError(failure.code, message, written=True, **failure.details) from error

    def _finish(self, intent: Intent) -> None:
        state, files = self._state, self._state.files
        writer = Writer(files, self._blobs)
        writer.remove_staged()
        if intent.entry.position > state.journal_state.position:
            logger.warning(
                "Finishing an interrupted %s in %s", intent.entry.operation, self._folder
            )
            names = state.names(step.id for step in intent.steps)
            with files.layout.lock.guard([files.path(name) for name in names]):
                steps = intent.applicable_steps(files)
                writer.finish(steps)
            if problem := intent.problem(steps):
                name = f"{intent.entry.time}-{INTENT}"
                self._blobs.write(f"{DAMAGED}/{name}", self._blobs.read(INTENT) or b"")
                self._blobs.write(f"{NOTICES}/{name}", msgspec.json.encode(problem))
            for begun, tasks in _unjournaled(intent, steps, state.journal_state.position):
                self.prepare_journal()
                self._record(tasks, begun, sync=True)
        writer.remove_intent()
        state.reread([])  # This drops the intent, after which its files can be read.
        state.reread(files.changed())

    def _entry_for(self, tasks: Tasks, begun: Entry | None = None) -> Entry:
        journal_state = self._state.journal_state
        changes = [c for i, task in tasks.items() if (c := diff(journal_state.tasks.get(i), task))]
        entry = begun or Entry(0, time.time_ns() // 1_000_000, OUTSIDE, OUTSIDE, [])
        position = journal_state.position + 1
        reply = entry.reply and replace(entry.reply.upgraded(), position=position)
        return replace(entry, position=position, changes=changes, reply=reply)

    def _record(self, tasks: Tasks, begun: Entry | None = None, *, sync: bool) -> None:
        """Enter a change that the files already have."""
        if (entry := self._entry_for(tasks, begun)).changes:
            self._append([Commit(entry, tasks)], sync=sync, report=True)
        elif not begun:  # The files were changed, and changed back.
            self._state.unrecorded.clear()

    def _append(self, commits: Sequence[Commit], *, sync: bool, report: bool) -> None:
        stamp = disk.stamp_at(self._folder)
        entries = [replace(commit.entry, folder_stamp=stamp) for commit in commits]
        self._state.journal.append(*entries, sync=sync)
        for entry, commit in zip(entries, commits, strict=True):
            self._state.enter(entry, commit.tasks, report=report)

    def prepare_journal(self) -> None:
        if not self._state.journal.appendable:
            self._state.files.layout.upgrade()
            self._state.journal.start_segment(self._state.baseline())

    def _seal_if_full(self, writes: Sequence[Write] = ()) -> None:
        state = self._state
        if state.journal.full:
            with logged(logger, "The journal is left for the next writer to seal", OSError):
                for write in progress.track_many("Finishing", writes):
                    if write.new:
                        state.files.stamp_if_unchanged(os.path.basename(write.path), write.new)
                state.reread(state.files.changed())  # Fresh stamps spare later opens the reading.
                state.journal.start_segment(state.baseline())


def _unjournaled(
    intent: Intent, steps: Sequence[IntentStep], position: int
) -> list[tuple[Entry, Tasks]]:
    """The intent's entries that come after `position`, each with the tasks of its steps."""
    rest = {step.id: step.task for step in steps}
    parts = [
        (entry, {change.id: rest.pop(change.id) for change in entry.changes if change.id in rest})
        for entry in intent.earlier
    ]
    parts.append((intent.entry, rest))
    return [(entry, tasks) for entry, tasks in parts if tasks and entry.position > position]
