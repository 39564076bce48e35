"""`taskweb runners` and `taskweb message`: seeing what runs, and telling it what to do."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.options import task_argument, text_or_stdin
from taskweb.cli.text import columns, count, duration, fit, line, listed

if TYPE_CHECKING:
    from graphstore.records.runners import Action, RunnerRecord, Runners, RunningJob

_PHASES = {
    "starting": "starting",
    "setting_up": "setting up",
    "working": "working",
    "waiting": "waiting for a person",
    "checking": "checking",
    "merging": "waiting to merge",
}
_TOLD = {
    "pause": "starts no more tasks until `taskweb runners resume`",
    "resume": "goes on",
    "finish": "ends once its running tasks have",
    "jobs": "runs up to {} at once",
}

runner_argument = click.argument("runner", required=False)


@click.group(invoke_without_command=True)
@pass_command_context
def runners(context: CommandContext) -> None:
    """List the runners and what each job is doing, or tell them what to do.

    RUNNER is a runner's id, or its last letters. Without one, every runner is told.

    \b
    Example:
      taskweb runners
      taskweb runners pause
    """
    if click.get_current_context().invoked_subcommand is None:
        context.show(context.store.list_runners(), _listing)


@runners.command()
@runner_argument
@pass_command_context
def pause(context: CommandContext, runner: str | None) -> None:
    """Start no more tasks for now. Those that are running go on.

    \b
    Example:
      taskweb runners pause
    """
    _tell(context, _chosen(context, runner), "pause")


@runners.command()
@runner_argument
@pass_command_context
def resume(context: CommandContext, runner: str | None) -> None:
    """Start tasks again, after a pause or before a runner has finished.

    \b
    Example:
      taskweb runners resume
    """
    chosen = _chosen(context, runner)
    _tell(context, [record for record in chosen if record.can_resume] or chosen, "resume")


@runners.command()
@runner_argument
@pass_command_context
def finish(context: CommandContext, runner: str | None) -> None:
    """Let the running tasks end, and then end the run.

    \b
    Example:
      taskweb runners finish
    """
    _tell(context, _chosen(context, runner), "finish")


@runners.command()
@click.argument("number", type=click.IntRange(1))
@runner_argument
@pass_command_context
def jobs(context: CommandContext, number: int, runner: str | None) -> None:
    """Set how many tasks a runner runs at once, up to its --jobs.

    \b
    Example:
      taskweb runners jobs 2
    """
    _tell(context, [_only(_chosen(context, runner))], "jobs", number)


@click.command()
@task_argument("in_progress")
@click.argument("text", callback=text_or_stdin)
@pass_command_context
def message(context: CommandContext, task_id: str, text: str) -> None:
    """Say something to the agent that is at work on a task.

    \b
    Example:
      taskweb message 7 "Keep the old function's name."
    """
    sent = context.store.send_message(task_id, text)
    context.show(sent, lambda _: [f"Sent to the agent of task {sent.task_id}."])


def _chosen(context: CommandContext, name: str | None) -> "list[RunnerRecord]":
    found = context.store.list_runners().runners
    if not found:
        raise click.ClickException("No runner is at work on this store.")
    if name is None:
        return found
    if matching := [record for record in found if name and record.id.endswith(name)]:
        return [_only(matching)]
    ids = listed([record.id for record in found])
    raise click.ClickException(f"There is no runner {name[:70]!r}. Use one of {ids}.")


def _only(records: "list[RunnerRecord]") -> "RunnerRecord":
    if len(records) > 1:
        raise click.ClickException(f"Say which runner: {listed([r.id for r in records])}.")
    return records[0]


def _tell(
    context: CommandContext,
    records: "list[RunnerRecord]",
    action: "Action",
    number: int | None = None,
) -> None:
    sent = [context.store.control_runner(record.id, action, number) for record in records]
    told = _TOLD[action].format(count(number or 0, "task"))
    context.show({"instructions": sent}, lambda _: [f"{one.runner} {told}." for one in sent])


def _listing(found: "Runners") -> Iterator[str]:
    if not found.runners:
        yield "No runner is at work on this store. Start one with `taskweb run`."
    for record in found.runners:
        most = f" (at most {record.max_job_count})" * (record.job_count < record.max_job_count)
        facts = [record.state, f"{len(record.jobs)} of {count(record.job_count, 'job')}{most}"]
        facts += [f"label {record.label}"] if record.label else []
        facts += _spending(record)
        name = click.style(record.id, bold=True)
        yield f"{name} on {line(record.host)}: {line(', '.join(facts))}"
        if record.why:
            yield f"  {line(record.why)}"
        yield from (fit(f"  {_job(job)}", columns()) for job in record.jobs)
        if record.merge_queue:
            yield f"  Merge queue: {listed(record.merge_queue, 20)}"


def _spending(record: "RunnerRecord") -> list[str]:
    from graphstore.display.money import dollars

    budget = [f"budget {dollars(record.budget_usd)}"] if record.budget_usd else []
    if record.cost_usd is None:
        return ["cost unknown", *budget]
    unknown = f" and {count(record.unpriced, 'attempt')} of unknown cost" if record.unpriced else ""
    return [f"spent {dollars(record.cost_usd)}{unknown}", *budget]


def _job(job: "RunningJob") -> str:
    lasted = duration(time.time() - job.since / 1000)
    return line(f"Task {job.task_id}, {_PHASES[job.phase]} ({lasted})  {job.doing}".rstrip())
