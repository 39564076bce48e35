"""Events, boiled down to what the history page shows of them."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.utils.text import Truncator
from msgspec.structs import replace

from graphstore import Store, limits
from graphstore.display.events import describe, main_changes
from graphstore.history import undone_positions
from graphstore.results import Event
from taskweb.stores import ServedStore

PAGE = 50
MOST_CHANGES = 5
WIDEST = 80


class Edit(NamedTuple):
    id: str
    subject: str
    verb: str
    detail: str


class EventRow(NamedTuple):
    event: Event  # without its changes
    edits: list[Edit]
    unlisted: int


class Page(NamedTuple):
    lines: list[EventRow]  # newest first
    more: bool
    undone: set[int]


_latest: WeakKeyDictionary[ServedStore, tuple[object, Page]] = WeakKeyDictionary()


def search(store: Store, **filters: Any) -> Page:
    found = store.get_history(limit=PAGE, brief=True, **filters)
    lines = [_line(event) for event in reversed(found.changes)]
    if lines and filters.keys() - {"since"}:  # The filters may have left out the undos.
        since = lines[-1].event.position
        undos = store.get_history(
            since=since, operation_name="undo", limit=limits.TASKS, brief=True
        )
        return Page(lines, found.more, undone_positions(reversed(undos.changes)))
    return _unfiltered(lines, found.more)


def latest(served: ServedStore) -> Page:
    """Reads only what is new, because one import's event may be many megabytes."""
    now = (served.follow().seq, served.store.get_summary().position)
    then, page = _latest.get(served, (None, _unfiltered([], more=False)))
    if now != then:
        page = _continued(served.store, page) or search(served.store)
        _latest[served] = now, page
    return page


def _continued(store: Store, known: Page) -> Page | None:
    """None unless the history still has the newest known event: it may have begun anew."""
    if not known.lines:
        return None
    recent = search(store, since=known.lines[0].event.position - 1)
    if recent.lines[-1:] != known.lines[:1]:
        return None
    lines = recent.lines + known.lines[1:]
    return _unfiltered(lines[:PAGE], known.more or len(lines) > PAGE)


def _unfiltered(lines: list[EventRow], more: bool) -> Page:
    return Page(lines, more, undone_positions(line.event for line in lines))


def _line(event: Event) -> EventRow:
    edits = [
        Edit(change.id, Truncator(change.subject).chars(WIDEST), *describe(change, event))
        for change in main_changes(event, MOST_CHANGES)
    ]
    return EventRow(replace(event, changes=[]), edits, len(event.changes) - len(edits))
