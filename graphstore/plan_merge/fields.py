"""Three-way merging of a row into its task. What was done here always stands."""

from collections.abc import Collection
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge.links import IMPORTER, with_missing_blockers
from graphstore.task import BLANK, CONTENT_FIELDS, LIST_FIELDS, Note, Task, same
from graphstore.task_versions import fields_of, merge_items, merge_keys
from graphstore.transaction import without

# These fields record how the work went, or belong to another program, so no edited file sets them.
_NOT_MERGED = {"claim", "request", "work", "failure", "created_at", "started_at", "completed_at"}
_NOT_MERGED |= {"extra", "blocks"}  # a row has each of its edges in `blocked_by`
_COMPARED = [name for name in CONTENT_FIELDS if name not in _NOT_MERGED]
_SETS = [name for name in _COMPARED if name in LIST_FIELDS]
_VALUES = [name for name in _COMPARED if name not in (*_SETS, "metadata", "status", "owner")]
_compared = attrgetter(*_COMPARED)


def is_unedited(row: Task, base: Task) -> bool:
    return _compared(row) == _compared(base) and same(row.metadata, base.metadata)


def admit(plan: ParsedPlan, key: str, row: Task) -> Task:
    """A new row as it may come in. An edited export is no way round a request or unmerged work."""
    if row.completed and not row.gone:
        pending = replace(row, status="pending", completed_at=None)
        if why := why_status_stays(pending):
            plan.reinterpret(key, f"It {why}, so it is pending.")
            return pending
    return row


def fill(row: Task, base: Task, plan: ParsedPlan) -> Task:
    """The row, with what its format cannot carry as it was before, so that this is no deletion."""
    # Every import works out afresh what the last one added to the rows. Our own export cannot,
    # since it no longer has the links that were left out.
    if plan.fidelity == "foreign" or row.hold != base.hold:
        notes = tuple(note for note in base.notes if note.author != IMPORTER)
        base = replace(with_missing_blockers(base, ()), notes=notes)
    if plan.fidelity == "foreign":
        stated = without(base.blocked_by, set(base.implied_blockers))
        base = replace(base, blocked_by=stated, implied_blockers=())
    fields: dict[str, Any] = {}
    for name in (name for name in _COMPARED if name not in plan.carries):
        was, given = getattr(base, name), getattr(row, name)
        if was == given:
            continue
        if name == "metadata":
            kept = {k: value for k, value in (was or {}).items() if k not in plan.metadata_keys}
            fields[name] = kept | (given or {}) or None
        elif name in _SETS:
            fields[name] = merge_items((), was, given, _identity)
        elif given == getattr(BLANK, name):
            fields[name] = was
    return replace(row, **fields) if fields else row


def merge(base: Task, row: Task, here: Task, force: bool) -> tuple[Task, list[str]]:
    """`here` with the changes from `base` to `row`, and the fields that both sides changed."""
    fields, conflicts = _merge_status(base, row, here, force)
    values, changed_twice = merge_keys(*(fields_of(task, _VALUES) for task in (base, here, row)))
    for name in _SETS:
        was, now, wanted = (getattr(task, name) for task in (base, here, row))
        fields[name] = merge_items(was, now, wanted, _identity)
    if not same(base.metadata, row.metadata):
        metadata, keys = merge_keys(*(task.metadata or {} for task in (base, here, row)))
        fields["metadata"] = metadata or None
        changed_twice += ["metadata"] if keys else []
    merged = replace(here, **fields | values)
    implied = merged.implied_among(merged.blocked_by)
    return replace(merged, implied_blockers=implied), conflicts + changed_twice


def differences(row: Task, here: Task, carried: Collection[str]) -> list[str]:
    """The fields in which the task lacks something that the row has."""
    carried = {*carried, "blocked_by"}  # An order gives edges to a format that cannot state any.
    return [name for name in _COMPARED if name in carried and not _holds(here, row, name)]


def why_status_stays(task: Task) -> str | None:
    """What keeps any import, even a forced one, from changing the task's status."""
    if task.status == "completed":
        return "is completed here, which an import never undoes"
    if task.request:
        return f"has a {task.request.kind} that waits for a person"
    return "has work that is not merged" if task.work else None


def _holds(here: Task, row: Task, name: str) -> bool:
    wanted, now = getattr(row, name), getattr(here, name)
    if name in _SETS:
        return set(map(_identity, wanted)) <= set(map(_identity, now))
    if name == "metadata":
        return all(k in (now or {}) and same(v, now[k]) for k, v in (wanted or {}).items())
    return wanted == now or (name == "owner" and wanted is None)


def _merge_status(
    base: Task, row: Task, here: Task, force: bool
) -> tuple[dict[str, Any], list[str]]:
    reassigned = row.owner not in (base.owner, here.owner)
    if row.status == base.status:
        if reassigned and (here.status, here.owner) == (base.status, base.owner):
            return {"owner": row.owner, "claim": None}, []
        return {}, ["owner"] * reassigned
    if row.status == here.status:
        return {}, []
    yields = here.status == base.status or (force and here.status == "in_progress")
    if not yields or why_status_stays(here):
        return {}, ["status"]
    released = (here.status, row.status) == ("in_progress", "pending")
    return {
        "status": row.status,
        "owner": row.owner if reassigned or released else here.owner,
        "claim": row.claim if row.status == "in_progress" else None,
        "started_at": row.started_at or here.started_at,
        "completed_at": row.completed_at,
    }, []


def _identity(item: str | Note) -> str:
    """A note is known by its text, since some formats lose the author and the time."""
    return item.text if isinstance(item, Note) else item
