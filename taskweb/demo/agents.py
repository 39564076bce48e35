import random
import threading
from contextlib import suppress
from typing import Self

from graphstore import Store, TaskError
from graphstore.results import TaskView

# Shows what a failure does to the graph. The agent tries again by itself.
FAILS_ONCE = "Import the range from the spreadsheet"
FAILURE = "Simulated failure: row 41 gives its price as “ask”."
NOTES = (
    "The first version works; writing the tests.",
    "Reused what the earlier task left, so this is smaller than planned.",
    "Found an edge case and covered it.",
)


class Simulation:
    """Agents that only sleep, but claim, annotate and complete as real ones do."""

    def __init__(self, agents: int, pace: float) -> None:
        self._agents = agents
        self._pace = pace
        self._failed = False
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def start(self, store: Store) -> None:
        for number in range(1, self._agents + 1):
            agent = store.acting_as(f"simulated-{number}")
            self._threads.append(threading.Thread(target=self._work, args=(agent,), daemon=True))
            self._threads[-1].start()

    def _work(self, agent: Store) -> None:
        chance = random.Random(agent.agent)
        while not self._stopping.is_set():
            # Whoever is watching may take, edit or delete a task at any moment.
            with suppress(TaskError):
                if task := agent.claim_next().task:
                    self._carry_out(agent, task, chance)
            self._stopping.wait(max(self._pace / 8, 0.05))

    def _carry_out(self, agent: Store, task: TaskView, chance: random.Random) -> None:
        half = self._pace * chance.uniform(0.25, 0.75)
        if self._stopping.wait(half):
            return
        if task.subject == FAILS_ONCE and not self._failed:
            self._failed = True
            agent.fail_task(task_id=task.id, reason=FAILURE)
            self._stopping.wait(self._pace)
            agent.retry_task(task_id=task.id)
            return
        agent.update_task(task_id=task.id, note=f"*Simulated.* {chance.choice(NOTES)}")
        if not self._stopping.wait(half):
            agent.complete_task(task_id=task.id, result="Simulated: no real work was done.")
