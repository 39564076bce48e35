"""What an event did, in words. Every interface asks here."""

import heapq
from typing import Any, NamedTuple

import msgspec

from graphstore.display.failures import gist
from graphstore.display.text import cut
from graphstore.results import Change, Event
from graphstore.task import INCIDENTAL_FIELDS, format_moment

LONGEST_TEXT = 140
LONGEST_VALUE = 60

_OPERATION_VERBS = {
    "undo": "undid a change to",
    "answer_request": "answered",
    "withdraw_permission": "withdrew the permission request on",
    "approve_work": "approved",
    "request_changes": "sent back",
    "heartbeat": "renewed the claim on",
}
_REQUEST_VERBS = {
    "permission": "asked for a permission on",
    "question": "asked about",
    "review": "asked for a review of",
}
_EDGE_WORDS = {"blocked_by": "waits for", "blocks": "blocks"}
# These follow from the fields that are shown, or mean something only to a program.
_UNSHOWN = INCIDENTAL_FIELDS | {"created_at", "started_at", "completed_at", "claim", "extra"}
_UNSHOWN |= {"implied_blockers", "work"}
_NAMED_ONLY = {"request", "failure"}


class Wording(NamedTuple):
    """It reads as: actor, verb, task, and then the detail."""

    verb: str
    detail: str = ""


def actor_of(event: Event) -> str:
    return "Another program" if event.operation == "outside" else event.actor


def main_changes(event: Event, count: int) -> list[Change]:
    """Tasks that came or went are listed before the neighbours whose edges followed."""
    return heapq.nsmallest(count, event.changes, lambda c: None not in (c.before, c.after))


def describe(change: Change, event: Event | None = None) -> Wording:
    verb = event and _OPERATION_VERBS.get(event.operation)
    before, after = change.before, change.after
    if before is None or after is None or after.get("gone"):
        fate = "created" if before is None else "removed"
        return Wording(verb, fate) if verb else Wording(fate)
    text, said = None, list[str]()
    if not verb:
        verb, text, *said = _headline(before, after)
    elif (asked := before.get("request")) and asked["kind"] == "permission":
        decision = (after.get("claim") or {}).get("decision")
        text = decision and f"{decision['choice']}: {asked['text']}"
    differences = [
        words
        for name in after
        if name not in _UNSHOWN and name not in said
        if not (name == "owner" and event and {before[name], after[name]} <= {None, event.actor})
        for words in _difference(name, before[name], after[name], name in (change.partial or ()))
    ]
    return Wording(verb, ", ".join(filter(None, [text and cut(text, LONGEST_TEXT), *differences])))


def _headline(before: dict[str, Any], after: dict[str, Any]) -> tuple[Any, ...]:
    """The verb, any text that goes with it, and then the fields that these two account for."""
    status = after.get("status")
    if "damage" in after:
        return "damaged" if after["damage"] else "repaired", after["damage"], "damage"
    if request := after.get("request"):
        return _REQUEST_VERBS[request["kind"]], request["text"], "request", "status"
    if status == "pending":
        verb = "released" if before["status"] == "in_progress" else "reopened"
        return verb, None, "status", "reason", "failure"
    if status:
        verb = "claimed" if status == "in_progress" else status
        return verb, gist(after.get("reason") or ""), "status", "reason", "failure"
    if after.get("claim") and after.get("started_at"):
        return "took over", None
    if "hold" in after:
        return "held" if after["hold"] else "lifted the hold on", after["hold"], "hold"
    if note := _new_note(before.get("notes"), after.get("notes")):
        return "left a note on", note, "notes"
    shown = after.keys() - _UNSHOWN
    if "work" in after and not shown:
        return "recorded work on" if after["work"] else "cleared the work on", None
    return "rewired" if shown and shown <= _EDGE_WORDS.keys() else "edited", None


def _new_note(old: Any, new: Any) -> str | None:
    return new[-1]["text"] if len(new or ()) > len(old or ()) else None


def _difference(name: str, old: Any, new: Any, partial: bool) -> list[str]:
    label = name.replace("_", " ")
    if name in _NAMED_ONLY:
        return [label] if new else []
    if name == "notes":
        note = _new_note(old, new)
        return [f"note {_value(note)}" if note else "notes changed"]
    if words := _EDGE_WORDS.get(name):
        sides = {words: (new, set(old)), f"no longer {words}": (old, set(new))}
        only = {k: [f"#{i}" for i in ids if i not in other] for k, (ids, other) in sides.items()}
        return [f"{prefix} {_value(ids)}" for prefix, ids in only.items() if ids]
    if name == "not_before":
        old, new = (moment and format_moment(moment) for moment in (old, new))
    if partial:
        items = {"lost": old, "gained": new}
        return [f"{label} {how} {_value(value)}" for how, value in items.items() if value]
    return [f"{label} {_value(new)}" if old is None else f"{label} {_value(old)} → {_value(new)}"]


def _value(value: Any) -> str:
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    if value in (None, ""):
        return "none"
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return cut(text, LONGEST_VALUE)
