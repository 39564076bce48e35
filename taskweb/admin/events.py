"""Events, boiled down to what the history page shows of them."""

import heapq
import json
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.utils.text import Truncator
from msgspec.structs import replace

from graphstore import Store
from graphstore.results import Change, Event
from taskweb.stores import ServedStore

PAGE = 50
MOST_CHANGES = 5
WIDEST = 80
# These follow from the fields that are shown.
TIMES = {"updated_at", "noticed_at", "heard_at", "started_at", "completed_at"}
UNSHOWN = {"version", "drift", "claim", *TIMES}


class Edit(NamedTuple):
    id: str
    subject: str
    fate: str  # "created", "removed" or nothing
    differences: list[tuple[str, str, str]]  # (field, before, after)


class EventRow(NamedTuple):
    event: Event  # without its changes
    edits: list[Edit]
    unlisted: int


class Page(NamedTuple):
    lines: list[EventRow]  # newest first
    more: bool

    @property
    def undone(self) -> set[int]:
        """The positions that were undone, by an event that still stands."""
        positions = set[int]()
        for line in self.lines:
            if line.event.position not in positions:
                positions.update(line.event.undoes)
        return positions


_latest: WeakKeyDictionary[ServedStore, tuple[object, Page]] = WeakKeyDictionary()


def search(store: Store, **filters: Any) -> Page:
    found = store.get_history(limit=PAGE, partial=True, **filters)
    return Page([_line(event) for event in reversed(found.changes)], found.more)


def latest(served: ServedStore) -> Page:
    """Reads only what is new, because one import's event may be many megabytes."""
    now = (served.follow().seq, served.store.get_summary().position)
    then, page = _latest.get(served, (None, Page([], more=False)))
    if now != then:
        page = _continued(served.store, page) or search(served.store)
        _latest[served] = now, page
    return page


def _continued(store: Store, known: Page) -> Page | None:
    """None unless the history still has the newest known event: it may have begun anew."""
    if not known.lines:
        return None
    news = search(store, since=known.lines[0].event.position - 1)
    if news.lines[-1:] != known.lines[:1]:
        return None
    lines = news.lines + known.lines[1:]
    return Page(lines[:PAGE], known.more or len(lines) > PAGE)


def _line(event: Event) -> EventRow:
    """Tasks that came or went are listed before the neighbours whose edges followed."""
    first = heapq.nsmallest(MOST_CHANGES, event.changes, lambda c: None not in (c.before, c.after))
    edits = [_edit(change) for change in first]
    return EventRow(replace(event, changes=[]), edits, len(event.changes) - len(edits))


def _edit(change: Change) -> Edit:
    before, after, subject = change.before, change.after, _cut(change.subject)
    if before is None or after is None:
        return Edit(change.id, subject, "created" if before is None else "removed", [])
    partly = dict.fromkeys(change.partial or (), " (the items that changed)")
    differences = [
        (
            name.replace("_", " ") + partly.get(name, ""),
            _brief(name, before.get(name)),
            _brief(name, value),
        )
        for name, value in after.items()
        if name not in UNSHOWN
    ]
    return Edit(change.id, subject, "", differences)


def _brief(name: str, value: Any) -> str:
    if name == "notes":
        value = [note["text"] for note in value[-1:]]
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    if value is None or value == "":
        return "none"
    return _cut(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _cut(text: str) -> str:
    return Truncator(text).chars(WIDEST)
