"""What the folder needs of a lock, whichever kind its program uses."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from graphstore.results import LockHolder


class FolderLock:
    def hold(
        self, actor: str, timeout: float, when_next: Callable[[], None]
    ) -> AbstractContextManager[None]:
        """A lock that knows who is next in its queue calls `when_next` at that point."""
        raise NotImplementedError

    def call_next(self) -> None:
        """While holding the lock, let the next in the queue get ready."""

    def holder(self) -> LockHolder | None:
        """Who has it, found without taking it."""
        raise NotImplementedError

    def guard(self, paths: Sequence[str]) -> AbstractContextManager[None]:
        """While holding the lock, also exclude programs that lock single files."""
        return nullcontext()

    def confirm(self) -> None:
        """Raise if a lock that we hold has been taken from us."""
