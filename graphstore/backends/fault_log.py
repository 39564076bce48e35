"""Lock timeouts and storage errors, in a small log in the store that every process can read."""

import logging
import time
from collections import deque
from contextlib import suppress
from weakref import WeakKeyDictionary

import msgspec

from graphstore.backends import BlobStore
from graphstore.errors import TaskError, logged
from graphstore.results import Fault

LOG = "faults.jsonl"
LOG_BYTES = 128 * 1024

logger = logging.getLogger(__name__)

# A full disk refuses the line about it too, and is the fault that most needs to be seen.
_unlogged: WeakKeyDictionary[BlobStore, deque[Fault]] = WeakKeyDictionary()


def record(blobs: BlobStore, actor: str, operation: str, error: TaskError) -> None:
    """Log the error if the storage is at fault."""
    if error.code != "task_lock_timeout" and "errno" not in error.details:
        return
    logger.warning("%s by %s failed: %s", operation, actor, error)
    fault = Fault(time.time_ns() // 1_000_000, actor, operation, error.code, error.message)
    try:
        size = blobs.append(LOG, msgspec.json.encode(fault) + b"\n")
    except (OSError, TaskError):
        _unlogged.setdefault(blobs, deque(maxlen=1000)).append(fault)
        return
    if size > LOG_BYTES:
        with logged(logger, f"{LOG} was not shortened", OSError, TaskError):
            blobs.write(LOG, blobs.read(LOG, size // 2) or b"")


def read(blobs: BlobStore) -> list[Fault]:
    faults = list(_unlogged.get(blobs, ()))
    for line in (blobs.read(LOG) or b"").splitlines():
        with suppress(msgspec.DecodeError, UnicodeDecodeError):  # The first line may be cut.
            faults.append(msgspec.json.decode(line, type=Fault))
    return sorted(faults, key=lambda fault: fault.time)
