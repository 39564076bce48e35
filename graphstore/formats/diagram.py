"""What the two diagram formats share."""

import textwrap
import unicodedata
from collections.abc import Iterator

from graphstore.formats.plan import ExportData
from graphstore.task import State, Task

CARRIES = ("id", "subject", "status", "blocked_by", "parent", "phase")

_JOINERS_AND_MARKS = "\u200c\u200d\u200e\u200f\u061c"  # These are part of a word's spelling.
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _END_OF_ISOLATE = "\u2066", "\u2067", "\u2069"

_QUIET, _TROUBLE = ("#f3f4f6", "#626570"), ("#fdeaeb", "#c22630")
COLOURS: dict[State, tuple[str, str]] = {  # the fill, then the outline
    "ready": ("#e6f5ec", "#12733f"),
    "in_progress": ("#e7effc", "#1c5fd4"),
    "held": ("#fbf1de", "#8f5700"),
    "completed": ("#efedf7", "#6a5fa8"),
    "blocked": _QUIET,
    "abandoned": _QUIET,
    "failed": _TROUBLE,
    "aborted": _TROUBLE,
    "invalid": _TROUBLE,
}


def label(task: Task, state: State) -> list[str]:
    """The lines of a node. The state is there in words, so that colour is not needed."""
    subject = _printable(task.subject)
    lines = textwrap.wrap(subject, 36, break_on_hyphens=False)
    return [*_isolated(lines, subject), f"{title(task.id)} · {state.replace('_', ' ')}"]


def title(text: str) -> str:
    """A short text, such as a phase, as one line."""
    return _isolated([_printable(text)], text)[0]


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS_AND_MARKS else " " for c in text)


def _isolated(lines: list[str], whole: str) -> list[str]:
    """Give each line the direction of the whole text, which a drawing takes for left to right."""
    classes = () if whole.isascii() else map(unicodedata.bidirectional, whole)
    strong = [kind for kind in classes if kind in ("L", "R", "AL")]
    if set(strong) <= {"L"}:
        return lines
    opening = _LEFT_TO_RIGHT if strong[0] == "L" else _RIGHT_TO_LEFT
    return [f"{opening}{line}{_END_OF_ISOLATE}" for line in lines]


def phases(data: ExportData) -> dict[str | None, list[Task]]:
    found: dict[str | None, list[Task]] = {}
    for task in data.tasks:
        found.setdefault(task.phase, []).append(task)
    return found


def arrows(data: ExportData) -> Iterator[tuple[str, str, bool]]:
    """What comes first, what waits for it, and whether that is its parent."""
    for task in data.tasks:
        yield from ((blocker, task.id, False) for blocker in task.blocked_by)
        if task.parent:
            yield task.id, task.parent, True


def caveats(tasks: list[Task], content: str) -> list[str]:
    return ["A diagram cannot be imported again."]
