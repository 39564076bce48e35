"""One module a format, loaded on use.

A module that imports has `read(source, plan)`, where the source is the text or, for a JSON
format, what that parses to. One that exports is a `Writer`.
"""

from collections.abc import Collection, Iterable
from importlib import import_module
from typing import Any, Protocol

from graphstore.exchange import progress
from graphstore.exchange.excerpt import Excerpt
from graphstore.exchange.formats.recognition import recognise
from graphstore.exchange.plan import Malformed, Plan
from graphstore.exchange.reports import ExportFormat, ImportFormat
from graphstore.task import Task

_MODULES = {"json": "native", "store": "native", "csv": "spreadsheet"}


class Writer(Protocol):
    SUFFIX: str
    MEDIA_TYPE: str
    CARRIES: Collection[str]  # the fields of a task that it writes

    def write(self, excerpt: Excerpt) -> str: ...

    def caveats(self, tasks: list[Task]) -> Iterable[str]:
        """Sentences on losses that `CARRIES` does not show."""


def writer(format: ExportFormat) -> Writer:
    found: Writer = _module(format)
    return found


def read(content: str, name: str, format: ImportFormat | None) -> tuple[Plan, ImportFormat]:
    progress.announce("Reading")
    plan = Plan()
    try:
        format, source = recognise(content.removeprefix("\ufeff"), name, format)
        _module(format).read(source, plan)
        plan.link_twins()
    except Malformed as error:
        raise error.refusal(name) from None
    return plan, format


def _module(format: str) -> Any:
    return import_module(f"{__name__}.{_MODULES.get(format, format)}")
