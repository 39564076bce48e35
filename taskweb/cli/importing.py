"""`taskweb import`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import msgspec

from graphstore.errors import TaskError
from graphstore.results.exchange import ImportFormat
from taskweb.cli import import_questions
from taskweb.cli.context import CommandContext, pass_command_context, without_garbage_collection
from taskweb.cli.live_display import progress
from taskweb.cli.options import paths
from taskweb.cli.text import columns, count, fit, line

if TYPE_CHECKING:
    from graphstore.results.exchange import ImportReport, LinkCounts, Remark, Sources, Verification

FORMATS = [name for name in get_args(ImportFormat) if name != "store"]  # A path shows that.
SHOWN = 10  # A report lists this many remarks of each kind, and this many tasks.
BAR = 24


def _parse_matches(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in given]
    if not all(task_id and row for task_id, _, row in pairs):
        raise click.BadParameter("Write a task's id, =, and its new row, as in --match 3=12.")
    return {task_id: row for task_id, _, row in pairs}


@click.command()
@click.argument("source", metavar="[FILE]", required=False, shell_complete=paths)
@click.option(
    "--format", type=click.Choice(FORMATS), help="Read it as this, whatever it looks like."
)
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@click.option("--only-completed", is_flag=True, help="Skip the rows that are not completed.")
@click.option("--verify", is_flag=True, help="Compare the source with the store afterwards.")
@click.option("--status", is_flag=True, help="List what has been imported from where.")
@click.option("--anew", is_flag=True, help="Add it again as new tasks, ignoring earlier imports.")
@click.option("--same-as", metavar="PLAN", help="It continues this plan from --status.")
@click.option("--place", help="Count it as the file at this path in the project.")
@click.option(
    "--match",
    metavar="ID=ROW",
    multiple=True,
    callback=_parse_matches,
    help="This task's row is now the one with that text, id or line number.",
)
@click.option("--drop", metavar="ID", multiple=True, help="Delete this task, whose row has gone.")
@click.option("--force", is_flag=True, help="Also change tasks that someone has claimed.")
@click.option("--no-history", is_flag=True, help="Move a store's tasks without its history.")
@click.option("--verbose", "-v", is_flag=True, help="Show every remark.")
@pass_command_context
def import_plan(
    context: CommandContext,
    /,
    source: str | None,
    format: str | None,
    place: str | None,
    verify: bool,
    status: bool,
    no_history: bool,
    verbose: bool,
    **options: Any,
) -> None:
    """Bring in a plan from another tool, or another store.

    FILE is a Markdown checklist, CSV, swarm YAML, a Beads, Task Master or Taskwarrior file, to-do
    JSON, a Taskweb export, a task folder or a store's URL. Use - for standard input. Importing from
    the same place again applies only what has changed, and one `taskweb undo` takes an import
    back. A store that goes into a new one moves whole, with its history, recovery points and logs.

    \b
    Example:
      taskweb import .beads/issues.jsonl --dry-run
      task export | taskweb import - --place taskwarrior --verify
    """
    from graphstore.exchange import files

    if status:
        return context.show(context.store.list_imports(), _describe_sources)
    if source is None:
        raise click.UsageError("Name a file to import, or pass --status.")
    project = context.lacks_store_for(source)
    store = context.new_store(None) if project else context.store
    history = not no_history and files.is_store(source) and not store.get_summary().counts.total
    with _progress_bar(), _suggesting_less(history):
        if source == "-":
            content = files.read_stream(sys.stdin.buffer, files.STANDARD_INPUT)
        elif files.is_store(source):
            content = files.read(source, history=history)
        else:
            content = files.read_file(Path(source).expanduser())
            place = place or files.place_of(content)
    plan: dict[str, Any] = content._asdict() | {"only_completed": options.pop("only_completed")}
    plan |= {"format": format or content.format, "place": place}

    def run(**more: Any) -> "ImportReport":
        with (
            _progress_bar(),
            _suggesting_less(history),
            _suggesting_a_plan(),
            without_garbage_collection(),
        ):
            return store.import_tasks(**plan | options | more)

    if project and not options["dry_run"]:
        run(dry_run=True)  # An empty store that a refusal left behind would hide the plan.
        store = context.new_store(project)
    asks = _can_ask(context, source, options)
    if asks:
        options |= import_questions.ask(partial(run, dry_run=True))
    report, checked = run(), None
    if verify:
        with _progress_bar(), _suggesting_a_plan():
            if files.is_store(source):  # Its agents may have gone on working since it was read.
                plan["content"] = files.read(source).content
            checked = store.verify_import(**plan, same_as=report.plan)
    _show(context, report, checked, None if verbose else SHOWN, asks)
    if checked and checked.differences:
        click.get_current_context().exit(1)
    return None


def _can_ask(context: CommandContext, source: str, options: dict[str, Any]) -> bool:
    """A first import raises no question, so it is spared the dry run."""
    answered = any(options[name] for name in ("dry_run", "anew", "match", "drop"))
    attended = source != "-" and not context.json and sys.stdin.isatty() and sys.stderr.isatty()
    return attended and not answered and bool(context.store.list_imports().sources)


@contextmanager
def _suggesting_a_plan() -> Iterator[None]:
    try:
        yield
    except TaskError as error:
        if plans := error.details.get("plans"):
            error.message += f" Pass --anew, or --same-as {plans[0]}."
        raise


@contextmanager
def _suggesting_less(history: bool) -> Iterator[None]:
    try:
        yield
    except TaskError as error:
        if history and (error.code == "request_too_large" or "history" in error.details):
            error.message += " To move only the tasks, pass --no-history."
        raise


@contextmanager
def _progress_bar() -> Iterator[None]:
    from graphstore.formats.progress import reported_to

    def draw(stage: str, done: int, total: int | None) -> None:
        filled = BAR * done // total if total else 0
        bar = f" {'█' * filled}{'░' * (BAR - filled)} {done / total:.0%}" if total else ""
        say(stage + bar)

    with progress("Reading") as say, reported_to(draw):
        yield


def _show(
    context: CommandContext,
    report: "ImportReport",
    checked: "Verification | None",
    most: int | None,
    asked: bool,
) -> None:
    verified = context.json and checked
    result = msgspec.to_builtins(report) | {"verification": checked} if verified else report
    lines = [*_describe(report, most, asked), *(_describe_check(checked, most) if checked else ())]
    context.show(result, lambda _: lines)


def _describe(report: "ImportReport", most: int | None, asked: bool) -> Iterator[str]:
    rows = report.rows
    changed = rows.added or rows.updated or report.dropped
    wrote = changed or report.archived or report.inherited
    verb = "Would import" if report.dry_run else "Imported" if wrote else "Nothing new in"
    yield click.style(f"{verb} {line(report.source)} ({report.format})", bold=True)
    yield _tally("Rows", **msgspec.structs.asdict(rows))
    yield from _link_tallies(Edges=report.edges, Parents=report.parents)
    if report.dropped:
        yield f"  Dropped  {count(len(report.dropped), 'task')}"
    if report.archived:
        yield f"  Archive  {count(report.archived, 'task')}"
    if past := report.inherited:
        points, logs = (
            count(past.recovery_points, "recovery point"),
            count(past.run_logs, "run log"),
        )
        yield f"  History  {count(past.events, 'event')}, {points}, {logs}"
    if report.left_behind:
        yield click.style(f"\nThe history stays behind. {report.left_behind}", fg="yellow")
    if report.taken_for:
        yield f"\nIt continues the import of {line(report.taken_for)}."
    yield from _remarks(report.remarks, most)
    if report.dry_run:
        yield from _preview(report)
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
        for about in ("row", "edge", "parent"):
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


def _preview(report: "ImportReport") -> Iterator[str]:
    tasks = report.preview[:SHOWN]
    yield from [""] * bool(tasks)
    for task in tasks:
        yield fit(f"  {task.state.replace('_', ' '):<12} {line(task.subject)}", columns())
    if more := report.rows.added + report.rows.updated - len(tasks):
        yield click.style(f"  and {more:,} more", dim=True)


def _describe_check(checked: "Verification", most: int | None) -> Iterator[str]:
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


def _describe_sources(listed: "Sources") -> Iterator[str]:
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
