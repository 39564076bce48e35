"""`taskweb import`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import msgspec

from graphstore.errors import TaskError
from graphstore.results.exchange import ImportFormat, Order
from taskweb.cli import import_questions, import_summary
from taskweb.cli.context import CommandContext, pass_command_context, without_garbage_collection
from taskweb.cli.live_display import progress
from taskweb.cli.options import paths

if TYPE_CHECKING:
    from graphstore.results.exchange import ImportReport, Verification

FORMATS = [name for name in get_args(ImportFormat) if name != "store"]  # A path shows that.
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
@click.option(
    "--order",
    type=click.Choice(get_args(Order)),
    help="Keep the order that its tool implies, only the stated edges, or order it by heading or "
    "by line. A plan keeps its last choice.",
)
@click.option("--subject-column", metavar="HEADING", help="The CSV column that has the subjects.")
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
@click.option("--verbose", "-v", is_flag=True, help="Show every remark, and more tasks.")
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

    FILE is a Markdown checklist, CSV, swarm YAML, to-do JSON, a Taskweb export, a task folder, a
    store's URL, or a plan of spec-kit, Kiro, OpenSpec, superpowers, Cursor, Ralph, Beads,
    Taskwarrior, Backlog.md (its folder) or Task Master (FILE#TAG for one tag). Use - for standard
    input. Importing from the same place again applies only what has changed, and one
    `taskweb undo` takes an import back. A store that goes into a new one moves whole, with its
    history, recovery points and logs.

    \b
    Example:
      taskweb import .beads/issues.jsonl --dry-run
      task export | taskweb import - --place taskwarrior --verify
    """
    from graphstore.exchange import files

    if status:
        return context.show(context.store.list_imports(), import_summary.describe_sources)
    if source is None:
        raise click.UsageError("Name a file to import, or pass --status.")
    project = context.lacks_store_for(source)
    store = context.new_store(None) if project else context.store
    from_store = files.is_store(source, besides=store.location)
    history = not no_history and from_store and not store.get_summary().counts.total
    with _progress_bar(), _suggesting_less(history):
        if source == "-":
            content = files.read_stream(sys.stdin.buffer, files.STANDARD_INPUT)
        elif from_store:
            content = files.read(source, history=history)
        else:
            content = files.read_file(Path(source).expanduser())
            place = place or files.place_of(content)
    plan: dict[str, Any] = content._asdict()
    plan |= {name: options.pop(name) for name in ("only_completed", "order", "subject_column")}
    plan |= {"format": format or content.format, "place": place}
    attended = source != "-" and not context.json and sys.stdin.isatty() and sys.stderr.isatty()

    def run(**more: Any) -> "ImportReport":
        try:
            with (
                _progress_bar(),
                _suggesting_less(history),
                _suggesting_an_option(),
                without_garbage_collection(),
            ):
                return store.import_tasks(**plan | options | more)
        except TaskError as error:
            if not (attended and "columns" in error.details):
                raise
            plan["subject_column"] = import_questions.ask_which_column(error.details["columns"])
        return run(**more)

    if project and not options["dry_run"]:
        run(dry_run=True)  # An empty store that a refusal left behind would hide the plan.
        store = context.new_store(project)
    asks = attended and _may_have_questions(context, options)
    if asks:
        options |= import_questions.ask(partial(run, dry_run=True))
    report, checked = run(), None
    if verify:
        with _progress_bar(), _suggesting_an_option():
            if from_store:  # Its agents may have gone on working since it was read.
                plan["content"] = files.read(source).content
            checked = store.verify_import(**plan, same_as=report.plan)
    _show(context, report, checked, None if verbose else import_summary.SHOWN, asks)
    if checked and checked.differences:
        click.get_current_context().exit(1)
    return None


def _may_have_questions(context: CommandContext, options: dict[str, Any]) -> bool:
    """A first import raises no question, so it is spared the dry run."""
    answered = any(options[name] for name in ("dry_run", "anew", "match", "drop"))
    return not answered and bool(context.store.list_imports().sources)


@contextmanager
def _suggesting_an_option() -> Iterator[None]:
    try:
        yield
    except TaskError as error:
        if plans := error.details.get("plans"):
            error.message += f" Pass --anew, or --same-as {plans[0]}."
        elif "columns" in error.details:
            error.message += " Pass its heading as --subject-column."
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
    from graphstore.progress import reported_to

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
    lines = [*import_summary.describe(report, most, asked)]
    lines += import_summary.describe_check(checked, most) if checked else ()
    context.show(result, lambda _: lines)
