"""What a terminal redraws in place. rich is imported only once there is something to draw."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from taskweb.cli.text import colour_wanted, duration, line

if TYPE_CHECKING:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

PATIENCE_SECONDS = 0.7


def can_redraw(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def console_on(stream: TextIO) -> "Console":
    """Task text stays text: the console reads no markup or emoji codes in it."""
    from rich.console import Console

    return Console(
        file=stream,
        force_terminal=True,
        force_interactive=True,
        color_system=None if colour_wanted() is False else "standard",
        markup=False,
        emoji=False,
        highlight=False,
    )


def styled(lines: Iterable[str]) -> "Text":
    """Lines that click has styled, each cut at the terminal's edge."""
    from rich.text import Text

    return Text.from_ansi("\n".join(lines), no_wrap=True, overflow="ellipsis")


@contextmanager
def footer(**options: Any) -> Iterator["Live"]:
    """A display that stays beneath whatever else goes to stderr, and leaves no trace."""
    from rich.live import Live

    console = console_on(sys.stderr)
    with Live(console=console, transient=True, redirect_stdout=False, **options) as live:
        console.show_cursor()  # A process that is killed could not give a hidden cursor back.
        yield live


@contextmanager
def progress(message: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner on a terminal if the block is slow. Yields a way to change its message."""
    started = time.monotonic()

    def say(text: str) -> None:
        nonlocal message
        message = text

    def spin() -> None:
        from rich.spinner import Spinner

        def render() -> Spinner:
            elapsed = duration(time.monotonic() - started)
            spinner.update(text=styled([f"{line(message)} ({elapsed})"]))
            return spinner

        spinner = Spinner("dots")
        shown.enter_context(footer(get_renderable=render, refresh_per_second=10))

    with ExitStack() as shown, ExitStack() as waiting:
        if can_redraw(sys.stderr):
            timer = threading.Timer(PATIENCE_SECONDS, spin)
            timer.start()
            waiting.callback(timer.join)
            waiting.callback(timer.cancel)
        yield say
