"""The limits that the store enforces."""

from graphstore.environment import tuning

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
    return tuning().lock_timeout


def stale_after() -> int:
    """Milliseconds of silence that make a claim stale."""
    return int(tuning().stale_minutes * 60_000)


def history_bytes() -> int:
    """How much history a store keeps."""
    return int(tuning().history_mb * MIB)
