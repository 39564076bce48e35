"""The list of stores, as the API and the page's first load give it."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import asdict

from taskweb.accounts.access import Caller
from taskweb.accounts.models import Role
from taskweb.stores import ServedStore, StoreSummary, registry


class StoreEntry(StoreSummary):
    can_edit: bool
    can_administer: bool


class StoreList(msgspec.Struct):
    stores: list[StoreEntry]


def list_stores(caller: Caller, stores: Iterable[ServedStore]) -> StoreList:
    return StoreList([_entry(caller, served) for served in stores])


def _entry(caller: Caller, served: ServedStore) -> StoreEntry:
    writable = not registry.read_only
    return StoreEntry(
        **asdict(served.summary()),
        can_edit=writable and caller.can(Role.EDITOR, served.name),
        can_administer=writable and caller.can(Role.ADMINISTRATOR, served.name),
    )
