"""Working out what a wipe took, by comparing the folder with its copy in git's folder."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping

from graphstore import disk
from graphstore.backends import wipes
from graphstore.backends.folder import git_conflict
from graphstore.backends.folder.blobs import SIDE, FolderBlobStore
from graphstore.backends.folder.files import FileRead
from graphstore.backends.folder.journal import Journal
from graphstore.backends.folder.layouts import LAYOUTS, Layout, recognise
from graphstore.backends.folder.reconcile import reconcile
from graphstore.history import OUTSIDE, JournalState
from graphstore.history.reader import HistoryReader
from graphstore.task import Task, is_number
from graphstore.task_versions import is_same_task

# Files go one by one, so a writer may journal the first removals before the journal goes too.
WIPE_MILLISECONDS = 5_000


class SavedStore:
    """The store as its copy has it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._committed: set[str] | None = None
        self._blobs = FolderBlobStore(path)
        self.journal = Journal(path, self._blobs)
        status = os.stat(self.journal.path)
        self._stamp = disk.stamp(status)
        # A file's change time moves when it loses a link, and otherwise is its last write's.
        self.wiped_at = status.st_ctime_ns // 1_000_000
        baseline = self.journal.open()
        self.state = JournalState(baseline.checkpoint if baseline else None)
        for entry in self.journal.tail() or ():
            self.state.replay(entry)

    def is_current(self) -> bool:
        return disk.stamp_at(self.journal.path) == self._stamp

    def has_more_than_git(self, folder: str) -> bool:
        """After `git clean`, whether the folder lacks a task or an archive that no commit has.

        A file that git knows may have gone in a pull or a checkout, which is no loss.
        """
        layout = (recognise(self._path) or LAYOUTS["taskweb"])(folder)
        names = [layout.file_name(i) for i, task in self.state.tasks.items() if not task.gone]
        names += [f".{name}" for name in self._blobs.names("archive")]
        absent = {name for name in names if name and not os.path.lexists(f"{folder}/{name}")}
        if absent and self._committed is None:
            self._committed = git_conflict.committed_files(layout)
            self.wiped_at = os.stat(f"{folder}/{SIDE}").st_mtime_ns // 1_000_000
        return bool(absent.difference(self._committed or ()))

    def compare(self, layout: Layout, found: Mapping[str, Task]) -> tuple[wipes.Loss, list[str]]:
        """What the folder has lost, and which of its tasks only share an id with a saved one."""
        history = HistoryReader(self.journal.segments(), self.state.position)
        saved = self.state.tasks | self._removed_by_the_wipe(history)
        old = _known_tasks(found, saved, history)
        left: dict[str, Task | None] = {i: found[i] for i in old if i not in saved}
        # The archive and the run logs still go by the ids of tasks that have left the store.
        used = (i for i in found if is_number(i) and int(i) <= self.state.highest_id)
        left |= {i: None for i in used if i not in old and i not in saved}
        for task_id, task in saved.items():
            if task_id not in old:
                if task.subject and not task.gone:
                    left[task_id] = None
            elif _was_set_back(layout, task, found[task_id]):
                left[task_id] = reconcile(layout, task_id, task, FileRead(found[task_id]))
        return wipes.Loss(saved, left), [i for i in found if i in saved and i not in old]

    def _removed_by_the_wipe(self, history: HistoryReader) -> dict[str, Task]:
        # The entry that follows a recorded wipe holds that wipe's own removals.
        since = max((wipe.position + 1 for wipe in wipes.recorded(self._blobs)), default=0)
        removed, seen = dict[str, Task](), set[str]()
        for entry in history.backwards(since=since):
            if entry.time < self.wiped_at - WIPE_MILLISECONDS:
                break
            last = [change for change in entry.changes if change.id not in seen]
            seen.update(change.id for change in last)
            ids = [change.id for change in last if change.after is None or change.after.get("gone")]
            if ids and entry.operation == OUTSIDE:
                before = history.state_at(entry.position - 1).tasks
                removed |= {task_id: before[task_id] for task_id in ids if task_id in before}
        return removed


def _known_tasks(
    found: Mapping[str, Task], saved: Mapping[str, Task], history: HistoryReader
) -> set[str]:
    """The found tasks that the store had before the wipe, and not new ones with a used id."""
    known, uncertain = set(), []
    for task_id, task in found.items():
        former = saved.get(task_id)
        if former and (task.damage or is_same_task(former, task)):
            known.add(task_id)
        elif not (former and former.created_at and task.created_at):
            uncertain.append(task_id)
    subjects = _past_subjects(history, set(uncertain))
    return known | {task_id for task_id in uncertain if found[task_id].subject in subjects[task_id]}


def _past_subjects(history: HistoryReader, ids: Collection[str]) -> Mapping[str, set[str]]:
    subjects = defaultdict[str, set[str]](set)
    for entry in history.backwards() if ids else ():
        for change in entry.changes:
            if change.id in ids:
                subjects[change.id] |= {change.subject, (change.before or {}).get("subject", "")}
    return subjects


def _was_set_back(layout: Layout, saved: Task, found: Task) -> bool:
    """A file may also be newer than the journal, as after a pull or another program's work."""
    if found.damage or reconcile(layout, saved.id, saved, FileRead(found)) is saved:
        return False
    if "updated_at" in layout.fields:
        return (found.updated_at or 0, found.version) < (saved.updated_at or 0, saved.version)
    return not wipes.is_further_along(found, saved)
