"""One attempt at a task: run the command, check its work, and tell the store."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from graphstore.attempts import Assignment, Attempt
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.redaction import secrets_in
from graphstore.runner import prompt
from graphstore.runner.backoff import QUICK
from graphstore.runner.git import GitError
from graphstore.runner.lease_renewer import LeaseRenewer
from graphstore.runner.process import Process, describe, end_marked
from graphstore.runner.report import Observer
from graphstore.runner.reporter import Reporter
from graphstore.runner.scope import INTERRUPTED
from graphstore.runner.settings import Settings
from graphstore.runner.transcript import Transcript
from graphstore.runner.watchdog import Watchdog

if TYPE_CHECKING:
    from graphstore.runner.worktrees.job import Repository

QUESTION_GRACE = 15  # seconds for a command to end by itself once its agent has asked a question
CUT_OFF = "the store was out of reach for the whole lease."

Outcome = Literal["completed", "failed", "aborted", "question", "review"]


class RunContext(NamedTuple):
    """What all the jobs of a run share."""

    store: Client
    settings: Settings
    observer: Observer
    watchdog: Watchdog
    repository: "Repository | None"

    def claim(self, **choice: Any) -> Assignment:
        lease, worktrees = self.settings.lease, self.repository is not None
        return self.store.start_run(lease, self.watchdog.name, worktrees=worktrees, **choice)


class AttemptEnded(Exception):
    """How an attempt ends. It is raised to end one short of completion."""

    def __init__(self, outcome: Outcome, reason: str | None = None) -> None:
        self.outcome = outcome
        self.reason = reason


class Job:
    """Runs in the runner's own folder. `WorktreeJob` adds what a worktree needs."""

    def __init__(self, context: RunContext, assignment: Assignment) -> None:
        assert assignment.task
        store, settings, task = context.store, context.settings, assignment.task
        self.task = task
        self.attempt = assignment.attempt
        self.context = context
        self.reporter = Reporter(store, task, self.attempt, context.observer.remarked)
        self.patch: Path | None = None
        self.got_nowhere = False  # it came to nothing in a way that any other task might, too
        self.postponed = False  # its work could not be merged, through no fault of its own
        self._mark = context.watchdog.new_mark()
        self._executions = count()
        self._prompt = prompt.render(settings.template, task)
        address = settings.address or store.location
        self._environment = prompt.environment(task, self.attempt, address, store.agent)
        copied = context.repository.worktrees.copied.secrets if context.repository else []
        self._secrets = secrets_in(self._environment, also=copied)
        echo = partial(context.observer.printed, task)
        self._transcript = Transcript(self._secrets, echo, self.reporter.warn_if_disk_full)
        self._renewer = LeaseRenewer(store, task, self.attempt, settings.lease, self._transcript)
        self._remark = self._transcript.remark
        self._result: str | None = None
        self._finished = False  # the agent's part is done, and need not be done again
        self._began = math.inf  # when the command did
        self._asked_at = math.inf
        self._stopped: AttemptEnded | None = None

    @property
    def cut_off(self) -> bool:
        """Whether it was stopped only because its lease could not be renewed in time."""
        return self._stopped is not None and self._stopped.reason == INTERRUPTED + CUT_OFF

    @property
    def past_startup(self) -> bool:
        """Whether its command has lasted longer than one that fails at once."""
        return time.monotonic() - self._began > QUICK

    def stop(self, why: str) -> None:
        """Any thread may call this, and so may a signal handler."""
        self._stopped = self._stopped or AttemptEnded("aborted", INTERRUPTED + why)

    def on_question(self) -> None:
        self._asked_at = min(self._asked_at, time.monotonic())

    def run(self) -> Attempt:
        """Raises `TaskError` if the store cannot be told how it went."""
        with self._renewer:
            try:
                self._work()
                ending = AttemptEnded("completed")
            except AttemptEnded as ended:
                ending = ended
            except (GitError, OSError, TaskError) as error:
                ending = self._ending_for(error)
            if ending.outcome != "completed":  # before another attempt can begin
                end_marked(self._mark, lambda: self.reporter.hurried)
            ending = self._put_away(ending)
        unfinished = ending.outcome == "aborted" and not self._finished
        result = None if unfinished else self._result
        return self.reporter.finish(outcome=ending.outcome, reason=ending.reason, result=result)

    def _work(self) -> None:
        settings = self.context.settings
        self._run_command()
        if settings.verify:
            self._read_report()
            self._remark("Verifying")
            try:
                self._execute("The check", shell(settings.verify))
            except AttemptEnded:
                self.got_nowhere = not self.past_startup
                raise
        if settings.review:
            raise self._for_review()

    def _put_away(self, ending: AttemptEnded) -> AttemptEnded:
        return ending

    def _run_command(self, folder: Path | None = None, extra: Mapping[str, str] = {}) -> None:
        self._began = time.monotonic()
        try:
            command = self.context.settings.command
            self._result = self._execute("The command", command, folder, extra=extra)
        except AttemptEnded as ended:
            self.got_nowhere = ended.outcome == "failed" and not self.past_startup
            raise

    def _execute(
        self,
        name: str,
        command: Sequence[str],
        folder: Path | None = None,
        superseded: Callable[[], bool] = bool,
        extra: Mapping[str, str] = {},
    ) -> str:
        """Run a command to success, and return the end of what it printed."""
        timeout = self.context.settings.timeout
        deadline = time.monotonic() + (timeout or math.inf)
        # A mark of its own, so that giving up one check ends nothing that the agent left running.
        mark = f"{self._mark}{next(self._executions)}:"
        setup = (mark, self._prompt, folder, {**self._environment, **extra})
        self._raise_if_stopped()
        with Process(self.context.watchdog, command, *setup, self._transcript.feed) as process:
            status = process.wait(
                lambda: self._stop_reason() or superseded() or time.monotonic() > deadline,
                lambda: self.reporter.hurried,
            )
        output, errors = self._transcript.take_endings()
        if status == 0:
            return output or errors
        self._raise_if_stopped()
        if status is not None:
            how = describe(status)
        else:
            how = "was given up" if superseded() else f"timed out after {timeout:g} s"
        raise AttemptEnded("failed", paragraphs(f"{name} {how}.", output, errors))

    def _read_report(self) -> Attempt:
        """What the agent has told the store. A question ends the attempt here."""
        attempt = self.reporter.attempt(self.attempt) or Attempt(self.attempt, "", 0, "running")
        if attempt.asked:
            raise AttemptEnded("question")
        return attempt

    def _for_review(self) -> AttemptEnded:
        checked = " and has passed the check" if self.context.settings.verify else ""
        return AttemptEnded("review", f"The work is done{checked}.")

    def _ending_for(self, error: Exception) -> AttemptEnded:
        """A full disk is no fault of the task's, so the next run takes it up again."""
        if isinstance(error, OSError):
            self.reporter.warn_if_disk_full(TaskError.from_os_error(error))
        self.got_nowhere = not self.past_startup
        if self.reporter.disk_full:
            return AttemptEnded("aborted", f"{INTERRUPTED}the disk is full. {error}")
        return AttemptEnded("failed", str(error))

    def _raise_if_stopped(self) -> None:
        if obstacle := self._stop_reason():
            raise obstacle

    def _stop_reason(self) -> AttemptEnded | None:
        """The first reason to stop, which stands even if it later goes away."""
        if self._renewer.refusal:
            self.stop(f"the claim could not be renewed. {self._renewer.refusal}")
        elif self._renewer.lapsed:
            self.stop(CUT_OFF)
        elif time.monotonic() > self._asked_at + QUESTION_GRACE:
            self._stopped = self._stopped or AttemptEnded("question")
        return self._stopped


def shell(line: str) -> list[str]:
    return ["/bin/sh", "-c", line]


def paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
