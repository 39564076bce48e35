"""Picking up what an earlier runner left."""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner.job import INTERRUPTED, RunContext
from graphstore.runner.watchdog import remove_lock, wait_for_exit

Held = list[tuple[str, int]]  # the ids of tasks, with the number of the attempt that holds each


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

    for runner in _held_by_runners(store, tasks):
        context.calls.spawn(partial(follow_runner, runner))


def _held_by_runners(store: Client, tasks: list[TaskView]) -> dict[str, Held]:
    runners: dict[str, Held] = defaultdict(list)
    for task in tasks:
        with suppress(TaskError):  # The task may have been deleted since.
            for attempt in store.list_attempts(task.id).attempts if task.lease_expires_at else ():
                if attempt.runner and not attempt.ended_at:
                    runners[attempt.runner].append((task.id, attempt.number))
    return runners


def _take_over(context: RunContext, runner: str) -> None:
    """Its tasks are read again, because it may have claimed others since it was first seen."""
    store, reason = context.store, f"{INTERRUPTED}its runner was killed."
    try:
        held = _held_by_runners(store, store.get_graph().tasks)[runner]
    except TaskError:  # Its lock stays, so that a later run can still see that it has died.
        return
    for task_id, attempt in held:
        with suppress(TaskError):  # The attempt may have ended properly, or been taken over.
            store.stop_run(task_id, reason, attempt, force=True, interrupted=True)
            store.retry_task(task_id)
            context.observer.remarked(f"The runner of task {task_id} was killed. It starts again.")
    remove_lock(runner)  # This comes last, in case this runner is killed too.
