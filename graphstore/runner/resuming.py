"""Picking up what an earlier runner left."""

from contextlib import suppress
from functools import partial

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.records.attempts import Attempt
from graphstore.results import TaskView
from graphstore.runner.job import INTERRUPTED, RunContext
from graphstore.runner.watchdog import remove_lock, wait_for_exit


def was_interrupted(store: Client, task: TaskView) -> bool:
    """Whether a runner aborted the task, so that a run takes it up again without being asked."""
    if task.state != "aborted":
        return False
    with suppress(TaskError):  # The task may have been deleted since.
        for attempt in store.list_attempts(task.id).attempts:
            if attempt.started_at == task.started_at and attempt.interrupted is not None:
                return attempt.interrupted
    # Earlier releases stored only the reason, and a clone of a tracked store has no attempts.
    return (task.reason or "").startswith(INTERRUPTED)


def resume(context: RunContext, tasks: list[TaskView]) -> None:
    """Retry what was interrupted, and take over from this machine's runners once they are dead.

    A runner on another machine cannot be seen to die, so its tasks wait for their leases.
    """
    store = context.store
    for task in tasks:
        with suppress(TaskError):  # Another runner may be doing the same.
            if was_interrupted(store, task):
                store.retry_task(task.id)

    def follow_runner(runner: str) -> None:
        if wait_for_exit(runner):
            context.calls.post(partial(_take_over, context, runner))

    runners: set[str] = set()
    for task in tasks:
        with suppress(TaskError):  # The task is then freed by the end of its lease.
            runners.update(filter(None, (one.runner for one in _unended_attempts(store, task))))
    for runner in runners:
        context.calls.spawn(partial(follow_runner, runner))


def _unended_attempts(store: Client, task: TaskView) -> list[Attempt]:
    attempts = store.list_attempts(task.id).attempts if task.lease_expires_at else []
    return [attempt for attempt in attempts if not attempt.ended_at]


def _take_over(context: RunContext, runner: str) -> None:
    """Free a dead runner's tasks. After any fault its lock stays, for a later run to find."""
    with suppress(TaskError):
        # The tasks are read again, because it may have claimed others since it was first seen.
        freed = [_free(context, task, runner) for task in context.store.get_graph().tasks]
        if all(freed):
            remove_lock(runner)


def _free(context: RunContext, task: TaskView, runner: str) -> bool:
    """Return whether that runner is known not to hold the task any more."""
    store, reason = context.store, f"{INTERRUPTED}its runner was killed."
    try:
        for attempt in _unended_attempts(store, task):
            if attempt.runner == runner:
                store.stop_run(task.id, reason, attempt.number, force=True, interrupted=True)
                store.retry_task(task.id)
                context.observer.remarked(
                    f"The runner of task {task.id} was killed. It starts again."
                )
    except TaskError as error:
        # The task may have been deleted, or its attempt have ended or been taken over.
        return error.code in ("task_not_found", "task_invalid_state")
    return True
