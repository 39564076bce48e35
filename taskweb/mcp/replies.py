"""Results as a model should get them: whole for one task, and brief for many.

A list that is cut short has its true length beside it, as `<name>_total`.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import asdict

from graphstore.display.text import cut
from graphstore.results import (
    Completion,
    Completions,
    Explanation,
    History,
    TaskPage,
    Tasks,
    TaskView,
)

PAGE_CHARACTERS = 7_000
REPLY_BYTES = 900_000  # This counts the reply as it is sent: as a string inside more JSON.

_WORDS = 120
_IDS = 20
_PROBLEMS = 3
_UNBLOCKED = 25
_CAUSES = 50
_FIELDS = 60  # A result has fewer, so only a mapping such as metadata loses keys.
# A task that would fill a page by itself keeps only these fields.
_BARE = ("id", "subject", "status", "state")
_CLIPPED = {"clipped": True}
_CUT = "This reply was too long, so its longest lists and texts are cut."
_AFTER_READ = "Ask for less, or run the same operation with `taskweb call` or over REST."
_AFTER_WRITE = "The call succeeded, so do not repeat it. list_tasks and get_task have the rest."
_LEFT_OUT = ("created_at", "updated_at", "started_at", "completed_at", "lease_expires_at")


def encode(result: object, *, small: bool = False, wrote: bool = False) -> str:
    """With `small`, a page of tasks ends before it passes `PAGE_CHARACTERS`.

    The reply to a write does not repeat a long task, unless it hands the task out.
    """
    text = _json(shaped := _shape(result, small))
    if wrote and isinstance(result, TaskView) and not result.claim and len(text) > PAGE_CHARACTERS:
        text = _json(shaped := _brief(result))
    most = REPLY_BYTES
    while _sent_size(text) > REPLY_BYTES:
        most //= 2
        text = _json(_with_notice(_bounded(msgspec.to_builtins(shaped), most), wrote))
    return text


def encode_error(wire: dict[str, Any]) -> str:
    """A blocked task may wait for thousands of others."""
    return encode({"error": _cut(wire["error"], ["waiting_on"], _IDS)})


def _shape(result: object, small: bool) -> object:
    match result:
        case TaskPage():
            return _page(result, small)
        case Tasks():
            return {"tasks": _briefs(result.tasks)}
        case Completion():
            return {"task": _brief(result.task), **_unblocked(result.unblocked)}
        case Completions():
            return {"tasks": _briefs(result.tasks), **_unblocked(result.unblocked)}
        case History():
            return _history(result)
        case Explanation():
            lists = ("waits", "root_causes", "upstream", "downstream", "frees")
            return _cut(msgspec.to_builtins(result), lists, _CAUSES) | {"task": _brief(result.task)}
    return result


def _page(page: TaskPage, small: bool) -> dict[str, Any]:
    problems = [_shorten(_cut(msgspec.to_builtins(p), ["related"], _IDS)) for p in page.problems]
    shaped = {"tasks": [], "total": page.total, "next_cursor": page.next_cursor}
    shaped |= _cut({"problems": problems}, ["problems"], _PROBLEMS)
    if page.remarks:
        shaped |= _cut({"remarks": [r.message for r in page.remarks]}, ["remarks"], _PROBLEMS)
    tasks: list[dict[str, Any]] = []
    room = PAGE_CHARACTERS - len(_json(shaped)) if small else REPLY_BYTES - PAGE_CHARACTERS
    for brief in map(_brief, page.tasks):
        text = _json(brief)
        overflows = (room := room - (len(text) if small else _sent_size(text)) - 1) < 0
        if overflows and tasks:
            return shaped | {"tasks": tasks, "next_cursor": tasks[-1]["id"]}
        tasks.append({name: brief[name] for name in _BARE} | _CLIPPED if overflows else brief)
    return shaped | {"tasks": tasks}


def _history(history: History) -> dict[str, Any]:
    """Events that do not fit are left for the next page, which is the earlier one."""
    events: list[dict[str, Any]] = []
    room = REPLY_BYTES - PAGE_CHARACTERS
    for event in reversed(history.changes):
        # One import is one event, with every task that it added.
        shown = _cut(msgspec.to_builtins(event), ["changes"], _IDS)
        if (room := room - _sent_size(_json(shown))) < 0 and events:
            break
        events.append(shown)
    more = history.more or len(events) < len(history.changes)
    return asdict(history) | {"changes": events[::-1], "more": more}


def _bounded(value: Any, most: int) -> Any:
    """No text is longer than `most`, and no list or mapping longer than a hundredth of that."""
    if isinstance(value, str):
        return cut(value, max(most, 2 * _WORDS))
    if isinstance(value, list | tuple):
        return [_bounded(item, most) for item in value[: most // 100]]
    if not isinstance(value, dict):
        return value
    fields = dict(islice(value.items(), max(most // 100, _FIELDS) if most else 0))
    lists = [name for name, field in fields.items() if isinstance(field, list | tuple)]
    if "notes" in lists:  # The latest notes matter most.
        fields = _cut(fields | {"notes": fields["notes"][::-1]}, ["notes"], most // 100)
        fields["notes"] = fields["notes"][::-1]
    return {
        cut(k, 2 * _WORDS): _bounded(v, most) for k, v in _cut(fields, lists, most // 100).items()
    }


def _with_notice(fields: dict[str, Any], wrote: bool) -> dict[str, Any]:
    advice = _AFTER_WRITE if wrote else _AFTER_READ
    notice = " ".join(filter(None, (fields.get("notice"), _CUT, advice)))
    return fields | _CLIPPED | {"notice": notice}


def _sent_size(text: str) -> int:
    return len(msgspec.json.encode(text))


def _unblocked(tasks: Sequence[TaskView]) -> dict[str, Any]:
    total = {"unblocked_total": len(tasks)} if len(tasks) > _UNBLOCKED else {}
    return {"unblocked": _briefs(tasks[:_UNBLOCKED]), **total}


def _briefs(tasks: Sequence[TaskView]) -> list[dict[str, Any]]:
    return [_brief(task) for task in tasks]


def _brief(task: TaskView) -> dict[str, Any]:
    """`clipped` says that get_task has more text."""
    fields: dict[str, Any] = msgspec.to_builtins(task)
    dropped = [fields.pop(name, None) for name in ("description", "notes", "result", "metadata")]
    for name in _LEFT_OUT:
        fields.pop(name, None)
    lists = ("blocked_by", "waiting_on", "blocks", "children", "labels")
    brief = _shorten(_cut(fields, lists, _IDS), _WORDS)
    return brief | _CLIPPED if any(dropped) or brief != fields else brief


def _cut(fields: dict[str, Any], names: Sequence[str], most: int) -> dict[str, Any]:
    long = [name for name in names if len(fields.get(name, ())) > most]
    totals = {f"{name}_total": len(fields[name]) for name in long}
    return fields | {name: fields[name][:most] for name in long} | totals


def _shorten(fields: dict[str, Any], most: int = 2 * _WORDS) -> dict[str, Any]:
    prose = ("subject", "phase", "hold", "why", "reason", "damage", "message", "remedy")
    long = [name for name in prose if len(fields.get(name) or "") > most]
    return fields | {name: fields[name][:most] + "…" for name in long}


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
