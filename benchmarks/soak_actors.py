"""The processes that load the store in a soak. Each runs until it is killed.

An actor logs each write only after the store has acknowledged it.
"""

import itertools
import json
import os
import random
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import graphstore
from graphstore.remote.server import Unreachable
from graphstore.results import TaskView

REST_SECONDS = 0.8
LEASE_SECONDS = 10
SILENT_SECONDS = 4  # This outlasts the grace period, so only a recorded pause saves the claim.
IMPORT_REST_SECONDS = 30
KEPT_FINISHED = 300  # older ones are deleted, so that growth can only be a leak
DIRECT_IDS = range(1, 21)  # the tasks that belong to the program that takes no lock
NOTE_LENGTH, NOTES = 3000, 300  # A notebook stays just within the size of a task.
ANSWER = "Go ahead"

# The runner's command asks first, and works once its prompt has the answer.
AGENT = f"""
if grep -q "{ANSWER}"; then sleep 2; echo Done
else "$0" -m taskweb ask "$TASKWEB_TASK_ID" "May I?"; fi
"""


class Write(NamedTuple):
    """A line of the log. `note` is text that the task's notes must have from then on."""

    operation: str
    task_id: str
    version: int
    note: str = ""


class Actor:
    """Given several ways to the store, it takes them in turn."""

    def __init__(self, name: str, log: Path, locations: list[str]) -> None:
        self._stores = itertools.cycle([_open(location, name) for location in locations])
        self._log = os.open(log, os.O_WRONLY | os.O_APPEND)

    def repeat(self, step: Callable[["Actor"], None]) -> None:
        while True:
            self.store = next(self._stores)
            try:
                step(self)
            except graphstore.TaskError as error:
                if error.code in ("task_storage_error", "invalid_arguments", "task_graph_error"):
                    raise  # the others are races that this actor lost
            time.sleep(random.uniform(0, REST_SECONDS))

    def call(self, operation: str, **arguments: Any) -> Any:
        """An agent that dropped its task at a busy lock would deserve to lose the claim."""
        while True:
            try:
                return getattr(self.store, operation)(**arguments)
            except graphstore.TaskError as error:
                if error.code != "task_lock_timeout":
                    raise
                print(f"{operation}: {error}", flush=True)

    def log(self, *writes: Write) -> None:
        os.write(self._log, "".join(f"{json.dumps(write)}\n" for write in writes).encode())
        time.sleep(random.uniform(0, REST_SECONDS))

    def create(self, *drafts: dict[str, Any]) -> None:
        tasks = self.call("create_tasks", tasks=drafts).tasks
        self.log(*(Write("create_tasks", task.id, task.version) for task in tasks))

    def change(self, operation: str, task: TaskView, **arguments: str) -> None:
        changed = self.call(operation, task_id=task.id, **arguments)
        note = arguments.get("note") or arguments.get("text", "")
        self.log(Write(operation, task.id, changed.version, note))

    def delete_oldest(self, label: str, state: str, kept: int) -> None:
        found = self.store.list_tasks(state=state, label=label, limit=16)
        if found.total > kept:
            task = random.choice(found.tasks[: found.total - kept])
            self.log(Write("delete_task", self.call("delete_task", task_id=task.id).id, 0))


def _open(location: str, name: str) -> graphstore.Client:
    while True:
        with suppress(Unreachable):  # The server is being restarted.
            return graphstore.open(location, agent=name)
        time.sleep(REST_SECONDS)


def writer(actor: Actor) -> None:
    waiting = actor.store.list_tasks(state="pending", label="work", limit=40)
    if waiting.total < 40:
        blockers = [task.id for task in random.sample(waiting.tasks, min(waiting.total, 2))]
        actor.create(
            {"key": "a", "subject": "First half", "labels": ["work"], "blocked_by": blockers},
            {"subject": "Second half", "labels": ["work"], "blocked_by": ["a"]},
            {"subject": "On its own", "labels": ["work"]},
        )
    if task := actor.call("claim_next", label="work", lease_seconds=LEASE_SECONDS).task:
        actor.log(Write("claim_next", task.id, task.version))
        if random.random() < 0.3:
            for _ in range(SILENT_SECONDS * 4):  # One long sleep would run on through a pause.
                time.sleep(0.25)
        actor.change("update_task", task, note="half way")
        completed = actor.call("complete_task", task_id=task.id).task
        actor.log(Write("complete_task", task.id, completed.version))
    if random.random() < 0.3:
        _add_long_note(actor)
    actor.delete_oldest("work", "completed", KEPT_FINISHED)


def _add_long_note(actor: Actor) -> None:
    """Every writer adds to the same task, where one that was behind would erase a note."""
    notebooks = actor.store.list_tasks(label="notebook").tasks
    if not notebooks or notebooks[-1].version > NOTES:
        actor.create({"subject": "Notebook", "labels": ["notebook"]})
    else:
        actor.change("update_task", notebooks[-1], note=secrets.token_hex(NOTE_LENGTH // 2))
    actor.delete_oldest("notebook", "pending", kept=3)


def person(actor: Actor) -> None:
    """Gives the runner its tasks, answers its questions and reviews its work."""
    if actor.store.list_tasks(state="unfinished", label="run").total < 3:
        actor.create({"subject": "Ask, then work", "labels": ["run"]})
    for task in actor.store.list_tasks(state="requests", label="run").tasks:
        if task.request and task.request.kind == "question":
            actor.change("answer_request", task, text=ANSWER)
        elif random.random() < 0.2:
            actor.change("request_changes", task, text="Once more")
        else:
            actor.change("approve_work", task)
    actor.delete_oldest("run", "completed", kept=50)


def importer(actor: Actor) -> None:
    """Imports a large plan, reads it back and undoes it."""
    size = int(os.environ["SOAK_IMPORT_TASKS"])
    rows = (f"Imported {number},imported" for number in range(size))
    plan = {"content": "\n".join(["subject,labels", *rows]), "name": "large.csv"}

    def expect(count: int) -> None:
        if (found := actor.store.list_tasks(label="imported", limit=1).total) != count:
            sys.exit(f"The store has {found:,} imported tasks, and not {count:,}.")

    expect(0)
    actor.call("import_tasks", **plan, anew=True)
    expect(size)
    imported = [task for task in actor.store.get_graph().tasks if "imported" in task.labels]
    if len(imported) != size:
        sys.exit(f"A slow read saw {len(imported):,} of the {size:,} imported tasks.")
    actor.log(Write("import_tasks", imported[-1].id, imported[-1].version))
    actor.call("undo")
    expect(0)
    actor.log(Write("undo", imported[-1].id, 0))
    time.sleep(IMPORT_REST_SECONDS)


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
        time.sleep(random.uniform(0, REST_SECONDS))


if __name__ == "__main__":
    role, name, log, *locations = sys.argv[1:]
    if role == "direct":
        direct(Path(locations[0]))
    steps = {"writer": writer, "person": person, "importer": importer}
    Actor(name, Path(log), locations).repeat(steps[role])
