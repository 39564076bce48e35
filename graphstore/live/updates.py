"""What every kind of follower offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from graphstore.results import GraphView, Update


class Updates(ABC):
    """Iterate over it, or call `next`."""

    @abstractmethod
    def snapshot(self) -> GraphView:
        """The graph as of the last update, so that the next one follows on from it."""

    @abstractmethod
    def next(self, timeout: float | None = None) -> Update | None:
        """Wait for a change. None means that the time ran out, or that this was closed."""

    @abstractmethod
    def close(self) -> None:
        """Stop following. Any thread may call this."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Update]:
        while update := self.next():
            yield update
