"""`taskweb status`: what needs you, and what has happened while you were away."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from graphstore.display.money import dollars
from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.options import PastTime, given
from taskweb.cli.rows import dim, heading, table, warnings
from taskweb.cli.text import block, count, moment

if TYPE_CHECKING:
    from graphstore.operations.status import Inbox, InboxItem, StoreStatus, TaskSample
    from graphstore.records.usage import Spend

_REMEDIES = {
    "permission": "answer {0} CHOICE --version {1}",
    "question": "answer {0} TEXT",
    "review": "diff {0}",
    "failed": "retry {0}",
    "aborted": "retry {0}",
    "stale": "release {0} --force",
}


@click.command()
@click.option("--since", type=PastTime(), help="Such as 2h, 3d or 2026-12-31.  [default: 1d]")
@click.option("-n", "--limit", default=10, show_default=True, help="How many tasks in each list.")
@pass_command_context
def status(context: CommandContext, since: int | None, limit: int) -> None:
    """Show what needs you, what is running, what finished, and the cost.

    What holds up the most work comes first.

    \b
    Example:
      taskweb status --since 8h
    """
    context.show(context.store.get_status(**given(since=since), limit=limit), _status)


def _status(found: "StoreStatus") -> Iterator[str]:
    yield from warnings(found.problems)
    if found.inbox.total:
        yield from _inbox(found.inbox)
    else:
        yield "No task needs you."
    yield from _tasks("Running", found.running)
    since = f"since {moment(found.since)}"
    yield from _tasks(f"Completed {since}", found.completed)
    yield from _tasks(f"Failed {since}", found.failed)
    if not (found.completed.total or found.failed.total):
        yield f"\nNothing has completed or failed {since}."
    if found.cost.attempts:
        yield f"\n{heading(f'Cost {since}:')} {_cost(found.cost)}"


def _inbox(inbox: "Inbox") -> Iterator[str]:
    from msgspec.structs import replace

    yield heading(f"Needs you ({inbox.total:,})")
    for item in inbox.items:
        # A row would cut a request short, and nobody should decide on a part of one.
        request = item.task.request and replace(item.task.request, text="")
        yield from table([replace(item.task, request=request)], indent="  ")
        yield from (f"      {text}" for text in _advice(item))
    yield from _rest(inbox.total - len(inbox.items))


def _advice(item: "InboxItem") -> Iterator[str]:
    task, request = item.task, item.task.request
    if request:
        yield from block(request.text).split("\n")
    if request and request.choices:
        yield dim(block(f"Choices: {', '.join(request.choices)}"))
    holds_up = f"Holds up {count(item.holds_up, 'task')}. " if item.holds_up else ""
    if not item.knock_on:
        remedy = _REMEDIES.get(task.look, "why {0}").format(task.id, task.version)
        yield dim(f"{holds_up}Next: taskweb {remedy}")


def _tasks(title: str, sample: "TaskSample") -> Iterator[str]:
    if sample.total:
        yield heading(f"\n{title} ({sample.total:,})")
        yield from table(sample.tasks, indent="  ")
        yield from _rest(sample.total - len(sample.tasks))


def _rest(number: int) -> Iterator[str]:
    if number:
        yield dim(f"  and {number:,} more; raise --limit to see them")


def _cost(spend: "Spend") -> str:
    attempts = count(spend.attempts, "attempt")
    if spend.cost_usd is None:
        return f"unknown, since no cost was reported for {attempts}."
    if spend.unpriced:
        known = f"{dollars(spend.cost_usd)} for {spend.attempts - spend.unpriced:,} of {attempts}"
        return f"{known}. The cost of the rest is unknown."
    return f"{dollars(spend.cost_usd)} for {attempts}."
