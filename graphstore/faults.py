"""A small log of lock timeouts and storage errors, which the journal cannot hold."""

import time
from contextlib import suppress

import msgspec

from graphstore.backends import Shelf
from graphstore.errors import TaskError
from graphstore.results import Fault

LOG = "faults.jsonl"
LOG_BYTES = 128 * 1024


def note(shelf: Shelf, actor: str, operation: str, error: TaskError) -> None:
    """Log the error if the storage is at fault, and the storage still lets us."""
    if error.code != "task_lock_timeout" and "errno" not in error.details:
        return
    with suppress(OSError, TaskError):
        fault = Fault(time.time_ns() // 1_000_000, actor, operation, error.code, error.message)
        size = shelf.append(LOG, msgspec.json.encode(fault) + b"\n")
        if size > LOG_BYTES:
            shelf.write(LOG, shelf.read(LOG, size // 2) or b"")


def read(shelf: Shelf) -> list[Fault]:
    faults = []
    for line in (shelf.read(LOG) or b"").splitlines():
        with suppress(msgspec.DecodeError, UnicodeDecodeError):  # the first line may be cut
            faults.append(msgspec.json.decode(line, type=Fault))
    return faults
