"""What the folder needs of a lock, whichever kind its program uses."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from graphstore.errors import TaskError
from graphstore.results import LockHolder


class FolderLock:
    def hold(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        raise NotImplementedError

    def holder(self) -> LockHolder | None:
        """Who has it, found without taking it."""
        raise NotImplementedError

    def guard(self, paths: Sequence[str]) -> AbstractContextManager[None]:
        """While holding the lock, also exclude programs that lock single files."""
        return nullcontext()

    def confirm(self) -> None:
        """Raise if a lock that we hold has been taken from us."""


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
