"""Where a served store can be, in a folder or in a database, and the name that this gives it."""

import os
import re
import unicodedata
from collections.abc import Container
from itertools import count
from pathlib import Path

import graphstore
from graphstore import Store, TaskError
from graphstore.backends.postgres import Address, is_database
from graphstore.opening import as_path, open_directly
from graphstore.remote import is_remote

# `str` of either is fit to show. An address's `repr` and `url` hold its password.
Location = Path | Address

CONTAINER_FOLDERS = (".tasks", ".agent_tutorial")
GENERATED = re.compile(r"(session-)?[0-9a-f]{8}[0-9a-f-]*", re.IGNORECASE)


def find(place: str) -> list[Location]:
    """The stores that a path or a URL names."""
    if is_remote(place):
        message = "That store has a server already. Open its URL in a browser."
        raise TaskError("invalid_arguments", message)
    if not is_database(place):
        return [graphstore.locate(as_path(place))]
    address = Address.parse(place)  # This comes first, since it explains a missing driver.
    from graphstore.backends.postgres.schema import stores_at

    return list(stores_at(address))


def may_gain_stores(place: str) -> bool:
    return is_database(place) and Address.parse(place).store is None


def open_at(location: Location, *, read_only: bool) -> Store:
    place = location if isinstance(location, Path) else location.url
    return open_directly(place, read_only=read_only, must_exist=False)


def label_of(location: Location) -> str:
    """What a person calls the store: its project, the list's own folder, or its given name."""
    if not isinstance(location, Path):
        return location.name
    names = (path.name for path in (location, *location.parents))
    name = next((name for name in names if name not in CONTAINER_FOLDERS), "")
    return os.fsencode(name).decode(errors="replace")  # A file's name need not be valid text.


def unique_name(label: str, taken: Container[str]) -> str:
    base = re.sub(r"[^\w.-]+", "-", unicodedata.normalize("NFC", label)).strip("-.") or "tasks"
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)


def is_generated(label: str) -> bool:
    """Claude Code names most lists after a session's id, which tells a person nothing."""
    return GENERATED.fullmatch(label) is not None
