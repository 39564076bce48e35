"""A list of steps as someone typed it: where it should go, and what tasks it makes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphstore import limits
from graphstore.checklist.results import Destination
from graphstore.errors import TaskError
from graphstore.limits import environment_settings
from graphstore.operations.editing import NewTask

_OPENING = re.compile(
    r"(?:[-*+•]\s+)?(?:\[ ?\]\s*)?(?:(?:step\s+)?(\d{1,6})[.):]\s+)?(?:\[ ?\]\s*)?", re.I
)
_ONE = r"(?:steps?\s+)?(?:\d{1,6}|#\w[\w.-]*?)"
# In "Retry after 3", the 3 is no step. Brackets, "step" or "#" say that it is.
_WAIT = re.compile(
    r"(?:[(\[]\s*(?:after|needs|requires)|\b(?:after|needs|requires)(?=\s+(?:step|#))"
    r"|[(\[]?\b(?:depends on|blocked by|waits for)):?\s+"
    rf"(?P<named>{_ONE}(?:\s*(?:,|&|and|, and)\s*{_ONE})*)\s*[)\]]?\.?$",
    re.I,
)


class Step(NamedTuple):
    text: str  # the step as typed, without its bullet or number
    subject: str  # the text without what it waits for
    number: int | None
    waits: list[str]  # the numbers of steps, and `#id` for tasks


def parse_steps(texts: Sequence[str]) -> list[Step]:
    lines = [line.strip() for text in texts for line in text.removeprefix("\ufeff").splitlines()]
    steps = [step for line in lines if (step := _parse(line)).text]
    if not steps:
        raise TaskError("invalid_arguments", "There are no steps. Give one or more, one a line.")
    return steps


def route(
    steps: list[Step], after: Sequence[str], wanted: Destination | None
) -> tuple[Destination, str]:
    """Where the steps go, and why."""
    most = int(environment_settings().todo_steps)
    counted = "there is 1 step" if len(steps) == 1 else f"there are {len(steps)} steps"
    dependent = bool(after) or any(step.waits for step in steps)
    if wanted:
        ignored = ", though it cannot enforce dependencies" * (dependent and wanted == "checklist")
        return wanted, f"that was asked for{ignored}"
    if dependent:
        return "graph", "there is a dependency"
    if len(steps) > most:
        return "graph", f"{counted}, more than {most}"
    return "checklist", f"{counted} and no dependency"


def drafts(steps: list[Step], after: Sequence[str]) -> list[NewTask]:
    """A numbered step waits for the numbered step before it, unless it names other steps."""
    keys = [f"step {place}" for place in range(1, len(steps) + 1)]
    numbered = {
        str(s.number): key for s, key in zip(steps, keys, strict=True) if s.number is not None
    }
    named = numbered or {str(place): key for place, key in enumerate(keys, 1)}
    found: list[NewTask] = []
    previous: list[str] = []
    for step, key in zip(steps, keys, strict=True):
        earlier = [_step_key(name, named, step) for name in step.waits if name[0] != "#"]
        if step.number is not None:
            earlier, previous = earlier or previous, [key]
        tasks = [name[1:] for name in step.waits if name[0] == "#"]
        found.append(
            NewTask(key=key, subject=step.subject, blocked_by=[*(earlier or after), *tasks])
        )
    return found


def _parse(line: str) -> Step:
    if len(line) > limits.SUBJECT_LENGTH:
        message = (
            f"The step {line[:40]!r}… is over {limits.SUBJECT_LENGTH:,} characters. Shorten it."
        )
        raise TaskError("invalid_arguments", message)
    opening = _OPENING.match(line)
    assert opening  # every part of it is optional
    text, number = line[opening.end() :], int(opening[1]) if opening[1] else None
    wait = _WAIT.search(text)
    if not wait or not (subject := text[: wait.start()].rstrip(" ,;-")):
        return Step(text, text, number, [])
    return Step(text, subject, number, re.findall(r"#\w[\w.-]*|\d+", wait["named"]))


def _step_key(number: str, named: dict[str, str], step: Step) -> str:
    if number not in named:
        message = f"{step.subject!r} waits for step {number}, and there is none."
        raise TaskError("invalid_arguments", f"{message} For a task in the store, write #{number}.")
    return named[number]
