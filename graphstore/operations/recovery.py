"""Taking, listing and restoring recovery points."""

from collections.abc import Mapping
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore.backends import BlobStore, wipes
from graphstore.errors import TaskError
from graphstore.graph.explain import name_ids
from graphstore.operations import lost_tasks
from graphstore.operations.arguments import Force
from graphstore.operations.definition import operation
from graphstore.records import bundles, recovery_points
from graphstore.results import RecoveryPoint, RecoveryPoints, Restoration
from graphstore.task import INCIDENTAL_FIELDS, Task, id_order, same
from graphstore.transaction import Transaction

LATEST = "latest"
WIPE = "wipe"  # the reason of the point that stands for a wiped store


@operation(
    writes=True,
    administrative=True,
    thorough=True,
    lenient=True,
    slow=True,
)
def snapshot(
    txn: Transaction,
    daily: Annotated[bool, Field(description="Only after a day, and a change")] = False,
) -> RecoveryPoint:
    """Keep a copy of every task, to restore later. The last 10 that people took are kept."""
    latest = next(iter(recovery_points.by_bundle(txn.backend.blobs).values()), None)
    position = txn.backend.journal_state.position
    if daily and latest and not recovery_points.is_due(latest, position, txn.now):
        return latest
    return recovery_points.take(txn, "daily" if daily else recovery_points.MANUAL)


@operation(administrative=True, lenient=True)
def list_snapshots(txn: Transaction) -> RecoveryPoints:
    """The recovery points, newest first."""
    return RecoveryPoints(list(recovery_points.by_bundle(txn.backend.blobs).values()))


@operation(destructive=True, administrative=True, thorough=True, lenient=True, slow=True)
def restore(
    txn: Transaction,
    name: Annotated[str, Field(max_length=100, coerce_numbers_to_str=True)],
    force: Force = False,
) -> Restoration:
    """Put every task back as it was at a recovery point. A new point is taken first.

    The name `latest` brings back a store that was wiped, and otherwise means the newest point.
    """
    blobs = txn.backend.blobs
    if name == LATEST and (recorded := _wipes_to_restore(blobs)):
        return _restore_wiped(txn, recorded)
    bundle, point = _find(blobs, name)
    # Most tasks are as they were, and those are not held twice.
    pairs = ((task, txn.graph.tasks.get(task.id)) for task in bundles.scan(blobs, bundle))
    saved = {task.id: now if now and same(task, now) else task for task, now in pairs}
    restoration = _differences(txn, saved, point)
    _respect_claims(txn, restoration.changed + restoration.removed, force)
    _apply(txn, saved, restoration)
    return restoration


def _find(blobs: BlobStore, name: str) -> tuple[str, RecoveryPoint]:
    points = recovery_points.by_bundle(blobs)
    for bundle, point in points.items():
        if point.name == name or (name == LATEST and point == _latest(blobs)):
            return bundle, point
    known = ", ".join(point.name for point in points.values())
    advice = f"Choose one of {known}." if known else "None has been taken yet."
    raise TaskError("invalid_arguments", f"There is no recovery point {name!r}. {advice}")


def _latest(blobs: BlobStore) -> RecoveryPoint | None:
    """A restore's own point does not count, or restoring twice would take the first one back."""
    points = recovery_points.by_bundle(blobs).values()
    return next((point for point in points if point.reason != "restore"), None)


def _wipes_to_restore(blobs: BlobStore) -> list[wipes.Wipe]:
    """A wipe that has been made good still counts, until there is a newer recovery point.

    Otherwise the second of two agents that both restore would set the store back to an old point.
    """
    recorded, point = wipes.recorded(blobs), _latest(blobs)
    current = any(wipe.lost or point is None or wipe.time >= point.time for wipe in recorded)
    return recorded if current else []


def _restore_wiped(txn: Transaction, recorded: list[wipes.Wipe]) -> Restoration:
    blobs, tasks, renumbered = txn.backend.blobs, dict(txn.graph.tasks), dict[str, str]()
    for wipe in reversed(recorded):
        renumbered |= lost_tasks.bring_back(txn, tasks, wipes.read(blobs, wipe))
    last, count = recorded[-1], sum(not task.gone for task in tasks.values())
    point = RecoveryPoint(LATEST, last.time, last.position, count, WIPE)
    restoration = replace(_differences(txn, tasks, point), renumbered=renumbered)
    _apply(txn, tasks, restoration)
    txn.after_commit.append(lambda: wipes.clear(blobs, txn.now))
    return restoration


def _differences(txn: Transaction, saved: Mapping[str, Task], point: RecoveryPoint) -> Restoration:
    tasks = txn.graph.tasks
    added = [i for i, task in saved.items() if i not in tasks and not task.gone]
    changed = [i for i in saved if i in tasks and _differs(saved[i], tasks[i])]
    removed = [i for i in txn.graph.ordered() if i not in saved and not tasks[i].damage]
    added, changed, removed = (sorted(ids, key=id_order) for ids in (added, changed, removed))
    return Restoration(point, added, changed, removed)


def _apply(txn: Transaction, saved: Mapping[str, Task], restoration: Restoration) -> None:
    if restoration.added or restoration.changed or restoration.removed:
        recovery_points.take(txn, "restore")
    txn.repairing = txn.trust_links = True
    txn.put(*(saved[task_id] for task_id in restoration.added + restoration.changed))
    txn.stage(dict.fromkeys(restoration.removed))


def _differs(one: Task, other: Task) -> bool:
    return not same(_without_incidentals(one), _without_incidentals(other))


def _without_incidentals(task: Task) -> Task:
    """The task without what any write or heartbeat moves."""
    claim = task.claim and replace(task.claim, seen_at=0)
    return replace(task, claim=claim, **dict.fromkeys(INCIDENTAL_FIELDS))


def _respect_claims(txn: Transaction, ids: list[str], force: bool) -> None:
    if claimed := [task_id for task_id in ids if txn.graph.states[task_id] == "in_progress"]:
        if not force:
            message = f"That would change claimed tasks: {name_ids(claimed)}. Wait, or pass force."
            raise TaskError("task_conflict", message, task_ids=claimed)
        txn.forced = True
