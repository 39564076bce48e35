"""The edges and parent links of imported tasks, and what happens to a task that loses one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from graphstore import progress
from graphstore.display.text import cut
from graphstore.formats.plan import ParsedPlan
from graphstore.graph.dependencies import Links
from graphstore.task import Note, Task

IMPORTER = "import"  # the author of the notes on links that were left out
MISSING = "missing_blockers"  # the key in the metadata for the source's ids that name no row


class TaskLink(NamedTuple):
    kind: Literal["edge", "parent"]
    task: str
    target: str  # its blocker or its parent

    def is_in(self, graph: Links) -> bool:
        index = graph.dependants if self.kind == "edge" else graph.children
        return self.task in index.get(self.target, ())


def links_of(task: Task) -> list[TaskLink]:
    links = [TaskLink("edge", task.id, blocker) for blocker in task.blocked_by]
    return [*links, TaskLink("parent", task.id, task.parent)] if task.parent else links


def without_links(task: Task, links: Collection[TaskLink]) -> Task:
    if not links:
        return task
    blocked_by = tuple(b for b in task.blocked_by if ("edge", task.id, b) not in links)
    parent = None if ("parent", task.id, task.parent) in links else task.parent
    implied = task.implied_among(blocked_by)
    return replace(task, blocked_by=blocked_by, implied_blockers=implied, parent=parent)


def linked_rows(plan: ParsedPlan, ids: Mapping[str, str]) -> Iterator[tuple[str, Task]]:
    """Each row by key, with its links and with the store's ids.

    A link to no id becomes a note. If that id was to be waited for, the task is held as well.
    """
    blockers: dict[str, list[str]] = defaultdict(list)
    for blocker, dependant in plan.edges:
        blockers[dependant].append(blocker)
    for key, row in progress.track("Matching", plan.rows.items()):
        found = [blocker for blocker in blockers[key] if blocker in ids]
        implied = [b for b in found if plan.is_implied((b, key)) or b in row.implied_blockers]
        task = replace(
            row,
            id=ids[key],
            blocked_by=tuple([ids[blocker] for blocker in found]),
            implied_blockers=tuple([ids[blocker] for blocker in implied]),
            parent=ids.get(row.parent or ""),
        )
        lost = [TaskLink("edge", key, blocker) for blocker in blockers[key] if blocker not in ids]
        lost = sorted(link for link in lost if not plan.is_implied((link.target, key)))
        missing = [link.target for link in lost if link.target not in plan.skipped]
        if missing and not task.finished:
            task = with_missing_blockers(task, missing)
        if row.parent and row.parent not in ids:
            lost.append(TaskLink("parent", key, row.parent))
        for link in lost:
            task = with_note(task, why_no_target(link, link.target in plan.skipped))
        yield key, task


def why_no_target(link: TaskLink, skipped: bool) -> str:
    relation = "It waits for" if link.kind == "edge" else "Its parent is"
    return f"{relation} {link.target}, which {'was skipped' if skipped else 'is missing'}."


def with_note(task: Task, reason: str) -> Task:
    note = _note(reason)
    return task if note in task.notes else replace(task, notes=(*task.notes, note))


def missing_blockers(task: Task) -> list[str]:
    keys = task.metadata and task.metadata.get(MISSING)
    return [key for key in keys if type(key) is str] if type(keys) is list else []


def with_missing_blockers(task: Task, keys: Sequence[str]) -> Task:
    """Hold the task for these keys and no others. A hold that has another cause stays."""
    hold = _hold(keys) if task.hold == _hold(missing_blockers(task)) else task.hold
    metadata = {name: value for name, value in (task.metadata or {}).items() if name != MISSING}
    metadata |= {MISSING: list(keys)} if keys else {}
    return replace(task, hold=hold, metadata=metadata or None)


def with_arrived_blockers(task: Task, ids: Mapping[str, str]) -> Task:
    """Give the task an edge for each of its missing blockers that now has an id."""
    missing = missing_blockers(task)
    arrived = [TaskLink("edge", task.id, key) for key in missing if key in ids]
    outdated = [_note(why_no_target(link, skipped=False)) for link in arrived]
    return replace(
        with_missing_blockers(task, [key for key in missing if key not in ids]),
        blocked_by=tuple(dict.fromkeys((*task.blocked_by, *(ids[a.target] for a in arrived)))),
        notes=tuple(note for note in task.notes if note not in outdated),
    )


def _note(reason: str) -> Note:
    """The note has no time, so that the next import makes the very same one."""
    return Note(f"A link was left out of the import. {reason}", IMPORTER)


def _hold(missing: Sequence[str]) -> str | None:
    if not missing:
        return None
    verb = "is" if len(missing) == 1 else "are"
    return f"It waits for {cut(', '.join(missing), 200)}, which {verb} missing from the plan."
