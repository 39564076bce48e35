"""What must be true of a store after a soak. Each check returns its faults."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.soak_actors import Write
from graphstore.results import Event


class Hold(NamedTuple):
    """One claim, from its event to the one that ended it. Times are in epoch milliseconds."""

    task_id: str
    owner: str
    start: int
    end: int
    ended_by: str
    status: str


def read_log(log: Path) -> list[Write]:
    """The last line is empty, or is still being written."""
    return [Write(*json.loads(line)) for line in log.read_text().split("\n")[:-1]]


def losses(folder: Path, events: Sequence[Event], writes: Sequence[Write]) -> list[str]:
    """Every acknowledged write is in the history, and in its task's file while that exists."""
    changes = [(event.operation, change) for event in events for change in event.changes]
    recorded = {(op, c.id, (c.after or {}).get("version", 0)) for op, c in changes}
    faults = [f"the history lacks {write[:3]}" for write in writes if write[:3] not in recorded]
    removed = {c.id for op, c in changes if c.after is None and op in ("delete_task", "undo")}
    paths = {write.task_id: folder / f"task_{write.task_id}.json" for write in writes}
    files = {i: json.loads(path.read_text()) for i, path in paths.items() if path.exists()}
    for write in writes:
        if (task := files.get(write.task_id)) is None:
            if write.task_id not in removed:
                faults.append(f"task {write.task_id} has no file")
        elif not write.version:
            faults.append(f"task {write.task_id} is back after {write.operation}")
        elif task["version"] < write.version:
            faults.append(f"task {write.task_id} is older than its version {write.version}")
        elif write.note and not any(write.note in note["text"] for note in task.get("notes", ())):
            faults.append(f"task {write.task_id} lacks the note of its version {write.version}")
    completions = Counter(w.task_id for w in writes if w.operation == "complete_task")
    return faults + [f"task {i} was completed twice" for i, n in completions.items() if n > 1]


def holds(events: Sequence[Event]) -> Iterator[Hold]:
    """Every claim that has ended."""
    held: dict[str, tuple[str, int]] = {}
    for event in events:
        actor = _agent(event.actor)
        for change in event.changes:
            after = change.after or {}
            if "owner" not in after and "status" not in after:
                continue
            if former := held.pop(change.id, None):
                status = after.get("status", "in_progress")
                yield Hold(change.id, *former, event.time, actor, status)
            if after.get("claim"):
                held[change.id] = _agent(after["claim"]["owner"]), event.time


def taken_claims(events: Sequence[Event], killed_at: Mapping[str, float]) -> list[str]:
    """Until an agent is killed, nobody else ends its claims, and it gives none of them up."""
    return [
        f"{hold.owner} was alive when {hold.ended_by} made its task {hold.task_id} {hold.status}, "
        f"{(hold.end - hold.start) / 1000:.1f} s after the claim"
        for hold in holds(events)
        if hold.end < killed_at.get(hold.owner, math.inf)
        if hold.ended_by != hold.owner or hold.status in ("failed", "aborted")
    ]


def skipped_requests(events: Sequence[Event]) -> list[str]:
    """A task that has asked for a person is completed only by an approval, after an answer."""
    asked: set[str] = set()
    answered: set[str] = set()
    faults = []
    for event in events:
        for change in event.changes:
            after = change.after or {}
            if after.get("request"):
                asked.add(change.id)
            if any(note.get("feedback") for note in after.get("notes") or ()):
                answered.add(change.id)
            approved = change.id in answered and _agent(event.actor) == "person"
            if change.id in asked and after.get("status") == "completed" and not approved:
                faults.append(f"task {change.id} was completed without its answer or review")
    return faults


def _agent(actor: str) -> str:
    """A server puts its user before an agent's name."""
    return actor.rpartition("/")[2]
