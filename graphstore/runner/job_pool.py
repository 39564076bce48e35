"""The jobs that are running, a thread for each, and what became of the earlier ones."""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from graphstore.attempts import Assignment, Attempt
from graphstore.errors import TaskError
from graphstore.results import TaskView, Update
from graphstore.runner import strays
from graphstore.runner.job import Job, RunContext
from graphstore.runner.report import Line

MOST_LOSSES = 3  # an agent that always gives its task back must not keep the run going for ever


class JobPool:
    """`post` has a call made on the scheduler's thread, which alone adds and removes jobs."""

    def __init__(self, context: RunContext, post: Callable[[Callable[[], None]], None]) -> None:
        self.jobs: dict[str, Job] = {}
        self.completed: list[Line] = []
        self.failed: set[str] = set()
        self.kept: dict[str, str] = {}
        self.halted: str | None = None  # why nothing more is started
        self._context = context
        self._post = post
        self._last: dict[str, object] = {}  # for each task, the latest claim made here
        self._losses: Counter[str] = Counter()

    @property
    def shunned(self) -> list[str]:
        return [task_id for task_id, losses in self._losses.items() if losses >= MOST_LOSSES]

    def start(self, **choice: Any) -> bool:
        """Claim a task and set a job going on it, if there is one."""
        # A task that was taken from a job may be ready again while its command is still ending.
        context = self._seat()
        assignment = context.claim(skip=[*self.jobs, *self.shunned], **choice)
        if assignment.task is None:
            return False
        job = self._hire(context, assignment)
        threading.Thread(target=self._see_through, args=[job], daemon=True).start()
        return True

    def halt(self, why: str, hurry: bool = False) -> None:
        self.halted = self.halted or why
        for job in list(self.jobs.values()):
            job.hurried |= hurry
            job.stop(why)

    def others(self, tasks: list[TaskView]) -> list[TaskView]:
        """Leaves out this pool's own, which a late update may still show as claimed."""
        return [task for task in tasks if self._last.get(task.id) != _tenure(task)]

    def notice(self, update: Update) -> None:
        """Stop each command whose claim has ended, without waiting for its next heartbeat."""
        for task in update.tasks:
            job = self.jobs.get(task.id)
            newer = job and task.version > job.task.version
            if job and newer and _tenure(task) != _tenure(job.task):
                job.stop("the claim was lost.")
        for task_id in self.jobs.keys() & update.removed:
            self.jobs[task_id].stop("the task was removed.")

    def _seat(self) -> RunContext:
        """The context as the next job uses it, under a name that no running job has."""
        context, store = self._context, self._context.store
        if not context.settings.own_names:
            return context
        taken = {job.context.store.agent for job in list(self.jobs.values())}
        names = (f"{store.agent}.{number}" for number in count(1))
        return context._replace(store=store.acting_as(next(n for n in names if n not in taken)))

    def _hire(self, context: RunContext, assignment: Assignment, failure: str = "") -> Job:
        assert assignment.task
        job = Job(context, assignment.task, assignment.attempt, failure)
        self.jobs[job.task.id] = job
        self._last[job.task.id] = _tenure(job.task)
        if self.halted:
            job.stop(self.halted)
        return job

    def _see_through(self, job: Job) -> None:
        task_id, retries = job.task.id, self._context.settings.retries
        try:
            while True:
                ended = self._attempt(job)
                retries -= ended.outcome == "failed"
                deserving = retries >= 0 if ended.outcome == "failed" else job.cut_off
                if not (again := deserving and self._retry(job.context, task_id)):
                    break
                job = self._hire(job.context, again, ended.reason or "")
            self._post(partial(self._dismiss, job, ended))
        except BaseException as error:
            self._post(partial(self._collapse, task_id, error))

    def _attempt(self, job: Job) -> Attempt:
        observer, task = self._context.observer, job.task
        observer.started(task, job.attempt)
        try:
            ended = job.run()
        except TaskError as error:
            reason = f"The store could not be told how it ended. {error}"
            ended = Attempt(
                job.attempt, task.owner or "", task.started_at or 0, "lost", None, reason
            )
        observer.ended(task, ended)
        return ended

    def _retry(self, context: RunContext, task_id: str) -> Assignment | None:
        """Not after a person has failed it over the runner's head, or has given it up."""
        if self.halted:
            return None
        with suppress(TaskError):
            store = context.store
            forced = any(event.forced for event in store.get_history(task_id, limit=1).changes)
            if not forced and store.get_task(task_id).status != "abandoned":
                return context.claim(retry=task_id)
        return None

    def _dismiss(self, job: Job, ended: Attempt) -> None:
        task, kept = job.task, str(job.kept) if job.kept else None
        del self.jobs[task.id]
        if not self.jobs:  # Until now, a daemon that one command left may have served another.
            strays.end(self._context.watchdog.mark, lambda: job.hurried)
        if kept:
            self.kept[task.id] = kept
        if ended.outcome == "completed":
            self.completed.append(Line(task.id, task.subject, kept=kept))
        elif ended.outcome == "lost":
            self._losses[task.id] += 1
        elif ended.outcome == "failed":
            self.failed.add(task.id)
            if self._context.settings.fail_fast:
                self.halt(f"task {task.id} failed.")

    def _collapse(self, task_id: str, error: BaseException) -> None:
        del self.jobs[task_id]
        raise error


def _tenure(task: TaskView) -> object:
    return task.status, task.owner, task.started_at
