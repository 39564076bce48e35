"""History as the page's timeline, replay and insights show it: in words, with no long text."""

from typing import Any

from msgspec import Struct

from graphstore.display import events
from graphstore.display.text import cut
from graphstore.history import undone_positions
from graphstore.results import Change, Event, History
from taskweb.accounts import access
from taskweb.api.endpoint import ApiRequest, endpoint

SUBJECT_LENGTH = 120
DETAIL_LENGTH = 300
MOST_BULK_STEPS = 2000  # The events that change several tasks share these, the newest first.


class StatusChange(Struct, omit_defaults=True):
    """A change that created or removed a task, or moved its status or its owner."""

    id: str
    subject: str
    created: bool
    status: str | None = None
    owner: str | None = None
    former_owner: str | None = None  # set if the owner changed, and empty if there was none


class TimelineEvent(Struct, omit_defaults=True):
    position: int
    time: int
    actor: str
    verb: str
    detail: str
    id: str  # of the task that the verb is about
    subject: str
    count: int  # of the tasks that changed
    steps: list[StatusChange]
    undone: bool = False
    is_undo: bool = False
    steps_cut: bool = False  # Only claims are left. The tasks' own times tell the rest.


@endpoint("GET")
async def activity(request: ApiRequest, store: str) -> dict[str, Any]:
    """Takes the arguments of `get_history`."""
    served = await access.aauthorize(request.caller, store)
    arguments = request.GET.dict() | {"brief": True}
    return await served.read(lambda: _activity(served.store.call("get_history", arguments)))


def _activity(history: History) -> dict[str, Any]:
    undone = undone_positions(reversed(history.changes))
    entries, room = [], MOST_BULK_STEPS
    for event in (event for event in reversed(history.changes) if event.changes):
        bulk = len(event.changes) if len(event.changes) > 1 else 0
        entries.append(_entry(event, event.position in undone, steps_cut=bulk > room))
        room -= 0 if bulk > room else bulk
    return {
        "entries": entries[::-1],
        "begins": history.begins,
        "position": history.position,
        "more": history.more,
    }


def _entry(event: Event, undone: bool, steps_cut: bool) -> TimelineEvent:
    [main] = events.main_changes(event, 1)
    verb, detail = events.describe(main, event)
    forced = "over someone else's claim" if event.forced else ""
    changes = filter(_moves_claim, event.changes) if steps_cut else event.changes
    return TimelineEvent(
        event.position,
        event.time,
        events.actor_of(event),
        verb,
        cut(", ".join(filter(None, (forced, detail))), DETAIL_LENGTH),
        main.id,
        cut(main.subject, SUBJECT_LENGTH),
        len(event.changes),
        list(filter(None, map(_status_change, changes))),
        undone,
        bool(event.undoes),
        steps_cut,
    )


def _moves_claim(change: Change) -> bool:
    """Without these, the timeline would show a claim that has ended as still held."""
    before, after = change.before or {}, change.after or {}
    handed_over = change.before is not None and "owner" in after and "status" not in after
    return handed_over or "in_progress" in (before.get("status"), after.get("status"))


def _status_change(change: Change) -> StatusChange | None:
    before, after, created = change.before or {}, change.after or {}, change.before is None
    status = "removed" if change.after is None else after.get("status")
    if not (created or status or "owner" in after):
        return None
    owner = after.get("owner") or before.get("owner")
    replaced = "owner" in after or created or change.after is None
    former = (before.get("owner") or "") if replaced else None
    subject = cut(change.subject, SUBJECT_LENGTH)
    return StatusChange(change.id, subject, created, status, owner, former)
