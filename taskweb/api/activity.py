"""History as the page's timeline, replay and insights show it: in words, with no long text."""

from typing import Any

from msgspec import Struct

from graphstore.display import events
from graphstore.history import undone_positions
from graphstore.results import Change, Event, History
from taskweb.accounts import access
from taskweb.api.endpoint import ApiRequest, endpoint


class StatusChange(Struct, omit_defaults=True):
    """A change that created or removed a task, or moved its status or its owner."""

    id: str
    subject: str
    created: bool
    status: str | None = None
    owner: str | None = None
    former_owner: str | None = None  # set if the owner changed, and empty if there was none


class ActivityEntry(Struct, omit_defaults=True):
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


@endpoint("GET")
async def activity(request: ApiRequest, store: str) -> dict[str, Any]:
    """Takes the arguments of `get_history`."""
    served = await access.aauthorize(request.caller, store)
    arguments = request.GET.dict() | {"partial": True}
    return await served.read(lambda: _activity(served.store.call("get_history", arguments)))


def _activity(history: History) -> dict[str, Any]:
    undone = undone_positions(reversed(history.changes))
    return {
        "entries": [_entry(e, e.position in undone) for e in history.changes if e.changes],
        "begins": history.begins,
        "position": history.position,
        "more": history.more,
    }


def _entry(event: Event, undone: bool) -> ActivityEntry:
    [main] = events.main_changes(event, 1)
    verb, detail = events.describe(main, event)
    forced = "over someone else's claim" if event.forced else ""
    return ActivityEntry(
        event.position,
        event.time,
        events.actor_of(event),
        verb,
        ", ".join(filter(None, (forced, detail))),
        main.id,
        main.subject,
        len(event.changes),
        list(filter(None, map(_status_change, event.changes))),
        undone,
        bool(event.undoes),
    )


def _status_change(change: Change) -> StatusChange | None:
    before, after, created = change.before or {}, change.after or {}, change.before is None
    status = "removed" if change.after is None else after.get("status")
    if not (created or status or "owner" in after):
        return None
    owner = after.get("owner") or before.get("owner")
    replaced = "owner" in after or created or change.after is None
    former = (before.get("owner") or "") if replaced else None
    return StatusChange(change.id, change.subject, created, status, owner, former)
