"""The doctor's repair of a git conflict: both sides of the task folder, merged as one change."""

import os
from collections.abc import Iterator
from contextlib import suppress

from msgspec import to_builtins
from msgspec.structs import replace

from graphstore import disk
from graphstore.backends.folder import git_conflict
from graphstore.backends.folder.blobs import ARCHIVE
from graphstore.backends.folder.files import FileRead
from graphstore.backends.folder.git_conflict import DELETED_IDS, Files, GitConflict
from graphstore.backends.folder.layouts import LAYOUTS, Layout
from graphstore.backends.folder.layouts.base import HIGHWATERMARK
from graphstore.backends.folder.reconcile import reconcile
from graphstore.graph.explain import name_ids
from graphstore.graph.merge import MergedTask, merge
from graphstore.operations import archive
from graphstore.records import archive_index
from graphstore.results import Diagnosis, Problem
from graphstore.task import OTHER_SIDE, Task, is_number, same
from graphstore.task_json import Unreadable
from graphstore.task_versions import content, is_same_task, renumbered_from, with_ids
from graphstore.transaction import Transaction

LAST_MERGE = "last-merge.txt"  # the conflict's key, and the position of its repair in history


def find(txn: Transaction) -> "GitMerge | None":
    """The merge that the store is waiting for, if it is a folder."""
    backend, tasks = txn.backend, txn.graph.tasks
    if backend.traits.layout not in LAYOUTS or not os.path.isdir(backend.location):
        return None
    layout = LAYOUTS[backend.traits.layout](backend.location)
    ids = [i for i in txn.graph.by_state["invalid"] if tasks[i].has_conflict_markers]
    marked = sorted(filter(None, map(layout.file_name, ids)))
    conflict = git_conflict.find_conflict(layout, marked)
    if conflict is None or (set(marked).isdisjoint(conflict.files) and _is_merged(txn, conflict)):
        return None
    return GitMerge(txn, layout, conflict)


class GitMerge:
    """Within a version of the folder, `gone` marks the tasks that are in its archive."""

    def __init__(self, txn: Transaction, layout: Layout, conflict: GitConflict) -> None:
        self._txn = txn
        self._layout = layout
        self._conflict = conflict
        self._decoded: dict[tuple[str, bytes], Task | None] = {}

    def diagnose(self, fix: bool) -> Diagnosis:
        conflict = self._conflict
        working = git_conflict.working_files(self._layout)
        left_alone = self._unreadable(working)
        mergeable = [name for name in conflict.files if name not in left_alone]
        fixed, problems = list[str](), list[Problem]()
        if mergeable and fix:
            merged = self._merge(working, left_alone)
            fixed = [f"Merged both sides of {name_ids(mergeable)}.", *_renumberings(merged)]
        elif mergeable:
            message = f"Git could not merge two versions of {name_ids(mergeable)}."
            remedy = "Merge both sides, task by task: `taskweb doctor --fix`."
            problems.append(Problem("unmerged", None, None, message, remedy, ()))
        if by_hand := [name for name in conflict.files if name in left_alone]:
            message = f"One side of the conflict in {name_ids(by_hand)} cannot be read as a task."
            remedy = f"Merge that by hand. {conflict.next_step}"
            problems.append(Problem("unmerged", None, None, message, remedy, ()))
        elif fixed:
            fixed.append(f"The tasks are ready for git. {conflict.next_step}")
        return Diagnosis(fixed, problems)

    def _merge(self, working: Files, left_alone: set[str]) -> list[MergedTask]:
        txn, conflict = self._txn, self._conflict
        versions = conflict.base, conflict.ours, conflict.theirs
        base, ours, theirs = (self._live_tasks(files, left_alone) for files in versions)
        self._add_later_edits(working, left_alone, ours, theirs)
        # What was archived since the last commit belongs to this clone.
        uncommitted = {n: working[n] for n in working if not any(n in files for files in versions)}
        base = self._archived(conflict.base, left_alone) | base
        ours = self._archived(uncommitted | conflict.ours, left_alone) | ours
        theirs = self._archived(conflict.theirs, left_alone) | theirs
        used = {*base, *ours, *theirs}
        highest = max([self._highwatermark, *(int(i) for i in used if is_number(i))])
        fresh = (i for i in iter(txn.new_id, None) if not is_number(i) or int(i) > highest)
        # An agent or a runner that is at work here knows its task by that id.
        contested = (ours[i] for i in (ours.keys() & theirs.keys()) - base.keys())
        keep = conflict.ours_keep_ids or any(t.status == "in_progress" or t.work for t in contested)
        merged = merge(base, ours, theirs, ours_keep_ids=keep, new_id=fresh.__next__)
        self._stage(merged, used)
        txn.before_commit.append(self._finish)
        return merged

    @property
    def _highwatermark(self) -> int:
        sides = self._conflict.ours, self._conflict.theirs
        words = (w for files in sides for w in files.get(HIGHWATERMARK, b"").split())
        return max((int(word) for word in words if word.isdigit() and len(word) < 16), default=0)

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

    def _unreadable(self, working: Files) -> set[str]:
        """The files that a person must repair, since merging them could drop what they hold."""
        conflict, found = self._conflict, set()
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

    def _live_tasks(self, files: Files, left_alone: set[str]) -> dict[str, Task]:
        tasks = (self._decode(name, data) for name, data in files.items() if name not in left_alone)
        return {task.id: task for task in tasks if task}

    def _archived(self, files: Files, left_alone: set[str]) -> dict[str, Task]:
        names = {name.removeprefix(".") for name in files if name.startswith(f"{ARCHIVE}/")}
        tasks = archive_index.tasks_in(self._txn.backend.blobs, names, files.get(DELETED_IDS, b""))
        ids = [task_id for task_id in tasks if self._layout.file_name(task_id) not in left_alone]
        return {task_id: replace(tasks[task_id], gone=True) for task_id in ids}

    def _add_later_edits(
        self, working: Files, left_alone: set[str], ours: dict[str, Task], theirs: dict[str, Task]
    ) -> None:
        """Count what no commit holds yet as a change by the side whose task it edits."""
        conflict = self._conflict
        versions = conflict.base, conflict.ours, conflict.theirs
        for name in {*working, *conflict.ours, *conflict.theirs} - left_alone:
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

    def _stage(self, merged: list[MergedTask], used: set[str]) -> None:
        txn, graph = self._txn, self._txn.graph
        our_ids = {m.versions.ours.id: m.id for m in merged if m.versions.ours}
        results = {m.id: self._with_side_data(m, m.task, our_ids) for m in merged if m.task}
        archived = {i: replace(task, gone=False) for i, task in results.items() if task.gone}
        # No clone may see a version go back, whether it follows the task or its id.
        versions = {i: task.version for i, task in graph.tasks.items()}
        for entry in merged:
            for task in filter(None, entry.versions):
                for task_id in (entry.id, task.id):
                    versions[task_id] = max(versions.get(task_id, 0), task.version)
        changes: dict[str, Task | None] = {}
        for task_id in sorted(used | results.keys()):
            current, result = graph.tasks.get(task_id), results.get(task_id)
            if result is None or result.gone:
                changes |= {task_id: None} if current and not current.gone else {}
            elif not current or current.damage or not same(content(current), content(result)):
                version = versions[task_id] + 1
                changes[task_id] = replace(result, version=version, updated_at=txn.now)
        txn.repairing = txn.trust_links = True
        txn.stage(changes)
        txn.highest_id = max((int(i) for i in archived if is_number(i)), default=0)
        archive_index.replace_all(txn, archived)
        needed = {i for t in results.values() if not t.gone for i in (*t.blocked_by, t.parent)}
        archive.bring_back(txn, archived.keys() & needed, archived)

    def _with_side_data(self, entry: MergedTask, task: Task, our_ids: dict[str, str]) -> Task:
        """The merged file's task, with what only the journal holds and what a person must see."""
        base, ours, _ = entry.versions
        archived = task.gone and task.finished and not entry.other_side
        known = self._txn.graph.tasks.get(ours.id) if ours and not ours.gone else None
        if self._layout.traits.foreign and known and ours and (base or is_same_task(known, ours)):
            known = replace(with_ids(known, our_ids), damage=None, gone=False)
            read = FileRead(task, None, self._txn.now)
            task = reconcile(self._layout, task.id, known, read) or task
        if former := next((t for t in entry.versions if t and t.id != entry.id), None):
            task = renumbered_from(task, former)
        if entry.other_side:
            sides = [*task.other_sides, to_builtins(entry.other_side, str_keys=True)]
            task = replace(task, metadata=(task.metadata or {}) | {OTHER_SIDE: sides})
        return replace(task, gone=archived, rewound_from=None, drift=0, noticed_at=None)

    def _finish(self) -> None:
        txn = self._txn
        if HIGHWATERMARK in self._conflict.files:
            path = os.path.join(self._layout.folder, HIGHWATERMARK)
            disk.replace(path, str(self._highwatermark).encode())
        self._layout.reserve_ids(txn.highest_id)
        if self._conflict.key:
            position = txn.backend.journal_state.position + 1 if txn.after else 0
            txn.backend.blobs.write(LAST_MERGE, f"{self._conflict.key} {position}".encode())


def _is_merged(txn: Transaction, conflict: GitConflict) -> bool:
    """Git calls the files unmerged until they are added, which may be long after their repair."""
    key, _, number = (txn.backend.blobs.read(LAST_MERGE) or b"").decode("latin-1").partition(" ")
    if key != conflict.key or not is_number(number):
        return False
    if int(number) <= txn.history.begins:
        return True
    repair = txn.history.standing_at(int(number))
    return repair is not None and repair.operation == "doctor"


def _without_edges_of(theirs: Task, merged: Task, ours: Task) -> Task:
    """Git has merged this file by lines, but the other side's edges mean the other side's tasks."""

    def own(name: str) -> tuple[str, ...]:
        foreign = set(getattr(theirs, name)).difference(getattr(ours, name))
        return tuple(i for i in getattr(merged, name) if i not in foreign)

    parent = ours.parent if merged.parent == theirs.parent else merged.parent
    return replace(merged, blocked_by=own("blocked_by"), blocks=own("blocks"), parent=parent)


def _renumberings(merged: list[MergedTask]) -> Iterator[str]:
    for entry in merged:
        _, ours, theirs = entry.versions
        for whose, was in (("This clone's", ours), ("The other side's", theirs)):
            if entry.task and was and was.id != entry.id:
                yield f"{whose} task {was.id}, “{entry.task.subject}”, is now task {entry.id}."
