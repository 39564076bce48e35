"""What this process knows of the folder, kept current without taking the lock.

It has three layers. First comes what the journal adds up to. Over it lie the
changes seen in the files that no writer has entered yet, and over those, the tasks of an
intent that is not finished.
"""

import os
import time
from collections import deque
from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from graphstore import disk
from graphstore.backends import Changes
from graphstore.backends.folder.blobs import SIDE
from graphstore.backends.folder.files import AWAY_SECONDS, UNKNOWN, FileRead, TaskFiles
from graphstore.backends.folder.intent import INTENT, Intent, read_intent
from graphstore.backends.folder.journal import Damage, Journal
from graphstore.backends.folder.layouts import Layout
from graphstore.backends.folder.reconcile import reconcile
from graphstore.backends.folder.segment import Baseline
from graphstore.history import Entry, JournalState
from graphstore.results import Problem
from graphstore.task import Task, id_order, same

DAMAGE_HOLD = (
    "History is damaged, so this task may have lost a hold or a parent. "
    "Check it, then lift this hold."
)


class FolderState:
    def __init__(self, layout: Layout, journal: Journal) -> None:
        self.journal = journal
        self.journal_state = JournalState()
        self.files = TaskFiles(layout, {})
        self.unrecorded: dict[str, Task | None] = {}
        self.intent: Intent | None = None
        self.interruption: Problem | None = None
        self.known_stamps: deque[int] = deque(maxlen=64)  # These folder stamps are accounted for.
        self.outdated = True  # The journal must be loaded afresh.
        self._intended: dict[str, Task | None] = {}
        self._intent_path = os.path.join(layout.folder, SIDE, INTENT)
        self._intent_stamp = 0
        self._to_reread: set[str] = set()  # These names are read at the next `reread`.
        self._changed: set[str] = set()
        self._entries: list[Entry] = []

    @property
    def has_changes(self) -> bool:
        return bool(self._changed)

    def get(self, task_id: str) -> Task | None:
        if task_id in self._intended:
            return self._intended[task_id]
        if task_id in self.unrecorded:
            return self.unrecorded[task_id]
        return self.journal_state.tasks.get(task_id)

    def names(self, ids: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.files.layout.file_name, ids)))

    def take_changes(self) -> Changes:
        changes = Changes({task_id: self.get(task_id) for task_id in self._changed}, self._entries)
        self._changed, self._entries = set(), []
        return changes

    def reread_later(self, ids: Iterable[str]) -> None:
        """Have these tasks' files read at the next `reread`."""
        self._to_reread.update(self.names(ids))

    def load(self, layout: Layout) -> None:
        """Start over from the journal's baseline or, with no journal, from the files."""
        self.outdated = True
        self._changed.update(self.journal_state.tasks, self.unrecorded, self._intended)
        seen_up_to = self.journal_state.position if self.journal.exists else 0
        baseline = self.journal.open()
        self.journal_state = JournalState(baseline.checkpoint if baseline else None)
        stamps = baseline.stamps if baseline else {}
        # A folder that only its files' names told apart has another layout once it is emptied.
        if stamps and not layout.ids_of(next(iter(stamps))):
            names = filter(None, map(layout.file_name, self.journal_state.tasks))
            stamps = dict.fromkeys(names, UNKNOWN)
        self.files = TaskFiles(layout, stamps)
        self.unrecorded, self._intended, self._intent_stamp = {}, {}, 0
        self.outdated, reported = False, len(self._entries)
        self.follow_journal()
        self._entries[reported:] = [e for e in self._entries[reported:] if e.position > seen_up_to]
        if damage := self.journal.damage:
            self.journal_state.position = self.journal.position
            self.reread_later(self.journal_state.tasks)
        self.reread(self.files.changed())
        if damage and layout.traits.foreign:
            self._hold_affected(damage)
        if not self.journal.exists:
            self.journal_state.put(self.unrecorded)
            self.unrecorded = {}
        self._changed.update(self.journal_state.tasks)

    def baseline(self) -> Baseline:
        unsure = dict.fromkeys(self.names(self.unrecorded) + list(self._to_reread), UNKNOWN)
        return Baseline(self.journal_state.checkpoint(), self.files.stamps | unsure)

    def follow_journal(self) -> set[str]:
        """Apply other writers' entries, and return the ids that they changed."""
        entries = None if self.outdated else self.journal.tail()
        self.outdated = entries is None
        if not entries:
            return set()
        for entry in entries:
            self.journal_state.replay(entry)
        ids = {change.id for entry in entries for change in entry.changes}
        self.known_stamps.extend(entry.folder_stamp for entry in entries)
        self._entries += entries
        self._changed |= ids
        self._note_journaled(ids)
        return ids

    def enter(self, entry: Entry, tasks: Mapping[str, Task | None], *, report: bool) -> None:
        """Apply an entry that this process wrote."""
        self.journal_state.enter(entry, tasks)
        self.known_stamps.append(entry.folder_stamp)
        self._note_journaled(tasks)
        if report:
            self._entries.append(entry)

    def reread(self, names: Collection[str]) -> None:
        """Read files, then the intent, then the journal.

        A writer goes the other way round, so whatever it did to these files while we
        read them is in one or the other by then.
        """
        if self._to_reread:
            names, self._to_reread = self._to_reread.union(names), set()
        if self._intended:  # Until the intent ends, what its files say would only be set aside.
            self._to_reread = set(self.names(self._intended)).intersection(names)
            names = [name for name in names if name not in self._to_reread]
        try:
            seen = self.files.read(names, self._known) if names else {}
            intent_changed = self._read_intent()
            overtaken = self.follow_journal() if seen or intent_changed else set()
            self._overlay_intent(intent_changed)
        except BaseException:
            self._to_reread.update(names)
            raise
        for name, read in seen.items():
            task_id = read.task.id if read.task else self._id_of(name)
            if task_id in overtaken or task_id in self._intended or self.outdated:
                self._to_reread.add(name)
            else:
                self._merge(task_id, read, seen)

    def _hold_affected(self, damage: Damage) -> None:
        """In another program's layout only the journal had the holds and parents.

        Every process derives these holds from the same bytes, until a writer stores them.
        """
        tasks = self.journal_state.tasks | self.unrecorded
        affected = tasks if damage.ids is None else damage.ids
        held = {
            task.id: replace(task, hold=task.hold or DAMAGE_HOLD)
            for task in filter(None, map(tasks.get, affected))
            if not task.finished
        }
        self.journal_state.put(held)
        self.unrecorded = {i: task for i, task in self.unrecorded.items() if i not in held}
        damage.held = tuple(sorted(held, key=id_order))

    def _note_journaled(self, ids: Collection[str]) -> None:
        self.files.stamps.update(dict.fromkeys(self.names(ids), UNKNOWN))
        if self.unrecorded:
            seen = [i for i in ids if i in self.unrecorded]
            self.reread_later(i for i in seen if not same(self.unrecorded.pop(i), self.get(i)))

    def _merge(self, task_id: str, read: FileRead, batch: Mapping[str, FileRead]) -> None:
        known, layout = self.get(task_id), self.files.layout
        if known and known.blocked_by and read.task:
            read = self._with_cleared_edges(known, read, batch)
        task = reconcile(layout, task_id, known, read)
        if task is not known:
            self._changed.add(task_id)
            self.unrecorded[task_id] = task

    def _with_cleared_edges(
        self, known: Task, read: FileRead, batch: Mapping[str, FileRead]
    ) -> FileRead:
        """Keep the edges that a layout's program erases when their blocker completes."""
        found = read.task
        if found is None or found.blocked_by == known.blocked_by:
            return read
        if self.files.layout.traits.edges != "until_completed":
            return read
        kept = [b for b in known.blocked_by if b in found.blocked_by or self._completes(b, batch)]
        blocked_by = tuple(dict.fromkeys((*kept, *found.blocked_by)))
        return read._replace(task=replace(found, blocked_by=blocked_by))

    def _completes(self, task_id: str, batch: Mapping[str, FileRead]) -> bool:
        known = self.get(task_id)
        if known is None or known.completed:
            return known is not None
        for name in self.names([task_id]):
            # The program saves the completed task a moment after clearing the edges to it.
            if not (name in batch and (task := batch[name].task) and task.completed):
                time.sleep(AWAY_SECONDS)
                self._to_reread.add(name)
                task = self.files.read([name], self._known)[name].task
            return task is not None and task.completed
        return False

    def _id_of(self, name: str) -> str:
        ids = self.files.layout.ids_of(name)
        return next((task_id for task_id in ids if self.get(task_id)), ids[0])

    def _known(self, name: str) -> Task | None:
        return self.get(self._id_of(name))

    def _read_intent(self) -> bool:
        stamp = disk.stamp_at(self._intent_path)
        if stamp == self._intent_stamp and (stamp or not self.intent):
            return False
        self.intent, self._intent_stamp = read_intent(self._intent_path), stamp
        return True

    def _overlay_intent(self, changed: bool) -> None:
        intent = self.intent
        live = intent if intent and intent.entry.position > self.journal_state.position else None
        if not changed and (live or not self._intended):
            return
        steps = live.applicable_steps(self.files) if live else []
        self.interruption = live.problem(steps) if live else None
        self._changed.update(self._intended, (step.id for step in steps))
        self._intended = {step.id: step.task for step in steps}
