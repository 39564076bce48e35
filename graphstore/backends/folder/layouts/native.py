"""Our own layout: `.tasks/task_<n>.json`."""

import os
import re
from typing import ClassVar

from msgspec.structs import FieldInfo, fields, replace

from graphstore.backends import Traits
from graphstore.backends.folder import disk
from graphstore.backends.folder.flock import Flock
from graphstore.backends.folder.layouts import document
from graphstore.backends.folder.layouts.base import COMMON_KEYS, Layout
from graphstore.backends.folder.layouts.document import numeric
from graphstore.backends.folder.locking import FolderLock
from graphstore.errors import TaskError
from graphstore.task import CONTENT_FIELDS, Moment, Task, parse_moment

FORMAT_FILE = ".format"
FORMAT = "2"  # format 1 lacks some of the optional keys, and is otherwise the same

_TRAITS = Traits("taskweb")

# People's own keys are kept in these files too, and may well be called `request` or `work`.
_RENAMED = {"request": "waitingForPerson", "work": "unmergedWork", "failure": "lastFailure"}
_LENIENT_READERS: dict[str, document.Reader] = {
    "parent": document.optional_identifier,
    "priority": document.priority,
    "labels": document.labels,
    "phase": document.optional_identifier,
    "hold": document.hold,
    "notes": document.notes,
    "metadata": document.mapping,
}


def _key(name: str) -> str:
    return _RENAMED.get(name) or re.sub(r"_(.)", lambda letter: letter[1].upper(), name)


def _reader(field: FieldInfo) -> document.Reader | None:
    return parse_moment if field.type == Moment | None else _LENIENT_READERS.get(field.name)


# A file has each of these keys only where the field is not at its default.
_OPTIONAL = {
    _key(field.name): field
    for field in fields(Task)
    if field.name in (*CONTENT_FIELDS, "updated_at", "version")
    and field.name not in ("extra", *(name for name, _ in COMMON_KEYS.values()))
}


class NativeLayout(Layout):
    name = "taskweb"
    home = ".tasks"
    pattern = re.compile(r"task_([\w.-]{1,128})\.json", re.ASCII)
    template = "task_{}.json"
    keys: ClassVar[document.Keys] = {
        **COMMON_KEYS,
        "dependsOn": ("blocked_by", document.identifiers),
        "reportsTo": ("blocks", document.identifiers),
        **{key: (field.name, _reader(field)) for key, field in _OPTIONAL.items()},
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
        optional = {key: getattr(task, field.name) for key, field in _OPTIONAL.items()}
        optional = {k: value for k, value in optional.items() if value != _OPTIONAL[k].default}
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
        return document.dump(written | (task.extra or {})) + b"\n"


def _format_of(folder: str) -> str | None:
    marker = disk.read(os.path.join(folder, FORMAT_FILE))
    return None if marker is None else marker.decode("utf-8-sig", "replace").strip()
