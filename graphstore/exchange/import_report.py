"""The report of an import, in which every row and link of the source is counted once."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from graphstore.exchange import left_tasks
from graphstore.exchange.cycles import TaskLink
from graphstore.exchange.importer import CYCLE, Import
from graphstore.exchange.reports import (
    About,
    ImportReport,
    LeftTask,
    LinkCounts,
    NewRow,
    Remark,
    Rows,
)

PREVIEW = 100
SIMILAR = 20


def report(job: Import, dry_run: bool) -> ImportReport:
    """Called once the changes are in the graph, so a link counts as kept only if it is there."""
    source, plan = job.source, job.source.plan
    links, former = list(_links(job)), source.imported.name if source.imported else None
    remarks = [*_row_remarks(job), *filter(None, (remark for _, remark in links)), *plan.remarks]
    remarks.sort(key=lambda remark: not remark.reason.endswith("cycle."))  # these most need a look
    tally = Counter((remark.about, remark.outcome) for remark in remarks)
    kept = Counter(kind for kind, remark in links if not remark or remark.outcome != "skipped")

    def count(kind: About) -> LinkCounts:
        skipped = tally[kind, "skipped"]
        return LinkCounts(kept[kind] + skipped, kept[kind], skipped, tally[kind, "reinterpreted"])

    return ImportReport(
        source.origin.name,
        source.origin.format,
        dry_run,
        _rows(job, remarks),
        count("edge"),
        count("parent"),
        remarks,
        {key: source.ids[key] for key in plan.rows},
        [source.txn.views.card(task.id) for task in islice(job.changed.values(), PREVIEW)],
        source.txn.views.counts(),
        len(source.archived),
        former if former != source.origin.name else None,
        plan.inheritance if source.history else None,
        source.left_behind,
        job.plan_id,
        tuple(earlier.describe(source.txn) for earlier in source.choice.similar[:SIMILAR]),
        source.choice.undecided,
        *_rewordings(job),
        tuple(task.id for task in source.dropped.values()),
    )


def _rewordings(job: Import) -> tuple[tuple[LeftTask, ...], tuple[NewRow, ...]]:
    source, plan = job.source, job.source.plan
    if not (source.left and source.imported):
        return (), ()
    new = {key: row for key, row in plan.rows.items() if key in source.new}
    before = set(source.imported.latest.left)
    suggested = left_tasks.suggest({k: t for k, t in source.left.items() if k not in before}, new)
    left = (
        LeftTask(task.id, task.subject, task.finished, key in before, suggested.get(key))
        for key, task in source.left.items()
    )
    return tuple(left), tuple(NewRow(k, row.subject, plan.lines.get(k)) for k, row in new.items())


def _rows(job: Import, remarks: list[Remark]) -> Rows:
    rows, added = job.source.plan.rows, len(job.source.new)
    tally = Counter(remark.outcome for remark in remarks if remark.about == "row")
    updated = len(job.changed.keys() - job.verdicts.keys()) - added
    unchanged = len(rows) - len(job.verdicts) - added - updated
    altered = {r.row for r in remarks if (r.about, r.outcome) == ("row", "reinterpreted")}
    outcomes = added, updated, unchanged, tally["conflict"], tally["skipped"]
    return Rows(sum(outcomes), *outcomes, len(altered & rows.keys()))


def _row_remarks(job: Import) -> Iterator[Remark]:
    for key, (outcome, reason) in job.verdicts.items():
        yield Remark("row", outcome, key, reason, job.source.plan.lines.get(key))
    for key, task in job.source.left.items():
        yield Remark("row", "left", key, f"It is no longer in the source. Task {task.id} stays.")


def _links(job: Import) -> Iterator[tuple[str, Remark | None]]:
    plan = job.source.plan
    for (blocker, key), reinterpreted in plan.edges.items():
        yield "edge", _judge(job, TaskLink("edge", key, blocker), reinterpreted)
    for key, row in plan.rows.items():
        if row.parent:
            yield "parent", _judge(job, TaskLink("parent", key, row.parent), None)


def _judge(job: Import, named: TaskLink, reinterpreted: str | None) -> Remark | None:
    line = job.source.plan.lines.get(named.task)
    if reason := _why_absent(job, named):
        return Remark(named.kind, "skipped", named.task, reason, line)
    if reinterpreted:
        return Remark(named.kind, "reinterpreted", named.task, reinterpreted, line)
    return None


def _why_absent(job: Import, named: TaskLink) -> str | None:
    source, (kind, key, target) = job.source, named
    if key not in source.plan.rows:
        return f"Its link to {target} has no task to start from."
    if target not in source.ids and not source.verbatim:
        return f"{'It waits for' if kind == 'edge' else 'Its parent is'} {source.absence(target)}."
    link = TaskLink(kind, source.ids[key], source.ids.get(target, target))
    if job.exists(link):
        return None
    if link in job.cut:
        return CYCLE[kind].format(target)
    return f"Its link to {target} gave way to what has been done here."
