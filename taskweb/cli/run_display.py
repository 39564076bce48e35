"""A run in the terminal: progress on stderr, and the summary on stdout."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import click

from graphstore.display.failures import gist
from graphstore.records.attempts import Attempt
from graphstore.results import TaskView
from graphstore.runner.report import Line, Preview, Report, RunObserver
from graphstore.runner.transcript import plain
from taskweb.cli.live_display import can_redraw, footer, styled
from taskweb.cli.text import count, duration, fit, line

if TYPE_CHECKING:
    from rich.live import Live

LISTED = 20  # A summary lists this many tasks of each kind.
LONGEST_LINE = 4_000
_COLOURS = {"completed": "green", "failed": "red", "waiting": "magenta"}
_DECISIONS = {
    "permission": "taskweb show {0}, then taskweb answer {0} CHOICE",
    "question": "taskweb show {0}, then taskweb answer {0} TEXT or taskweb approve {0}",
    "review": "taskweb diff {0}, then taskweb approve {0} or taskweb send-back {0} TEXT",
}


@dataclass
class RunningTask:
    task: TaskView
    since: float
    last_line: str = ""
    open_line: str = ""


class RunDisplay(RunObserver):
    """A line for each event. A terminal also has what is running, redrawn beneath them."""

    def __init__(self, watching: bool, verbose: bool) -> None:
        self._watching = watching
        self._verbose = verbose
        self._colour = click.get_current_context().color
        self._running: dict[str, RunningTask] = {}
        self._done = 0
        self._left = 0
        self._waiting = ""
        self._changed = threading.Condition()
        self._live: Live | None = None
        self._shown = ExitStack()

    def __enter__(self) -> Self:
        if can_redraw(sys.stderr):
            # rich's own refreshes could come in the middle of printing a line, and erase it.
            self._live = self._shown.enter_context(footer(auto_refresh=False))
            threading.Thread(target=self._redraw, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._changed, suppress(OSError):  # The terminal may have gone.
            self._live = None
            self._changed.notify()
            self._shown.close()

    def started(self, task: TaskView, attempt: int) -> None:
        with self._changed:
            self._running[task.id] = RunningTask(task, time.monotonic())
            if self._live:
                self._changed.notify()
            elif _only_merges(task):
                self._write(f"merging    {_title(task)}")
            else:
                again = f" (attempt {attempt})" if attempt > 1 else ""
                self._write(f"started    {_title(task)}{again}")

    def printed(self, task: TaskView, text: str) -> None:
        with self._changed:
            running = self._running[task.id]
            whole, newline, rest = (running.open_line + text).rpartition("\n")
            running.open_line = rest[-LONGEST_LINE:]
            if last := whole.rstrip()[-LONGEST_LINE:].rpartition("\n")[2]:
                running.last_line = last
            if self._verbose and newline:
                self._write(*(f"{task.id} | {line(said)}" for said in plain(whole).split("\n")))

    def ended(self, task: TaskView, attempt: Attempt) -> None:
        with self._changed:
            if self._running[task.id].open_line:
                self.printed(task, "\n")
            took = _elapsed(time.monotonic() - self._running.pop(task.id).since)
            self._done += attempt.outcome == "completed"
            word = click.style(attempt.outcome.ljust(9), fg=_COLOURS.get(attempt.outcome, "yellow"))
            why = _why(attempt.reason, asks=attempt.outcome == "waiting")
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

    def _write(self, *lines: str) -> None:
        with suppress(OSError):  # A terminal that has gone must not end the work.
            if self._live:
                self._live.console.print(styled(lines), soft_wrap=True)
            else:
                click.echo("\n".join(lines), err=True, color=self._colour)

    def _redraw(self) -> None:
        """With nothing running there is no clock to redraw, so this sleeps until told."""
        with self._changed, suppress(OSError):
            while live := self._live:
                live.update(styled(self._board(live.console.height)), refresh=True)
                self._changed.wait(0.25 if self._running else None)

    def _board(self, height: int) -> list[str]:
        shown = list(self._running.values())[: max(height - 3, 0)]
        waiting = max(self._left - len(self._running), 0)
        tally = f"{self._done:,} completed, {len(self._running)} running, {waiting:,} left."
        return [*map(_row, shown), click.style(f"{tally} {self._waiting}", bold=True)]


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
    resumable = any(task.resumes for task in report.aborted)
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
        yield f"  {_title(task)}{_why(task.why, asks=bool(task.request))}"
        if task.kept:
            yield f"    kept at {line(task.kept)}"
        if task.request:
            yield f"    {_DECISIONS[task.request].format(task.id)}"
    if lines[most:]:
        yield f"  and {len(lines) - most:,} more, which --json lists"


def _row(running: RunningTask) -> str:
    title = f"{_title(running.task)} ({_elapsed(time.monotonic() - running.since)})"
    said = line(plain(running.open_line or running.last_line)).strip()
    word = "merging" if _only_merges(running.task) else "running"
    return f"{click.style(word, fg='blue')}    {title}  {click.style(said, dim=True)}"


def _only_merges(task: TaskView) -> bool:
    """No command starts for work that a person has approved."""
    return task.work is not None and task.work.approved


def _title(task: TaskView | Line) -> str:
    return f"{task.id} {fit(line(task.subject), 60)}"


def _why(text: str | None, asks: bool) -> str:
    """A question is read from its start, and a failure from its end."""
    if not text:
        return ""
    short = fit(line(text.partition("\n")[0]), 200) if asks else line(gist(text))
    return f": {short}"


def _elapsed(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 10 else duration(seconds)
