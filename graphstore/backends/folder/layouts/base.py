"""What a layout decides: file names, ids, bytes and the lock."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import ClassVar

from msgspec.structs import replace

from graphstore import disk, task_json
from graphstore.backends import Traits
from graphstore.backends.folder.lock import FolderLock
from graphstore.task import Task

HIGHWATERMARK = ".highwatermark"


class Layout(ABC):
    """The defaults suit another program's layout, whose files hold only a part of a task."""

    name: ClassVar[str]
    home: ClassVar[str | None] = None  # This is its folder within a project.
    pattern: ClassVar[re.Pattern[str]]  # It matches task files' names; group 1 is the id.
    template: ClassVar[str] = "{}.json"
    keys: ClassVar[task_json.Keys] = task_json.COMMON_KEYS

    def __init__(self, folder: str) -> None:
        self.folder = folder

    @classmethod
    @abstractmethod
    def matches(cls, folder: str) -> bool:
        """Whether the folder is plainly of this layout, whatever tasks it holds."""

    @abstractmethod
    def encode(self, task: Task, previous: bytes | None) -> bytes:
        """The file for a task, given the bytes that it replaces."""

    @abstractmethod
    def make_lock(self) -> FolderLock: ...

    def create(self) -> None:
        os.makedirs(self.folder, exist_ok=True)

    def upgrade(self) -> None:  # noqa: B027 - only our own layout has a format
        """Mark the folder, before a write, so that a release that would misread it refuses."""

    @cached_property
    def lock(self) -> FolderLock:
        return self.make_lock()

    @property
    def traits(self) -> Traits:
        return Traits(self.name, foreign=True)

    @cached_property
    def fields(self) -> frozenset[str]:
        """The fields that its files hold. The journal keeps the rest."""
        return frozenset(field for field, _ in self.keys.values()) | {"extra"}

    def ids_of(self, name: str) -> tuple[str, ...]:
        """The ids that a file of this name may have, the likeliest first."""
        match = self.pattern.fullmatch(name)
        return (match[1],) if match else ()

    def file_name(self, task_id: str) -> str | None:
        name = self.template.format(task_id)
        return name if self.pattern.fullmatch(name) else None

    def decode(self, data: bytes) -> Task | None:
        """Return None for a file that is not meant as a task. Raises `Unreadable`."""
        return task_json.read_task(task_json.load(data), self.keys)

    def as_written(self, task: Task) -> Task:
        """The task as its file tells it: with a status that keeps other programs off it."""
        waiting = task.status == "pending" and (task.request or task.awaits_merge)
        if waiting or task.status in ("failed", "aborted", "abandoned"):
            return replace(task, status="in_progress", owner=task.owner or "taskweb")
        return task

    def new_ids(self, highest: int) -> Iterator[str]:
        return map(str, count(max(highest, self._highwatermark()) + 1))

    def reserve_ids(self, highest: int) -> None:
        """Keep ids up to this one from being used again."""
        if highest > self._highwatermark():
            disk.replace(os.path.join(self.folder, HIGHWATERMARK), str(highest).encode())

    def _highwatermark(self) -> int:
        """A merge conflict leaves a number from each side in the file."""
        lines = (disk.read(os.path.join(self.folder, HIGHWATERMARK)) or b"").splitlines()
        return max((int(n) for n in lines if re.fullmatch(rb"\s*\d{1,15}\s*", n)), default=0)
