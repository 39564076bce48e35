"""The home page's inbox: what needs the caller in the stores whose cards are on it."""

from collections.abc import Iterable

from msgspec import Struct

from graphstore import TaskError
from graphstore.display.states import count_of, in_group
from graphstore.operations.status import InboxItem
from taskweb.api.views import StoreEntry
from taskweb.stores import ServedStore

MOST_ITEMS = 12
MOST_STORES = 24


class InboxSource(Struct):
    name: str
    title: str
    can_edit: bool
    total: int


class HomeItem(Struct):
    store: str
    item: InboxItem


class HomeInbox(Struct):
    """The first items of all, and each store that has any."""

    items: list[HomeItem]
    stores: list[InboxSource]


def inbox_across(cards: Iterable[tuple[ServedStore, StoreEntry]]) -> HomeInbox:
    """A card's counts show whether its store is worth asking. The latest stores are asked."""
    worth_asking = [(served, entry) for served, entry in cards if _may_need_someone(entry)]
    worth_asking.sort(key=lambda card: card[1].updated_at or 0, reverse=True)
    items, sources = list[HomeItem](), []
    for served, entry in worth_asking[:MOST_STORES]:
        try:
            inbox = served.store.get_status(limit=MOST_ITEMS).inbox
        except TaskError:  # Its card says at the next look that it cannot be read.
            continue
        if inbox.total:
            items += [HomeItem(entry.name, item) for item in inbox.items if not item.knock_on]
            sources.append(InboxSource(entry.name, entry.title, entry.can_edit, inbox.total))
    return HomeInbox(sorted(items, key=lambda one: one.item.rank)[:MOST_ITEMS], sources)


def _may_need_someone(entry: StoreEntry) -> bool:
    """Nobody can act on another tool's plan from here."""
    looks = (*in_group("attention"), "held")
    return not (entry.plan or entry.unreadable) and any(count_of(entry.counts, k) for k in looks)
