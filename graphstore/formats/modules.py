"""The formats' modules, found by the names in `ImportFormat`."""

from functools import cache
from importlib import import_module
from typing import Any, get_args

from graphstore.formats.places import Place
from graphstore.results.exchange import ImportFormat

_OTHER_NAMES = {"json": "native", "store": "native", "csv": "spreadsheet"}


@cache
def load(format: str) -> Any:
    return import_module(f"{__package__}.{_OTHER_NAMES.get(format, format).replace('-', '_')}")


def readers() -> dict[ImportFormat, Any]:
    return {format: load(format) for format in get_args(ImportFormat)}


@cache
def places() -> list[tuple[ImportFormat, Place]]:
    """The longest come first, because Kiro's place ends like that of spec-kit."""
    modules = readers().items()
    found = [(name, place) for name, module in modules for place in getattr(module, "PLACES", ())]
    return sorted(found, key=lambda entry: -entry[1].pattern.count("/"))


def keeps_folders(format: ImportFormat) -> bool:
    return any(place.folder for place in getattr(load(format), "PLACES", ()))


def configs() -> list[tuple[ImportFormat, str]]:
    found = readers().items()
    return [(format, module.CONFIG) for format, module in found if hasattr(module, "CONFIG")]
