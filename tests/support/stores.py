"""Helpers for tests of the store itself."""

import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

import graphstore

LAYOUTS = ["taskweb", "tutorial", "claude", "learn"]
LOCAL = [*LAYOUTS, "postgresql"]  # their rules run in this process, under its settings


class Opener:
    """Opens one store any number of times. Each client has its own memory, as a process has."""

    def __init__(self, kind, location):
        self.kind = kind
        self.location = location
        self._opened = []

    def __call__(self, agent="alice", **options):
        self._opened.append(graphstore.open(self.location, agent=agent, **options))
        return self._opened[-1]

    def close(self):
        while self._opened:
            self._opened.pop().close()


class Folder:
    """A task folder, as another program sees it."""

    def __init__(self, path, layout):
        self.path = Path(path)
        self.layout = layout
        self.side = self.path / ".taskweb"
        self.journal = self.side / "journal" / "current.jsonl"
        self.edge_key = "blocked_by" if layout == "tutorial" else "blockedBy"

    def file(self, task_id):
        prefix = "task_" if self.layout in ("taskweb", "learn") else ""
        return self.path / f"{prefix}{str(task_id).removeprefix('task_')}.json"

    def read(self, task_id):
        return json.loads(self.file(task_id).read_bytes())

    def write(self, document):
        """In place, as editors and most agents do."""
        self.file(document["id"]).write_text(json.dumps(document))

    def edit(self, task_id, **keys):
        self.write(self.read(task_id) | keys)

    def age(self, task_id):
        """Spare a test the wait for a file that may be only half written."""
        os.utime(self.file(task_id), (1e9, 1e9))

    def spell(self, task_id):
        numbered = self.layout in ("taskweb", "learn") and str(task_id).isdigit()
        return int(task_id) if numbered else task_id

    def files(self):
        """The bytes of every task file."""
        return {path.name: path.read_bytes() for path in self.path.glob("*.json")}

    def everything(self):
        paths = (path for path in self.path.rglob("*") if path.is_file())
        return {str(path.relative_to(self.path)): path.read_bytes() for path in paths}


@contextmanager
def refused(code, match=None):
    with pytest.raises(graphstore.TaskError, match=match) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message


def plan(store, **blockers):
    """`a, b = plan(store, a="", b="a")` creates a, and b waiting for it, and gives their ids."""
    drafts = [{"key": k, "subject": k, "blocked_by": v.split()} for k, v in blockers.items()]
    return ids(store.create_tasks(drafts).tasks)


def ids(tasks):
    return [task.id for task in tasks]


def states(store, *task_ids):
    return [store.get_task(task_id).state for task_id in task_ids]


def finish(store, *task_ids):
    for task_id in task_ids:
        store.complete_task(task_id, claim_first=True)


def picture(store):
    """Every task in full, to compare one client's view with another's."""
    return {task.id: store.get_task(task.id) for task in store.list_tasks().tasks}
