"""Fills the free slots whenever something changes, and knows when the run is over."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

from graphstore import limits
from graphstore.client import Client
from graphstore.display.text import cut, valid_unicode
from graphstore.errors import TaskError, storage_errors
from graphstore.live.updates import Updates
from graphstore.records.attempts import is_disk_full
from graphstore.records.runners import MOST_JOBS, WHY_LENGTH, RunnerRecord
from graphstore.results import GraphView, Update
from graphstore.runner import prompt, summary
from graphstore.runner.call_queue import CallQueue
from graphstore.runner.drivers import CommandDriver, Driver
from graphstore.runner.git import GitError
from graphstore.runner.job import Job, RunContext
from graphstore.runner.job_pool import JobPool, NewJob
from graphstore.runner.pipeline import Pipeline
from graphstore.runner.publisher import Publisher
from graphstore.runner.report import Preview, Report, RunObserver
from graphstore.runner.resuming import resume
from graphstore.runner.scope import Scope
from graphstore.runner.settings import Isolation, Settings
from graphstore.runner.store_calls import OUTAGE, is_transient, is_wipe
from graphstore.runner.watchdog import Watchdog
from graphstore.task import FINISHED

RETRY_GAP = 1  # seconds within which another runner retries a task that it has just failed

_ONE_JOB = (
    "Running one task at a time, because they share this checkout. "
    "Pass --worktree to run several apart, or --jobs to run them here."
)


class Runner:
    """The thread that calls `run` makes every decision, from calls that the others post."""

    _pool: JobPool
    _publisher: Publisher
    _scope: Scope

    def __init__(
        self, store: Client, settings: Settings, observer: RunObserver | None = None
    ) -> None:
        self._planner = store  # A pipeline's copies are the user's own change.
        name = f"{store.agent}/run-{os.urandom(2).hex()}"
        self._store = store.acting_as(name) if settings.own_names else store
        self._settings = settings
        self._observer = observer or RunObserver()
        self._until = [store.get_task(task_id).id for task_id in settings.until]
        self._calls = CallQueue()
        self._clean_up: Callable[[], None] = lambda: None  # removes finished tasks' worktrees
        self._merge_queue: Callable[[], list[str]] = list
        self._interrupts = 0
        self._wave: set[str] = set()
        self._failed: set[str] = set()
        self._failing_since: float | None = None

    def preview(self) -> Preview:
        """What a run would do. This changes nothing."""
        return summary.preview(self._store, self._settings, self._read_scope())

    def run(self) -> Report:
        began = time.monotonic()
        settings, driver = self._settings, self._open_driver()
        new_job = self._open_worktrees(settings.isolation) if settings.isolation else Job
        if settings.mode == "pipeline":
            copies = Pipeline(self._planner, self._read_scope()).extend(settings.iterations)
            self._until += [copy for (task_id, _), copy in copies.items() if task_id in self._until]
        with closing(Watchdog()) as watchdog, self._store.follow() as updates:
            self._publisher = publisher = Publisher(self._store, self._calls)
            observer, calls = self._observer, self._calls
            context = RunContext(
                self._store, settings, observer, watchdog, calls, publisher, driver
            )
            self._scope = self._read_scope(updates.snapshot())
            self._pool = JobPool(context, new_job)
            self._calls.spawn(partial(self._forward_updates, updates))
            self._note_failures(self._scope)
            self._advise()
            if not self._interrupts:
                if settings.watch:
                    self._clean_up()
                resume(context, self._scope.left())
                with publisher.running(partial(self._describe, watchdog.name), self._pool.obey):
                    self._loop()
            if self._calls.crash:
                raise self._calls.crash
        if not self._interrupts and not self._failing_since:
            self._clean_up()
        return self._report(time.monotonic() - began)

    def interrupt(self) -> None:
        """Stop the commands and abort their tasks; a second call kills them without grace.

        This is safe in a signal handler, and acts even while `run` is waiting for the store.
        """
        self._interrupts += 1
        if hasattr(self, "_pool"):
            self._pool.halt("the runner was stopped.", hurry=self._interrupts > 1)
        self._calls.post()

    def remark(self, message: str) -> None:
        """Tell the observer something. This is safe in a signal handler."""
        self._calls.post(partial(self._observer.remarked, message))

    def _open_driver(self) -> Driver:
        """Refuse now what would otherwise fail every task in turn."""
        settings = self._settings
        prompt.check(settings.template or "")
        if settings.agents is None:
            return CommandDriver(settings.command, settings.template)
        from graphstore.runner.acp.driver import AcpDriver  # Its SDK takes a second to import.

        driver = AcpDriver(settings.agents, settings.template)
        driver.check_agents(self._observer.remarked, lambda: self._interrupts > 0)
        return driver

    def _advise(self) -> None:
        settings, label = self._settings, self._settings.label
        by_default = settings.jobs is None and settings.mode != "sequential"
        if by_default and settings.shares_checkout and len(self._scope.unfinished) > 1:
            self._observer.remarked(_ONE_JOB)
        self._pool.budget.announce(settings.most_running)
        # A mistyped label would otherwise pass for a finished plan.
        if label and not any(label in task.labels for task in self._scope.tasks.values()):
            self._observer.remarked(f"No task has the label {label!r}.")

    def _open_worktrees(self, isolation: Isolation) -> NewJob:
        # These are half of the runner, which a run without worktrees need not wait to import.
        from graphstore.runner.worktrees import cleanup, job, repository

        try:
            with storage_errors():
                worktrees = repository.Worktrees(
                    isolation, self._observer.remarked, self._store.location
                )
        except GitError as error:
            raise TaskError("invalid_arguments", str(error)) from None
        self._clean_up = partial(cleanup.sweep, worktrees, self._store)
        if worktrees.queue:
            self._merge_queue = worktrees.queue.task_ids
        return partial(job.WorktreeJob, worktrees)

    def _describe(self, name: str) -> RunnerRecord:
        """The publisher's thread calls this, while the others go on."""
        pool, settings = self._pool, self._settings
        (state, cause, why), spend = pool.status, pool.budget.spend()
        return RunnerRecord(
            id=name,
            host=cut(valid_unicode(socket.gethostname() or "localhost"), 200),
            started_at=self._publisher.started_at,
            state=state,
            job_count=pool.controls.job_count,
            max_job_count=settings.slots,
            jobs=[job.activity.record for job in pool.jobs.copy().values()][:MOST_JOBS],
            merge_queue=self._merge_queue()[:MOST_JOBS],
            cause=cause,
            why=why and cut(valid_unicode(why), WHY_LENGTH),
            label=settings.label or None,
            watch=settings.watch,
            budget_usd=settings.budget,
            cost_usd=spend.cost_usd,
            tokens=spend.tokens,
            unpriced=spend.unpriced,
        )

    def _read_scope(self, view: GraphView | None = None) -> Scope:
        store, settings = self._store, self._settings
        worktrees = settings.isolation is not None
        return Scope(view or store.get_graph(), store.agent, settings.label, self._until, worktrees)

    def _forward_updates(self, updates: Updates) -> None:
        try:
            for update in updates:
                self._calls.post(partial(self._on_update, update))
        except TaskError as error:
            self._calls.post(partial(self._give_up, error))

    def _on_update(self, update: Update) -> None:
        ended = [task.id for task in update.tasks if task.status in FINISHED]
        former = filter(None, map(self._scope.tasks.get, (*ended, *update.removed)))
        by_hand = any(
            task.work and task.status in ("pending", "failed", "aborted") for task in former
        )
        self._scope.apply(update)
        self._pool.on_update(update)
        if by_hand and self._settings.watch:  # Other runs clean up when they end.
            self._clean_up()

    def _loop(self) -> None:
        while True:
            if self._calls.crash:
                self._pool.halt("the runner met an unexpected error.")
            try:
                self._pool.fill(partial(self._start, self._scope))
                if not self._pool.jobs and self._is_over():
                    return
                self._failing_since = None
                wait = self._pool.next_start_in
            except TaskError as error:
                wait = 1
                self._on_store_error(error)
            others = [] if self._pool.jobs else self._pool.others(self._scope.awaited())
            self._observer.progressed(len(self._scope.unfinished), others)
            self._pool.confirm_pause()
            self._publisher.wake()
            self._calls.run_posted(wait)

    def _start(self, scope: Scope) -> bool:
        settings = self._settings
        if settings.mode == "waves":
            return self._start_in_wave(scope)
        among = list(scope.unfinished) if self._until else None
        oldest = settings.mode == "sequential"
        return self._pool.start(label=settings.label, among=among, oldest=oldest)

    def _start_in_wave(self, scope: Scope) -> bool:
        """The next wave is what is ready once this one has ended, whoever took part in it."""
        pool = self._pool
        if self._wave and pool.start(among=list(self._wave)):
            return True
        if pool.busy or any(task.id in self._wave for task in scope.awaited()):
            return False
        ready = self._store.list_tasks("ready", limit=limits.TASKS).tasks
        self._wave = scope.startable | {task.id for task in ready if scope.chosen(task)}
        return bool(self._wave) and pool.start(among=list(self._wave))

    def _is_over(self) -> bool:
        if self._pool.closed:
            return True
        if self._settings.watch or self._pool.busy or self._scope.awaited():
            return False
        # Updates come a moment late, so the store itself is asked before the run ends.
        tried_at = None
        while not self._pool.jobs and not (scope := self._read_scope()).awaited():
            if self._note_failures(scope):
                time.sleep(RETRY_GAP)
            elif scope.startable and (
                self._pool.next_start_in is not None or not self._pool.may_start
            ):
                return False
            elif not scope.startable or scope.position == tried_at:
                return True
            tried_at = scope.position
            self._pool.fill(partial(self._start, scope))
        return False

    def _note_failures(self, scope: Scope) -> bool:
        """Note which tasks have failed, and return whether someone else has just failed one."""
        failed = {task.id for task in scope.left() if task.state == "failed"}
        changes = failed - self._failed - self._pool.failed
        self._failed |= failed
        return bool(changes)

    def _on_store_error(self, error: TaskError) -> None:
        idle_after_wipe = is_wipe(error) and not self._pool.jobs
        if (is_disk_full(error) or idle_after_wipe) and not self._settings.watch:
            self._pool.close(error.message)
            return
        if self._failing_since is None:
            self._failing_since = time.monotonic()
            if is_transient(error):
                self._observer.remarked(f"Waiting for the store. {error}")
        hopeless = not self._settings.watch and time.monotonic() - self._failing_since > OUTAGE
        if hopeless or not is_transient(error):
            self._give_up(error)

    def _give_up(self, error: TaskError) -> None:
        self._pool.error = self._pool.error or error.message
        self._pool.halt(error.message)

    def _report(self, seconds: float) -> Report:
        pool = self._pool
        try:
            scope = self._scope if self._failing_since else self._read_scope()
        except TaskError as error:
            scope, pool.error = self._scope, pool.error or error.message
        store = None if self._failing_since else self._store
        return summary.report(store, self._settings, scope, pool, seconds, self._interrupts > 0)
