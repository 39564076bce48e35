"""The processes that load the store in a soak. Each runs until it is killed.

A writer logs each write only after the store has acknowledged it.
"""

import itertools
import json
import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import graphstore

PAUSE_SECONDS = 0.8
KEPT_FINISHED = 300  # older ones are deleted, so that growth can only be a leak
DIRECT_IDS = range(1, 21)  # the tasks that belong to the program that takes no lock


def writer(folder: Path, log: Path, name: str) -> None:
    acknowledgements = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    store = graphstore.open(folder, agent=name)

    def acknowledged(operation: str, task_id: str, version: int) -> None:
        os.write(acknowledgements, f"{operation} {task_id} {version}\n".encode())
        time.sleep(random.uniform(0, PAUSE_SECONDS))

    while True:
        try:
            _work(store, acknowledged)
        except graphstore.TaskError as error:
            if error.code in ("task_storage_error", "invalid_arguments", "task_graph_error"):
                raise  # the others are races that this writer lost


def _work(store: graphstore.Client, acknowledged: Callable[[str, str, int], None]) -> None:
    waiting = store.list_tasks(state="pending", label="work", limit=40)
    if waiting.total < 40:
        blockers = [task.id for task in random.sample(waiting.tasks, min(waiting.total, 2))]
        drafts = [
            {"key": "a", "subject": "First half", "labels": ["work"], "blocked_by": blockers},
            {"subject": "Second half", "labels": ["work"], "blocked_by": ["a"]},
            {"subject": "On its own", "labels": ["work"]},
        ]
        for task in store.create_tasks(drafts).tasks:
            acknowledged("create_tasks", task.id, task.version)
    if task := store.claim_next(label="work", lease_seconds=10).task:
        acknowledged("claim_next", task.id, task.version)
        acknowledged("update_task", task.id, store.update_task(task.id, note="half way").version)
        acknowledged("complete_task", task.id, store.complete_task(task.id).task.version)
    finished = store.list_tasks(state="completed", label="work", limit=16)
    if finished.total > KEPT_FINISHED:
        acknowledged("delete_task", store.delete_task(random.choice(finished.tasks).id).id, 0)


def direct(folder: Path) -> None:
    """Writes files as an editor or a careless agent would: in place, slowly, or not at all."""
    for number in itertools.count():
        task_id = random.choice(DIRECT_IDS)
        path = folder / f"task_{task_id}.json"
        status = random.choice(("pending", "in_progress"))
        text = json.dumps({"id": task_id, "subject": f"Edit {number}", "status": status})
        match random.choice(("in place", "slowly", "by rename", "remove")):
            case "in place":
                path.write_text(text)
            case "slowly":
                with path.open("w") as file:
                    print(text[:9], end="", file=file, flush=True)
                    time.sleep(0.05)
                    file.write(text[9:])
            case "by rename":
                (folder / "direct.tmp").write_text(text)
                (folder / "direct.tmp").replace(path)
            case "remove":
                with suppress(FileNotFoundError):
                    path.unlink()
        time.sleep(random.uniform(0, PAUSE_SECONDS))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [folder, "direct"]:
            direct(Path(folder))
        case [folder, name, log]:
            writer(Path(folder), Path(log), name)
