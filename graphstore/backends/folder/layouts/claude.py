"""Claude Code's task lists: `<config>/tasks/<list>/<n>.json`."""

import os
import re
from typing import ClassVar

from graphstore import disk, task_json
from graphstore.backends import Traits
from graphstore.backends.folder.directory_lock import DirectoryLock
from graphstore.backends.folder.layouts.base import Layout
from graphstore.backends.folder.lock import FolderLock
from graphstore.task import Task
from graphstore.task_json import COMMON_KEYS


def lists_folder() -> str:
    config = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"
    return os.path.join(os.path.expanduser(config), "tasks")


class ClaudeLayout(Layout):
    name = "claude"
    pattern = re.compile(r"([0-9]{1,15})\.json")
    keys: ClassVar[task_json.Keys] = {**COMMON_KEYS, "metadata": ("metadata", task_json.mapping)}

    @classmethod
    def matches(cls, folder: str) -> bool:
        anchor = disk.lstat(os.path.join(folder, ".lock"))
        listed = os.path.dirname(folder) == os.path.realpath(lists_folder())
        return listed or (anchor is not None and not anchor.st_size and _only_lists_files(folder))

    def create(self) -> None:
        super().create()
        disk.append(os.path.join(self.folder, ".lock"), b"", create=True)

    def make_lock(self) -> FolderLock:
        return DirectoryLock(os.path.join(self.folder, ".lock.lock"), stale=10, per_file=True)

    @property
    def traits(self) -> Traits:
        return Traits(self.name, foreign=True, edges="both")

    def decode(self, data: bytes) -> Task | None:
        task = super().decode(data)
        placeholder = task and task.metadata and task.metadata.get("_internal")
        return None if placeholder else task

    def encode(self, task: Task, previous: bytes | None) -> bytes:
        task, extra = self.as_written(task), task.extra or {}
        written = {
            "id": task.id,
            "subject": task.subject,
            "description": task.description,
            "activeForm": extra.get("activeForm"),
            "owner": task.owner,
            "status": task.status,
            "blocks": task.blocks,
            "blockedBy": task.blocked_by,
            "metadata": task.metadata,
        }
        # A null would make Claude Code hide the task.
        return task_json.dump({k: v for k, v in written.items() if v is not None} | extra)


def _only_lists_files(folder: str) -> bool:
    with os.scandir(folder) as entries:
        first = next((entry.name for entry in entries if not entry.name.startswith(".")), "0")
    return first[0].isdigit()
