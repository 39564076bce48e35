"""Commands that take a task from claim to outcome."""

import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.details import details
from taskweb.cli.live_display import progress
from taskweb.cli.options import (
    A_YEAR,
    Seconds,
    afresh_option,
    claim_option,
    force_option,
    given,
    label_option,
    split_commas,
    task_argument,
    task_ids,
    text_or_stdin,
)
from taskweb.cli.rows import named, outcome, table
from taskweb.cli.text import line, listed

if TYPE_CHECKING:
    from graphstore.results import Offer, TaskView

_READY_SHOWN = 25

_WHY_NOTHING = {
    "waiting": "Nothing is ready yet. `taskweb next --wait` waits for a task.",
    "stuck": "Nothing is ready, and what is left needs a person. `taskweb board` shows why.",
    "finished": "There is no work left.",
}

_lease_option = click.option(
    "--lease",
    type=Seconds(0.01),
    help="Let the claim lapse unless `taskweb heartbeat` comes this often: 90, 15m, 2h.",
)
_reason_argument = click.argument("reason", required=False, callback=text_or_stdin)


@click.command("next")
@label_option
@_lease_option
@click.option(
    "--wait",
    type=Seconds(0),
    is_flag=False,
    flag_value=A_YEAR,
    metavar="[TIME]",
    help="Wait until a task is ready or all are finished, or at most this long.",
)
@click.option("--stay", is_flag=True, help="Wait even after the last task finishes.")
@click.option("-q", "--quiet", is_flag=True, help="Print only the id, and a lease's token.")
@pass_command_context
def next_task(
    context: CommandContext,
    label: str | None,
    lease: float | None,
    wait: float | None,
    stay: bool,
    quiet: bool,
) -> None:
    """Claim the most urgent ready task.

    It picks by priority, then by the longest chain of work behind a task, then by age.

    \b
    Example:
      taskweb next --wait
    """
    store, seconds = context.store, A_YEAR if stay and wait is None else wait
    with progress("Waiting for a task"):
        offer = store.claim_next(label, lease, seconds or 0, stay)
    context.show(offer, _bare if quiet else partial(_offered, context, label))


@click.command()
@task_argument("ready")
@_lease_option
@force_option
@pass_command_context
def claim(context: CommandContext, task_id: str, lease: float | None, force: bool) -> None:
    """Claim one particular task.

    \b
    Example:
      taskweb claim 4 --as alice
    """
    context.show(context.store.claim_task(task_id, lease, force), partial(_claimed, context))


@click.command()
@click.argument(
    "ids",
    metavar="TASK...",
    nargs=-1,
    required=True,
    callback=split_commas,
    shell_complete=task_ids("in_progress", "ready"),
)
@click.option(
    "-r",
    "--result",
    callback=text_or_stdin,
    help="What the next tasks should know; - reads stdin.",
)
@claim_option
@force_option
@click.option(
    "--without-work", is_flag=True, help="Complete it although a runner's work on it is unmerged."
)
@pass_command_context
def done(
    context: CommandContext,
    /,
    ids: list[str],
    result: str | None,
    claim: str | None,
    **overrides: bool,
) -> None:
    """Complete tasks, and see what that makes ready.

    A ready task needs no claim first. Several tasks complete together or not at all.

    \b
    Example:
      taskweb done 4 --result "The API is under /v2"
    """
    if any(" " in word for word in ids):
        raise click.UsageError("Each TASK is an id. Text goes after --result.")
    if len(ids) == 1:
        one = context.store.complete_task(ids[0], result, claim, claim_first=True, **overrides)
        context.show(one, lambda _: _completed(named(one.task), [one.task], one.unblocked))
    elif result is not None:
        raise click.UsageError("A --result belongs to one task. Complete them one at a time.")
    else:
        claims = given(**dict.fromkeys(ids, claim))
        many = context.store.complete_tasks(ids, claims, claim_first=True, **overrides)
        context.show(many, lambda _: _completed(listed(ids, 20), many.tasks, many.unblocked))


@click.command()
@task_argument("in_progress")
@_reason_argument
@click.option("--aborted", is_flag=True, help="It was interrupted, and did not fail by itself.")
@claim_option
@force_option
@pass_command_context
def fail(
    context: CommandContext,
    task_id: str,
    reason: str | None,
    aborted: bool,
    claim: str | None,
    force: bool,
) -> None:
    """Report that a task you hold cannot be done.

    Its dependants wait until it is retried.

    \b
    Example:
      taskweb fail 4 "The staging database is down"
    """
    task = context.store.fail_task(task_id, reason, claim, aborted, force)
    context.show(task, lambda task: _ended("Ended", task))


@click.command()
@task_argument("in_progress")
@claim_option
@force_option
@pass_command_context
def release(context: CommandContext, task_id: str, claim: str | None, force: bool) -> None:
    """Give a task back, for someone else to take.

    \b
    Example:
      taskweb release 4 --force
    """
    task = context.store.release_task(task_id, claim, force)
    context.show(task, lambda task: [outcome("Released", task)])


@click.command()
@task_argument()
@click.argument("reason", callback=text_or_stdin)
@claim_option
@force_option
@pass_command_context
def hold(
    context: CommandContext, task_id: str, reason: str, claim: str | None, force: bool
) -> None:
    """Keep a task from being handed out.

    One that is running or has failed is taken back first. `edit --unhold` lifts the hold.

    \b
    Example:
      taskweb hold 4 "Wait for the design review"
    """
    task = context.store.hold_task(task_id, reason, claim, force)
    context.show(task, lambda task: [outcome("Held", task)])


@click.command()
@task_argument("in_progress")
@claim_option
@pass_command_context
def heartbeat(context: CommandContext, task_id: str, claim: str | None) -> None:
    """Say that you are still working, which extends a lease.

    \b
    Example:
      taskweb heartbeat 4 --claim 5f1c09e2
    """
    task = context.store.heartbeat(task_id, claim)
    context.show(task, lambda task: [f"Still working on {named(task)}."])


@click.command()
@click.argument(
    "ids",
    metavar="[TASK]...",
    nargs=-1,
    callback=split_commas,
    shell_complete=task_ids("failed", "aborted", "abandoned"),
)
@click.option("--all", "everything", is_flag=True, help="Every failed and aborted task.")
@afresh_option
@pass_command_context
def retry(context: CommandContext, ids: list[str], everything: bool, afresh: bool) -> None:
    """Put failed, aborted or dropped tasks back in the queue.

    The next attempt is told why the last one failed, and goes on from any work that was kept.

    \b
    Example:
      taskweb retry 4
    """
    if bool(ids) == everything:
        raise click.UsageError("Name the tasks to retry, or else pass --all.")
    if len(ids) == 1:
        context.show(context.store.retry_task(ids[0], afresh), lambda task: _retried([task]))
    else:
        retried = context.store.retry_tasks(ids or None, afresh)
        context.show(retried, lambda _: _retried(retried.tasks))


@click.command()
@task_argument()
@_reason_argument
@claim_option
@force_option
@pass_command_context
def drop(
    context: CommandContext, task_id: str, reason: str | None, claim: str | None, force: bool
) -> None:
    """Give a task up, and keep the record of it.

    Its dependants stay blocked until you unlink them.

    \b
    Example:
      taskweb drop 4 "No longer needed"
    """
    task = context.store.abandon_task(task_id, reason, claim, force)
    context.show(task, lambda task: _ended("Dropped", task))


def _offered(context: CommandContext, label: str | None, offer: "Offer") -> Iterator[str]:
    if offer.task:
        yield from _claimed(context, offer.task)
    elif label and offer.reason == "finished":
        yield line(f"No unfinished task has the label {label!r}.")
    else:
        yield _WHY_NOTHING[offer.reason or "waiting"]


def _bare(offer: "Offer") -> list[str]:
    task = offer.task
    return [f"{task.id} {task.claim}" if task.lease_expires_at else task.id] if task else []


def _claimed(context: CommandContext, task: "TaskView") -> Iterator[str]:
    yield from details(task)
    token = ["--claim", task.claim] if task.claim and task.lease_expires_at else []
    command = shlex.join(["taskweb", "done", task.id, *context.options(), *token])
    yield f"\nIt is yours. When it is finished: {line(command)}"


def _completed(
    what: str, tasks: Sequence["TaskView"], unblocked: Sequence["TaskView"]
) -> Iterator[str]:
    if all(task.state == "completed" for task in tasks):
        yield f"Completed {what}."
    else:
        notices = (line(task.notice) for task in tasks if task.notice)
        yield " ".join((f"Reported {what} as done.", *dict.fromkeys(notices)))
    if unblocked:
        yield "Now ready:"
        yield from table(unblocked[:_READY_SHOWN], indent="  ")
    if rest := unblocked[_READY_SHOWN:]:
        yield f"  and {len(rest):,} more, which `taskweb ready` lists"


def _retried(tasks: Sequence["TaskView"]) -> list[str]:
    return [outcome("Reopened", task) for task in tasks] or ["No task is failed or aborted."]


def _ended(verb: str, task: "TaskView") -> Iterator[str]:
    yield outcome(verb, task)
    if task.blocks:
        yield f"That holds up {listed(task.blocks)}, until `taskweb retry` or `taskweb unlink`."
