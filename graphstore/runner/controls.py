"""What holds a run back: people's instructions, and its budget."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from graphstore.display.money import dollars
from graphstore.records import usage
from graphstore.records.runners import Cause, Instruction, RunnerState
from graphstore.records.usage import Spend, Usage
from graphstore.runner.job_activity import JobActivity


class RunStatus(NamedTuple):
    """Whether a run starts tasks. If it does not, `why` has the cause as a sentence."""

    state: RunnerState
    cause: Cause | None = None
    why: str | None = None


class Controls:
    def __init__(self, most_jobs: int, remark: Callable[[str], None]) -> None:
        self.job_count = self._most_jobs = most_jobs
        self.status = RunStatus("running")
        self._remark = remark

    def obey(self, instruction: Instruction) -> None:
        who = instruction.by
        if instruction.action == "jobs":
            # The store checks this too, but anyone who can write to it could skip that.
            self.job_count = max(min(instruction.jobs or 1, self._most_jobs), 1)
            self._remark(f"{who} set the job count to {self.job_count}.")
        elif instruction.action == "resume":
            self.status = RunStatus("running")
            self._remark(f"{who} resumed the run.")
        elif instruction.action == "pause":
            self.status = RunStatus("paused", "person", f"{who} paused the run.")
            self._remark(f"{who} paused the run. `taskweb runners resume` lets it go on.")
        else:
            self.status = RunStatus("finishing", "person", f"{who} told the run to finish up.")
            self._remark(f"{who} told the run to finish up. No more tasks are started.")


class Budget:
    """Adds up what a run's attempts report. Only the scheduler's thread changes it."""

    def __init__(self, limit: float | None, remark: Callable[[str], None]) -> None:
        self._limit = limit
        self._remark = remark
        self._guard = threading.Lock()
        self._running: set[JobActivity] = set()
        self._ended = usage.total([])
        self._highest_cost = 0.0
        self._announced = False

    def spend(self) -> Spend:
        with self._guard:
            return _plus(self._ended, [job.usage for job in self._running if job.usage])

    @property
    def is_spent(self) -> bool:
        return self._limit is not None and (self.spend().cost_usd or 0) >= self._limit

    @property
    def spent_reason(self) -> str:
        return f"The budget of {dollars(self._limit)} is spent."

    def add(self, job: JobActivity) -> None:
        with self._guard:
            self._running.add(job)

    def settle(self, job: JobActivity) -> None:
        with self._guard:
            self._running.discard(job)
            if job.usage is None:
                return
            self._ended = _plus(self._ended, [job.usage])
        self._highest_cost = max(self._highest_cost, job.usage.cost_usd or 0)
        if self._limit and job.usage.cost_usd is None and self._ended.unpriced == 1:
            self._remark(
                f"The cost of task {job.record.task_id} is unknown, since none was reported. "
                "The budget counts only what is reported, so the run may cost more."
            )

    def announce(self, jobs: int) -> None:
        if self._limit:
            running = "one running task" if jobs == 1 else f"up to {jobs} running tasks"
            self._remark(
                f"The budget is {dollars(self._limit)}. Once it is spent, nothing more is "
                f"started, but the whole cost of {running} may come on top."
            )

    def announce_if_spent(self) -> None:
        if self._announced or not self.is_spent:
            return
        self._announced = True
        spent = dollars(self.spend().cost_usd)
        message = f"{self.spent_reason} The run has cost {spent}, and starts nothing more."
        if running := len(self._running):
            tasks = "The running task goes" if running == 1 else f"{running} running tasks go"
            message += f" {tasks} on, at a further cost."
            if self._highest_cost:
                most = dollars(running * self._highest_cost)
                message += f" At the price of the dearest task so far, that is up to {most}."
        self._remark(message)


def _plus(spend: Spend, usages: list[Usage]) -> Spend:
    both, added = usage.total([Usage(spend.cost_usd, spend.tokens), *usages]), usage.total(usages)
    return Spend(
        both.cost_usd, both.tokens, spend.attempts + added.attempts, spend.unpriced + added.unpriced
    )
