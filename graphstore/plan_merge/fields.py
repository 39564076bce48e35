"""Three-way merging of a row into its task. What was done here always stands."""

from collections.abc import Collection, Mapping
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge.links import IMPORTER
from graphstore.task import CONTENT_FIELDS, Note, Task, same

Items = tuple[str | Note, ...]

_BLANK = Task("", "")
# These fields record how the work went, or belong to another program, so no edited file sets them.
_NOT_MERGED = {"claim", "request", "work", "failure", "created_at", "started_at", "completed_at"}
_NOT_MERGED |= {"extra", "blocks"}  # a row has each of its edges in `blocked_by`
_COMPARED = [name for name in CONTENT_FIELDS if name not in _NOT_MERGED]
_SETS = [name for name in _COMPARED if getattr(_BLANK, name) == ()]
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
    fields: dict[str, Any] = {}
    for name in (name for name in _COMPARED if name not in plan.carries):
        was, given = getattr(base, name), getattr(row, name)
        if was == given:
            continue
        if name == "metadata":
            kept = {k: value for k, value in (was or {}).items() if k not in plan.metadata_keys}
            fields[name] = kept | (given or {}) or None
        elif name in _SETS:
            remade = tuple(item for item in was if getattr(item, "author", None) == IMPORTER)
            fields[name] = _merge_items(remade, given, was)
        elif given == getattr(_BLANK, name):
            fields[name] = was
    return replace(row, **fields) if fields else row


def merge(base: Task, row: Task, here: Task, force: bool) -> tuple[Task, list[str]]:
    """`here` with the changes from `base` to `row`, and the fields that both sides changed."""
    fields, conflicts = _merge_status(base, row, here, force)
    for name in _VALUES:
        was, wanted, now = getattr(base, name), getattr(row, name), getattr(here, name)
        if wanted not in (was, now):
            if now == was:
                fields[name] = wanted
            else:
                conflicts.append(name)
    for name in _SETS:
        if getattr(base, name) != getattr(row, name):
            fields[name] = _merge_items(*(getattr(task, name) for task in (base, row, here)))
    if not same(base.metadata, row.metadata):
        fields["metadata"], clash = _merge_keys(*(t.metadata or {} for t in (base, row, here)))
        conflicts += ["metadata"] if clash else []
    return replace(here, **fields), conflicts


def differences(row: Task, here: Task, carried: Collection[str]) -> list[str]:
    """The fields in which the task lacks something that the row has."""
    return [name for name in _COMPARED if name in carried and not _holds(here, row, name)]


def why_status_stays(task: Task) -> str | None:
    """What keeps any import, even a forced one, from changing the task's status."""
    if task.status == "completed":
        return "is completed here, which an import never undoes"
    if task.request:
        return f"has a {task.request.kind} that waits for a person"
    return "has work that is not merged" if task.work else None


def copy(task: Task, source: Task, names: Collection[str]) -> Task:
    return replace(task, **{name: getattr(source, name) for name in names}) if names else task


def _holds(here: Task, row: Task, name: str) -> bool:
    wanted, now = getattr(row, name), getattr(here, name)
    if name in _SETS:
        return _identities(wanted) <= _identities(now)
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


def _identities(items: Items) -> set[str]:
    return set(map(_identity, items))


def _merge_items(base: Items, row: Items, here: Items) -> Items:
    removed, known = _identities(base) - _identities(row), _identities(base + here)
    kept = [item for item in here if _identity(item) not in removed]
    return (*kept, *(item for item in row if _identity(item) not in known))


def _merge_keys(
    base: Mapping[str, Any], row: Mapping[str, Any], here: Mapping[str, Any]
) -> tuple[dict[str, Any] | None, bool]:
    merged, clash = dict(here), False
    for name in {**base, **row}:
        was, wanted, now = base.get(name), row.get(name), here.get(name)
        if same(wanted, was) or same(wanted, now):
            continue
        if not same(now, was):
            clash = True
        elif wanted is None:
            del merged[name]
        else:
            merged[name] = wanted
    return merged or None, clash
