"""Our own layout: `.tasks/task_<n>.json`."""

import os
import re
from typing import ClassVar

from msgspec.structs import replace

from graphstore import disk, task_json
from graphstore.backends import Traits
from graphstore.backends.folder.layouts.base import Layout
from graphstore.backends.folder.lock import Flock, FolderLock
from graphstore.errors import TaskError
from graphstore.task import Task
from graphstore.task_json import OPTIONAL_KEYS, numeric

FORMAT_FILE = ".format"
FORMAT = "2"  # Format 1 lacks some of the optional keys, and is otherwise the same.

_TRAITS = Traits("taskweb")

_OPTIONAL = [(key, field.name, field.default) for key, field in OPTIONAL_KEYS.items()]


class NativeLayout(Layout):
    name = "taskweb"
    home = ".tasks"
    pattern = re.compile(r"task_([\w.-]{1,128})\.json", re.ASCII)
    template = "task_{}.json"
    keys: ClassVar[task_json.Keys] = task_json.NATIVE_KEYS

    @classmethod
    def matches(cls, folder: str) -> bool:
        found = _format_of(folder)
        if found and found not in ("1", FORMAT):  # It is empty while it is being written.
            message = (
                f"{os.path.join(folder, FORMAT_FILE)} says format {found[:20]!r}, and this "
                f"release reads up to format {FORMAT}. Upgrade Taskweb."
            )
            raise TaskError("task_storage_error", message)
        return found is not None

    def create(self) -> None:
        super().create()
        disk.replace(os.path.join(self.folder, FORMAT_FILE), f"{FORMAT}\n".encode())

    def upgrade(self) -> None:
        if _format_of(self.folder) == "1":
            self.create()

    def make_lock(self) -> FolderLock:
        return Flock(os.path.join(self.folder, ".lock"))

    @property
    def traits(self) -> Traits:
        return _TRAITS

    def as_written(self, task: Task) -> Task:
        return replace(task, version=task.version - task.drift) if task.drift else task

    def decode(self, data: bytes) -> Task | None:
        task = super().decode(data)
        # An editor that changed the status or the owner may have left these behind.
        if task and task.claim and (task.status, task.owner) != ("in_progress", task.claim.owner):
            task = replace(task, claim=None)
        if task and task.request and task.status not in ("pending", "in_progress"):
            task = replace(task, request=None)
        if task and task.asks_permission and not task.claim:
            task = replace(task, request=None)
        return task

    def encode(self, task: Task, previous: bytes | None) -> bytes:
        optional = {
            key: value
            for key, name, default in _OPTIONAL
            if (value := getattr(task, name)) != default
        }
        if task.parent:
            optional["parent"] = numeric(task.parent)
        written = {
            "id": numeric(task.id),
            "subject": task.subject,
            "description": task.description,
            "status": task.status,
            "owner": task.owner or "",
            "blockedBy": list(map(numeric, task.blocked_by)),
            **({"blocks": list(map(numeric, task.blocks))} if task.blocks else {}),
            **optional,
            "version": task.version - task.drift,
        }
        return task_json.dump(written | (task.extra or {})) + b"\n"


def _format_of(folder: str) -> str | None:
    marker = disk.read(os.path.join(folder, FORMAT_FILE))
    return None if marker is None else marker.decode("utf-8-sig", "replace").strip()
