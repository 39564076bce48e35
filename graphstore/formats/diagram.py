"""What the two diagram formats share."""

import textwrap
from collections.abc import Iterator

from graphstore.formats.plan import ExportData
from graphstore.task import State, Task

CARRIES = ("id", "subject", "status", "blocked_by", "parent", "phase")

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
    lines = textwrap.wrap(printable(task.subject), 36, break_on_hyphens=False)
    return [*lines, f"{printable(task.id)} · {state.replace('_', ' ')}"]


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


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


def caveats(tasks: list[Task]) -> list[str]:
    return ["A diagram cannot be imported again."]
