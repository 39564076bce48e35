"""A sample plan, and simulated agents that work through it using the real store."""

import atexit
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path

import msgspec
import yaml

import graphstore
from graphstore import Store
from taskweb.demo import AGENTS, PACE
from taskweb.demo.job import Script
from taskweb.demo.runner import SimulatedRunner
from taskweb.stores import ServedStore, registry
from taskweb.threads import threads

KEY = "the demo"


def serve(agents: int = AGENTS, pace: float = PACE) -> ServedStore:
    """Serve the demo from a temporary folder, which lasts as long as the process."""
    if running := registry.with_key(KEY):
        return running
    scratch = tempfile.mkdtemp(prefix="taskweb-demo-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    project = Path(scratch, "demo").resolve()
    project.mkdir()
    folder = graphstore.init(project)
    with graphstore.open(folder, agent="simulated-planner") as store:
        scripts = _create_plan(store)
    served = registry.pin(folder, KEY)
    served.title = "Demo with simulated agents"
    if agents:
        # A runner that is told to finish up does end, so another comes a little later.
        threads.repeat(
            "demo", pace, lambda: SimulatedRunner(served.store, scripts, agents, pace).run()
        )
    return served


def _create_plan(store: Store) -> dict[str, Script]:
    """Add the sample plan with its first few tasks finished, and return each task's script."""
    entries = yaml.safe_load(files(__package__).joinpath("plan.yaml").read_bytes())
    results = [entry.pop("done", None) for entry in entries]
    scripts = [msgspec.convert(entry.pop("script", {}), Script) for entry in entries]
    created = store.call("create_tasks", {"tasks": entries}).tasks
    finished = [(task, result) for task, result in zip(created, results, strict=True) if result]
    for number, (task, result) in enumerate(finished):
        agent = store.acting_as(f"simulated-{number % 3 + 1}")
        agent.complete_task(task_id=task.id, result=result, claim_first=True)
    return {task.id: script for task, script in zip(created, scripts, strict=True)}
