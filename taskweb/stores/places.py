"""Where a served store can be: in a folder, or in a database."""

from pathlib import Path

import graphstore
from graphstore import Store, TaskError
from graphstore.backends.postgres import Address, is_database
from graphstore.opening import as_path, open_directly
from graphstore.remote import is_remote

# `str` of either is fit to show. An address's `repr` and `url` hold its password.
Location = Path | Address


def find(place: str) -> list[Location]:
    """The stores that a path or a URL names."""
    if is_remote(place):
        message = "That store has a server already. Open its URL in a browser."
        raise TaskError("invalid_arguments", message)
    if not is_database(place):
        return [graphstore.locate(as_path(place))]
    address = Address.parse(place)  # First, since it explains a missing driver.
    from graphstore.backends.postgres.schema import stores_at

    return list(stores_at(address))


def may_gain_stores(place: str) -> bool:
    return is_database(place) and Address.parse(place).store is None


def open_at(location: Location, *, read_only: bool) -> Store:
    place = location if isinstance(location, Path) else location.url
    return open_directly(place, read_only=read_only, must_exist=False)
