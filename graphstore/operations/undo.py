"""Taking changes back, unless later work rests on them."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace
from pydantic import Field

from graphstore import agent_names
from graphstore.errors import TaskError
from graphstore.graph import Graph
from graphstore.history import HEARTBEAT, OUTSIDE, Entry, diff
from graphstore.history.changes import brief, patch
from graphstore.operations import claims, ownership
from graphstore.operations.arguments import Force, Position, TakeFrom
from graphstore.operations.definition import operation
from graphstore.records import archive_index
from graphstore.results import Change, Event, Undo
from graphstore.task import INCIDENTAL_FIELDS, LIST_FIELDS, Request, Task, same
from graphstore.task_versions import merge_items
from graphstore.transaction import Transaction

REPLY_BYTES = 500_000
_STARTED = ("in_progress", "completed")


@operation(destructive=True, lenient=True, slow=True)
def undo(
    txn: Transaction,
    steps: Annotated[int, Field(ge=1, le=10_000)] = 1,
    position: Annotated[Position, Field(description="Undo this event, anyone's")] | None = None,
    force: Force = False,
    take_from: TakeFrom | None = None,
) -> Undo:
    """Take back your last operations, or one named event. Refused if later work rests on it.

    If that would end others' claims, the refusal lists them in `owners`. Send that back as
    `take_from` to override those owners, and nobody who has taken a task since.
    """
    entries = _latest(txn, steps) if position is None else [_named(txn, position)]
    _check_role(txn, entries[0])
    txn.repairing = True
    starts = _starts(txn, entries)
    for entry in txn.history.whole(entries):
        _revert(txn, entry, starts, force, take_from or {})
    run_starts = _release_ended_runs(txn)
    archive_index.follow_undo(txn, entries)
    txn.allowed_missing = _already_missing(txn, entries[-1])
    txn.undoes = (*(entry.position for entry in entries), *run_starts)
    return _reply(txn, [entry.event() for entry in entries])


def _reply(txn: Transaction, undone: list[Event]) -> Undo:
    after = txn.after

    def changes() -> Iterator[Change]:
        """They are made one at a time, because each may hold a whole task."""
        return filter(None, (diff(txn.before[task_id], task) for task_id, task in after.items()))

    everything = chain(changes(), *(event.changes for event in undone))
    if all(size <= REPLY_BYTES for size in accumulate(map(_size, everything))):
        return Undo(list(changes()), undone, len(after))
    kept, room = [], REPLY_BYTES
    # Claims come first, because a client finds among them those that it holds again.
    for change in sorted(map(brief, changes()), key=lambda c: not (c.after or {}).get("claim")):
        if (size := _size(change)) <= room:
            kept.append(change)
            room -= size
    return Undo(kept, [replace(event, changes=[]) for event in undone], len(after), clipped=True)


def _size(change: Change) -> int:
    return len(msgspec.json.encode(change))


def _release_ended_runs(txn: Transaction) -> list[int]:
    """A runner lets go of a task whose claim has ended, so nobody would work under it again.

    That takes back the start of the run too, whose position is returned.
    """
    starts: list[int] = []
    for task_id, task in list(txn.after.items()):
        before = txn.before[task_id]
        revived = task and (before is None or _holder(before) != _holder(task))
        if revived and task and task.claim and task.claim.attempt:
            if position := _run_start(txn, task_id, task.claim.digest):
                starts.append(position)
            claims.make_pending(txn, task)
    return starts


def _run_start(txn: Transaction, task_id: str, digest: str) -> int | None:
    for entry in txn.history.backwards(task_id=task_id):
        claim = (entry.changes[0].after or {}).get("claim") or {}
        if entry.operation == "start_run" and claim.get("digest") == digest:
            return entry.position
    return None


def _latest(txn: Transaction, steps: int) -> list[Entry]:
    own = (
        entry for entry in txn.history.standing() if agent_names.same_agent(entry.actor, txn.actor)
    )
    entries = list(islice((e for e in own if e.operation not in ("undo", HEARTBEAT)), steps))
    if len(entries) < steps:
        left = f"only {len(entries)} left" if entries else "nothing"
        message = f"{txn.actor} has {left} to undo. See the history for other people's events."
        raise TaskError("task_invalid_state", message)
    return entries


def _named(txn: Transaction, position: int) -> Entry:
    entry = txn.history.standing_at(position)
    if entry is None:
        message = f"Event {position} is already undone, or is not in the history. See the history."
        raise TaskError("task_invalid_state", message, position=position)
    if entry.operation == HEARTBEAT:
        message = f"Event {position} is a heartbeat, which is not undone. Release the task."
        raise TaskError("task_invalid_state", message)
    return entry


def _check_role(txn: Transaction, entry: Entry) -> None:
    """Undoing an undo does the first thing again, so it takes the same role."""
    if entry.actor == txn.actor or not txn.withheld:
        return
    for earlier in txn.history.brief().origins(entry):
        if earlier.operation in txn.withheld:
            message = (
                f"Event {entry.position} comes of {earlier.actor}'s {earlier.operation}, so "
                "undoing it needs the administrator role. Ask an administrator."
            )
            raise TaskError("forbidden", message, position=entry.position)


def _already_missing(txn: Transaction, oldest: Entry) -> set[str]:
    """The ids that tasks link to, which name no task and named none before this event."""
    graph = txn.graph
    missing = {i for i in (*graph.absent, *graph.declared, *graph.children) if i not in graph.tasks}
    for entry in txn.history.brief().backwards(since=oldest.position - 1) if missing else ():
        missing.difference_update(change.id for change in entry.changes)
    return missing


def _revert(
    txn: Transaction, entry: Entry, starts: dict[str, int], force: bool, take_from: TakeFrom
) -> None:
    graph = txn.graph
    reverted = {change.id: _reverted(txn, entry, change) for change in entry.changes}
    for task_id, task in reverted.items():
        if _changes_permission(graph.tasks.get(task_id), task):
            message = f"Event {entry.position} cannot be undone: an agent acts on a permission at "
            message += "once. Stop its run instead."
            raise TaskError("task_invalid_state", message, task_id=task_id)
    ended = [
        current
        for task_id, task in reverted.items()
        if (current := graph.tasks.get(task_id)) and _ends_live_claim(txn, entry, current, task)
    ]
    _respect_owners(txn, ended, force, take_from)
    started = [i for i in _started_near(graph, reverted) if starts.get(i, 0) > entry.position]
    txn.put(*filter(None, reverted.values()))
    txn.stage({task_id: None for task_id, task in reverted.items() if task is None})
    for task_id in reverted:
        txn.read_set.update(graph.successors(task_id))
        if task_id in graph.absent:
            others = [*graph.dependants.get(task_id, ()), *graph.children.get(task_id, ())]
            raise _refusal(entry, f"task {others[0]} has been linked to task {task_id}")
    for task_id in started:
        if task_id in graph.tasks and not graph.can_start(graph.tasks[task_id]):
            raise _refusal(entry, f"task {task_id} has been started because of it")


def _respect_owners(txn: Transaction, tasks: list[Task], force: bool, take_from: TakeFrom) -> None:
    """The refusal lists every owner, so that one answer covers them all."""
    try:
        for task in tasks:
            ownership.respect_owner(txn, task, force or (task.id, task.owner) in take_from.items())
    except TaskError as error:
        error.details["owners"] = {t.id: t.owner for t in tasks if not ownership.is_callers(txn, t)}
        raise


def _ends_live_claim(txn: Transaction, entry: Entry, current: Task, reverted: Task | None) -> bool:
    if current.status != "in_progress" or ownership.has_lapsed(txn, current):
        return False
    if reverted and reverted.status == "in_progress" and _holder(reverted) == _holder(current):
        return False
    # The caller's own import or restore may have brought in a claim that nobody is working under.
    taken_up = current.claim and current.claim.seen_at > entry.time
    return bool(entry.actor != txn.actor or entry.undoes or taken_up)


def _changes_permission(current: Task | None, reverted: Task | None) -> bool:
    if not (current and reverted) or _holder(current) != _holder(reverted):
        return False
    asks = current.asks_permission or reverted.asks_permission
    return asks and current.request != reverted.request


def _holder(task: Task) -> tuple[str | None, str | None]:
    return task.owner, task.claim.digest if task.claim else None


def _starts(txn: Transaction, undoing: list[Entry]) -> dict[str, int]:
    """The position at which each task was last started, by an event that is going to stand."""
    skipped, starts = {entry.position for entry in undoing}, dict[str, int]()
    for entry in txn.history.brief().standing(since=undoing[-1].position):
        if entry.position not in skipped and not entry.undoes:
            for change in filter(_is_start, entry.changes):
                starts.setdefault(change.id, entry.position)
    return starts


def _is_start(change: Change) -> bool:
    before, after = change.before or {}, change.after or {}
    return after.get("status") in _STARTED and before.get("status") not in _STARTED


def _started_near(graph: Graph, ids: Iterable[str]) -> list[str]:
    """The started tasks that nothing blocks now, but that a change to these tasks could block."""
    near = {n for i in ids for n in (i, *graph.successors(i), *graph.descendants(i))}
    return [i for i in near if graph.states.get(i) in _STARTED and graph.can_start(graph.tasks[i])]


def _reverted(txn: Transaction, entry: Entry, change: Change) -> Task | None:
    txn.read_set.add(change.id)
    current = txn.graph.tasks.get(change.id)
    if (current is None) != (change.after is None):
        raise _refusal(entry, f"task {change.id} has been {'restored' if current else 'removed'}")
    if current is None or change.after is None:
        return _readable(entry, patch(None, change.before))
    if current.damage != change.after.get("damage"):
        raise _refusal(entry, f"the file of task {change.id} has been damaged or repaired")
    now = _fields(current)
    if change.before is None:
        _check_unchanged(entry, change.id, now, _fields(patch(None, change.after)), {"blocks"})
        return None
    incidental = INCIDENTAL_FIELDS | _renewal_fields(change.before, change.after)
    _check_unchanged(entry, change.id, now, change.after, {*LIST_FIELDS, *incidental})
    fields = {name: value for name, value in change.before.items() if name not in incidental}
    # Others may have added to a list since, so only the change's own items are taken back.
    for name in fields.keys() & LIST_FIELDS:
        if list(now[name]) != list(change.after[name]):
            fields[name] = merge_items(change.after[name], now[name], change.before[name])
    reverted = patch(current, fields)
    if reverted and reverted.gone and not reverted.completed:
        raise _refusal(entry, f"the file of task {change.id} has been removed")
    return _readable(entry, reverted)


def _renewal_fields(before: dict[str, Any], after: dict[str, Any]) -> set[str]:
    """An owner's edit also renews its claim. Taking that back would make a lease lapse."""
    was, now = ((side.get("claim") or {}) | {"seenAt": 0} for side in (before, after))
    return {"claim"} if was == now else set()


def _check_unchanged(
    entry: Entry, task_id: str, now: dict[str, Any], left: dict[str, Any], ignored: set[str]
) -> None:
    for name in sorted(
        left.keys() - INCIDENTAL_FIELDS - ignored, key=lambda name: name != "status"
    ):
        if not same(_comparable(name, now[name]), _comparable(name, left[name])):
            raise _refusal(entry, f"the {name.replace('_', ' ')} of task {task_id} has changed")


def _comparable(name: str, value: Any) -> Any:
    if name == "claim":
        return value and value["digest"]  # a heartbeat leaves it the same claim
    if name in LIST_FIELDS:
        return sorted(map(repr, value))
    if name == "request":
        return msgspec.convert(value, Request | None)  # History has its choices as a list.
    return value


def _fields(task: Task | None) -> dict[str, Any]:
    assert task is not None
    fields: dict[str, Any] = msgspec.to_builtins(msgspec.structs.asdict(task))
    return fields


def _readable(entry: Entry, task: Task | None) -> Task | None:
    # A conflict's markers come back, or taking a merge back would drop one of its sides.
    merged = task and task.has_conflict_markers and entry.operation != OUTSIDE
    if task and task.damage and not merged:
        message = f"Undoing event {entry.position} would damage task {task.id} again. Edit it."
        raise TaskError("task_conflict", message, position=entry.position)
    return task


def _refusal(entry: Entry, since: str) -> TaskError:
    return TaskError(
        "task_conflict",
        f"Event {entry.position} ({entry.operation}) cannot be undone: since then, {since}. "
        "Undo that first.",
        position=entry.position,
        since=since,
    )
