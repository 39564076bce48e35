"""A task on one line: its mark, its id, its subject, and what there is to say about it."""

import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from graphstore.display.failures import gist
from graphstore.task import FINISHED
from taskweb.cli.context import WarningLine, warn
from taskweb.cli.text import UNLIMITED, columns, count, duration, fit, line, listed, pad, width

if TYPE_CHECKING:
    from graphstore.results import Problem, TaskPage, TaskView

# Each state's mark and colour. Red is for trouble, so an ordinary blocked task has none.
STATE_STYLES = {
    "in_progress": ("●", "cyan"),
    "ready": ("○", "green"),
    "blocked": ("·", None),
    "held": ("‖", "yellow"),
    "permission": ("?", "yellow"),
    "question": ("?", "yellow"),
    "review": ("◆", "yellow"),
    "stuck": ("!", "red"),
    "stale": ("●", "yellow"),
    "failed": ("✗", "red"),
    "aborted": ("✗", "red"),
    "invalid": ("?", "red"),
    "completed": ("✓", None),
    "abandoned": ("-", None),
}

# These are made once, because a long listing dims thousands of pieces.
_DIM, _RESET = click.style("", dim=True, reset=False), click.style("")
_NARROW = 60
_LEAST_SUBJECT = 32
_WIDEST_SUBJECT = 72
_PROBLEMS_SHOWN = 5


def paint(text: str, state: str) -> str:
    return click.style(text, fg=STATE_STYLES[state][1], dim=state in FINISHED or None)


def dim(text: str) -> str:
    return f"{_DIM}{text}{_RESET}" if text else ""


def heading(text: str) -> str:
    return click.style(text, bold=True)


def badge(state: str) -> str:
    return f"{STATE_STYLES[state][0]} {state.replace('_', ' ')}"


def named(task: "TaskView") -> str:
    return f"{task.id} “{fit(line(task.subject), _WIDEST_SUBJECT)}”"


def remark(task: "TaskView") -> str:
    """Why a task waits, who has it, or what went wrong."""
    if task.request:
        return fit(line(task.request.text), _WIDEST_SUBJECT)
    match task.state:
        case "blocked" | "held":
            why = task.why or f"waits for {listed(task.waiting_on)}"
            text = why[0].lower() + why[1:].removesuffix(".")
        case "in_progress":
            since = task.started_at and f", {duration(time.time() - task.started_at / 1000)}"
            text = f"{task.owner or 'no owner'}{since or ''}"
        case "ready":
            text = f"for {task.owner}" if task.owner else ""
        case "completed":
            text = ""
        case _:
            text = task.damage or gist(task.reason or "")
    return line(text)


def full_remark(task: "TaskView") -> str:
    """The remark, for places where no column names the state."""
    state, text = task.look, remark(task)
    if state in ("in_progress", "ready", "blocked", "held", "completed"):
        return text
    return f"{state}: {text}" if text else state


def outcome(verb: str, task: "TaskView") -> str:
    """What was done to a task, and where that leaves it."""
    if task.notice:
        warn(task.notice)
    return f"{verb} {named(task)}: {_standing(task)}."


def _standing(task: "TaskView") -> str:
    state, why = task.look, remark(task).removesuffix(".")
    word = paint(state.replace("_", " "), state)
    if task.state == "held" and task.work and task.work.approved:
        return "a runner with worktrees merges it next"
    if state == "held" and task.hold:
        return f"{word}: {line(task.hold).removesuffix('.')}"
    return f"{word} ({why})" if why else word


def subject(task: "TaskView", text: str) -> str:
    return dim(text) if task.state in FINISHED else text


def beside(task: "TaskView", note: str, room: int) -> tuple[str, str]:
    """The subject and the note on one line or, where that is too tight, the note apart."""
    text = line(task.subject)
    spare = room - min(width(note), room // 2) - 2
    if not note or spare < min(width(text), _LEAST_SUBJECT):
        return subject(task, fit(text, room)), dim(fit(note, room))
    return _joined(task, fit(text, spare), note, room), ""


def table(tasks: Sequence["TaskView"], indent: str = "") -> Iterator[str]:
    total = columns()
    ids = max((len(task.id) for task in tasks), default=0)
    states = {task.look for task in tasks}
    badges = 1 if total < _NARROW else max((len(badge(state)) for state in states), default=0)
    marks = {state: paint(badge(state)[:badges].ljust(badges), state) for state in states}
    lead = len(indent) + ids + badges + 4
    notes = [_notes(task, named_state=badges > 1) for task in tasks]
    room = max(total - lead, 8)
    align = _alignment(tasks, notes, room)
    for task, note in zip(tasks, notes, strict=True):
        first, second = _in_columns(task, note, room, align) if align else beside(task, note, room)
        yield f"{indent}{task.id.rjust(ids)}  {marks[task.look]}  {first}"
        if second:
            yield " " * lead + second


def listing(page: "TaskPage", empty: str) -> Iterator[str]:
    yield from table(page.tasks) if page.tasks else [empty]
    if len(page.tasks) < page.total:
        onward = f", or go on with --cursor {page.next_cursor}" if page.next_cursor else ""
        yield WarningLine(f"Showing {len(page.tasks):,} of {page.total:,}. Raise --limit{onward}.")
    yield from warnings(page.problems)


def warnings(problems: Sequence["Problem"]) -> Iterator[WarningLine]:
    """Damage is never passed over in silence."""
    for problem in problems[:_PROBLEMS_SHOWN]:
        yield WarningLine(f"! {problem.message}")
    if problems:
        yield WarningLine(f"{count(len(problems), 'problem')}: `taskweb doctor` says what to do.")


def _notes(task: "TaskView", named_state: bool) -> str:
    urgency = f"P{task.priority}" if task.priority != 2 and task.state not in FINISHED else ""
    labels = line(" ".join(f"#{label}" for label in task.labels))
    said = remark(task) if named_state else full_remark(task)
    return "  ".join(filter(None, (said, urgency, labels)))


def _alignment(tasks: Sequence["TaskView"], notes: list[str], room: int) -> int | None:
    """The width of the subjects' column, if there is room for the notes to have one too."""
    longest = min(max((width(line(t.subject)) for t in tasks), default=0), _WIDEST_SUBJECT)
    spare = room - min(max(map(width, notes), default=0), room * 2 // 5) - 2
    return min(longest, spare) if spare >= min(longest, _LEAST_SUBJECT) else None


def _in_columns(task: "TaskView", note: str, room: int, align: int) -> tuple[str, str]:
    if not note:
        return beside(task, note, room)
    text = line(task.subject)
    piped = room > UNLIMITED // 2
    return _joined(task, pad(text, max(align, width(text)) if piped else align), note, room), ""


def _joined(task: "TaskView", text: str, note: str, room: int) -> str:
    return f"{subject(task, text)}  {dim(fit(note, room - width(text) - 2))}"
