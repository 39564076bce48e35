"""What the folder needs of a lock, whichever kind its program uses."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from graphstore.results import LockHolder


class FolderLock:
    def hold(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        raise NotImplementedError

    def holder(self) -> LockHolder | None:
        """Who has the lock, found without taking it."""
        raise NotImplementedError

    def guard(self, paths: Sequence[str]) -> AbstractContextManager[None]:
        """While holding the lock, also exclude programs that lock single files."""
        return nullcontext()

    def confirm(self) -> None:
        """Raise if a lock that we hold has been taken from us."""
