"""`taskweb clean`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from taskweb.cli.context import CommandContext, pass_command_context, warn
from taskweb.cli.text import count, line

if TYPE_CHECKING:
    from graphstore.runner.worktrees.cleanup import Cleaning


@click.command()
@click.option(
    "--discard",
    is_flag=True,
    help="Also remove unmerged work that no open task needs, and the saved files.",
)
@pass_command_context
def clean(context: CommandContext, discard: bool) -> None:
    """Remove the git worktrees and branches that runs have left.

    It keeps unmerged work and says where it is. It never touches the work of an open task.

    \b
    Example:
      taskweb clean
    """
    from graphstore.runner.git import GitError
    from graphstore.runner.worktrees import cleanup
    from graphstore.runner.worktrees.repository import GitRepository
    from taskweb.config import home

    store = context.store
    try:
        repository = GitRepository(home.folder() / "worktrees", warn, store.location)
        cleaning = cleanup.clean(repository, store, discard=discard)
    except GitError as error:
        raise click.ClickException(str(error)) from None
    context.show(cleaning, lambda found: map(line, _describe(found)))
    if any(leftover.state == "failed" for leftover in cleaning.leftovers):
        click.get_current_context().exit(1)


def _describe(cleaning: "Cleaning") -> Iterator[str]:
    states = [leftover.state for leftover in cleaning.leftovers]
    if removed := states.count("removed"):
        yield f"Removed {count(removed, 'worktree')} with nothing left to merge."
    for left in cleaning.leftovers:
        place = left.folder or f"the branch {left.branch}"
        whose = f" of task {left.task}" if left.task else ""
        if left.state == "discarded":
            commit = f" Its last commit was {left.commit[:12]}." if left.commit else ""
            yield f"Discarded {left.name}.{commit}"
        elif left.state == "unmerged":
            yield f"Kept {place}: it has unmerged work{whose}."
        elif left.state == "needed":
            yield f"Kept {place}: task {left.task} will go on from it."
        elif left.state == "other_store":
            yield f"Kept {place}: it belongs to the store {left.store}."
        elif left.state == "in_use":
            yield f"Kept {place}: it is in use."
    for folder in cleaning.saved:
        yield f"Kept {folder}: it has saved files that git ignores."
    if "unmerged" in states or cleaning.saved:
        yield "`taskweb clean --discard` removes unmerged work and saved files."
    elif not states:
        yield "There is nothing to clean up."
