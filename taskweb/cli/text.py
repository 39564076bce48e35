"""Text for a terminal: stripped of its power to command one, and measured in columns."""

import os
import re
import shutil
import sys
import time
from collections.abc import Sequence

# Controls, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("\r\n|[\r\n\u2028\u2029]")

UNLIMITED = 1_000_000


def block(text: str) -> str:
    """Text that keeps its lines and tabs. Any other control is shown as its escape."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], _BREAKS.sub("\n", text))


def line(text: str) -> str:
    return block(text).replace("\n", " ").replace("\t", " ")


def columns() -> int:
    """The terminal's width. What goes to a pipe is never cut."""
    return max(_terminal_width() or UNLIMITED, 20)


def _terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def colour_wanted() -> bool | None:
    """The answer is None where it depends on whether the stream is a terminal."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return True if os.environ.get("FORCE_COLOR") else None


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fit(text: str, room: int) -> str:
    """The text cut to at most this width, between whole characters."""
    if len(text) * 2 <= room or width(text) <= room:
        return text
    if room < 1:
        return ""
    if text.isascii():
        return text[: room - 1].rstrip() + "…"
    from rich.cells import set_cell_size

    return set_cell_size(text, room - 1).rstrip() + "…"


def pad(text: str, room: int) -> str:
    """The text cut or filled to exactly this width."""
    text = fit(text, room)
    return text + " " * (room - width(text))


def wrap(text: str, room: int) -> list[str]:
    """One line as several, broken at spaces where it has them."""
    if width(text) <= room:
        return [text]
    from rich.cells import chop_cells

    lines: list[str] = []
    for word in text.split(" "):
        if lines and width(lines[-1]) + 1 + width(word) <= room:
            lines[-1] += " " + word
        else:
            lines += chop_cells(word, room) or [""]
    return lines


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(ids: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(ids) - most:,} more" if len(ids) > most else ""
    return line(", ".join(ids[:most])) + rest


def moment(milliseconds: int) -> str:
    try:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(milliseconds / 1000))
    except (OverflowError, OSError, ValueError):  # A hand-written file may hold any number.
        return str(milliseconds)


def duration(seconds: float) -> str:
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= size * 1.5:
            return f"{round(seconds / size)} {unit}"
    return f"{max(round(seconds), 0)} s"
