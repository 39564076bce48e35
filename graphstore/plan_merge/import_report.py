"""The report of an import, in which every row and link of the source is counted once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from graphstore.formats import modules
from graphstore.formats.plan import ParsedPlan
from graphstore.graph import Graph
from graphstore.plan_merge import row_changes
from graphstore.plan_merge.import_history import Origin
from graphstore.plan_merge.links import TaskLink, why_no_target
from graphstore.results.exchange import (
    About,
    ImportReport,
    LinkCounts,
    Outcome,
    Remark,
    Rows,
    UpdatedTask,
)
from graphstore.task import Task
from graphstore.transaction import Transaction

PREVIEW = 100


class Applied(NamedTuple):
    """What an import did with a plan's rows, which are by key."""

    ids: Mapping[str, str]
    changed: Mapping[str, Task]
    added: int  # how many of the changed tasks are new
    refused: Mapping[str, tuple[Outcome, str]]
    cut: Mapping[TaskLink, str]  # the links that would have closed a cycle
    left: Mapping[str, Task] = {}  # the tasks whose rows have gone


def report(
    txn: Transaction, plan: ParsedPlan, origin: Origin, applied: Applied, dry_run: bool
) -> ImportReport:
    """The changes are in the graph by now, so a link counts as kept only if it is there."""
    kept: Counter[About] = Counter()
    implied = 0
    on_links = []
    for link, reinterpreted in _links(plan):
        absent = _why_absent(txn.graph, plan, applied, link)
        kept[link.kind] += not absent
        implied += not absent and link.kind == "edge" and plan.is_implied((link.target, link.task))
        if reason := absent or reinterpreted:
            outcome: Outcome = "skipped" if absent else "reinterpreted"
            remark = Remark(link.kind, outcome, link.task, reason, plan.lines.get(link.task))
            on_links.append((_with_ids(link, applied.ids) in applied.cut, remark))
    remarks = [
        *(remark for cut, remark in on_links if cut),  # cycles most need a person's attention
        *_row_remarks(plan, applied),
        *(remark for cut, remark in on_links if not cut),
        *plan.remarks,
    ]
    tally = Counter((remark.about, remark.outcome) for remark in remarks)

    def count(kind: About) -> LinkCounts:
        skipped = tally[kind, "skipped"]
        return LinkCounts(kept[kind] + skipped, kept[kind], skipped, tally[kind, "reinterpreted"])

    preview = [txn.views.card(task.id) for task in islice(applied.changed.values(), PREVIEW)]
    blockers = {blocker for card in preview for blocker in card.blocked_by}
    return ImportReport(
        origin.name,
        origin.format,
        dry_run,
        _rows(plan, applied, remarks),
        replace(count("edge"), implied=implied),
        count("parent"),
        remarks,
        {key: applied.ids[key] for key in plan.rows},
        preview,
        txn.views.counts(),
        subjects={i: txn.graph.tasks[i].subject for i in blockers if i in txn.graph.tasks},
        format_title=getattr(modules.load(origin.format), "TITLE", origin.format),
    )


def updates(txn: Transaction, task_ids: Sequence[str]) -> tuple[UpdatedTask, ...]:
    """What the import has changed in the first of these tasks, which were here before it."""
    tasks = txn.graph.tasks

    def subject(task_id: str) -> str:
        task = tasks.get(task_id) or txn.before.get(task_id)
        return task.subject if task else task_id

    versions = ((txn.before.get(i) or tasks[i], tasks[i]) for i in task_ids[:PREVIEW])
    return tuple(
        UpdatedTask(new.id, new.subject, list(row_changes.describe(old, new, subject)))
        for old, new in versions
    )


def _rows(plan: ParsedPlan, applied: Applied, remarks: list[Remark]) -> Rows:
    tally = Counter(remark.outcome for remark in remarks if remark.about == "row")
    updated = len(applied.changed.keys() - applied.refused.keys()) - applied.added
    unchanged = len(plan.rows) - len(applied.refused) - applied.added - updated
    altered = {r.row for r in remarks if (r.about, r.outcome) == ("row", "reinterpreted")}
    outcomes = applied.added, updated, unchanged, tally["conflict"], tally["skipped"]
    return Rows(sum(outcomes), *outcomes, len(altered & plan.rows.keys()))


def _row_remarks(plan: ParsedPlan, applied: Applied) -> Iterator[Remark]:
    for key, (outcome, reason) in applied.refused.items():
        yield Remark("row", outcome, key, reason, plan.lines.get(key))
    for key, task in applied.left.items():
        yield Remark("row", "left", key, f"It is no longer in the source. Task {task.id} stays.")


def _links(plan: ParsedPlan) -> Iterator[tuple[TaskLink, str | None]]:
    """Each link between keys, with how it was reinterpreted, if it was."""
    for (blocker, key), reinterpreted in plan.edges.items():
        yield TaskLink("edge", key, blocker), reinterpreted
    for key, row in plan.rows.items():
        if row.parent:
            yield TaskLink("parent", key, row.parent), None


def _with_ids(link: TaskLink, ids: Mapping[str, str]) -> TaskLink:
    return TaskLink(link.kind, ids.get(link.task, ""), ids.get(link.target, ""))


def _why_absent(graph: Graph, plan: ParsedPlan, applied: Applied, named: TaskLink) -> str | None:
    if named.task not in plan.rows:
        return f"Its link to {named.target} has no task to start from."
    if named.target not in applied.ids:
        return why_no_target(named, named.target in plan.skipped)
    if (link := _with_ids(named, applied.ids)).is_in(graph):
        return None
    return applied.cut.get(link, f"Its link to {named.target} gave way to what has been done here.")
