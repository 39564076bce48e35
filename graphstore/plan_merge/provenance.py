"""What an imported row keeps of its source: its id, its other keys, and where it came from."""

import re

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.records import archive_index
from graphstore.task import ID_PATTERN, Task
from graphstore.task_json import NATIVE_KEYS, fold
from graphstore.task_versions import is_among
from graphstore.transaction import Transaction

PROVENANCE = "imported"  # the key in a task's metadata that says where it came from

_ID_STYLES = [
    re.compile(r"0|[1-9][0-9]{0,14}"),
    re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    re.compile(r"task_[\w.-]{1,120}", re.ASCII),
]
_OUR_KEYS = {fold(key) for key in NATIVE_KEYS}


class Provenance(Struct, frozen=True, omit_defaults=True):
    """Where a task came from. A folder on one person's machine is no part of a shared task."""

    file: str = field(name="from")
    key: str = field(name="id")
    place: str | None = None  # set only for a file inside the project


def keeps_ids(txn: Transaction, plan: ParsedPlan, any_style: bool) -> bool:
    """Our own exports keep their ids in an empty store, unless its program would reject them."""
    if plan.fidelity == "foreign" or txn.graph.tasks:
        return False
    archive = archive_index.tasks(txn)
    if archive.keys() - {task.id for task in plan.archived if is_among(task, archive)}:
        return False
    ids = [next(txn.backend.new_ids()), *plan.rows, *(task.id for task in plan.archived)]
    styles = [ID_PATTERN] if any_style and not txn.backend.traits.foreign else _ID_STYLES
    return any(all(map(style.fullmatch, ids)) for style in styles)


def fit_extra(txn: Transaction, plan: ParsedPlan, task: Task, *, same_id: bool = True) -> Task:
    """Another program's keys move into the metadata, unless they are sure to be harmless here."""
    traits, extra = txn.backend.traits, task.extra or {}
    if not extra or (traits.layout == plan.layout and (same_id or not traits.foreign)):
        return task
    kept = {} if traits.foreign else {k: v for k, v in extra.items() if fold(k) not in _OUR_KEYS}
    moved = {name: value for name, value in extra.items() if name not in kept}
    metadata = (task.metadata or {}) | {"extra": moved} if moved else task.metadata
    return replace(task, extra=kept or None, metadata=metadata)


def with_provenance(task: Task, provenance: Provenance) -> Task:
    added = {PROVENANCE: msgspec.to_builtins(provenance)}
    return replace(task, metadata=(task.metadata or {}) | added)


def provenance_of(task: Task) -> Provenance | None:
    if not task.metadata or PROVENANCE not in task.metadata:
        return None
    try:
        return msgspec.convert(task.metadata[PROVENANCE], Provenance)
    except msgspec.ValidationError:  # anyone may write to the metadata
        return None
