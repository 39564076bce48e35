"""learn-claude-code and its ports: `.tasks/task_*.json`, in whatever style the folder has."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from graphstore import disk, task_json
from graphstore.backends import Traits
from graphstore.backends.folder.layouts.base import Layout
from graphstore.backends.folder.lock import Flock, FolderLock
from graphstore.task import Task, parse_moment
from graphstore.task_json import Document, Unreadable, fold

_FIRST_STYLE: Document = {"id": 1, "blockedBy": [], "blocks": []}
_TIMES = {
    "created_at": ("createdat", "created"),
    "updated_at": ("updatedat", "updated"),
    "started_at": ("startedat", "claimedat"),
    "completed_at": ("completedat", "finishedat"),
}


class LearnLayout(Layout):
    name = "learn"
    home = ".tasks"
    pattern = re.compile(r"task_([\w.-]{1,120})\.json", re.ASCII)
    template = "task_{}.json"

    _sample: Document | None = None

    @classmethod
    def matches(cls, folder: str) -> bool:
        return os.path.basename(folder) == ".tasks" and os.path.isdir(folder)

    def make_lock(self) -> FolderLock:
        return Flock(os.path.join(self.folder, ".lock"))

    @property
    def traits(self) -> Traits:
        # With integer ids, its readers take every entry of `blockedBy` for an open blocker.
        numbered = type(self._style()["id"]) is int
        return Traits(self.name, foreign=True, edges="until_completed" if numbered else "dependant")

    def ids_of(self, name: str) -> tuple[str, ...]:
        """`task_7.json` holds task 7, but `task_ab12.json` holds task `task_ab12`."""
        ids = [i for short in super().ids_of(name) for i in (short, f"task_{short}")]
        return tuple(ids if ids and ids[0].isdigit() else reversed(ids))

    def file_name(self, task_id: str) -> str | None:
        return super().file_name(task_id.removeprefix("task_"))

    def new_ids(self, highest: int) -> Iterator[str]:
        sample = str(self._style()["id"])
        if sample.isdigit():
            yield from super().new_ids(highest)
        while True:
            random = os.urandom(4)
            if re.fullmatch(r"task_\d+_\d+", sample):
                yield f"task_{int(time.time())}_{int.from_bytes(random) % 10_000:04}"
            else:
                yield f"task_{random.hex()}"

    def decode(self, data: bytes) -> Task | None:
        parsed = task_json.load(data)
        keyed = type(parsed) is dict and not {"id", "subject"}.isdisjoint(map(str.lower, parsed))
        entries = parsed if type(parsed) is list else [parsed]
        if not (keyed or any(map(task_json.resembles_task, entries))):
            return None
        task = task_json.read_task(parsed, self.keys)
        return replace(task, **_times(task.extra)) if task.extra else task

    def encode(self, task: Task, previous: bytes | None) -> bytes:
        task, style = self.as_written(task), _task_document(previous) or self._style()
        numbered = type(style["id"]) is int
        spell = task_json.numeric if numbered else str
        values = {
            "id": spell(task.id),
            "subject": task.subject,
            "description": task.description,
            "status": _status(task, style.get("status")),
            "owner": task.owner or ("" if numbered else None),
            "blockedby": list(map(spell, task.blocked_by)),
        }
        # With string ids, a key that its program does not know is a crash.
        if task.blocks or "blocks" in style:
            values["blocks"] = list(map(spell, task.blocks))
        spelling = {"blockedby": "blockedBy"} | {fold(key): key for key in style}
        written = {spelling.get(k, k): value for k, value in values.items()} | (task.extra or {})
        return task_json.dump(
            dict.fromkeys(k for k in style if previous and k in written) | written
        )

    def _style(self) -> Document:
        """A task that is already in the folder, for new ones to resemble."""
        if self._sample is None:
            with suppress(OSError):
                names = sorted(filter(self.pattern.fullmatch, os.listdir(self.folder)))
                files = (disk.read(os.path.join(self.folder, name)) for name in reversed(names))
                self._sample = next(filter(None, map(_task_document, files)), None)
        return self._sample or _FIRST_STYLE


def _task_document(data: bytes | None) -> Document | None:
    with suppress(Unreadable):
        parsed = task_json.load(data or b"")
        return parsed if type(parsed) is dict and "id" in parsed else None
    return None


def _status(task: Task, spelling: Any) -> Any:
    with suppress(ValueError):
        if task_json.status(spelling) == task.status:
            return spelling
    return task.status


def _times(extra: Document) -> Document:
    """Ports name their timestamps differently. Their keys stay theirs; we only read them."""
    folded, times = {fold(key): value for key, value in extra.items()}, {}
    for field, names in _TIMES.items():
        for name in folded.keys() & names:
            with suppress(TypeError, ValueError, OverflowError):
                times[field] = parse_moment(folded[name])
    return times
