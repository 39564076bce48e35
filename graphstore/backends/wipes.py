"""The record of what a store lost in each wipe, kept until `restore latest` brings it back."""

import gzip
import re
import zlib
from typing import NamedTuple

import msgspec
from msgspec import Struct

from graphstore.backends import BlobStore
from graphstore.errors import TaskError
from graphstore.results import Problem
from graphstore.task import Task

FOLDER = "wipes"
SUSPECTS = "git clean or git stash"

# Every listing asks for the problems, so what they need is in the name.
_NAME = re.compile(rf"{FOLDER}/(\d+)-(\d+)-(\d+)\.json\.gz")
_PROGRESS = {"pending": 0, "completed": 2}  # Every other status lies between these.


class Loss(Struct):
    """`saved` is every task as it was before the wipe.

    `left` names those that the wipe changed, with what it left of each: nothing, or the older
    version that git had. One that is not in `saved` had been removed earlier. Either git brought
    it back, or it is None here and a new task has taken its id.
    """

    saved: dict[str, Task] = {}
    left: dict[str, Task | None] = {}


class Wipe(NamedTuple):
    position: int  # This is the last position before the wipe.
    time: int
    lost: int  # So many tasks have yet to be brought back.

    @property
    def name(self) -> str:
        return f"{FOLDER}/{self.position:012}-{self.time}-{self.lost}.json.gz"


def is_further_along(one: Task, other: Task) -> bool:
    return _PROGRESS.get(one.status, 1) > _PROGRESS.get(other.status, 1)


def recorded(blobs: BlobStore) -> list[Wipe]:
    """The store's wipes, oldest first."""
    matches = filter(None, map(_NAME.fullmatch, blobs.names(FOLDER)))
    return [Wipe(*map(int, match.groups())) for match in matches]


def record(blobs: BlobStore, position: int, time: int, loss: Loss) -> None:
    data = msgspec.json.encode(loss if loss.left else Loss())
    blobs.write(Wipe(position, time, len(loss.left)).name, gzip.compress(data, compresslevel=1))


def read(blobs: BlobStore, wipe: Wipe) -> Loss:
    try:
        data = zlib.decompress(blobs.read(wipe.name) or b"", wbits=31)
        return msgspec.json.decode(data, type=Loss)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        message = (
            f"{wipe.name} cannot be read: {error}. Remove it, and undo the wipe instead: "
            f"it is event {wipe.position + 1} in the history."
        )
        raise TaskError("task_storage_error", message) from None


def clear(blobs: BlobStore, now: int) -> None:
    """Leave one empty record, from which a repeated `restore latest` knows to do nothing."""
    if wipes := recorded(blobs):
        last = Wipe(wipes[-1].position, now, 0)
        record(blobs, last.position, now, Loss())
        for wipe in set(wipes) - {last}:
            blobs.delete(wipe.name)


def outstanding(blobs: BlobStore) -> Problem | None:
    lost = sum(wipe.lost for wipe in recorded(blobs))
    return problem(tasks_in_words(lost)) if lost else None


def problem(kept: str) -> Problem:
    message = f"Files of this store were deleted, perhaps by {SUSPECTS}."
    remedy = f"`taskweb restore latest` brings back {kept}, and keeps what was done since."
    return Problem("wiped", None, None, message, remedy, (), restorable=True)


def refusal(problem: Problem) -> TaskError:
    message = f"{problem.message} {problem.remedy}"
    return TaskError("task_storage_error", message, errno="ENOENT", restorable=problem.restorable)


def tasks_in_words(count: int) -> str:
    return f"{count:,} task{'' if count == 1 else 's'}"
