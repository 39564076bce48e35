"""A plan behind the backend seam."""

import math
import shlex
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count, islice
from pathlib import Path
from typing import NoReturn

import msgspec

from graphstore.backends import Changes, Commit, Traits
from graphstore.errors import TaskError
from graphstore.formats.plan import ParsedPlan
from graphstore.history import Checkpoint, Entry, JournalState, Segment, SegmentExport
from graphstore.history.reader import HistoryReader
from graphstore.plan_files import FoundPlan, read_plan
from graphstore.plan_store import task_ids
from graphstore.plan_store.history import LastGood, PlanHistory
from graphstore.plan_store.reading import PlanReading, changes
from graphstore.plan_store.saves import (
    SETTLE_SECONDS,
    PlanFiles,
    SuspectSave,
    keep_damaged_tasks,
    suspect_save,
)
from graphstore.results import PlanRemark, Problem, Remarks, TaskSource
from graphstore.task import Task, format_moment

RETRY_SECONDS = 0.01  # A plan that changed while it was being read is read again this soon.
LONGEST_WAIT = 2 * SETTLE_SECONDS  # Without a watcher, a read waits this long for a save to end.
RECENT_ENTRIES = 20  # A row with no id that comes back within this many changes keeps its id.


class PlanBackend:
    """Whoever sees a change enters it in the history at once, so tasks and journal never differ."""

    read_only = True
    missing = wiped = None  # A plan that cannot be read keeps its last tasks, with a problem.
    unrecorded = rescan_due = False

    def __init__(self, found: FoundPlan, home: Path | None, *, must_exist: bool = True) -> None:
        """With `must_exist`, a plan that has never been readable is refused."""
        self.found = found
        self.location = found.location
        self.project = str(found.project)
        self.traits = Traits(found.format, plan=self)
        self._history = PlanHistory(home, found)
        self.blobs = self._history.blobs
        self._files = PlanFiles(found)
        self.readings = 0
        self._reading: PlanReading | None = None
        self._suspect: SuspectSave | None = None
        self._damaged: list[Problem] = []  # These name files that spoil only their own tasks.
        self._look_again: float | None = None  # A suspect save is read again at this time.
        self._watches: dict[str, ExitStack] = {}
        self._wakes: list[Callable[[], None]] = []
        self._watch_mutex = threading.Lock()
        self._history.follow()
        self._files.changed()
        self._catch_up()
        if must_exist and self._suspect and not self.was_ever_read:
            raise TaskError("invalid_arguments", self._suspect.message)

    @property
    def journal_state(self) -> JournalState:
        return self._history.state

    @property
    def was_ever_read(self) -> bool:
        """An earlier process may have read it."""
        return self._reading is not None or self._history.begun

    @property
    def poll_seconds(self) -> float:
        if self._look_again is None:
            return max(5, self._files.count / 500)
        return max(self._look_again - time.monotonic(), 0)

    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def file_of(self, task_id: str) -> str:
        return source.file if (source := self.source_of(task_id)) else self.found.file

    def source_of(self, task_id: str) -> TaskSource | None:
        if self._reading:
            return self._reading.source_of(task_id)
        last = self._history.last_good()
        return TaskSource(last.files[task_id]) if last and task_id in last.files else None

    def remarks(self) -> Remarks:
        found, remarks = self.found, []
        if found.advice and self._files.modified:
            age = f"{found.file} was last written on {format_moment(self._files.modified)}."
            remarks.append(PlanRemark("age", f"{age} {found.advice}"))
        if failure := self._history.failure:
            remarks.append(PlanRemark("history", f"This plan's history is not kept. {failure}"))
        return (*remarks, *(self._reading.remarks if self._reading else ()))

    def refusal(self) -> TaskError:
        place = shlex.quote(self.location)
        message = (
            f"This is a read-only view of {self.found.file}: edit the plan there, or copy it into "
            f"a store that agents can claim from with `taskweb import {place}`."
        )
        return TaskError("forbidden", message)

    def problems(self) -> list[Problem]:
        if (suspect := self._suspect) is None:
            return self._damaged
        shown = "The tasks shown are the last that could be read. " if self.was_ever_read else ""
        return [
            Problem("unreadable", None, suspect.file, suspect.message, shown + suspect.remedy, ())
        ]

    def poll(self, *, locked: bool = False, thorough: bool = False) -> Changes:
        self._history.follow()
        due = self._look_again is not None and self._look_again <= time.monotonic()
        if self._files.changed() or due or (self._look_again is not None and not self._wakes):
            try:
                self._catch_up()
            except BaseException:
                self._files.forget()
                raise
        self._update_watches()
        return self._history.take_changes()

    def recheck(self, ids: Collection[str], *, locked: bool = False) -> Changes:
        """Nothing rests on a read, and `poll` has only just looked at every file."""
        return Changes()

    def new_ids(self) -> Iterator[str]:
        return map(str, count(self.journal_state.highest_id + 1))

    def segments(self) -> Sequence[Segment]:
        return self._history.segments()

    @contextmanager
    def watch(self, wake: Callable[[], None]) -> Iterator[None]:
        self._wakes = [*self._wakes, wake]
        try:
            self._update_watches()
            yield
        finally:
            wakes = list(self._wakes)
            wakes.remove(wake)
            self._wakes = wakes
            self._update_watches()

    def close(self) -> None:
        self._history.close()

    def verify(self) -> None:
        """The next change takes any damage out of the history, and no task rests on it."""

    def conflict(self, marked: Collection[str]) -> None:
        return None

    def lock_holder(self) -> None:
        return None

    def may_be_mid_commit(self) -> bool:
        return False

    def lock(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        raise self.refusal()

    def commit(self, commits: Sequence[Commit], read_set: Collection[str]) -> NoReturn:
        raise self.refusal()

    def inherit(self, exports: Iterable[SegmentExport], start: Checkpoint) -> NoReturn:
        raise self.refusal()

    def dismiss_problems(self) -> NoReturn:
        raise self.refusal()

    def recreate(self) -> NoReturn:
        raise self.refusal()

    def _catch_up(self) -> None:
        """A watcher comes back when a save should have ended. A lone command has to wait for it."""
        deadline = time.monotonic() + LONGEST_WAIT
        while wait := self._read():
            if (self._wakes and self.was_ever_read) or time.monotonic() > deadline:
                self._look_again = time.monotonic() + wait
                return
            until = time.monotonic() + wait
            while not self._files.changed() and time.monotonic() < until:
                time.sleep(RETRY_SECONDS)

    def _read(self) -> float:
        """Show the plan, or else why not. If it is too early to say, return the seconds to wait."""
        files, found, self._look_again = self._files, self.found, None
        position = self.journal_state.position
        text = "" if found.is_folder else files.text(found.file) or ""
        try:
            plan = read_plan(found)
        except TaskError as error:
            message = error.message.replace(f"{found.project}/", "")
            return self._keep_last_reading(SuspectSave(found.file, message))
        last, known = self._history.last_good(), self.journal_state.tasks
        suspect = suspect_save(found, plan, text, last, files)
        if suspect and files.age() < suspect.seconds:
            return self._keep_last_reading(suspect)
        damaged = keep_damaged_tasks(plan, known, last, files) if found.is_folder else []
        with self._history.locked():
            # Another process may have recorded a later save, which this reading would take back.
            # Without a sign of that, a folder is spared a second look at each of its files.
            unsure = suspect or not found.is_folder or self.journal_state.position != position
            if unsure and files.changed():
                return RETRY_SECONDS
            self._accept(plan, text)
        return self._note_damage(damaged)

    def _note_damage(self, damaged: list[Problem]) -> float:
        """A file that has only just stopped holding its task may be half saved."""
        unsettled = {p.file: SETTLE_SECONDS - self._files.age_of(p.file or "") for p in damaged}
        reported = {problem.file for problem in self._damaged}
        self._damaged = [p for p in damaged if p.file in reported or unsettled[p.file] <= 0]
        return max([0, *(wait for file, wait in unsettled.items() if file not in reported)])

    def _keep_last_reading(self, suspect: SuspectSave) -> float:
        age = self._files.age()
        if age < SETTLE_SECONDS and self.was_ever_read:
            return SETTLE_SECONDS - age
        self._suspect = suspect
        if suspect.seconds < math.inf:
            self._look_again = time.monotonic() + suspect.seconds - age
        return 0

    def _accept(self, plan: ParsedPlan, text: str) -> None:
        history = self._history
        known, last = history.state.tasks, history.last_good()
        order = [known[i] for i in (last.files if last else {}) | known if i in known]
        ids, highest = task_ids.assign(plan, order, self._removed(), history.state.highest_id)
        reading = PlanReading(plan, self.found.file, ids, self._reading)
        saved_at = min(self._files.modified, self.now()) or self.now()
        tasks = changes(known, reading.tasks, saved_at, first=not history.begun)
        history.record(tasks, self._event_time(saved_at), highest)
        history.remember(LastGood(text, reading.files()))
        self._reading, self._suspect = reading, None
        self.readings += 1

    def _event_time(self, saved_at: int) -> int:
        """A change made while nothing ran has its file's time, if that keeps history in order."""
        if self._reading and self._wakes:
            return self.now()
        latest = next(self._recent(), None)
        return saved_at if latest is None or latest.time <= saved_at else self.now()

    def _recent(self) -> Iterator[Entry]:
        history = HistoryReader(self.segments(), self.journal_state.position)
        yield from islice(history.backwards(), RECENT_ENTRIES)

    def _removed(self) -> Iterator[Task]:
        for entry in self._recent():
            yield from (msgspec.convert(c.before, Task) for c in entry.changes if c.after is None)

    def _update_watches(self) -> None:
        """The folders that matter change as a plan's files come and go."""
        if not (self._wakes or self._watches):
            return
        from graphstore.backends.folder import watcher

        with self._watch_mutex:
            wanted = self._files.folders if self._wakes else set()
            for folder in self._watches.keys() - wanted:
                self._watches.pop(folder).close()
            for folder in wanted - self._watches.keys():
                self._watches[folder] = watch = ExitStack()
                watch.enter_context(watcher.watch(folder, folder, self._notify))

    def _notify(self, names: Collection[str] | None) -> None:
        for wake in self._wakes:
            wake()
