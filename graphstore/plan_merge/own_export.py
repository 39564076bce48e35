"""Recognising this store's own export, and finding each task as it was when it was exported.

An exported row has its task's id, creation time and time of last change. The last of these names
one version in history, and only what differs from that version was edited in the file.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.history import Entry, revert_change
from graphstore.plan_merge import provenance
from graphstore.records import archive_index
from graphstore.task import Task, id_order, is_number
from graphstore.task_versions import is_among
from graphstore.transaction import Transaction


class OwnRows(NamedTuple):
    """The rows that are this store's tasks. Their keys are the tasks' ids."""

    ids: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()  # the ids that were deleted or archived since
    exported: Mapping[str, Task] = {}  # the versions that history still has, with all their edges


def recognise(txn: Transaction, plan: ParsedPlan) -> OwnRows:
    """An empty store has no rows of its own, so that it takes a backup whole."""
    if plan.fidelity == "foreign":
        return OwnRows()
    rows, tasks, archive = plan.rows, txn.graph.tasks, archive_index.tasks(txn)
    known = archive | tasks
    same = {key for key, row in rows.items() if is_among(row, known)}
    exported, removed = _search_history(txn, rows) if tasks or same else ({}, set())
    if not (exported or any(_is_proof(txn, rows[key], known[key]) for key in same)):
        return OwnRows()
    removed |= (same - tasks.keys()) | _removed_before_history(txn, rows)
    return OwnRows(frozenset({*same, *exported, *removed}), frozenset(removed), _linked(exported))


def _is_proof(txn: Transaction, row: Task, task: Task) -> bool:
    """Whether a row shows that the file is ours, though its version is not in history.

    An imported task has its source's creation time, which rows of other files may share.
    """
    if row.subject == task.subject:
        return bool(row.created_at and task.created_at) or not row.updated_at
    imported = provenance.PROVENANCE in (task.metadata or {})
    return not row.updated_at or (txn.history.begins > 0 and not imported)


def _search_history(txn: Transaction, rows: Mapping[str, Task]) -> tuple[dict[str, Task], set[str]]:
    """The exported versions, and the ids of those whose task is no longer in the store."""
    tasks = txn.graph.tasks
    past = {key: tasks.get(key) for key, row in rows.items() if row.updated_at}
    found = {key: task for key, task in past.items() if task and _is_version(rows[key], task)}
    sought = past.keys() - found.keys()
    interrupted: set[str] = set()  # these ids lost their tasks, so may name others now
    for entry in txn.history.backwards() if sought else ():
        removals = sought & {change.id for change in entry.changes if change.after is None}
        interrupted |= {c.id for c in entry.changes if "created_at" in (c.before or ())} | removals
        if removals and _undoes_import(txn, entry):  # such a task counts as never having been here
            sought -= removals
            past = {key: task for key, task in past.items() if key not in removals}
        # A version that is found is still followed back, because a blocker gains dependants
        # without a new version.
        for change in (change for change in entry.changes if change.id in past):
            task = past[change.id] = revert_change(past[change.id], change)
            if task and _is_version(rows[change.id], task):
                found[change.id] = task
                sought.discard(change.id)
        if not sought:
            break
    return found, {i for i in interrupted & found.keys() if not is_among(found[i], tasks)}


def _is_version(row: Task, task: Task) -> bool:
    return row.updated_at == task.changed_at and row.created_at in (None, task.created_at)


def _undoes_import(txn: Transaction, entry: Entry) -> bool:
    undone = (e for p in entry.undoes for e in txn.history.backwards(before=p + 1, since=p - 1))
    return any(event.operation == "import_tasks" for event in undone)


def _removed_before_history(txn: Transaction, rows: Mapping[str, Task]) -> set[str]:
    """Where history no longer tells, an id that was used and names no task has been deleted."""
    if not txn.history.begins:
        return set()
    following = next(txn.backend.new_ids())
    absent = (key for key, row in rows.items() if row.updated_at and key not in txn.graph.tasks)
    return {key for key in absent if not is_number(key) or id_order(key) < id_order(following)}


def _linked(exported: Mapping[str, Task]) -> dict[str, Task]:
    """An export names every edge on the dependant's side, wherever it was stored."""
    blockers = defaultdict(list)
    for task in exported.values():
        for dependant in task.blocks:
            blockers[dependant].append(task.id)
    return {
        key: replace(task, blocked_by=tuple(dict.fromkeys((*task.blocked_by, *blockers[key]))))
        for key, task in exported.items()
    }
