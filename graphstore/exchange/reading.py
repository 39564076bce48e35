"""Parsing a plan before the store is locked, so that nobody waits for that."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache

from graphstore.exchange import formats
from graphstore.exchange.plan import ParsedPlan
from graphstore.exchange.reports import ImportFormat

Read = tuple[ParsedPlan, ImportFormat]
Reader = Callable[[str, str, ImportFormat | None, bool], Read]


def _parse(content: str, name: str, format: ImportFormat | None, only_completed: bool) -> Read:
    plan, format = formats.read(content, name, format)
    if only_completed:
        plan.keep_completed()
    return plan, format


_reader: ContextVar[Reader] = ContextVar("reader", default=_parse)


def read(content: str, name: str, format: ImportFormat | None, only_completed: bool) -> Read:
    return _reader.get()(content, name, format, only_completed)


@contextmanager
def ahead(
    content: str, name: str, format: ImportFormat | None, only_completed: bool
) -> Iterator[None]:
    """Parse now. Within this, `read` has the plan at hand, and nobody may change it."""
    with ExitStack() as stack:
        # An import makes many objects and no cycles. Collections took a sixth of a large one.
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        stack.callback(_reader.reset, _reader.set(cache(_parse)))
        read(content, name, format, only_completed)
        yield
