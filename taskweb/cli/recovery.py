"""Commands that check a store, keep copies of it, and put old work away."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.details import paragraphs
from taskweb.cli.live_display import progress
from taskweb.cli.options import IdList, IdListCommand, force_option, given, task_ids
from taskweb.cli.rows import dim, listing, paint
from taskweb.cli.text import count, line, listed, moment

if TYPE_CHECKING:
    from graphstore.results import Diagnosis, RecoveryPoints, Restoration, Tasks


@click.command(cls=IdListCommand)
@click.option("--fix", is_flag=True, help="Repair what has one right answer.")
@click.option("--accept", cls=IdList, help="Keep these as they are, where two versions exist.")
@click.option("--revert", cls=IdList, help="Take their newer version, or a merge's other side.")
@pass_command_context
def doctor(context: CommandContext, fix: bool, accept: list[str], revert: list[str]) -> None:
    """List the store's problems with their remedies, and repair them.

    It changes nothing unless asked, and keeps damaged bytes. It exits 1 while problems remain.
    After a git conflict in the task folder, --fix merges both sides.

    \b
    Example:
      taskweb doctor --fix
    """
    context.expects_wipe = True
    store = context.store
    with progress("Checking every task"):
        diagnosis = store.doctor(fix, accept, revert)
    context.show(diagnosis, _diagnosis)
    click.get_current_context().exit(1 if diagnosis.problems else 0)


@click.command()
@click.option("--list", "only_list", is_flag=True, help="List the recovery points instead.")
@pass_command_context
def snapshot(context: CommandContext, only_list: bool) -> None:
    """Keep a copy of every task, as a recovery point.

    \b
    Example:
      taskweb snapshot
    """
    store = context.store
    if only_list:
        context.show(store.list_snapshots(), _points)
        return
    with progress("Copying every task"):
        point = store.snapshot()
    kept = f"Kept {count(point.tasks, 'task')}. `taskweb restore {point.name}` returns to them."
    context.show(point, lambda _: [kept])


@click.command()
@click.argument("name", required=False)
@force_option
@pass_command_context
def restore(context: CommandContext, name: str | None, force: bool) -> None:
    """Put every task back as it was at a recovery point.

    A new point is taken first. With no NAME, it lists the points. The NAME `latest` brings back
    a store that `git clean` or the like has wiped, and otherwise means the newest point.

    \b
    Example:
      taskweb restore 3
      taskweb restore latest
    """
    context.expects_wipe = name == "latest"
    store = context.store
    if name is None:
        context.show(store.list_snapshots(), _points)
        return
    with progress("Restoring"):
        restoration = store.restore(name, force)
    context.show(restoration, _restored)


@click.command()
@click.argument("ids", metavar="[TASK]...", nargs=-1, shell_complete=task_ids("completed"))
@click.option("--days", type=float, help="Those that finished this long ago.  [default: 30]")
@click.option("--list", "only_list", is_flag=True, help="List the archive instead.")
@click.option("--restore", "back", is_flag=True, help="Bring each TASK back from the archive.")
@pass_command_context
def archive(
    context: CommandContext, ids: Sequence[str], days: float | None, only_list: bool, back: bool
) -> None:
    """Move old finished tasks into compressed storage.

    `taskweb show` still finds an archived task.

    \b
    Example:
      taskweb archive --days 7
      taskweb archive --restore 12 13
    """
    if (back and not ids) or (only_list and ids):
        raise click.UsageError("--restore needs a TASK, and --list takes none.")
    if days is not None and (ids or only_list):
        raise click.UsageError("--days chooses the tasks to archive, so it goes by itself.")
    store = context.store
    from graphstore import limits

    if only_list:
        page = store.list_archived(limits.TASKS)
        context.show(page, lambda page: listing(page, "The archive is empty."))
        return
    with progress("Moving tasks"):
        moved = store.unarchive([*ids]) if back else store.archive(**given(days=days, task_ids=ids))
    context.show(moved, lambda moved: [_moved("Brought back" if back else "Archived", moved)])


def _diagnosis(diagnosis: "Diagnosis") -> Iterator[str]:
    for repair in diagnosis.fixed:
        yield from paragraphs(f"✓ {repair}", "")
    for problem in diagnosis.problems:
        yield from (paint(text, "stuck") for text in paragraphs(f"! {problem.message}", ""))
        yield from paragraphs(problem.remedy)
    for remark in diagnosis.remarks:
        yield from paragraphs(f"Note: {remark.message}", "")
    yield f"{count(len(diagnosis.problems), 'problem')}." if diagnosis.problems else "No problems."


def _points(points: "RecoveryPoints") -> Iterator[str]:
    if not points.snapshots:
        yield "There is no recovery point yet. `taskweb snapshot` takes one."
    for point in points.snapshots:
        size = count(point.tasks, "task")
        yield f"{point.name:>3}  {moment(point.time)}  {size}  {dim(line(point.reason))}"


def _restored(restoration: "Restoration") -> Iterator[str]:
    point = restoration.restored
    if point.name != "latest":
        yield f"The tasks are as they were at point {point.name}, {moment(point.time)}."
    else:
        yield f"The store is whole again, with {count(point.tasks, 'task')} and its history."
    for verb in ("added", "changed", "removed"):
        if ids := getattr(restoration, verb):
            yield f"  {verb.capitalize()} {listed(ids, 20)}"
    for old, new in restoration.renumbered.items():
        yield line(f"  The newer task {old} is now task {new}.")


def _moved(verb: str, moved: "Tasks") -> str:
    if not moved.tasks:
        return "No finished task is old enough. Lower --days, or name the tasks."
    return f"{verb} {count(len(moved.tasks), 'task')}: {listed([t.id for t in moved.tasks], 20)}."
