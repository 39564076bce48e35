"""Three-way merging of a row into its task. What was done here always stands."""

from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from graphstore.task import Note, Task, same

Items = tuple[str | Note, ...]

_VALUES = ("subject", "description", "parent", "priority", "phase", "hold", "result", "reason")
_SETS = ("blocked_by", "labels", "notes")
_PROGRESS = ("status", "owner", "claim", "started_at", "completed_at")

COMPARED = (*_VALUES, *_SETS, "metadata", "status", "owner")


def merge(base: Task, row: Task, here: Task, force: bool) -> tuple[Task, list[str]]:
    """`here` with the changes from `base` to `row`, and the fields that both sides changed."""
    fields, conflicts = _progress(base, row, here, force)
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
    return [name for name in COMPARED if name in carried and not _holds(here, row, name)]


def copy(task: Task, source: Task, names: Collection[str]) -> Task:
    return replace(task, **{name: getattr(source, name) for name in names}) if names else task


def _holds(here: Task, row: Task, name: str) -> bool:
    wanted, now = getattr(row, name), getattr(here, name)
    if name in _SETS:
        return _identities(wanted) <= _identities(now)
    if name == "metadata":
        return all(k in (now or {}) and same(v, now[k]) for k, v in (wanted or {}).items())
    return wanted == now or (name == "owner" and wanted is None)


def _progress(base: Task, row: Task, here: Task, force: bool) -> tuple[dict[str, Any], list[str]]:
    if row.status == base.status:
        unmoved = (here.status, here.owner) == (base.status, base.owner)
        return {
            "owner": row.owner,
            "claim": None,
        } if unmoved and row.owner != base.owner else {}, []
    if row.status == here.status:
        return {}, []
    yields = here.status == base.status or (force and here.status == "in_progress")
    if yields and here.status != "completed":
        return {name: getattr(row, name) for name in _PROGRESS}, []
    return {}, ["status"]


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
