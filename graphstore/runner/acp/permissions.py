"""Deciding an agent's requests: by the policy, by what was allowed for the run, or by a person."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from graphstore import limits
from graphstore.display.text import cut
from graphstore.errors import TaskError
from graphstore.operations.requests import ALLOW_FOR_RUN, ALLOW_ONCE
from graphstore.runner.acp.policy import Policy, ToolCall
from graphstore.runner.drivers import JobHandle
from graphstore.runner.execution import TimeLimits
from graphstore.runner.process import TICK
from graphstore.runner.store_calls import PACE, is_transient
from graphstore.task import Decision

R = TypeVar("R")

ANNOUNCED_LENGTH = 300


class Permissions:
    """`granted` is shared by the jobs of a run, and has the texts that a person has allowed."""

    def __init__(
        self, job: JobHandle, policy: Policy, granted: set[str], time_limits: TimeLimits
    ) -> None:
        self._job = job
        self._policy = policy
        self._granted = granted
        self._time_limits = time_limits
        self._claim = job.task.claim or ""
        self._asking = asyncio.Lock()  # A task shows one request at a time.
        # With one thread, a request that is given up is withdrawn only after it has been made.
        self._store_thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        self._store_thread.shutdown()

    async def decide(self, call: ToolCall) -> bool:
        """This may wait for ever. Cancelling it withdraws the request."""
        if self._policy.allows(call):
            return True
        wanted, activity = self._policy.describe(call), self._job.activity
        shown = self._policy.show(call, self._job.secrets)
        if len(shown) > limits.MESSAGE_LENGTH:
            activity.remark(f"Refused, as too long to show to a person: {cut(shown, 200)}")
            return False
        async with self._asking:
            try:
                decision = None if wanted in self._granted else await self._ask(wanted, shown)
            except TaskError as error:
                activity.remark(f"Refused, because nobody could be asked. {error}")
                return False
            if decision is None:
                activity.remark(f"Allowed for this run: {shown}")
                return True
            activity.remark(f'{decision.by} chose "{decision.choice}": {shown}')
            # A bare title such as "Edit files" says too little to stand for any later call.
            if decision.choice == ALLOW_FOR_RUN and (call.command or call.arguments or call.paths):
                self._granted.add(wanted)
            return decision.choice in (ALLOW_ONCE, ALLOW_FOR_RUN)

    async def _ask(self, wanted: str, shown: str) -> Decision | None:
        """Return None if the same thing has meanwhile been allowed for the run, on another task."""
        job, task_id = self._job, self._job.task.id
        job.activity.begin("waiting", shown.partition("\n")[0])
        try:
            with self._time_limits.paused():
                await self._store(job.store.ask_permission, task_id, shown, self._claim)
                job.wake_scheduler()
                job.tell_user(_announcement(task_id, shown))
                return await self._decision(wanted, shown)
        except BaseException:
            with suppress(TaskError):  # The request also ends with the claim.
                withdraw = partial(job.store.withdraw_permission, task_id, self._claim)
                await asyncio.wrap_future(self._store_thread.submit(withdraw))
            raise
        finally:
            job.activity.begin("working")

    async def _decision(self, wanted: str, shown: str) -> Decision | None:
        job, task_id = self._job, self._job.task.id
        while wanted not in self._granted:
            if job.task_changed.is_set():
                job.task_changed.clear()
                state = await self._store(job.store.read_permission, task_id, self._claim)
                if state.decision:
                    return state.decision
                if not state.waiting:  # Something else has removed it, such as a restore.
                    await self._store(job.store.ask_permission, task_id, shown, self._claim)
            await asyncio.sleep(TICK)
        # A person may have refused this very request a moment ago, and that stands.
        await self._store(job.store.withdraw_permission, task_id, self._claim)
        return (await self._store(job.store.read_permission, task_id, self._claim)).decision

    async def _store(self, operation: Callable[..., R], *arguments: str) -> R:
        """This outlasts an outage. The job stops the agent if its lease is lost meanwhile."""
        while True:
            try:
                return await asyncio.wrap_future(self._store_thread.submit(operation, *arguments))
            except TaskError as error:
                if not is_transient(error):
                    raise
            await asyncio.sleep(PACE)


def _announcement(task_id: str, shown: str) -> str:
    """The run's output has one line for it, and offers no way to allow what that leaves out."""
    start = cut(shown.partition("\n")[0], ANNOUNCED_LENGTH)
    if start == shown:
        choices = '"allow once" (or "allow for the run", or "refuse")'
        advice = f"Decide with: taskweb answer {task_id} {choices}"
    else:
        advice = f"There is more. Read all of it with: taskweb show {task_id}"
    return f"Task {task_id} asks for a permission: “{start}”. {advice}"
