"""The formats' modules, found by the names in `ImportFormat`."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, get_args

from graphstore.formats.places import Place
from graphstore.results.exchange import ImportFormat

_OTHER_NAMES = {"json": "native", "store": "native", "csv": "spreadsheet"}


def load(format: str) -> Any:
    return import_module(_module_name(format))


@cache
def readers() -> dict[ImportFormat, Any]:
    names = get_args(ImportFormat)
    return {format: load(format) for format in names if find_spec(_module_name(format))}


def places() -> list[tuple[ImportFormat, Place]]:
    found = readers().items()
    return [(format, place) for format, module in found for place in getattr(module, "PLACES", ())]


def _module_name(format: str) -> str:
    return f"{__package__}.{_OTHER_NAMES.get(format, format).replace('-', '_')}"
