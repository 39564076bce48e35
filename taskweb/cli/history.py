"""`taskweb log` and `taskweb undo`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from taskweb.cli.context import CommandContext, WarningLine, pass_command_context
from taskweb.cli.options import PastTime, force_option, given, task_argument
from taskweb.cli.rows import dim, heading
from taskweb.cli.text import columns, fit, line, moment

if TYPE_CHECKING:
    from graphstore.results import Change, Event, History, Undo

_CHANGES_SHOWN = 10
_SUBJECT_WIDTH = 40


def _starting_point(
    ctx: click.Context, option: click.Parameter, text: str | None
) -> dict[str, int]:
    if text is None:
        return {}
    if text.isdecimal():
        return {"since": click.INT(text, option, ctx)}
    return {"since_time": PastTime().convert(text, option, ctx)}


@click.command()
@task_argument(required=False, metavar="[TASK]")
@click.option("--by", "actor", metavar="NAME", help="Only what this agent did.")
@click.option(
    "--since",
    metavar="TIME",
    callback=_starting_point,
    help="Only since then, such as 1h or 2026-12-31, or after this position.",
)
@click.option("--before", type=int, metavar="POSITION", help="Only before this position.")
@click.option("--heartbeats", is_flag=True, help="Include recent heartbeats.")
@click.option("-n", "--limit", default=20, show_default=True, help="How many of the latest.")
@pass_command_context
def log(context: CommandContext, /, since: dict[str, int], **filters: Any) -> None:
    """Show who changed what, newest last.

    Each event starts with its position, which `undo` takes.

    \b
    Example:
      taskweb log 4
      taskweb log --since 1h
    """
    history = context.store.get_history(**given(**filters, **since), partial=not context.json)
    context.show(history, lambda _: _history(history, bool(since)))


@click.command()
@click.argument("steps", type=int, required=False)
@click.option("--position", type=int, help="Undo this event of the log, whoever made it.")
@force_option
@pass_command_context
def undo(context: CommandContext, steps: int | None, position: int | None, force: bool) -> None:
    """Take back your last change, or your last STEPS changes.

    It is refused if later work rests on the change.

    \b
    Example:
      taskweb undo
      taskweb undo --position 42
    """
    if steps is not None and position is not None:
        raise click.UsageError("Give STEPS or --position, not both.")
    context.show(context.store.undo(**given(steps=steps, position=position), force=force), _undone)


def _history(history: "History", recent: bool) -> Iterator[str]:
    if not history.changes:
        yield f"Nothing has been recorded{' since then' if recent else ''}."
    elif history.more:
        yield WarningLine(f"For earlier events, pass --before {history.changes[0].position}.")
    for event in history.changes:
        position, _, rest = fit(f"{event.position} {_headline(event)}", columns()).partition(" ")
        yield f"{heading(position)} {dim(rest)}"
        yield from _changes(event.changes, len(event.changes), event)


def _undone(undo: "Undo") -> Iterator[str]:
    for event in undo.undone:
        yield f"Undid {event.position}: {line(event.operation)} by {line(event.actor)}."
    yield from _changes(undo.changes, undo.total)


def _headline(event: "Event") -> str:
    what = "changed by another program" if event.operation == "outside" else event.operation
    who = "" if event.operation == "outside" else f" by {event.actor}"
    return line(f"{moment(event.time)} {what}{who}{' (forced)' if event.forced else ''}")


def _changes(changes: "list[Change]", total: int, event: "Event | None" = None) -> Iterator[str]:
    from graphstore.display.events import describe

    for change in changes[:_CHANGES_SHOWN]:
        verb, detail = describe(change, event)
        subject = fit(line(change.subject), min(_SUBJECT_WIDTH, columns() // 3))
        what = f"  {verb} {change.id} “{subject}”"
        yield fit(f"{what}: {line(detail)}" if detail else what, columns())
    if (unlisted := total - len(changes[:_CHANGES_SHOWN])) > 0:
        yield f"  and {unlisted:,} more"
