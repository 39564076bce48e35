"""What the holder of the lock does: finish, record and commit, with the journal in step."""

import os
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress

import msgspec
from msgspec.structs import replace

from graphstore import faults
from graphstore.backends import Outdated
from graphstore.backends.folder import disk
from graphstore.backends.folder.intent import INTENT, Intent
from graphstore.backends.folder.mirror import Mirror
from graphstore.backends.folder.shelf import FolderShelf
from graphstore.backends.folder.writer import Write, Writer
from graphstore.errors import TaskError
from graphstore.history import OUTSIDE, Entry, diff
from graphstore.history.memory import MemoryJournal
from graphstore.task import Task

INTERRUPTED = "interrupted"

Tasks = Mapping[str, Task | None]


class Committer:
    def __init__(self, mirror: Mirror, shelf: FolderShelf) -> None:
        self._mirror = mirror
        self._shelf = shelf
        self._folder = mirror.files.layout.folder
        self.memory = MemoryJournal()
        self._after_unlock = ExitStack()

    def mark(self) -> int:
        """Changes when a file in the folder is created, removed or renamed."""
        status = disk.look(self._folder)
        return disk.stamp(status) if status else 0

    def commit(self, entry: Entry, tasks: Tasks, basis: Collection[str]) -> None:
        mirror, files = self._mirror, self._mirror.files
        known = mirror.ledger.tasks
        existing = mirror.names(task_id for task_id in tasks if task_id in known)
        with files.layout.lock.guard([files.path(name) for name in existing]):
            mirror.look(files.stale(mirror.names(basis)))
            if mirror.has_news or mirror.outdated:
                raise Outdated
            self._prepare_journal()
            writer = Writer(files, self._shelf)
            writes = [writer.plan(i, known.get(i), task) for i, task in tasks.items()]
            writer.safeguard(writes, known)
            if entry.highest_id:
                files.layout.retire(entry.highest_id)
            try:
                self._write(writer, entry, writes)
            except BaseException:
                mirror.doubt(tasks)
                raise
        self._seal_if_full(writes)

    def deferred(self) -> ExitStack:
        """What the commits so far have left for after the unlock, so that nobody waits for it."""
        return self._after_unlock.pop_all()

    def tidy_up(self) -> None:
        """Finish a dead writer's change, then enter other programs' changes in the journal."""
        mirror = self._mirror
        if mirror.intent:
            self._finish(mirror.intent)
        if mirror.unrecorded:
            self._prepare_journal()
            tasks = dict(mirror.unrecorded)
            self._append(self._entry_for(tasks), tasks, sync=False, report=True)
            self._seal_if_full()

    def record_in_memory(self) -> None:
        mirror = self._mirror
        entry = self._entry_for(tasks := dict(mirror.unrecorded))
        self.memory.append(entry, mirror.ledger)
        mirror.enter(entry, tasks, report=True)

    def _write(self, writer: Writer, entry: Entry, writes: list[Write]) -> None:
        """Once the change stands, a failure is logged, and the next writer makes up for it."""
        mirror, tasks = self._mirror, {write.id: write.task for write in writes}
        # Side data and idempotency keys live in the journal, so they need an intent too.
        alone = len(writes) == 1 and not (mirror.files.layout.traits.foreign or entry.answer)
        if alone:
            if writes[0].old is not None:
                self._after_unlock.enter_context(disk.pinned(writes[0].path))
            writer.write_one(writes[0])
            self._after_unlock.callback(self._sync_folder)
        else:
            staged = writer.promise(entry, writes)
        try:
            if not alone:
                writer.fulfil(writes, staged)
            self._append(entry, tasks, sync=not alone, report=False)
            if not alone:
                writer.done()
        except OSError as error:
            faults.note(self._shelf, entry.actor, entry.operation, TaskError.from_os_error(error))
            if alone:
                mirror.unrecorded.update(tasks)

    def _sync_folder(self) -> None:
        try:
            disk.sync(self._folder)
        except OSError as error:
            failure = TaskError.from_os_error(error)
            message = f"The change was made, but may not survive a power cut. {failure.message}"
            raise TaskError(failure.code, message, written=True, **failure.details) from error

    def _finish(self, intent: Intent) -> None:
        mirror, files = self._mirror, self._mirror.files
        writer = Writer(files, self._shelf)
        writer.sweep()
        if intent.entry.position > mirror.ledger.position:
            names = mirror.names(step.id for step in intent.steps)
            with files.layout.lock.guard([files.path(name) for name in names]):
                standing = intent.standing(files)
                writer.finish(standing)
            if problem := intent.problem(standing):
                name = f"{intent.entry.time}-{INTENT}"
                self._shelf.write(f"damaged/{name}", self._shelf.read(INTENT) or b"")
                self._shelf.write(f"{INTERRUPTED}/{name}", msgspec.json.encode(problem))
            if tasks := {step.id: step.task for step in standing}:
                self._prepare_journal()
                self._append(self._entry_for(tasks, intent.entry), tasks, sync=True, report=True)
        writer.done()
        mirror.look([])  # lets go of the intent, after which its files can be read
        mirror.look(files.changed())

    def _entry_for(self, tasks: Tasks, begun: Entry | None = None) -> Entry:
        ledger = self._mirror.ledger
        changes = [c for i, task in tasks.items() if (c := diff(ledger.tasks.get(i), task))]
        entry = begun or Entry(0, time.time_ns() // 1_000_000, OUTSIDE, OUTSIDE, [])
        return replace(entry, position=ledger.position + 1, changes=changes)

    def _append(self, entry: Entry, tasks: Tasks, *, sync: bool, report: bool) -> None:
        if not entry.changes:  # changed and changed back
            self._mirror.unrecorded.clear()
            return
        entry = replace(entry, mark=self.mark())
        self._mirror.journal.append(entry, sync=sync)
        self._mirror.enter(entry, tasks, report=report)

    def _prepare_journal(self) -> None:
        if not self._mirror.journal.exists:
            self._mirror.journal.start_segment(self._mirror.baseline())

    def _seal_if_full(self, writes: Sequence[Write] = ()) -> None:
        mirror = self._mirror
        if mirror.journal.full:
            with suppress(OSError):  # the segment grows on, and the next writer tries again
                for write in writes:
                    if write.new:
                        mirror.files.vouch(os.path.basename(write.path), write.new)
                mirror.look(mirror.files.changed())  # fresh stamps spare later opens the reading
                mirror.journal.start_segment(mirror.baseline())
