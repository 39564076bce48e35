"""A sample plan, and simulated agents that work through it using the real store."""

import atexit
import random
import shutil
import tempfile
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path

import yaml

import graphstore
from graphstore import Store, TaskError
from graphstore.results import TaskView
from taskweb.demo import AGENTS, PACE
from taskweb.stores import ServedStore, registry
from taskweb.threads import threads

KEY = "the demo"
# This task shows what a failure does to the graph. Its agent tries again by itself.
FAILS_ONCE = "Import the range from the spreadsheet"
FAILURE = "Simulated failure: row 41 gives its price as “ask”."
NOTES = (
    "The first version works; writing the tests.",
    "Reused what the earlier task left, so this is smaller than planned.",
    "Found an edge case and covered it.",
)


def serve(agents: int = AGENTS, pace: float = PACE) -> ServedStore:
    """Serve the demo from a temporary folder, which lasts as long as the process."""
    if running := registry.with_key(KEY):
        return running
    scratch = tempfile.mkdtemp(prefix="taskweb-demo-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    served = registry.pin(create_plan(Path(scratch, "demo").resolve()), KEY)
    served.title = "Demo with simulated agents"
    Simulation(agents, pace).start(served.store)
    return served


def create_plan(project: Path) -> Path:
    """Make a store that holds the sample plan, with its first few tasks finished."""
    entries = yaml.safe_load(files(__package__).joinpath("plan.yaml").read_bytes())
    results = [entry.pop("done", None) for entry in entries]
    project.mkdir()
    folder = graphstore.init(project)
    with graphstore.open(folder, agent="simulated-planner") as store:
        created = store.call("create_tasks", {"tasks": entries}).tasks
        finished = [(task, result) for task, result in zip(created, results, strict=True) if result]
        for number, (task, result) in enumerate(finished):
            agent = store.acting_as(f"simulated-{number % 3 + 1}")
            agent.complete_task(task_id=task.id, result=result, claim_first=True)
    return folder


class Simulation:
    """Agents that only sleep, but claim, annotate and complete as real ones do."""

    def __init__(self, agents: int, pace: float) -> None:
        self._agents = agents
        self._pace = pace
        self._failed = False

    def start(self, store: Store) -> None:
        for number in range(1, self._agents + 1):
            name = f"simulated-{number}"
            work = partial(self._take_task, store.acting_as(name), random.Random(name))
            threads.repeat(name, max(self._pace / 8, 0.05), work)

    def _take_task(self, agent: Store, chance: random.Random) -> None:
        # Whoever is watching may take, edit or delete a task at any moment.
        with suppress(TaskError):
            if task := agent.claim_next().task:
                self._carry_out(agent, task, chance)

    def _carry_out(self, agent: Store, task: TaskView, chance: random.Random) -> None:
        half = self._pace * chance.uniform(0.25, 0.75)
        if threads.stopping.wait(half):
            return
        if task.subject == FAILS_ONCE and not self._failed:
            self._failed = True
            agent.fail_task(task_id=task.id, reason=FAILURE)
            threads.stopping.wait(self._pace)
            agent.retry_task(task_id=task.id)
            return
        agent.update_task(task_id=task.id, note=f"*Simulated.* {chance.choice(NOTES)}")
        if not threads.stopping.wait(half):
            agent.complete_task(task_id=task.id, result="Simulated: no real work was done.")
