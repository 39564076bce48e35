"""The learn-agent task engine: `.agent_tutorial/.tasks/<uuid>.json`, checked strictly."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from graphstore import task_json
from graphstore.backends import Traits
from graphstore.backends.folder.directory_lock import DirectoryLock
from graphstore.backends.folder.layouts.base import Layout
from graphstore.backends.folder.lock import FolderLock
from graphstore.task import Task
from graphstore.task_json import Unreadable

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_STATUSES = ("pending", "in_progress", "completed")


class TutorialLayout(Layout):
    name = "tutorial"
    home = ".agent_tutorial/.tasks"
    pattern = re.compile(rf"({_UUID})\.json")
    keys: ClassVar[task_json.Keys] = {
        "blocked_by": ("blocked_by", None),
        "description": ("description", str.strip),
        "id": ("id", None),
        "owner": ("owner", task_json.name),
        "status": ("status", None),
        "subject": ("subject", str.strip),
    }

    @classmethod
    def matches(cls, folder: str) -> bool:
        return os.path.basename(os.path.dirname(folder)) == ".agent_tutorial"

    def make_lock(self) -> FolderLock:
        return DirectoryLock(f"{self.folder}.lock", stale=30)

    @property
    def traits(self) -> Traits:
        return Traits(self.name, foreign=True, strict=True)

    @cached_property
    def fields(self) -> frozenset[str]:
        return frozenset(self.keys)

    def ids_of(self, name: str) -> tuple[str, ...]:
        """Its program takes every `.json` file for a task, so a stray one is damage."""
        return (name.removesuffix(".json") or name,) if name.endswith(".json") else ()

    def file_name(self, task_id: str) -> str | None:
        if "/" in task_id or "\0" in task_id or len(task_id) > 200:
            return None
        return task_id if task_id == ".json" else f"{task_id}.json"

    def new_ids(self, highest: int) -> Iterator[str]:
        import uuid

        while True:
            yield str(uuid.uuid4())

    def as_written(self, task: Task) -> Task:
        task = super().as_written(task)
        owner = None if task.status == "pending" else task.owner or "taskweb"
        subject, description = task.subject.strip(), task.description.strip()
        return replace(task, subject=subject, description=description, owner=owner)

    def decode(self, data: bytes) -> Task:
        parsed = task_json.load(data)
        if type(parsed) is dict:
            self._check_shape(parsed)
        task = task_json.read_task(parsed, self.keys)
        if not all(re.fullmatch(_UUID, task_id) for task_id in (task.id, *task.blocked_by)):
            raise Unreadable("Its id and its blockers must be lower-case UUIDs.")
        if len(set(task.blocked_by)) < len(task.blocked_by):
            raise Unreadable("Its blocked_by names a task twice.")
        if task.status == "pending" and parsed["owner"] is not None:
            raise Unreadable("It is pending, so its owner must be null.")
        if task.status != "pending" and not task.owner:
            raise Unreadable(f"It is {task.status}, so it needs an owner.")
        return task

    def encode(self, task: Task, previous: bytes | None) -> bytes:
        task = self.as_written(task)
        return msgspec.json.encode({key: getattr(task, key) for key in self.keys}) + b"\n"

    def _check_shape(self, parsed: dict[str, Any]) -> None:
        for key in sorted(parsed.keys() ^ self.keys.keys()):
            fault = "an unknown" if key in parsed else "no"
            raise Unreadable(f"It has {fault} key {key[:40]!r}; this layout has exactly six.")
        for key in ("blocked_by", "description"):
            if parsed[key] is None:
                raise Unreadable(f"Its {key} is null.")
        if parsed["status"] not in _STATUSES:
            raise Unreadable(f"Its status must be one of {', '.join(_STATUSES)}.")
