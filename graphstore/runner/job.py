"""One attempt at a task: have it done, check the work, and tell the store."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.records.attempts import Assignment, Attempt
from graphstore.redaction import redact, secrets_in
from graphstore.results import TaskView
from graphstore.runner import prompt
from graphstore.runner.backoff import QUICK
from graphstore.runner.call_queue import CallQueue
from graphstore.runner.drivers import Driver, JobHandle
from graphstore.runner.execution import AttemptEnded, Execution, TimeLimits
from graphstore.runner.git import GitError
from graphstore.runner.job_activity import JobActivity
from graphstore.runner.lease_renewer import LeaseRenewer
from graphstore.runner.process import end_marked
from graphstore.runner.publisher import Publisher
from graphstore.runner.report import RunObserver
from graphstore.runner.settings import Settings
from graphstore.runner.store_calls import Reporter
from graphstore.runner.transcript import Transcript
from graphstore.runner.watchdog import Watchdog

QUESTION_GRACE = 15  # seconds for a command to end by itself once its agent has asked a question
INTERRUPTED = "Interrupted: "  # begins the reason of a task that the runner has aborted


class RunContext(NamedTuple):
    """What all the jobs of a run share."""

    store: Client
    settings: Settings
    observer: RunObserver
    watchdog: Watchdog
    calls: CallQueue
    publisher: Publisher
    driver: Driver


class Job:
    """Runs in the runner's own folder. `WorktreeJob` adds what a worktree needs."""

    def __init__(
        self, context: RunContext, assignment: Assignment, secrets: Sequence[str] = ()
    ) -> None:
        assert assignment.task
        store, settings, task = context.store, context.settings, assignment.task
        self.task = task
        self.attempt = assignment.attempt
        self.context = context
        self.reporter = Reporter(store, task, self.attempt, context.observer.remarked)
        self.patch: Path | None = None
        self.got_nowhere = False  # it failed as any other task might, such as on a spent quota
        self.postponed = False  # its work could not be merged, through no fault of its own
        self.cut_off = False  # it was stopped only because its lease could not be renewed in time
        self._mark = context.watchdog.new_mark()
        self._executions = count()
        self._briefing = task  # the task as the agent is told of it
        self._task_changed = threading.Event()
        address = settings.address or store.location
        self._environment = prompt.environment(task, self.attempt, address, store.agent)
        self._secrets = secrets_in(self._environment, also=[*secrets, *settings.secrets])
        self.activity = JobActivity(task, self.attempt, self._secrets, context.publisher.wake)
        echoes = partial(context.observer.printed, task), self.activity.printed
        self._transcript = Transcript(self._secrets, echoes, self.reporter.warn_if_storage_fails)
        self._renewer = LeaseRenewer(store, task, self.attempt, settings.lease, self._transcript)
        self._remark = self._transcript.remark
        self._result: str | None = None
        self._finished = False  # the agent's part is done, and need not be done again
        self._began = math.inf  # when the command began
        self._asked_at = math.inf
        self._stopped: AttemptEnded | None = None

    @property
    def past_startup(self) -> bool:
        """Whether its command has lasted longer than one that fails at once."""
        return time.monotonic() - self._began > QUICK

    def stop(self, why: str) -> None:
        """Any thread may call this, and so may a signal handler."""
        self._stopped = self._stopped or AttemptEnded("aborted", INTERRUPTED + why)

    @property
    def waits_for_person(self) -> bool:
        return self.activity.record.phase == "waiting"

    def on_change(self, task: TaskView) -> None:
        """The task has changed in the store, and this job still holds it."""
        self._task_changed.set()
        if task.look == "question":
            self._asked_at = min(self._asked_at, time.monotonic())

    def run(self) -> Attempt:
        """Raises `TaskError` if the store cannot be told how it went."""
        with self._renewer.running(self.context.calls), self.context.publisher.job(self.activity):
            try:
                self._work()
                ending = AttemptEnded("completed")
            except AttemptEnded as ended:
                ending = ended
            except (GitError, OSError, TaskError) as error:
                ending = self._ending_for(error)
            if ending.outcome != "completed":  # Nothing may run on into the next attempt.
                end_marked(self._mark, lambda: self.reporter.hurried)
            ending = self._put_away(ending)
        aborted = ending.outcome == "aborted"
        result = None if aborted and not self._finished else self._result
        # A reason may quote git, whose hooks can print anything.
        reason = ending.reason and redact(ending.reason, self._secrets)
        return self.reporter.finish(
            outcome=ending.outcome, reason=reason, result=result, interrupted=aborted
        )

    def _work(self) -> None:
        settings = self.context.settings
        self._run_driver()
        if settings.verify:
            self._read_report()
            self._remark("Verifying")
            if failure := self._run_line("The check", settings.verify):
                self.got_nowhere = not self.past_startup
                raise AttemptEnded("failed", failure)
        if settings.review:
            raise self._for_review()

    def _put_away(self, ending: AttemptEnded) -> AttemptEnded:
        """Remove or keep what the attempt worked in. What is found there may change the ending."""
        return ending

    def _run_driver(
        self, root: Path | None = None, folder: Path | None = None, extra: Mapping[str, str] = {}
    ) -> None:
        context, settings = self.context, self.context.settings
        job = JobHandle(
            self._briefing,
            self.attempt,
            root or Path.cwd(),
            context.store,
            self.reporter,
            self.activity,
            self._secrets,
            self._task_changed,
            context.observer.remarked,
            context.calls.post,
        )
        execution = self._execution(folder, TimeLimits(settings.timeout, settings.idle_timeout))
        execution.environment = {**self._environment, **extra}
        self._began = time.monotonic()
        self.activity.begin("working")
        try:
            self._result = context.driver.work(job, execution)
        except AttemptEnded as ended:
            self.got_nowhere = ended.suspect and not self.past_startup
            raise

    def _run_line(
        self,
        name: str,
        line: str,
        folder: Path | None = None,
        superseded: Callable[[], bool] = lambda: False,
    ) -> str | None:
        """Run a line of shell, and return how it failed, if it did."""
        settings = self.context.settings
        execution = self._execution(folder, TimeLimits(settings.timeout))
        execution.superseded = superseded
        told = prompt.render(settings.template, self._briefing)
        try:
            with self.activity.during("checking" if line == settings.verify else "setting_up"):
                execution.run(name, ["/bin/sh", "-c", line], told)
        except AttemptEnded as ended:
            self._raise_if_stopped()
            return ended.reason
        return None

    def _execution(self, folder: Path | None, limits: TimeLimits) -> Execution:
        # Each program has its own mark, so giving up a check ends nothing that the agent started.
        return Execution(
            self.context.watchdog,
            f"{self._mark}{next(self._executions)}:",
            folder,
            self._environment,
            self._transcript,
            limits,
            self._stop_reason,
            lambda: self.reporter.hurried,
        )

    def _read_report(self) -> Attempt:
        """Read what the agent has told the store. A question ends the attempt here."""
        attempt = self.reporter.attempt(self.attempt) or Attempt(self.attempt, "", 0, "running")
        if attempt.asked:
            raise AttemptEnded("question")
        return attempt

    def _for_review(self) -> AttemptEnded:
        if self.context.settings.verify:
            return AttemptEnded("review", "The work is done and has passed the check.")
        return AttemptEnded("review", "The work is done. No check was run.")

    def _ending_for(self, error: Exception) -> AttemptEnded:
        """A full disk is no fault of the task's, so the next run takes it up again."""
        if isinstance(error, OSError):
            self.reporter.warn_if_storage_fails(TaskError.from_os_error(error))
        self.got_nowhere = not self.past_startup
        if self.reporter.disk_full:
            return AttemptEnded("aborted", f"{INTERRUPTED}the disk is full. {error}")
        return AttemptEnded("failed", str(error))

    def _raise_if_stopped(self) -> None:
        if stopped := self._stop_reason():
            raise stopped

    def _stop_reason(self) -> AttemptEnded | None:
        """The first reason to stop, which stands even if it later goes away."""
        if self._stopped:
            return self._stopped
        if self._renewer.refusal:
            self.stop(f"the claim could not be renewed. {self._renewer.refusal}")
        elif self._renewer.lapsed:
            self.cut_off = True
            self.stop("the store was out of reach for the whole lease.")
        elif time.monotonic() > self._asked_at + QUESTION_GRACE:
            self._stopped = AttemptEnded("question")
        return self._stopped
