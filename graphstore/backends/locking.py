"""The refusal of a lock that could not be had, in the same words for every backend."""

from graphstore.errors import TaskError
from graphstore.results import LockHolder


def timed_out(path: str, timeout: float, holder: LockHolder | None, advice: str = "") -> TaskError:
    held = "It is busy."
    if holder:
        held = f"It has been held for {holder.seconds:.1f} s by {holder.who or 'another program'}."
    return TaskError(
        "task_lock_timeout",
        f"Gave up on the lock {path} after {timeout:g} s. {held} {advice or 'Try again.'}",
        held_seconds=holder and round(holder.seconds, 3),
        holder=holder and holder.who,
    )
