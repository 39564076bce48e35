"""Commands by which an agent asks a person, and a person answers or reviews its work."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, WarningLine, pass_command_context
from taskweb.cli.options import (
    afresh_option,
    claim_option,
    task_argument,
    text_or_stdin,
    version_option,
)
from taskweb.cli.rows import dim, named, outcome, table
from taskweb.cli.text import block, count, line

if TYPE_CHECKING:
    from graphstore.records.attempts import Diff
    from graphstore.results import Reopening, TaskView

_text_argument = click.argument("text", callback=text_or_stdin)
_PATCH_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@task_argument("in_progress")
@_text_argument
@click.option("--choice", "choices", multiple=True, help="An answer to pick; can be repeated.")
@claim_option
@pass_command_context
def ask(
    context: CommandContext, task_id: str, text: str, choices: tuple[str, ...], claim: str | None
) -> None:
    """Ask a person about a task that you hold.

    You give the task up, and nobody is handed it until the question is answered.

    \b
    Example:
      taskweb ask 4 "Which database?" --choice SQLite --choice PostgreSQL
    """
    asked = context.store.ask_question(task_id, text, choices, claim)
    context.show(asked, lambda task: [f"{named(task)} waits for an answer. {task.notice}"])


@click.command()
@task_argument("held", "in_progress")
@_text_argument
@version_option
@pass_command_context
def answer(context: CommandContext, task_id: str, text: str, version: int | None) -> None:
    """Answer an agent's question, or its request for a permission.

    Whoever takes the task next gets the question and your answer. A permission takes
    "allow once", "allow for the run" or "refuse". In a terminal, you see the whole request
    before it is allowed.

    \b
    Example:
      taskweb answer 4 "PostgreSQL"
      taskweb answer 7 "allow once"
    """
    if version is None and sys.stdin.isatty() and sys.stderr.isatty():
        version = _confirm_allowing(context.store.get_task(task_id), text)
    answered = context.store.answer_request(task_id, text, version)
    context.show(answered, lambda task: [outcome("Answered", task)])


def _confirm_allowing(task: "TaskView", text: str) -> int:
    """Another request may have replaced the one that the user read. Return the version seen."""
    from graphstore.operations.requests import ALLOW_FOR_RUN, ALLOW_ONCE

    for choice in (ALLOW_ONCE, ALLOW_FOR_RUN):
        if task.request and task.look == "permission" and text.strip().lower() == choice.lower():
            click.echo(block(task.request.text), err=True)
            click.confirm(f"{choice}?", abort=True, err=True)
    return task.version


@click.command()
@task_argument()
@click.option("--attempt", type=click.IntRange(1), help="Which attempt.  [default: the latest]")
@click.option("--stat", is_flag=True, help="List the files, without the patch.")
@pass_command_context
def diff(context: CommandContext, task_id: str, attempt: int | None, stat: bool) -> None:
    """Show what a runner's agent changed for a task.

    \b
    Example:
      taskweb diff 4
    """
    changes = context.store.get_changes(task_id, attempt)
    context.show(changes, lambda _: _diff(changes, with_patch=not stat))


@click.command()
@task_argument("held", "failed", "aborted")
@version_option
@pass_command_context
def approve(context: CommandContext, task_id: str, version: int | None) -> None:
    """Accept a task's work as it is.

    A runner then checks and merges it, without starting the agent again. A task that has
    nothing to merge is completed at once.

    \b
    Example:
      taskweb approve 4
    """
    approved = context.store.approve_work(task_id, version)
    context.show(approved, lambda task: [outcome("Approved", task)])


@click.command("send-back")
@task_argument("held")
@_text_argument
@afresh_option
@version_option
@pass_command_context
def send_back(
    context: CommandContext, task_id: str, text: str, afresh: bool, version: int | None
) -> None:
    """Send a task's work back to its agent, and say what to change.

    \b
    Example:
      taskweb send-back 4 "Handle an empty cart too"
    """
    returned = context.store.request_changes(task_id, text, afresh, version)
    context.show(returned, lambda task: [outcome("Sent back", task)])


@click.command()
@task_argument("completed")
@click.argument("reason", required=False, callback=text_or_stdin)
@pass_command_context
def reopen(context: CommandContext, task_id: str, reason: str | None) -> None:
    """Put a completed task back in the queue.

    \b
    Example:
      taskweb reopen 4 "The migration is missing"
    """
    context.show(context.store.reopen_task(task_id, reason), _reopened)


def _reopened(reopening: "Reopening") -> Iterator[str]:
    yield outcome("Reopened", reopening.task)
    if reopening.started:
        yield "These have already started from its earlier work:"
        yield from table(reopening.started, indent="  ")


def _diff(changes: "Diff", with_patch: bool) -> Iterator[str]:
    files = count(len(changes.files), "file")
    yield dim(f"Attempt {changes.attempt}, commit {line(changes.commit[:12])}, {files}")
    for file in changes.files:
        lines = "binary" if file.added is None else f"+{file.added} -{file.removed}"
        yield f"  {line(file.path)}  {dim(lines)}"
    if with_patch:
        yield ""
        for text in block(changes.patch).removesuffix("\n").split("\n"):
            yield click.style(text, fg=_PATCH_COLOURS.get(text[:1]))
    if changes.clipped:
        yield WarningLine(f"This diff is cut short. Git has all of it, at commit {changes.commit}.")
