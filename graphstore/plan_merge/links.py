"""The edges and parent links of imported tasks, and the note on a task that loses one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from graphstore.formats import progress
from graphstore.formats.plan import ParsedPlan
from graphstore.graph.dependencies import Links
from graphstore.task import Note, Task

IMPORTER = "import"  # the author of the notes on links that were left out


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
    return replace(task, blocked_by=blocked_by, parent=parent)


def linked_rows(plan: ParsedPlan, ids: Mapping[str, str]) -> Iterator[tuple[str, Task]]:
    """Each row by key, with its links and with the store's ids. A link to no id becomes a note."""
    blockers: dict[str, list[str]] = defaultdict(list)
    for blocker, dependant in plan.edges:
        blockers[dependant].append(blocker)
    for key, row in progress.track("Matching", plan.rows.items()):
        blocked_by = tuple([ids[blocker] for blocker in blockers[key] if blocker in ids])
        task = replace(row, id=ids[key], blocked_by=blocked_by, parent=ids.get(row.parent or ""))
        lost = [TaskLink("edge", key, blocker) for blocker in blockers[key] if blocker not in ids]
        if row.parent and row.parent not in ids:
            lost.append(TaskLink("parent", key, row.parent))
        for link in sorted(lost):
            task = with_note(task, why_no_target(plan, link))
        yield key, task


def why_no_target(plan: ParsedPlan, link: TaskLink) -> str:
    relation = "It waits for" if link.kind == "edge" else "Its parent is"
    fate = "was skipped" if link.target in plan.skipped else "is missing"
    return f"{relation} {link.target}, which {fate}."


def with_note(task: Task, reason: str) -> Task:
    """The note has no time, so that the next import makes the very same one."""
    note = Note(f"A link was left out of the import. {reason}", IMPORTER)
    return task if note in task.notes else replace(task, notes=(*task.notes, note))
