"""Fixed limits, and the settings that the environment may change."""

import math
import os

from graphstore.errors import TaskError

MIB = 1024 * 1024

SUBJECT_LENGTH = 1_000
MESSAGE_LENGTH = 16_000
TASK_BYTES = MIB
NESTING = 64
TASKS = 200_000
IMPORT_BYTES = 256 * MIB
REQUEST_BYTES = 16 * MIB


def lock_timeout() -> float:
    """Seconds that a write waits for the lock."""
    return setting("TASKWEB_LOCK_TIMEOUT", 5)


def stale_after() -> int:
    """Milliseconds of silence that make a claim stale."""
    return int(setting("TASKWEB_STALE_MINUTES", 30) * 60_000)


def history_bytes() -> int:
    """How much history a store keeps."""
    return int(setting("TASKWEB_HISTORY_MB", 256) * MIB)


def setting(name: str, default: float) -> float:
    text = os.environ.get(name)
    try:
        value = float(text) if text else default
    except ValueError:
        value = math.nan
    if not 0 <= value < 1e9:
        raise TaskError("invalid_arguments", f"Set {name} to a number from 0 up, not {text!r}.")
    return value
