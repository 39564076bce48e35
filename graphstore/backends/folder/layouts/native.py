"""Our own layout: `.tasks/task_<n>.json`."""

import os
import re
from typing import ClassVar

from msgspec.structs import replace

from graphstore.backends import Traits
from graphstore.backends.folder import disk
from graphstore.backends.folder.flock import Flock
from graphstore.backends.folder.layouts import document
from graphstore.backends.folder.layouts.base import COMMON_KEYS, Layout
from graphstore.backends.folder.layouts.document import numeric
from graphstore.backends.folder.locking import FolderLock
from graphstore.errors import TaskError
from graphstore.task import DEFAULT_PRIORITY, Task

FORMAT_FILE = ".format"
FORMAT = "2"  # format 1 has no request, work or failure, and is otherwise the same

_TRAITS = Traits("taskweb")


class NativeLayout(Layout):
    name = "taskweb"
    home = ".tasks"
    pattern = re.compile(r"task_([\w.-]{1,128})\.json", re.ASCII)
    template = "task_{}.json"
    keys: ClassVar[document.Keys] = {
        **COMMON_KEYS,
        "dependsOn": ("blocked_by", document.identifiers),
        "reportsTo": ("blocks", document.identifiers),
        "parent": ("parent", document.optional_identifier),
        "priority": ("priority", document.priority),
        "labels": ("labels", document.labels),
        "phase": ("phase", document.optional_identifier),
        "hold": ("hold", document.hold),
        "notes": ("notes", document.notes),
        "result": ("result", None),
        "reason": ("reason", None),
        "metadata": ("metadata", document.mapping),
        "claim": ("claim", None),
        "waitingForPerson": ("request", None),
        "unmergedWork": ("work", None),
        "lastFailure": ("failure", None),
        "createdAt": ("created_at", document.moment),
        "updatedAt": ("updated_at", document.moment),
        "startedAt": ("started_at", document.moment),
        "completedAt": ("completed_at", document.moment),
        "version": ("version", None),
    }

    @classmethod
    def marks(cls, folder: str) -> bool:
        found = _format_of(folder)
        if found and found not in ("1", FORMAT):  # empty while it is being written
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

    def filed(self, task: Task) -> Task:
        return replace(task, version=task.version - task.drift) if task.drift else task

    def decode(self, data: bytes) -> Task | None:
        task = super().decode(data)
        # An editor that changed the status or the owner may have left these behind.
        if task and task.claim and (task.status, task.owner) != ("in_progress", task.claim.owner):
            task = replace(task, claim=None)
        if task and task.request and task.status not in ("pending", "in_progress"):
            task = replace(task, request=None)
        return task

    def encode(self, task: Task, previous: bytes | None) -> bytes:
        optional = {
            "blocks": list(map(numeric, task.blocks)) or None,
            "parent": task.parent and numeric(task.parent),
            "priority": None if task.priority == DEFAULT_PRIORITY else task.priority,
            "labels": task.labels or None,
            "phase": task.phase,
            "hold": task.hold,
            "notes": task.notes or None,
            "result": task.result,
            "reason": task.reason,
            "metadata": task.metadata,
            "claim": task.claim,
            "waitingForPerson": task.request,
            "unmergedWork": task.work,
            "lastFailure": task.failure,
            "createdAt": task.created_at,
            "updatedAt": task.updated_at,
            "startedAt": task.started_at,
            "completedAt": task.completed_at,
            "version": task.version - task.drift,
        }
        written = {
            "id": numeric(task.id),
            "subject": task.subject,
            "description": task.description,
            "status": task.status,
            "owner": task.owner or "",
            "blockedBy": list(map(numeric, task.blocked_by)),
            **{key: value for key, value in optional.items() if value is not None},
        }
        return document.dump(written | (task.extra or {})) + b"\n"


def _format_of(folder: str) -> str | None:
    marker = disk.read(os.path.join(folder, FORMAT_FILE))
    return None if marker is None else marker.decode("utf-8-sig", "replace").strip()
