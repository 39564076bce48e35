"""The tasks in each version of a folder that git could not merge."""

import os
from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from graphstore import disk
from graphstore.backends import ArchiveReader
from graphstore.backends.folder.blobs import ARCHIVE
from graphstore.backends.folder.files import FileRead
from graphstore.backends.folder.git_conflict import DELETED_IDS, Files, GitConflict, working_files
from graphstore.backends.folder.layouts.base import HIGHWATERMARK, Layout
from graphstore.backends.folder.reconcile import reconcile
from graphstore.task import Task
from graphstore.task_json import Unreadable
from graphstore.task_versions import is_same_task


class FolderConflict:
    def __init__(self, layout: Layout, conflict: GitConflict, marked: Collection[str]) -> None:
        self._layout = layout
        self._conflict = conflict
        self._decoded: dict[tuple[str, bytes], Task | None] = {}
        self._working = working_files(layout)
        self._left_alone = self._unreadable()
        self.key = conflict.key
        self.next_step = conflict.next_step
        self.ours_keep_ids = conflict.ours_keep_ids
        self.has_marked_tasks = any(name in marked for name in conflict.files)
        self.mergeable = [name for name in conflict.files if name not in self._left_alone]
        self.by_hand = [name for name in conflict.files if name in self._left_alone]
        sides = conflict.ours, conflict.theirs
        words = (w for files in sides for w in files.get(HIGHWATERMARK, b"").split())
        self.highest_id = max((int(w) for w in words if w.isdigit() and len(w) < 16), default=0)

    def versions(self, read: ArchiveReader) -> list[dict[str, Task]]:
        conflict, working = self._conflict, self._working
        versions = conflict.base, conflict.ours, conflict.theirs
        base, ours, theirs = map(self._live_tasks, versions)
        self._add_later_edits(ours, theirs)
        # What was archived since the last commit belongs to this clone.
        uncommitted = {n: working[n] for n in working if not any(n in files for files in versions)}
        return [
            self._archived(conflict.base, read) | base,
            self._archived(uncommitted | conflict.ours, read) | ours,
            self._archived(conflict.theirs, read) | theirs,
        ]

    def with_journal_fields(self, task: Task, known: Task, now: int) -> Task:
        return reconcile(self._layout, task.id, known, FileRead(task, None, now)) or task

    def reserve_ids(self, highest: int) -> None:
        if HIGHWATERMARK in self._conflict.files:
            path = os.path.join(self._layout.folder, HIGHWATERMARK)
            disk.replace(path, str(self.highest_id).encode())
        self._layout.reserve_ids(highest)

    def _decode(self, name: str, data: bytes | None) -> Task | None:
        if data is None or "/" in name or not self._layout.ids_of(name):
            return None
        if (name, data) not in self._decoded:
            self._decoded[name, data] = None
            with suppress(Unreadable):
                task = self._layout.decode(data)
                if task and self._layout.file_name(task.id) == name:
                    self._decoded[name, data] = task
        return self._decoded[name, data]

    def _unreadable(self) -> set[str]:
        """The files that a person must repair, since merging them could drop what they hold."""
        conflict, working, found = self._conflict, self._working, set()
        for files in (conflict.ours, conflict.theirs, working):
            for name, data in files.items():
                excused = conflict.files if files is working else ()
                changed = files is working or data != conflict.base.get(name)
                is_task = "/" not in name and self._layout.ids_of(name)
                if is_task and changed and name not in excused and not self._decode(name, data):
                    found.add(name)
        # Markers may have nothing between them.
        found |= set(conflict.files) - conflict.ours.keys() - conflict.theirs.keys()
        return found & working.keys()

    def _live_tasks(self, files: Files) -> dict[str, Task]:
        tasks = (self._decode(name, files[name]) for name in files if name not in self._left_alone)
        return {task.id: task for task in tasks if task}

    def _archived(self, files: Files, read: ArchiveReader) -> dict[str, Task]:
        names = {name.removeprefix(".") for name in files if name.startswith(f"{ARCHIVE}/")}
        tasks = read(names, files.get(DELETED_IDS, b""))
        ids = [i for i in tasks if self._layout.file_name(i) not in self._left_alone]
        return {task_id: replace(tasks[task_id], gone=True) for task_id in ids}

    def _add_later_edits(self, ours: dict[str, Task], theirs: dict[str, Task]) -> None:
        """Count what no commit holds yet as a change by the side whose task it edits."""
        conflict, working = self._conflict, self._working
        versions = conflict.base, conflict.ours, conflict.theirs
        for name in {*working, *conflict.ours, *conflict.theirs} - self._left_alone:
            was, one, other, now = (self._decode(name, f.get(name)) for f in (*versions, working))
            left_by_git = [other] if one == was else [one] if other == was else [one, other]
            if now in left_by_git or (now == was and not conflict.applied):
                continue
            side = theirs if other and one in (None, was) and other != was else ours
            if now is None:
                if name not in conflict.files and (removed := one or other):
                    side.pop(removed.id, None)
                continue
            if one and other and was not in (one, other):
                if not is_same_task(now, one) and is_same_task(now, other):
                    side = theirs
                else:
                    now = _without_edges_of(other, now, one)
            side[now.id] = now


def _without_edges_of(theirs: Task, merged: Task, ours: Task) -> Task:
    """Git has merged this file by lines, but the other side's edges mean the other side's tasks."""

    def own(name: str) -> tuple[str, ...]:
        foreign = set(getattr(theirs, name)).difference(getattr(ours, name))
        return tuple(i for i in getattr(merged, name) if i not in foreign)

    parent = ours.parent if merged.parent == theirs.parent else merged.parent
    return replace(merged, blocked_by=own("blocked_by"), blocks=own("blocks"), parent=parent)
