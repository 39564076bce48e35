"""What `taskweb import` prints."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import click
import msgspec

from taskweb.cli import import_questions
from taskweb.cli.text import columns, count, fit, line

if TYPE_CHECKING:
    from graphstore.results import TaskView
    from graphstore.results.exchange import ImportReport, LinkCounts, Remark, Sources, Verification

SHOWN = 10  # A report lists this many remarks of each kind, and this many tasks.
_BLOCKER_WIDTH = 22


def describe(report: "ImportReport", most: int | None, asked: bool) -> Iterator[str]:
    rows = report.rows
    changed = rows.added or rows.updated or report.dropped
    wrote = changed or report.archived or report.inherited
    verb = "Would import" if report.dry_run else "Imported" if wrote else "Nothing new in"
    yield click.style(f"{verb} {line(report.source)} ({report.format})", bold=True)
    yield _tally("Rows", **msgspec.structs.asdict(rows))
    yield from _link_tallies(Edges=report.edges, Parents=report.parents)
    if report.connected:
        yield f"  Linked   {count(len(report.connected), 'task')} from earlier files"
    if report.dropped:
        yield f"  Dropped  {count(len(report.dropped), 'task')}"
    if report.archived:
        yield f"  Archive  {count(report.archived, 'task')}"
    if past := report.inherited:
        points = count(past.recovery_points, "recovery point")
        logs = count(past.run_logs, "run log")
        yield f"  History  {count(past.events, 'event')}, {points}, {logs}"
    if report.left_behind:
        yield click.style(f"\nThe history stays behind. {report.left_behind}", fg="yellow")
    if report.taken_for:
        yield f"\nIt continues the import of {line(report.taken_for)}."
    yield from _remarks(report.remarks, most)
    yield from _updates(report, most)
    if report.dry_run:
        yield from _additions(report, most)
    yield from import_questions.offers(report, asked)
    if report.dry_run:
        yield "\nNothing was written."
    elif changed:
        total, ready = count(report.counts.total, "task"), report.counts.ready
        yield f"\nThe store has {total}, {ready:,} ready. `taskweb undo` takes this back."


def _tally(title: str, total: int, reinterpreted: int, implied: int = 0, **outcomes: int) -> str:
    words = {"conflicts": "in conflict"}
    parts = [f"{n:,} {words.get(name, name)}" for name, n in outcomes.items() if n]
    among = {"implied": implied, "reinterpreted": reinterpreted}
    asides = ", ".join(f"{n:,} {name}" for name, n in among.items() if n)
    aside = asides and f" ({asides})"
    return f"  {title:<8} {total:,}{': ' if parts else ''}{', '.join(parts)}{aside}"


def _link_tallies(**kinds: "LinkCounts") -> Iterator[str]:
    for title, links in kinds.items():
        if links.total:
            yield _tally(title, **msgspec.structs.asdict(links))


def _remarks(remarks: "list[Remark]", most: int | None) -> Iterator[str]:
    for outcome, title in (
        ("conflict", "Conflicts"),
        ("skipped", "Skipped"),
        ("reinterpreted", "Reinterpreted"),
        ("left", "No longer in the source"),
    ):
        for about in ("row", "edge", "parent", "field"):
            if found := [r for r in remarks if (r.outcome, r.about) == (outcome, about)]:
                yield click.style(f"\n{title}: {count(len(found), about)}", fg="yellow")
                yield from _some(map(_remark, found), len(found), most)


def _remark(remark: "Remark") -> str:
    where = f" (line {remark.line})" if remark.line else ""
    return f"{fit(line(remark.row), 60)}{where}: {remark.reason}"


def _some(texts: Iterator[str], total: int, most: int | None) -> Iterator[str]:
    yield from (f"  {line(text)}" for text in islice(texts, most))
    if most and total > most:
        yield click.style(f"  and {total - most:,} more; --verbose shows all", dim=True)


def _updates(report: "ImportReport", most: int | None) -> Iterator[str]:
    updates = report.updates[:most]
    if updates:
        yield click.style("\nUpdated", bold=True)
    for update in updates:
        yield fit(f"  #{line(update.task_id)} {line(update.subject)}", columns())
        yield from (f"      {line(change)}" for change in update.changes)
    if (more := report.rows.updated + len(report.connected) - len(updates)) > 0:
        yield click.style(f"  and {more:,} more", dim=True)


def _additions(report: "ImportReport", most: int | None) -> Iterator[str]:
    updated = {update.task_id for update in report.updates}
    tasks = [task for task in report.preview if task.id not in updated][:most]
    if tasks:
        yield click.style("\nNew", bold=True)
    for task in tasks:
        yield fit(f"  {task.state.replace('_', ' '):<12} {line(task.subject)}", columns())
        for words in _edges(task, report.subjects):
            yield click.style(fit(f"{'':<17}{line(words)}", columns()), dim=True)
    if more := report.rows.added - len(tasks):
        yield click.style(f"  and {more:,} more", dim=True)


def _edges(task: "TaskView", subjects: dict[str, str]) -> Iterator[str]:
    stated = [blocker for blocker in task.blocked_by if blocker not in task.implied_blockers]
    for verb, blockers in (("waits for", stated), ("comes after", task.implied_blockers)):
        names = [f"“{fit(line(subjects.get(i, i)), _BLOCKER_WIDTH)}”" for i in blockers[:2]]
        more = f" and {len(blockers) - 2:,} more" if len(blockers) > 2 else ""
        if names:
            yield f"{verb} {', '.join(names)}{more}"


def describe_check(checked: "Verification", most: int | None) -> Iterator[str]:
    found = checked.differences
    if not found:
        yield click.style(
            f"Verified: the store holds all {count(checked.checked, 'row')}.", "green"
        )
        return
    yield click.style(f"\n{len(found):,} of {count(checked.checked, 'row')} differ:", fg="red")
    texts = (
        f"{d.row}: task {d.task_id} differs in {', '.join(d.fields)}"
        if d.task_id
        else f"{d.row}: not in the store"
        for d in found
    )
    yield from _some(texts, len(found), most)


def describe_sources(listed: "Sources") -> Iterator[str]:
    if not listed.sources:
        yield "Nothing has been imported."
    for source in listed.sources:
        heading = f"{line(source.place or source.name)} ({source.format or 'known by its tasks'})"
        yield f"{click.style(heading, bold=True)}  plan {source.id}"
        last = (
            f" {count(source.imports, 'import')}, "
            f"the last on {import_questions.when(source)} by {line(source.actor)}."
        )
        yield (
            f"  {count(source.tasks, 'task')}: {source.present:,} in the store, "
            f"{source.completed:,} completed.{last if source.time else ''}"
        )
