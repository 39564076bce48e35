"""The socket's messages, encoded once for all who listen."""

from typing import Any

import msgspec

from graphstore.results import GraphView, Problem, Remarks, TaskView, Update

# A message stays well under the 1 MiB at which most WebSocket clients hang up.
MESSAGE_BYTES = 512 * 1024
PART_BYTES = 256 * 1024
TASKS_PER_PART = 1000
MOST_PROBLEMS = 500

_encode = msgspec.json.Encoder().encode


def change(seq: int, update: Update, problems: list[Problem], remarks: Remarks) -> str | None:
    """The message for an update, or None when it is too large for one.

    The problems and the remarks are those that the listeners have already.
    """
    message = {
        "type": "change",
        "seq": seq,
        "position": update.position,
        "tasks": update.tasks,
        "removed": update.removed,
        "gone": update.gone,
        "counts": update.counts,
        "events": update.events,
    }
    if update.problems != problems:
        message.update(_problems(update.problems))
    if update.remarks != remarks:
        message["remarks"] = update.remarks
    encoded = _encode(message)
    return encoded.decode() if len(encoded) <= MESSAGE_BYTES else None


def snapshot(seq: int, view: GraphView) -> list[str]:
    bodies: list[dict[str, Any]] = [{"tasks": part, "gone": []} for part in _parts(view.tasks)]
    first_gone, *more_gone = _parts(view.gone)
    bodies[0].update(
        _problems(view.problems), gone=first_gone, counts=view.counts, position=view.position
    )
    if view.remarks:
        bodies[0]["remarks"] = view.remarks
    bodies += [{"tasks": [], "gone": part} for part in more_gone]
    head = {"type": "snapshot", "seq": seq, "parts": len(bodies)}
    return [_encode({**head, "part": part, **body}).decode() for part, body in enumerate(bodies)]


def _problems(problems: list[Problem]) -> dict[str, Any]:
    return {"problems": problems[:MOST_PROBLEMS], "problems_total": len(problems)}


def _parts(tasks: list[TaskView]) -> list[msgspec.Raw]:
    """The tasks as encoded arrays, at least one, each small enough for a message."""
    if len(tasks) <= TASKS_PER_PART:
        encoded = _encode(tasks)
        if len(encoded) <= PART_BYTES or len(tasks) == 1:
            return [msgspec.Raw(encoded)]
    middle = len(tasks) // 2
    return _parts(tasks[:middle]) + _parts(tasks[middle:])
