"""A run in the terminal: progress on stderr, and the summary on stdout."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import click

from graphstore.attempts import Attempt
from graphstore.results import TaskView
from graphstore.runner.report import Line, Observer, Preview, Report
from graphstore.runner.scope import INTERRUPTED
from graphstore.runner.transcript import plain
from taskweb.cli.text import count, duration, fit, line, width

LISTED = 20  # of each kind, in a summary
LONGEST_LINE = 4_000
_COLOURS = {"completed": "green", "failed": "red", "waiting": "magenta"}
_DECISIONS = {
    "question": "taskweb show {0}, then taskweb answer {0} TEXT or taskweb approve {0}",
    "review": "taskweb diff {0}, then taskweb approve {0} or taskweb send-back {0} TEXT",
}


@dataclass
class Activity:
    task: TaskView
    since: float
    said: str = ""  # its last whole line
    saying: str = ""


class Screen(Observer):
    """A line for each event. A terminal also has what is running, redrawn beneath them."""

    def __init__(self, watching: bool, verbose: bool) -> None:
        self._watching = watching
        self._verbose = verbose
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._colour = click.get_current_context().color
        self._running: dict[str, Activity] = {}
        self._done = 0
        self._left = 0
        self._waiting = ""
        self._drawn = 0  # lines to erase before the next write
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        if self._live:
            threading.Thread(target=self._tick, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._changed:
            self._live = False
            self._write()
            self._changed.notify()

    def started(self, task: TaskView, attempt: int) -> None:
        with self._changed:
            self._running[task.id] = Activity(task, time.monotonic())
            again = f" (attempt {attempt})" if attempt > 1 else ""
            self._write(*([] if self._live else [f"started    {_title(task)}{again}"]))
            self._changed.notify()

    def printed(self, task: TaskView, text: str) -> None:
        with self._changed:
            activity = self._running[task.id]
            whole, newline, rest = (activity.saying + text).rpartition("\n")
            activity.saying = rest[-LONGEST_LINE:]
            activity.said = whole.rstrip()[-LONGEST_LINE:].rpartition("\n")[2] or activity.said
            if self._verbose and newline:
                self._write(*(f"{task.id} | {line(said)}" for said in plain(whole).split("\n")))

    def ended(self, task: TaskView, attempt: Attempt) -> None:
        with self._changed:
            if self._running[task.id].saying:
                self.printed(task, "\n")
            took = _elapsed(time.monotonic() - self._running.pop(task.id).since)
            self._done += attempt.outcome == "completed"
            word = click.style(attempt.outcome.ljust(9), fg=_COLOURS.get(attempt.outcome, "yellow"))
            why = f": {_gist(attempt.reason)}" if attempt.reason else ""
            self._write(f"{word}  {_title(task)} ({took}){why}")

    def progressed(self, unfinished: int, awaited: list[TaskView]) -> None:
        with self._changed:
            self._left, former = unfinished, self._waiting
            self._waiting = "" if self._running else self._wait(awaited)
            if self._live:
                self._changed.notify()
            elif self._waiting not in ("", former):
                self._write(self._waiting)

    def remarked(self, message: str) -> None:
        with self._changed:
            self._write(click.style(line(message), fg="yellow"))

    def _wait(self, awaited: list[TaskView]) -> str:
        if awaited:
            held = [f"{task.id} ({line(task.owner or 'no owner')})" for task in awaited[:3]]
            return f"Waiting for {', '.join(held)}{' and others' if awaited[3:] else ''}."
        return "Watching for work. Ctrl-C stops." if self._watching else ""

    def _tick(self) -> None:
        """With nothing running there is no clock to redraw, so it sleeps until told."""
        with self._changed:
            while self._live:
                self._write()
                self._changed.wait(0.25 if self._running else None)

    def _write(self, *lines: str) -> None:
        board = self._board() if self._live else []
        erase = f"\r\x1b[{self._drawn}A\x1b[J" if self._drawn else ""
        self._drawn = len(board)
        with suppress(OSError):  # a terminal that has gone must not end the work
            sys.stderr.write(erase)
            text = "".join(f"{row}\n" for row in (*lines, *board))
            click.echo(text, err=True, nl=False, color=self._colour)

    def _board(self) -> list[str]:
        columns, rows = 80, 24
        with suppress(OSError):
            size = os.get_terminal_size(sys.stderr.fileno())
            columns, rows = size.columns or columns, size.lines or rows
        shown = list(self._running.values())[: max(rows - 3, 0)]
        waiting = max(self._left - len(self._running), 0)
        tally = f"{self._done:,} completed, {len(self._running)} running, {waiting:,} left."
        footer = fit(f"{tally} {self._waiting}", columns - 1)
        return [*(_row(a, columns - 1) for a in shown), click.style(footer, bold=True)]


def summary(report: Report) -> Iterator[str]:
    kinds = {
        "waiting for a person": report.waiting,
        "failed": report.failed,
        "aborted": report.aborted,
        "in other hands": report.elsewhere,
        "not started": report.not_started,
    }
    patches = [done for done in report.completed if done.kept]
    yield from _listing("Patches", patches, len(patches))
    for kind, lines in kinds.items():
        yield from _listing(kind.capitalize(), lines)
    others = "".join(f", {len(lines):,} {kind}" for kind, lines in kinds.items() if lines)
    tally = f"{count(len(report.completed), 'task')} completed{others}"
    idle = report.ok and not report.completed
    yield "Nothing is left to run." if idle else f"{tally} in {_elapsed(report.seconds)}."
    if report.error:
        yield f"The run was cut short. {line(report.error)}"
    if report.branch and report.completed:
        yield f"The work is on the branch {line(report.branch)}."
    resumable = any((task.why or "").startswith(INTERRUPTED) for task in report.aborted)
    if report.failed:
        first = report.failed[0].id
        yield f"See why with `taskweb output {first}`. Put it back with `taskweb retry {first}`."
    elif resumable or (report.interrupted and not report.ok):
        yield "Run the same command again to resume."
    if report.waiting:
        yield "Once a person has decided, run the same command again."


def preview(plan: Preview) -> Iterator[str]:
    for number, wave in enumerate(plan.waves, 1):
        yield from _listing(f"Wave {number}", wave, len(wave))
    yield from _listing("Waiting for a person", plan.waiting, len(plan.waiting))
    yield from _listing("Could not start", plan.not_started, len(plan.not_started))
    tasks = count(sum(map(len, plan.waves)), "task")
    yield f"{tasks} would run, in {count(len(plan.waves), 'wave')}."
    if plan.review and plan.waves:
        yield "With --review, a task waits for approval before its dependants can start."
    if plan.copies:
        yield f"Later rounds would add {count(plan.copies, 'task')}."


def _listing(heading: str, lines: Sequence[Line], most: int = LISTED) -> Iterator[str]:
    if lines:
        yield click.style(heading, bold=True)
    for task in lines[:most]:
        yield f"  {_title(task)}{f': {_gist(task.why)}' if task.why else ''}"
        if task.kept:
            yield f"    kept at {line(task.kept)}"
        if task.request:
            yield f"    {_DECISIONS[task.request].format(task.id)}"
    if lines[most:]:
        yield f"  and {len(lines) - most:,} more, which --json lists"


def _row(activity: Activity, room: int) -> str:
    clock = _elapsed(time.monotonic() - activity.since)
    title = fit(f"{_title(activity.task)} ({clock})", room - 11)
    said = line(plain(activity.saying or activity.said)).strip()
    latest = click.style(fit(f"  {said}", room - 11 - width(title)), dim=True)
    return f"{click.style('running', fg='blue')}    {title}{latest}"


def _title(task: TaskView | Line) -> str:
    return f"{task.id} {fit(line(task.subject), 60)}"


def _gist(reason: str) -> str:
    return fit(line(reason.partition("\n")[0]), 200)


def _elapsed(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 10 else duration(seconds)
