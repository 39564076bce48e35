"""`taskweb todo`: a Markdown checklist beside the graph."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, pass_command_context
from taskweb.cli.text import columns, count, fit, line

if TYPE_CHECKING:
    from graphstore.checklist import Checklist
    from graphstore.checklist.results import Destination, Item, Overview, Pull, Routing, Sync
    from graphstore.results import TaskView

_COLOURS = {"claimed": "blue", "completed": "green", "taken": "yellow", "refused": "red"}


def _remember_file(ctx: click.Context, _: click.Parameter, path: str | None) -> None:
    """Like the other shared options, it works before a subcommand or after it."""
    if path:
        ctx.meta["todo.file"] = path


_file_option = click.option(
    "--file",
    type=click.Path(dir_okay=False),
    callback=_remember_file,
    expose_value=False,
    help="The checklist. By default TASKWEB_TODO_FILE, else TODO.md.",
)


def _checklist(context: CommandContext) -> "Checklist":
    store = context.store
    from graphstore.checklist import Checklist

    return Checklist(store, click.get_current_context().meta.get("todo.file"))


@click.group(invoke_without_command=True)
@_file_option
@pass_command_context
def todo(context: CommandContext) -> None:
    """List a quick Markdown checklist together with the graph's open work.

    \b
    Example:
      taskweb todo pull
      taskweb todo sync
    """
    if click.get_current_context().invoked_subcommand is None:
        context.show(_checklist(context).overview(), _describe_overview)


@todo.command()
@click.option("--limit", type=click.IntRange(1), default=5, help="How many to have on it (5).")
@_file_option
@pass_command_context
def pull(context: CommandContext, limit: int) -> None:
    """Top the checklist up with ready tasks, without claiming them.

    \b
    Example:
      taskweb todo pull --limit 3
    """
    context.require_claimable()
    context.show(_checklist(context).pull(limit), _describe_pull)


@todo.command()
@_file_option
@pass_command_context
def sync(context: CommandContext) -> None:
    """Complete the tasks marked [x] in the checklist, and claim those marked [/].

    \b
    Example:
      taskweb todo sync
    """
    result = _checklist(context).sync()
    context.show(result, _describe_sync)
    if any(item.outcome == "refused" for item in result.items):
        click.get_current_context().exit(1)


@todo.command()
@click.argument("steps", nargs=-1)
@click.option("--after", metavar="ID", multiple=True, help="A task that the steps wait for.")
@click.option("--to", type=click.Choice(["graph", "checklist"]), help="Put them here regardless.")
@click.option("--dry-run", is_flag=True, help="Only say where they would go, and why.")
@_file_option
@pass_command_context
def add(
    context: CommandContext,
    steps: tuple[str, ...],
    after: tuple[str, ...],
    to: "Destination | None",
    dry_run: bool,
) -> None:
    """Put a few steps on the checklist, or a longer job into the graph.

    Steps come as arguments, or one a line on standard input. They go into the graph if there are
    more than 3 (TASKWEB_TODO_STEPS) or one has a dependency, such as "(after 2)" for another step
    or "(after #12)" for a task. Numbered steps become a chain there.

    \b
    Example:
      taskweb todo add "Fix the typo" "Bump the version"
      taskweb todo add "1. Design" "2. Build" "3. Test" "4. Ship"
    """
    checklist = _checklist(context)
    routing = checklist.add(_given(steps), after=after, to=to, dry_run=dry_run)
    context.show(routing, lambda result: _describe_routing(result, str(checklist.path)))


def _given(steps: tuple[str, ...]) -> tuple[str, ...]:
    from graphstore.exchange import files

    if steps and steps != ("-",):
        return steps
    stdin = sys.stdin.buffer
    if not steps and stdin.isatty():
        raise click.UsageError("Give the steps as arguments, or pipe them in, one a line.")
    return (files.read_stream(stdin, "standard input").content,)


def _row(text: str) -> str:
    return fit(f"  {line(text)}", columns())


def _standing(task: "TaskView") -> str:
    return task.state.replace("_", " ") + (f", {task.owner}" if task.owner else "")


def _item(item: "Item") -> str:
    standing = _standing(item.task) if item.task else "not in this store"
    link = f" (#{item.task_id}, {standing})" if item.task_id else ""
    return _row(f"[{item.mark or ' '}] {item.subject}{link}")


def _describe_overview(overview: "Overview") -> Iterator[str]:
    yield click.style(f"Checklist ({line(overview.file)})", bold=True)
    yield from map(_item, overview.items)
    if not overview.items:
        yield "  Empty. `taskweb todo pull` fills it with ready tasks."
    yield click.style("\nGraph", bold=True)
    yield from (_row(f"#{task.id} {task.subject} ({_standing(task)})") for task in overview.tasks)
    if not overview.tasks:
        yield "  Nothing else is ready or in progress."
    if more := overview.total - len(overview.tasks):
        yield click.style(f"  and {more:,} more; see `taskweb ready`", dim=True)


def _describe_pull(pulled: "Pull") -> Iterator[str]:
    file = line(pulled.file)
    if pulled.added:
        yield f"Added {count(len(pulled.added), 'task')} to {file}:"
        yield from (_row(f"#{task.id} {task.subject}") for task in pulled.added)
        yield "Mark them [x] or [/] there, then run `taskweb todo sync`."
    elif pulled.listed:
        yield f"Added nothing. {file} already has {count(pulled.listed, 'task')} to work on."
    else:
        yield "No task is ready to pull."


def _describe_sync(synced: "Sync") -> Iterator[str]:
    for item in synced.items:
        outcome = click.style(f"{item.outcome.capitalize():<9}", fg=_COLOURS[item.outcome])
        cause = f": {item.message}" if item.message else ""
        yield f"{outcome} " + line(f"#{item.task_id} {item.subject}{cause}")
    if not synced.items:
        yield f"Nothing in {line(synced.file)} is newly marked."
    yield from (line(f"Now ready #{task.id} {task.subject}") for task in synced.unblocked)


def _describe_routing(routing: "Routing", file: str) -> Iterator[str]:
    place = "the graph" if routing.to == "graph" else f"the checklist, {line(file)}"
    verb = "Would add" if routing.dry_run else "Added"
    yield f"{verb} {count(len(routing.steps), 'step')} to {place}, because {routing.why}."
    for task in routing.tasks:
        waits = f" (waits for #{', #'.join(task.blocked_by)})" if task.blocked_by else ""
        yield _row(f"#{task.id} {task.subject}{waits}")
    yield from () if routing.tasks else map(_row, routing.steps)
