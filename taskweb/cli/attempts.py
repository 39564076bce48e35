"""`taskweb output` and `taskweb stop`: looking in on a run."""

import time

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.options import task_argument
from taskweb.cli.text import block, line


@click.command()
@task_argument("in_progress")
@pass_command_context
def stop(context: CommandContext, task_id: str) -> None:
    """Stop the command that a runner has started on a task.

    The task stays aborted until it is retried. The rest of the run goes on.

    \b
    Example:
      taskweb stop 7
    """
    stopped = context.store.stop_run(task_id, force=True)
    context.show(stopped, lambda _: [f"Stopped {stopped.id}: {line(stopped.subject)}"])


@click.command()
@task_argument()
@click.option("--attempt", type=click.IntRange(1), help="Which attempt.  [default: the latest]")
@click.option("-f", "--follow", is_flag=True, help="Keep printing until the attempt ends.")
@pass_command_context
def output(context: CommandContext, task_id: str, attempt: int | None, follow: bool) -> None:
    """Print what a runner's command has written for a task.

    \b
    Example:
      taskweb output 7 --follow
    """
    from graphstore.runner.transcript import plain

    store = context.store
    numbers = [each.number for each in store.list_attempts(task_id).attempts]
    attempt = attempt or max(numbers, default=None)
    log = store.read_log(task_id, attempt)
    if context.json:
        context.show(log, lambda _: [])
        return
    click.echo(block(plain(log.text)), nl=False)
    while follow and log.running:
        time.sleep(0.3)
        log = store.read_log(task_id, attempt, log.offset)
        click.echo(block(plain(log.text)), nl=False)
    if log.tail:
        gap = f"\n[taskweb] {log.tail.omitted:,} bytes left out\n" if log.tail.omitted else ""
        click.echo(gap + block(plain(log.tail.text)), nl=False)
