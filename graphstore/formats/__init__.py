"""One module for each format, loaded on use. None of them needs a store.

A module that imports has `read(source, plan)`, where the source is the text or, for a JSON
format, what that parses to. One that exports is a `FormatWriter`.
"""

from collections.abc import Collection, Iterable
from importlib import import_module
from typing import Any, Protocol

from graphstore.formats import progress
from graphstore.formats.plan import ExportData, Malformed, ParsedPlan
from graphstore.formats.recognition import recognise
from graphstore.results.exchange import ExportFormat, ImportFormat
from graphstore.task import Task

_MODULES = {"json": "native", "store": "native", "csv": "spreadsheet"}


class FormatWriter(Protocol):
    SUFFIX: str
    MEDIA_TYPE: str
    CARRIES: Collection[str]  # the fields of a task that it writes

    def write(self, data: ExportData) -> str: ...

    def caveats(self, tasks: list[Task]) -> Iterable[str]:
        """Sentences on losses that `CARRIES` does not show."""


def writer(format: ExportFormat) -> FormatWriter:
    found: FormatWriter = _module(format)
    return found


def read(content: str, name: str, format: ImportFormat | None) -> tuple[ParsedPlan, ImportFormat]:
    progress.announce("Reading")
    plan = ParsedPlan()
    try:
        format, source = recognise(content.removeprefix("\ufeff"), name, format)
        _module(format).read(source, plan)
        plan.link_duplicates()
    except Malformed as error:
        raise error.refusal(name) from None
    return plan, format


def _module(format: str) -> Any:
    return import_module(f"{__name__}.{_MODULES.get(format, format)}")
