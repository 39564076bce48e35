"""The doctor's repair of a git conflict: both sides of the task folder, merged as one change."""

from collections.abc import Iterator
from functools import partial

from msgspec import to_builtins
from msgspec.structs import replace

from graphstore.backends import StoreConflict
from graphstore.graph.explain import name_ids
from graphstore.graph.three_way_merge import MergedTask, merge
from graphstore.operations import archive
from graphstore.records import archive_index
from graphstore.results import Diagnosis, Problem
from graphstore.task import OTHER_SIDE, Task, is_number, same
from graphstore.task_versions import content, is_same_task, renumbered_from, with_ids
from graphstore.transaction import Transaction

LAST_MERGE = "last-merge.txt"  # the conflict's key, and the position of its repair in history


def find(txn: Transaction) -> "GitMerge | None":
    """The merge that the store is waiting for, if it is a folder."""
    tasks = txn.graph.tasks
    marked = [i for i in txn.graph.by_state["invalid"] if tasks[i].has_conflict_markers]
    conflict = txn.backend.conflict(marked)
    if conflict is None or (not conflict.has_marked_tasks and _is_merged(txn, conflict)):
        return None
    return GitMerge(txn, conflict)


class GitMerge:
    """Within a version of the folder, `gone` marks the tasks that are in its archive."""

    def __init__(self, txn: Transaction, conflict: StoreConflict) -> None:
        self._txn = txn
        self._conflict = conflict

    def diagnose(self, fix: bool) -> Diagnosis:
        conflict = self._conflict
        mergeable = conflict.mergeable
        fixed, problems = list[str](), list[Problem]()
        if mergeable and fix:
            merged = self._merge()
            fixed = [f"Merged both sides of {name_ids(mergeable)}.", *_renumberings(merged)]
        elif mergeable:
            message = f"Git could not merge two versions of {name_ids(mergeable)}."
            remedy = "Merge both sides, task by task: `taskweb doctor --fix`."
            problems.append(Problem("unmerged", None, None, message, remedy, ()))
        if by_hand := conflict.by_hand:
            message = f"One side of the conflict in {name_ids(by_hand)} cannot be read as a task."
            remedy = f"Merge that by hand. {conflict.next_step}"
            problems.append(Problem("unmerged", None, None, message, remedy, ()))
        elif fixed:
            fixed.append(f"The tasks are ready for git. {conflict.next_step}")
        return Diagnosis(fixed, problems)

    def _merge(self) -> list[MergedTask]:
        txn, conflict = self._txn, self._conflict
        base, ours, theirs = conflict.versions(partial(archive_index.tasks_in, txn.backend.blobs))
        used = {*base, *ours, *theirs}
        highest = max([conflict.highest_id, *(int(i) for i in used if is_number(i))])
        fresh = (i for i in iter(txn.new_id, None) if not is_number(i) or int(i) > highest)
        # An agent or a runner that is at work here knows its task by that id.
        contested = (ours[i] for i in (ours.keys() & theirs.keys()) - base.keys())
        keep = conflict.ours_keep_ids or any(t.status == "in_progress" or t.work for t in contested)
        merged = merge(base, ours, theirs, ours_keep_ids=keep, new_id=fresh.__next__)
        self._stage(merged, used)
        txn.before_commit.append(self._finish)
        return merged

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
        foreign = self._txn.backend.traits.foreign
        if foreign and known and ours and (base or is_same_task(known, ours)):
            known = replace(with_ids(known, our_ids), damage=None, gone=False)
            task = self._conflict.with_journal_fields(task, known, self._txn.now)
        if former := next((t for t in entry.versions if t and t.id != entry.id), None):
            task = renumbered_from(task, former)
        if entry.other_side:
            sides = [*task.other_sides, to_builtins(entry.other_side, str_keys=True)]
            task = replace(task, metadata=(task.metadata or {}) | {OTHER_SIDE: sides})
        return replace(task, gone=archived, rewound_from=None, drift=0, noticed_at=None)

    def _finish(self) -> None:
        txn = self._txn
        self._conflict.reserve_ids(txn.highest_id)
        if self._conflict.key:
            position = txn.backend.journal_state.position + 1 if txn.after else 0
            txn.backend.blobs.write(LAST_MERGE, f"{self._conflict.key} {position}".encode())


def _is_merged(txn: Transaction, conflict: StoreConflict) -> bool:
    """Git calls the files unmerged until they are added, which may be long after their repair."""
    key, _, number = (txn.backend.blobs.read(LAST_MERGE) or b"").decode("latin-1").partition(" ")
    if key != conflict.key or not is_number(number):
        return False
    if int(number) <= txn.history.begins:
        return True
    repair = txn.history.standing_at(int(number))
    return repair is not None and repair.operation == "doctor"


def _renumberings(merged: list[MergedTask]) -> Iterator[str]:
    for entry in merged:
        _, ours, theirs = entry.versions
        for whose, was in (("This clone's", ours), ("The other side's", theirs)):
            if entry.task and was and was.id != entry.id:
                yield f"{whose} task {was.id}, “{entry.task.subject}”, is now task {entry.id}."
