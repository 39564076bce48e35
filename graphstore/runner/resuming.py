"""Picking up what an earlier runner left."""

import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from graphstore.errors import TaskError
from graphstore.results import TaskView
from graphstore.runner.job import RunContext
from graphstore.runner.scope import INTERRUPTED, Scope, resumable
from graphstore.runner.watchdog import forget, outlive

Held = list[tuple[TaskView, int]]  # tasks, with the number of the attempt that holds each


def resume(context: RunContext, scope: Scope, post: Callable[[Callable[[], None]], None]) -> None:
    """Retry what was aborted, and take over from this machine's runners once they are dead.

    A runner on another machine cannot be seen to die, so its tasks wait for their leases.
    """
    store = context.store
    runners: dict[str, Held] = defaultdict(list)
    for task in scope.left():
        with suppress(TaskError):  # another runner is doing the same
            if resumable(task):
                store.retry_task(task.id)
            elif task.lease_expires_at:
                for attempt in store.list_attempts(task.id).attempts:
                    if attempt.outcome == "running" and attempt.runner:
                        runners[attempt.runner].append((task, attempt.number))

    def succeed(runner: str) -> None:
        if outlive(runner):
            post(partial(_reopen, context, runner, runners[runner]))

    for runner in runners:
        threading.Thread(target=succeed, args=[runner], daemon=True).start()


def _reopen(context: RunContext, runner: str, held: Held) -> None:
    for task, attempt in held:
        with suppress(TaskError):  # it ended properly after all, or has been taken over
            context.store.stop_run(
                task.id, f"{INTERRUPTED}its runner was killed.", attempt, force=True
            )
            context.store.retry_task(task.id)
            context.observer.remarked(f"The runner of task {task.id} was killed. It starts again.")
    forget(runner)  # only now, in case this runner is killed too
