"""A runner that starts no program, but reports and obeys through the code that a real one uses."""

import logging
import os
from contextlib import suppress
from functools import partial
from itertools import count

from graphstore import Store, TaskError
from graphstore.records.runners import Instruction, RunnerRecord
from graphstore.runner.call_queue import CallQueue
from graphstore.runner.controls import Budget, Controls
from graphstore.runner.publisher import Publisher
from taskweb.demo.job import LEASE, Script, SimulatedJob
from taskweb.threads import threads

logger = logging.getLogger(__name__)

POLL = 0.25  # seconds between looks for ready work


class SimulatedRunner:
    def __init__(self, store: Store, scripts: dict[str, Script], agents: int, pace: float) -> None:
        self._store = store.acting_as("simulated-runner")
        self._scripts = scripts
        self._agents = agents
        self._pace = pace
        self._id = f"demo-{os.urandom(2).hex()}"
        self._calls = CallQueue()
        self._publisher = Publisher(self._store, self._calls)
        self._controls = Controls(agents, logger.debug)
        self._budget = Budget(None, logger.debug)
        self._queue: list[str] = []  # the tasks that wait to be merged, from the front
        self._jobs: dict[str, SimulatedJob] = {}  # by the name that each acts under

    def run(self) -> None:
        """Work until the server stops, or until a person has it finish up."""
        with self._publisher.running(self._describe, self._obey):
            while self._jobs or not self._is_ending():
                while self._may_start() and self._start():
                    pass
                self._publisher.wake()
                self._calls.run_posted(POLL)

    def _is_ending(self) -> bool:
        return threads.stopping.is_set() or self._controls.status.state == "finishing"

    def _may_start(self) -> bool:
        running = self._controls.status.state == "running" and not self._is_ending()
        return running and len(self._jobs) < self._controls.job_count

    def _start(self) -> bool:
        name = next(name for n in count(1) if (name := f"simulated-{n}") not in self._jobs)
        store, taken = self._store.acting_as(name), [job.task.id for job in self._jobs.values()]
        assignment = store.start_run(LEASE, self._id, skip=taken, worktrees=True)
        if assignment.task is None:
            return False
        script = self._scripts.get(assignment.task.id, Script())
        job = SimulatedJob(store, assignment, script, self._pace, self._publisher, self._queue)
        self._jobs[name] = job
        self._budget.add(job.activity)
        self._calls.spawn(partial(self._carry_out, name, job))
        return True

    def _carry_out(self, name: str, job: SimulatedJob) -> None:
        with suppress(TaskError):  # Whoever is watching may take or delete a task at any moment.
            try:
                failed = job.run()
            finally:
                self._calls.post(lambda: self._budget.settle(self._jobs.pop(name).activity))
            # A failure stays for a while, to show what it does to the graph.
            if failed and not threads.stopping.wait(self._pace / 2):
                self._store.retry_task(job.task.id)

    def _obey(self, instruction: Instruction) -> None:
        if instruction.action != "message":
            self._controls.obey(instruction)
        for job in self._jobs.values():
            if (job.task.id, job.attempt) == (instruction.task_id, instruction.attempt):
                job.activity.deliver(instruction)

    def _describe(self) -> RunnerRecord:
        (state, cause, why), spend = self._controls.status, self._budget.spend()
        return RunnerRecord(
            id=self._id,
            host="this server",
            started_at=self._publisher.started_at,
            state=state,
            job_count=self._controls.job_count,
            max_job_count=self._agents,
            jobs=[job.activity.record for job in self._jobs.copy().values()],
            merge_queue=self._queue.copy(),
            cause=cause,
            why=why,
            watch=True,
            cost_usd=spend.cost_usd,
            tokens=spend.tokens,
            unpriced=spend.unpriced,
        )
