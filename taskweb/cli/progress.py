"""A spinner for work that turns out to be slow."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle

from taskweb.cli.text import duration, fit, line

PATIENCE_SECONDS = 0.7
_ERASE = "\r\x1b[K"


@contextmanager
def progress(message: str) -> Iterator[Callable[[str], None]]:
    """Show the message on a terminal's stderr until the block ends. Yields a way to change it."""
    messages, ended = [message], threading.Event()
    spinner = threading.Thread(target=_spin, args=(messages, ended), daemon=True)
    if sys.stderr.isatty():
        spinner.start()
    try:
        yield lambda text: messages.__setitem__(0, text)
    finally:
        ended.set()
        if spinner.is_alive():
            spinner.join()


def _spin(messages: list[str], ended: threading.Event) -> None:
    started = time.monotonic()
    if ended.wait(PATIENCE_SECONDS):
        return
    from shutil import get_terminal_size

    for frame in cycle("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"):
        text = f"{frame} {line(messages[0])} ({duration(time.monotonic() - started)})"
        print(_ERASE + fit(text, get_terminal_size().columns - 1), end="", file=sys.stderr)
        sys.stderr.flush()
        if ended.wait(0.1):
            break
    print(_ERASE, end="", file=sys.stderr, flush=True)
