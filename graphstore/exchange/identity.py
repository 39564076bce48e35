"""Which task each row is, and what of it this store's layout can hold."""

import re
from typing import Any

from msgspec.structs import replace

from graphstore.backends.folder.layouts.document import fold
from graphstore.backends.folder.layouts.native import NativeLayout
from graphstore.exchange.import_history import ImportedPlan
from graphstore.exchange.plan import ParsedPlan
from graphstore.operations import archive_index
from graphstore.task import Task
from graphstore.transaction import Transaction

STAMP = "imported"  # the key in a task's metadata that says where it came from

_ANY_ID = re.compile(r"\w[\w.-]{0,127}", re.ASCII)
_ID_STYLES = [
    re.compile(r"0|[1-9][0-9]{0,14}"),
    re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    re.compile(r"task_[\w.-]{1,120}", re.ASCII),
]
_OUR_KEYS = {fold(key) for key in NativeLayout.keys}


def match(
    txn: Transaction, plan: ParsedPlan, file: str, imported: ImportedPlan | None
) -> dict[str, str]:
    """The ids of the rows that have been here before. Some may have been removed since."""
    tasks = txn.graph.tasks
    ids = {key: row.id for key, row in imported.rows.items()} if imported else {}
    if plan.fidelity != "foreign":
        taken = set(ids.values())
        strays = (row for key, row in plan.rows.items() if key not in ids and key not in taken)
        ids |= {row.id: row.id for row in strays if is_among(row, tasks)}
    if imported is None:  # the side folder may have been lost, or the store cloned
        ids = _by_stamp(txn, plan, file) | ids
    return ids


def is_same(row: Task, task: Task) -> bool:
    """Whether two records with one id are one task."""
    if row.created_at and task.created_at:
        return row.created_at == task.created_at
    return row.subject == task.subject


def is_among(row: Task, tasks: dict[str, Task]) -> bool:
    return row.id in tasks and is_same(row, tasks[row.id])


def keeps_ids(txn: Transaction, plan: ParsedPlan, any_style: bool) -> bool:
    """Our own exports keep their ids in an empty store, unless its program would reject them."""
    if plan.fidelity == "foreign" or txn.graph.tasks:
        return False
    archive = archive_index.tasks(txn)
    if archive.keys() - {task.id for task in plan.archived if is_among(task, archive)}:
        return False
    ids = [next(txn.backend.new_ids()), *plan.rows, *(task.id for task in plan.archived)]
    styles = [_ANY_ID] if any_style and not txn.backend.traits.foreign else _ID_STYLES
    return any(all(map(style.fullmatch, ids)) for style in styles)


def fit_extra(txn: Transaction, plan: ParsedPlan, task: Task, same_id: bool) -> Task:
    """Another program's keys move into the metadata, unless they are sure to be harmless here."""
    traits, extra = txn.backend.traits, task.extra or {}
    if traits.layout == plan.layout and (same_id or not traits.foreign):
        return task
    kept = {} if traits.foreign else {k: v for k, v in extra.items() if fold(k) not in _OUR_KEYS}
    moved = {name: value for name, value in extra.items() if name not in kept}
    metadata = (task.metadata or {}) | {"extra": moved} if moved else task.metadata
    return replace(task, extra=kept or None, metadata=metadata)


def stamp(task: Task, file: str, key: str) -> dict[str, Any]:
    return (task.metadata or {}) | {STAMP: {"from": file, "id": key}}


def _by_stamp(txn: Transaction, plan: ParsedPlan, file: str) -> dict[str, str]:
    ids = {}
    for task in txn.graph.tasks.values():
        origin = task.metadata and task.metadata.get(STAMP)
        if isinstance(origin, dict) and origin.get("from") == file:
            ids[str(origin.get("id"))] = task.id
    rows, tasks = plan.rows, txn.graph.tasks
    same = sum(key in rows and rows[key].subject == tasks[i].subject for key, i in ids.items())
    return ids if same * 2 > len(ids) else {}
