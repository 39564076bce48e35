"""`taskweb board` and `taskweb graph`."""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

import click

from taskweb.cli.board import draw_board
from taskweb.cli.context import CommandContext, pass_command_context, remark_lines
from taskweb.cli.drawn_tasks import DrawnTasks
from taskweb.cli.live_display import can_redraw, console_on, styled
from taskweb.cli.options import label_option, task_ids, together
from taskweb.cli.rows import dim, warnings
from taskweb.cli.tree import draw_tree

if TYPE_CHECKING:
    from graphstore import Client

Painter = Callable[[DrawnTasks], Iterable[str]]

_FRAME_SECONDS = 0.1
_RESIZE_SECONDS = 0.25
_CLOCK_SECONDS = 5


_drawing_options = together(
    click.option(
        "--focus",
        metavar="ID",
        shell_complete=task_ids(),
        help="Only this task, what it waits for, and what waits for it.",
    ),
    click.option(
        "--depth",
        type=click.IntRange(1),
        metavar="N",
        help="Fold what lies below N levels or, with --focus, over N steps away.",
    ),
    label_option,
    click.option("-a", "--all", "everything", is_flag=True, help="Leave nothing out."),
    click.option("-w", "--watch", is_flag=True, help="Redraw on every change, until Ctrl-C."),
)


@click.command()
@_drawing_options
@pass_command_context
def board(context: CommandContext, /, watch: bool, **choices: Any) -> None:
    """Draw the tasks in columns by state.

    Long columns are cut short unless you pass --all. Levels are those of parents and children.

    \b
    Example:
      taskweb board --watch
    """
    _draw(context, draw_board, watch, choices)


@click.command()
@_drawing_options
@pass_command_context
def graph(context: CommandContext, /, watch: bool, **choices: Any) -> None:
    """Draw each task under the one that it waits for.

    A dashed branch leads to a child. In a large plan, finished work that nothing unfinished
    follows is left out unless you pass --all. For DOT or Mermaid, use `export`.

    \b
    Example:
      taskweb graph --depth 2
      taskweb graph --focus 7
    """
    _draw(context, draw_tree, watch, choices)


def _draw(context: CommandContext, painter: Painter, watch: bool, choices: dict[str, Any]) -> None:
    if watch and context.json:
        raise click.UsageError("--watch draws for people, and --json prints one value. Drop one.")
    store = context.store
    if watch:
        with suppress(KeyboardInterrupt):
            _watch(store, lambda: list(painter(DrawnTasks(store.get_graph(), **choices))))
        return
    drawn = DrawnTasks(store.get_graph(), **choices)
    context.show(
        drawn.view(),
        lambda view: (*painter(drawn), *warnings(view.problems), *remark_lines(view.remarks)),
    )


def _watch(store: "Client", frame: Callable[[], list[str]]) -> None:
    on_screen = can_redraw(sys.stdout)
    with store.follow() as updates:
        lines = frame()  # A refusal must come before the screen is switched, which would hide it.
        with _full_screen() if on_screen else nullcontext(_append) as show:
            while True:
                show(lines)
                _wait_for_change(updates.next, on_screen)
                time.sleep(_FRAME_SECONDS)
                lines = frame()


def _wait_for_change(next_update: Callable[[float], object], on_screen: bool) -> None:
    """Return on a change or, for a screen, when it is resized or its clocks fall behind."""
    size, deadline = shutil.get_terminal_size(), time.monotonic() + _CLOCK_SECONDS
    while not next_update(_RESIZE_SECONDS):
        if on_screen and (size != shutil.get_terminal_size() or time.monotonic() > deadline):
            return


def _append(lines: list[str]) -> None:
    click.echo("\n".join(lines) + "\n")


@contextmanager
def _full_screen() -> Iterator[Callable[[list[str]], None]]:
    from rich.live import Live

    console = console_on(sys.stdout)

    def show(lines: list[str]) -> None:
        height = max(console.height, 2)
        if len(lines) > height:
            hint = f"… {len(lines) - height + 1:,} more lines. Use --depth or --focus."
            lines = [*lines[: height - 1], dim(hint)]
        live.update(styled(lines), refresh=True)

    with Live(console=console, screen=True, auto_refresh=False, redirect_stdout=False) as live:
        yield show
