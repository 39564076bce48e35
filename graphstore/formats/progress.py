"""Lets whoever starts an import in this process see how far it is."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Listener = Callable[[str, int, int | None], None]  # the stage, steps done, and steps in all

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def announce(stage: str, done: int = 0, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(stage, done, total)


def track(stage: str, items: Collection[T]) -> Iterator[T]:
    for done, item in enumerate(items):
        if not done % 500:
            announce(stage, done, len(items))
        yield item
