from importlib.resources import files
from pathlib import Path

import yaml

import graphstore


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
