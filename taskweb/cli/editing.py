"""Commands that shape the plan."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.options import (
    IdList,
    IdListCommand,
    claim_option,
    force_option,
    given,
    split_commas,
    task_argument,
    task_ids,
    text_or_stdin,
    together,
    version_option,
)
from taskweb.cli.rows import named, outcome, paint
from taskweb.cli.text import line, listed

if TYPE_CHECKING:
    from graphstore import Client
    from graphstore.results import TaskView


def _pairs(ctx: click.Context, _: click.Parameter, pairs: Sequence[str]) -> dict[str, Any]:
    if bad := [pair for pair in pairs if pair.find("=") < 1]:
        raise click.BadParameter(f"{bad[0][:50]!r} is not KEY=VALUE.")
    return {key: value or None for key, _, value in (pair.partition("=") for pair in pairs)}


def _local_moment(ctx: click.Context, _: click.Parameter, text: str | None) -> int | str | None:
    from graphstore.task import parse_moment

    try:
        return text and parse_moment(text, zone=None)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


_field_options = together(
    click.option("-d", "--description", callback=text_or_stdin, help="The details; - reads stdin."),
    click.option("--after", cls=IdList, help="Tasks that this one waits for."),
    click.option(
        "--parent", metavar="ID", shell_complete=task_ids(), help="The task that it is part of."
    ),
    click.option("-p", "--priority", type=int, help="0 goes first; a new task has 2."),
    click.option(
        "-l",
        "--label",
        "labels",
        multiple=True,
        callback=split_commas,
        help="Add a label. Repeat it, or use commas.",
    ),
    click.option("--phase", help="The stage of the plan that it belongs to."),
    click.option("--hold", metavar="REASON", help="Keep it from being handed out."),
    click.option(
        "--not-before",
        metavar="DATE",
        callback=_local_moment,
        help="Hold it until then: 2030-12-31, or 2030-12-31T09:00.",
    ),
    click.option(
        "--meta",
        "metadata",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_pairs,
        help="Set metadata, such as role=reviewer.",
    ),
)


@click.command(cls=IdListCommand)
@click.argument("subject")
@_field_options
@click.option("--before", cls=IdList, help="Tasks that wait for this one.")
@click.option("-q", "--quiet", is_flag=True, help="Print only the new id.")
@pass_command_context
def add(
    context: CommandContext, /, after: list[str], before: list[str], quiet: bool, **fields: Any
) -> None:
    """Add a task.

    \b
    Example:
      taskweb add "Write the tests" --after 2 3 --label backend
    """
    task = context.store.create_task(**given(blocked_by=after, reports_to=before, **fields))
    context.show(task, lambda task: [task.id] if quiet else _added(task))


@click.command(cls=IdListCommand)
@task_argument()
@click.option("-s", "--subject", help="A new subject.")
@_field_options
@click.option(
    "--unlabel", metavar="TEXT", multiple=True, callback=split_commas, help="Remove a label."
)
@click.option("--unhold", is_flag=True, help="Lift the hold.")
@version_option
@pass_command_context
def edit(
    context: CommandContext,
    /,
    task_id: str,
    after: list[str],
    labels: list[str],
    unlabel: list[str],
    unhold: bool,
    **fields: Any,
) -> None:
    """Change a task's fields.

    Only what you name changes. An empty value clears an optional field or a --meta key.

    \b
    Example:
      taskweb edit 4 --priority 0 --hold "needs review"
    """
    if unhold and fields["hold"]:
        raise click.UsageError("Give --hold or --unhold, not both.")
    changes = given(add_blocked_by=after, **fields) | given(hold="" if unhold else None)
    if labels or unlabel:
        task = _relabel(context.store, task_id, labels, unlabel, changes)
    elif changes.keys() - {"version"}:
        task = context.store.update_task(task_id, **changes)
    else:
        raise click.UsageError("Name something to change, such as --subject or --priority.")
    context.show(task, lambda task: [outcome("Updated", task)])


_blockers_argument = click.argument(
    "blockers",
    metavar="BLOCKER...",
    nargs=-1,
    required=True,
    callback=split_commas,
    shell_complete=task_ids(),
)


@click.command()
@task_argument()
@_blockers_argument
@pass_command_context
def link(context: CommandContext, task_id: str, blockers: list[str]) -> None:
    """Make TASK wait for each BLOCKER.

    \b
    Example:
      taskweb link 4 2 3
    """
    task = context.store.update_task(task_id, add_blocked_by=blockers)
    context.show(task, lambda task: [_relinked(task, "now waits for", blockers)])


@click.command()
@task_argument()
@_blockers_argument
@pass_command_context
def unlink(context: CommandContext, task_id: str, blockers: list[str]) -> None:
    """Stop TASK from waiting for each BLOCKER.

    \b
    Example:
      taskweb unlink 4 2
    """
    before = context.store.get_task(task_id)
    if strangers := [blocker for blocker in blockers if blocker not in before.blocked_by]:
        swapped = strangers[0] in before.blocks
        advice = f"taskweb unlink {strangers[0]} {task_id}" if swapped else f"taskweb why {task_id}"
        message = f"Task {task_id} does not wait for {listed(strangers)}. Try `{advice}`."
        raise click.ClickException(message)
    task = context.store.update_task(task_id, remove_blocked_by=blockers)
    context.show(task, lambda task: [_relinked(task, "no longer waits for", blockers)])


@click.command()
@task_argument()
@click.argument("text", callback=text_or_stdin)
@pass_command_context
def note(context: CommandContext, task_id: str, text: str) -> None:
    """Leave a note on a task.

    Whoever claims the task gets its notes. A TEXT of - reads stdin.

    \b
    Example:
      taskweb note 4 "The fixtures are in tests/data"
    """
    task = context.store.update_task(task_id, note=text)
    context.show(task, lambda task: [f"Noted on {named(task)}."])


@click.command()
@task_argument()
@claim_option
@force_option
@pass_command_context
def rm(context: CommandContext, task_id: str, claim: str | None, force: bool) -> None:
    """Delete a task with its edges.

    Its children move up a level. To keep a record of it, use `drop`.

    \b
    Example:
      taskweb rm 4
    """
    task = context.store.delete_task(task_id, claim, force)
    context.show(task, lambda task: [f"Deleted {named(task)}. `taskweb undo` brings it back."])


def _relabel(
    store: "Client", task_id: str, added: list[str], removed: list[str], changes: dict[str, Any]
) -> "TaskView":
    """Labels are replaced as a whole, so they are read again if another write comes between."""
    from graphstore import TaskError

    while True:
        current = store.get_task(task_id)
        labels = [label for label in (*current.labels, *added) if label not in removed]
        arguments: dict[str, Any] = {"version": current.version, "labels": labels} | changes
        try:
            return store.update_task(task_id, **arguments)
        except TaskError as error:
            if "version" in changes or "task" not in error.details:
                raise


def _added(task: "TaskView") -> Iterator[str]:
    yield outcome("Added", task)
    if task.blocks:
        yield f"{listed(task.blocks)} now wait{'' if task.blocks[1:] else 's'} for {task.id}."


def _relinked(task: "TaskView", relation: str, blockers: list[str]) -> str:
    state = task.state if task.request else task.look
    standing = paint(line(state.replace("_", " ")), state)
    return f"{named(task)} {relation} {listed(blockers)}. It is {standing}."
