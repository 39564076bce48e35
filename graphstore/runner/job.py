"""One attempt at a task: prepare, run, verify, merge, and tell the store."""

import math
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from graphstore.attempts import Assignment, Attempt
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.redaction import secrets_in
from graphstore.results import TaskView
from graphstore.runner import prompt, strays
from graphstore.runner.git import GitError
from graphstore.runner.lease_renewer import OUTAGE, LeaseRenewer, retry
from graphstore.runner.process import Process, describe
from graphstore.runner.report import Observer
from graphstore.runner.scope import INTERRUPTED
from graphstore.runner.settings import Settings
from graphstore.runner.transcript import Transcript
from graphstore.runner.watchdog import Watchdog

if TYPE_CHECKING:
    from graphstore.runner.worktrees import Worktree, Worktrees


CUT_OFF = "the store was out of reach for the whole lease."


class RunContext(NamedTuple):
    """What all the jobs of a run share."""

    store: Client
    settings: Settings
    observer: Observer
    watchdog: Watchdog
    worktrees: "Worktrees | None"

    def claim(self, **choice: Any) -> Assignment:
        return self.store.start_run(self.settings.lease, self.watchdog.name, **choice)

    def worktree(self, task: TaskView, attempt: int) -> "Worktree | None":
        if self.worktrees is None:
            return None
        from graphstore.runner.worktrees import Worktree

        return Worktree(self.worktrees, task, attempt)


class AttemptEnded(Exception):
    """Ends an attempt short of completion."""

    def __init__(self, outcome: Literal["failed", "aborted"], reason: str) -> None:
        self.outcome = outcome
        self.reason = reason


class Job:
    def __init__(
        self, context: RunContext, task: TaskView, attempt: int, failure: str = ""
    ) -> None:
        store, settings, observer = context.store, context.settings, context.observer
        address = settings.address or store.location
        self.task = task
        self.attempt = attempt
        self.kept: Path | None = None
        self.hurried = False  # skip the grace between SIGTERM and SIGKILL
        self.context = context
        self._mark = context.watchdog.new_mark()
        self._prompt = prompt.render(settings.template, task, failure)
        self._environment = prompt.environment(task, attempt, address, store.agent)
        self._transcript = Transcript(
            secrets_in(self._environment), partial(observer.printed, task)
        )
        self._renewer = LeaseRenewer(store, task, attempt, settings.lease, self._transcript)
        self._worktree = context.worktree(task, attempt)
        self._stopped: AttemptEnded | None = None

    @property
    def cut_off(self) -> bool:
        """Whether it was stopped only because its lease could not be renewed in time."""
        return self._stopped is not None and self._stopped.reason.endswith(CUT_OFF)

    def stop(self, why: str) -> None:
        """Any thread may call this, and so may a signal handler."""
        self._stopped = self._stopped or AttemptEnded("aborted", INTERRUPTED + why)

    def run(self) -> Attempt:
        """Raises `TaskError` if the store cannot be told how it went."""
        finish = partial(self.context.store.perform, Client.finish_run)
        report = {"task_id": self.task.id, "attempt": self.attempt, "claim": self.task.claim}
        with self._renewer:
            try:
                report |= {"outcome": "completed", "result": self._work() or None}
            except AttemptEnded as ended:
                report |= {"outcome": ended.outcome, "reason": ended.reason}
            except (GitError, OSError, TaskError) as error:
                report |= {"outcome": "failed", "reason": str(error)}
            if report["outcome"] != "completed":  # before another attempt can begin
                strays.end(self._mark, lambda: self.hurried)
            if self._worktree and (kept := self._worktree.tidy()):
                self.kept = kept
                self._transcript.remark(f"The worktree is kept at {kept}")
        return retry(lambda: finish(report), OUTAGE, lambda: self.hurried)

    def _work(self) -> str:
        settings = self.context.settings
        if self._worktree:
            self._worktree.create(self._upstream)
        result = self._execute("The command", settings.command)
        if self._worktree:
            self._worktree.commit()
        if settings.verify:
            self._transcript.remark("Verifying")
            self._execute("The check", ["/bin/sh", "-c", settings.verify])
        if self._worktree:
            self._deliver(self._worktree)
        return result

    def _upstream(self) -> list[TaskView]:
        store = self.context.store
        ids, view = set(store.explain_task(self.task.id).upstream), store.get_graph()
        return [task for task in (*view.tasks, *view.gone) if task.id in ids]

    def _execute(self, name: str, command: Sequence[str]) -> str:
        """Run a command to success, and return the end of what it printed."""
        timeout = self.context.settings.timeout
        deadline = time.monotonic() + (timeout or math.inf)
        folder = self._worktree.folder if self._worktree else None
        setup = (self._mark, self._prompt, folder, self._environment, self._transcript.hear)
        self._go_on()
        with Process(self.context.watchdog, command, *setup) as process:
            status = process.wait(
                lambda: self._obstacle() or time.monotonic() > deadline, lambda: self.hurried
            )
        output, errors = self._transcript.take_endings()
        if status != 0 or (self._worktree and self._worktree.vanished):
            self._go_on()
            how = f"timed out after {timeout:g} s" if status is None else describe(status)
            raise AttemptEnded(
                "failed", "\n\n".join(filter(None, [f"{name} {how}.", output, errors]))
            )
        return output or errors

    def _deliver(self, worktree: "Worktree") -> None:
        # A task that has passed to someone else must not get its work merged twice.
        if not self._renewer.confirm():
            self._go_on()
        if ignored := worktree.ignored():
            self._transcript.remark(f"Left out, because git ignores them: {ignored}")
        self.kept = worktree.deliver()
        if self.kept:
            self._transcript.remark(f"The patch is at {self.kept}")

    def _go_on(self) -> None:
        if obstacle := self._obstacle():
            raise obstacle

    def _obstacle(self) -> AttemptEnded | None:
        """The first reason to stop, which stands even if it later goes away."""
        if self._renewer.refusal:
            self.stop(f"the claim could not be renewed. {self._renewer.refusal}")
        elif self._renewer.lapsed:
            self.stop(CUT_OFF)
        elif self._worktree and self._worktree.vanished:
            gone = AttemptEnded("failed", f"Its worktree vanished from {self._worktree.root}.")
            self._stopped = self._stopped or gone
        return self._stopped
