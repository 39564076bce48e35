"""`taskweb list`, `taskweb ready` and `taskweb show`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from taskweb.cli.context import CommandContext, pass_command_context, remark_lines
from taskweb.cli.details import details
from taskweb.cli.options import given, label_option, state_option, task_argument
from taskweb.cli.rows import listing

if TYPE_CHECKING:
    from graphstore.results import TaskPage


@click.command("list")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@state_option
@label_option
@click.option("--phase", help="Only tasks in this phase.")
@click.option("--owner", metavar="NAME", help="Only this agent's tasks.")
@click.option("--mine", is_flag=True, help="Only your tasks.")
@click.option("-n", "--limit", type=int, help="At most this many.  [default: all]")
@click.option("--cursor", metavar="ID", help="Start after this task.")
@pass_command_context
def list_tasks(
    context: CommandContext, /, words: Sequence[str], mine: bool, **filters: Any
) -> None:
    """List the tasks, or those that mention every WORD.

    \b
    Example:
      taskweb list --state unfinished login
    """
    store = context.store
    from graphstore import limits

    filters["search"] = " ".join(words) or None
    if mine:
        filters["owner"] = store.agent
    empty = "No task matches." if given(**filters) else "No tasks yet. Try `taskweb add SUBJECT`."
    page = store.list_tasks(**given(limit=limits.TASKS) | given(**filters))
    context.show(page, partial(_with_remarks, empty))


@click.command()
@label_option
@click.option("-n", "--limit", type=click.IntRange(1), help="At most this many.  [default: all]")
@pass_command_context
def ready(context: CommandContext, label: str | None, limit: int | None) -> None:
    """List the tasks that can start now, in the order in which `next` takes them.

    \b
    Example:
      taskweb ready --label backend
    """
    page = context.store.list_ready(**given(label=label, limit=limit))
    context.show(page, partial(_with_remarks, "Nothing is ready. `taskweb board` shows why."))


@click.command()
@task_argument()
@pass_command_context
def show(context: CommandContext, task_id: str) -> None:
    """Show one task in full.

    \b
    Example:
      taskweb show 4
    """
    context.show(context.store.get_task(task_id), details)


def _with_remarks(empty: str, page: "TaskPage") -> Iterator[str]:
    yield from listing(page, empty)
    yield from remark_lines(page.remarks)
