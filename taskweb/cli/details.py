"""One task in full."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec

from taskweb.cli.rows import badge, dim, heading, paint
from taskweb.cli.text import block, columns, line, listed, moment, wrap

if TYPE_CHECKING:
    from graphstore.results import TaskSource, TaskView

_LABEL = 12
_IDS = 100


def details(task: "TaskView") -> Iterator[str]:
    yield from map(heading, wrap(f"{task.id}  {line(task.subject)}", columns()))
    state = task.look
    yield dim("State".ljust(_LABEL)) + paint(badge(state), state)
    for label, value in _facts(task).items():
        for number, text in enumerate(wrap(line(value), columns() - _LABEL) if value else ()):
            yield dim(("" if number else label).ljust(_LABEL)) + text
    for title, passage in _passages(task):
        if passage:
            yield ""
            yield from map(heading, wrap(line(title), columns()))
            yield from paragraphs(passage)


def paragraphs(text: str, indent: str = "  ") -> Iterator[str]:
    for written in block(text).expandtabs(4).split("\n"):
        yield from ((indent + part).rstrip() for part in wrap(written, columns() - len(indent)))


def _facts(task: "TaskView") -> dict[str, str | None]:
    def when(milliseconds: int | None) -> str | None:
        return moment(milliseconds) if milliseconds else None

    return {
        "Why": task.why or task.damage,
        "Source": _place(task.source) if task.source else None,
        "Owner": task.owner,
        "Kept work": (task.work.place or task.work.commit) if task.work else None,
        "Waits for": listed(task.waiting_on, _IDS),
        "Came after": listed([i for i in task.blocked_by if i not in task.waiting_on], _IDS),
        "Implied": None if task.source else listed(task.implied_blockers, _IDS),
        "Blocks": listed(task.blocks, _IDS),
        "Parent": task.parent,
        "Children": listed(task.children, _IDS),
        "Priority": str(task.priority),
        "Labels": ", ".join(task.labels),
        "Phase": task.phase,
        "Metadata": msgspec.json.encode(task.metadata).decode() if task.metadata else None,
        "Created": when(task.created_at),
        "Started": when(task.started_at),
        "Completed": when(task.completed_at),
        "Lease ends": when(task.lease_expires_at),
        "Version": str(task.version),
        "Kept in": "the archive" if task.archived else "the history" if task.gone else None,
        "Notice": task.notice,
    }


def _passages(task: "TaskView") -> Iterator[tuple[str, str | None]]:
    if request := task.request:
        choices = "".join(f"\n- {choice}" for choice in request.choices)
        title = f"{request.kind.title()} from {request.asked_by}, {moment(request.asked_at)}"
        yield title, request.text + choices
    for ancestor in task.ancestors:
        yield (
            f"Part of {ancestor.id} “{ancestor.subject}”",
            ancestor.description or "(no description)",
        )
    yield "Description", task.description
    if place := task.source:
        yield "Where its edges come from", "\n".join(_origins(place))
        yield "How it was read", "\n".join(place.remarks)
    for earlier in task.inputs:
        yield f"Result of {earlier.id} “{earlier.subject}”", earlier.result
    for note in task.notes:
        source = filter(None, (note.author, moment(note.time) if note.time else None))
        yield ", ".join(("Note", *source)), note.text
    yield "Result", task.result
    yield "Reason", task.reason
    which = "the attempt before" if task.status == "failed" else "the last attempt"
    yield f"Why {which} failed", task.failure


def _place(source: "TaskSource") -> str:
    """Terminals and editors open a file at a line when it is written like this."""
    return f"{source.file}:{source.line}" if source.line else source.file


def _origins(source: "TaskSource") -> Iterator[str]:
    by_origin = defaultdict(list)
    for blocker, origin in source.edges.items():
        by_origin[origin].append(blocker)
    for origin, blockers in by_origin.items():
        stated = f"Stated on line {origin.line}." if origin.line else "Stated in its file."
        yield f"{listed(blockers, _IDS)}: {f'Implied. {origin.rule}' if origin.rule else stated}"
