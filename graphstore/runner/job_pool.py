"""The jobs that are running, a thread for each, and what became of the earlier ones."""

import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from graphstore.errors import TaskError
from graphstore.records.attempts import Assignment, Attempt
from graphstore.records.runners import Cause, Instruction
from graphstore.results import TaskView, Update
from graphstore.runner.backoff import TRIALS, Backoff
from graphstore.runner.controls import Budget, Controls, RunStatus
from graphstore.runner.job import INTERRUPTED, Job, RunContext
from graphstore.runner.process import end_marked
from graphstore.runner.report import Line
from graphstore.runner.resuming import was_interrupted

logger = logging.getLogger(__name__)

MOST_LOSSES = 3  # an agent that always gives its task back must not keep the run going for ever

NewJob = Callable[[RunContext, Assignment], Job]


class JobPool:
    """Only the scheduler's thread adds and removes jobs."""

    def __init__(self, context: RunContext, new_job: NewJob) -> None:
        self.jobs: dict[str, Job] = {}
        self.completed: list[Line] = []
        self.failed: set[str] = set()
        self.halted: str | None = None  # why the commands were stopped
        self.error: str | None = None  # why the run is cut short
        self._context = context
        self._settings = context.settings
        self._new_job = new_job
        self.controls = Controls(context.settings.slots, context.observer.remarked)
        self.budget = Budget(context.settings.budget, context.observer.remarked)
        self._backoff = Backoff(context.settings.backoff)
        self._backoff_reason = ""
        self._pause_confirmed = False
        self._filled_at = 0.0
        self._trial: Job | None = None  # the one job that a pause allows
        self._retries: dict[str, float] = {}  # when each task that was put back is due
        self._postponed: set[str] = set()  # tasks whose finished work could not be merged
        self._last_claims: dict[str, object] = {}  # for each task, the latest claim made here
        self._failures: Counter[str] = Counter()
        self._losses: Counter[str] = Counter()

    @property
    def closed(self) -> bool:
        return self.status.state == "finishing"

    @property
    def status(self) -> RunStatus:
        """Any thread may ask."""
        if self.error:
            return RunStatus("finishing", "error", self.error)
        if self.halted:
            cause: Cause = "error" if self.failed and self._settings.fail_fast else "stopped"
            return RunStatus("finishing", cause, f"It is stopping, because {self.halted}")
        asked = self.controls.status
        if self.budget.is_spent:
            # If it ended, a service manager would start it again with a new budget.
            stays = self._settings.watch and asked.state != "finishing"
            return RunStatus("paused" if stays else "finishing", "budget", self.budget.spent_reason)
        if self._pause_confirmed and not asked.cause:
            return RunStatus("paused", "failures", self._backoff_reason)
        return asked

    @property
    def may_start(self) -> bool:
        """A pause after failures still allows a trial now and then."""
        return self.status.cause in (None, "failures")

    @property
    def busy(self) -> int:
        """A task that waits for its retry keeps its slot, and so its place in the order."""
        return len(self.jobs) + len(self._retries)

    @property
    def _slots(self) -> int:
        """A job that waits for a person lends its slot, where another can work beside it.

        No more are lent than there are slots, or an unattended run would start every agent.
        """
        slots, settings = self.controls.job_count, self._settings
        if not settings.lends_slots:
            return slots
        return slots + min(sum(job.waits_for_person for job in self.jobs.values()), slots)

    @property
    def next_start_in(self) -> float | None:
        """Seconds until time alone may allow another start."""
        times = [self._backoff.next_trial_at, *self._retries.values()]
        if self._trial:  # The pause ends once the trial has lasted long enough.
            times.append(self._filled_at + 1)
        ahead = [moment for moment in times if moment > self._filled_at]
        return max(min(ahead) - time.monotonic(), 0) if ahead and self.may_start else None

    def fill(self, start: Callable[[], bool]) -> None:
        """Start all that may start. `start` starts the next chosen task, if there is one."""
        self._filled_at = time.monotonic()
        self.budget.announce_if_spent()
        slots = self._slots
        if self._trial and self._trial.past_startup:
            self._end_pause()
        if not self._backoff.paused:
            while self.may_start and (self._retry() or (self.busy < slots and start())):
                pass
            return
        barred = not self.may_start or self._trial or self._backoff.next_trial_at > self._filled_at
        # A task that has not failed yet tells more than one that has.
        if not barred and len(self.jobs) < slots and (start() or self._retry()):
            self._trial = next(reversed(self.jobs.values()))

    def start(self, **choice: Any) -> bool:
        """Claim a task and start a job on it. Return False if there is none to claim."""
        context, settings = self._named_context(), self._settings
        given_up = [task_id for task_id, losses in self._losses.items() if losses >= MOST_LOSSES]
        assignment = context.store.start_run(
            settings.lease,
            context.watchdog.name,
            # A task that was taken from a job may be ready again while its command is still ending.
            skip=[*self.jobs, *self._retries, *given_up],
            worktrees=settings.isolation is not None,
            **choice,
        )
        if assignment.task is None:
            return False
        job = self.jobs[assignment.task.id] = self._new_job(context, assignment)
        self._last_claims[job.task.id] = _claim_of(job.task)
        self.budget.add(job.activity)
        if self.halted:
            job.stop(self.halted)
        context.calls.spawn(partial(self._run, job), on_crash=partial(self.jobs.pop, job.task.id))
        return True

    def close(self, why: str) -> None:
        """Start nothing more, but let the commands that are running end."""
        if not self.error:
            self.error = why
            self._context.observer.remarked(f"No more tasks are started. {why}")

    def halt(self, why: str, hurry: bool = False) -> None:
        self.halted = self.halted or why
        for job in list(self.jobs.values()):
            job.reporter.hurried |= hurry
            job.stop(why)

    def confirm_pause(self) -> None:
        """Failures count as a pause only once it is known that the run is not simply over."""
        self._pause_confirmed = self._backoff.paused

    def obey(self, instruction: Instruction) -> None:
        if instruction.action == "resume":
            self._end_pause()
        job = self.jobs.get(instruction.task_id or "")
        if instruction.action != "message":
            self.controls.obey(instruction)
        elif job and job.attempt == instruction.attempt:
            job.activity.deliver(instruction)
        else:
            self._keep_as_note(instruction)

    def others(self, tasks: list[TaskView]) -> list[TaskView]:
        """Leave out this pool's own tasks, which a late update may still show as claimed."""
        return [task for task in tasks if self._last_claims.get(task.id) != _claim_of(task)]

    def on_update(self, update: Update) -> None:
        """Stop each command whose claim has ended, without waiting for its next heartbeat."""
        if any(problem.restorable for problem in update.problems):
            return  # The claims come back with the store.
        for task in update.tasks:
            job = self.jobs.get(task.id)
            if job and task.version > job.task.version:
                if _claim_of(task) != _claim_of(job.task):
                    job.stop("the claim was lost.")
                else:
                    job.on_change(task)
        for task_id in self.jobs.keys() & update.removed:
            self.jobs[task_id].stop("the task was removed.")

    def _named_context(self) -> RunContext:
        """The context as the next job uses it, under a name that no running job has."""
        context, store = self._context, self._context.store
        if not context.settings.own_names:
            return context
        taken = {job.context.store.agent for job in list(self.jobs.values())}
        names = (f"{store.agent}.{number}" for number in count(1))
        return context._replace(store=store.acting_as(next(n for n in names if n not in taken)))

    def _keep_as_note(self, message: Instruction) -> None:
        note = f"{message.by} sent this, but the agent ended before reading it: {message.text}"
        try:
            self._context.store.update_task(message.task_id or "", note=note)
        except TaskError as error:
            self._context.observer.remarked(f"Task {message.task_id}: {note} ({error})")

    def _retry(self) -> bool:
        """Start a task whose retry is due, unless someone else has taken or changed it."""
        now = time.monotonic()
        for task_id in [task_id for task_id, due in self._retries.items() if due <= now]:
            if len(self.jobs) >= self._slots:
                break
            del self._retries[task_id]
            if self.start(among=[task_id]):
                return True
        return False

    def _run(self, job: Job) -> None:
        ended = self._attempt(job)
        self._context.calls.post(partial(self._record_end, job, ended, self._put_back(job, ended)))

    def _attempt(self, job: Job) -> Attempt:
        context, task = self._context, job.task
        context.observer.started(task, job.attempt)
        try:
            ended = job.run()
        except TaskError as error:
            reason = f"The store could not be told how it ended. {error}"
            agent = job.context.store.agent
            ended = Attempt(job.attempt, agent, task.started_at or 0, "lost", reason=reason)
            if not self._settings.watch:  # Otherwise its command would run again and again.
                context.calls.post(partial(self.close, f"Task {task.id}: {reason}"))
        context.observer.ended(task, ended)
        return ended

    def _put_back(self, job: Job, ended: Attempt) -> bool:
        """Make a task that deserves a retry pending, unless a person has overruled the runner."""
        store, task = job.context.store, job.task
        spare = self._failures[task.id] < self._settings.retries
        if self.halted or not (spare if ended.outcome == "failed" else job.cut_off):
            return False
        try:
            events = store.get_history(task.id, limit=5).changes
            forced = any(e.forced and e.time >= (task.started_at or 0) for e in events)
            if not forced and store.get_task(task.id).status != "abandoned":
                store.retry_task(task.id)
                return True
        except TaskError as error:
            logger.warning("Task %s could not be put back for a retry. %s", task.id, error)
        return False

    def _record_end(self, job: Job, ended: Attempt, again: bool) -> None:
        task = job.task
        del self.jobs[task.id]
        self.budget.settle(job.activity)
        for message in job.activity.take_messages():
            self._keep_as_note(message)
        failures = self._failures.pop(task.id, 0) + (ended.outcome == "failed")
        if again:
            self._failures[task.id] = failures
            self._retries[task.id] = time.monotonic() + self._backoff.before_retry(failures)
        elif ended.outcome == "completed":
            patch = str(job.patch) if job.patch else None
            self.completed.append(Line(task.id, task.subject, kept=patch))
            self._resume_postponed()
        elif ended.outcome == "lost":
            self._losses[task.id] += 1
        elif ended.outcome == "failed":
            self.failed.add(task.id)
            if self._settings.fail_fast:
                self.halt(f"task {task.id} failed.")
        elif job.postponed:
            self._postponed.add(task.id)
        if job.reporter.disk_full and ended.outcome == "aborted" and not self._settings.watch:
            self.close("The disk is full. Free some space, and run the same command again.")
        self._update_backoff(job, ended)
        if not self.busy:  # Until now, a daemon that one command left may have served another.
            end_marked(self._context.watchdog.mark, lambda: job.reporter.hurried)

    def _resume_postponed(self) -> None:
        """Other work has passed the check and been merged, so theirs may now be too."""
        while self._postponed:
            with suppress(TaskError):  # A person may have retried or deleted it.
                task = self._context.store.get_task(self._postponed.pop())
                if was_interrupted(self._context.store, task):
                    self._context.store.retry_task(task.id)

    def _update_backoff(self, job: Job, ended: Attempt) -> None:
        backoff, trial = self._backoff, job is self._trial
        self._trial = None if trial else self._trial
        if not job.got_nowhere:
            if ended.outcome not in ("aborted", "lost"):
                self._end_pause()
        elif (seconds := backoff.failed(job.task.id, trial)) and not self.closed:
            said = " ".join((ended.reason or "").removeprefix(INTERRUPTED).split())
            gist = said if len(said) <= 300 else f"{said[:100]} … {said[-200:]}"
            why = f"{len(backoff.streak)} tasks in a row got nowhere. Task {job.task.id}: {gist}"
            self._backoff_reason = why
            if backoff.trials >= TRIALS and not self._settings.watch:
                self.close(why)
            else:
                self._context.observer.remarked(f"Pausing for {seconds:g} s: {why}")

    def _end_pause(self) -> None:
        self._backoff.worked()
        self._trial = None


def _claim_of(task: TaskView) -> object:
    return task.status, task.owner, task.started_at
