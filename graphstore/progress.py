"""Slow work says how far it is, to whoever listens in the thread that does it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Listener = Callable[[str, int, int | None], None]  # the stage, steps done, and steps in all

MANY = 2_000  # Work on so many tasks or files takes long enough for others to notice.
CATCHING_UP = "Reading a large change"

_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


class reported_to:
    """Every write enters this under the lock, and a generator would cost three times as much."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def __enter__(self) -> None:
        self._token = _listeners.set((*_listeners.get(), self._listener))

    def __exit__(self, *exception: object) -> None:
        _listeners.reset(self._token)


def announce(stage: str, done: int = 0, total: int | None = None) -> None:
    for listener in _listeners.get():
        listener(stage, done, total)


def track(stage: str, items: Collection[T]) -> Iterator[T]:
    for done, item in enumerate(items):
        if not done % 500:
            announce(stage, done, len(items))
        yield item


def track_many(stage: str, items: Collection[T]) -> Iterable[T]:
    """For a loop that every call runs, and that is slow only in a few."""
    return track(stage, items) if len(items) >= MANY else items
