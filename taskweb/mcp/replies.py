"""Results as a model should get them: whole for one task, and brief for many.

A list that is cut short has its true length beside it, as `<name>_total`.
"""

from collections.abc import Sequence
from typing import Any

import msgspec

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

_WORDS = 120
_IDS = 20
_PROBLEMS = 3
_UNBLOCKED = 25
_CAUSES = 50
# A task that would fill a page by itself keeps only these fields.
_BARE = ("id", "subject", "status", "state")
_CLIPPED = {"clipped": True}
_LEFT_OUT = ("created_at", "updated_at", "started_at", "completed_at", "lease_expires_at")


def encode(result: object, *, small: bool = False) -> str:
    """With `small`, a page of tasks ends before it passes `PAGE_CHARACTERS`."""
    return _json(_shape(result, small))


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
            # One import is one event, with every task that it added.
            history: dict[str, Any] = msgspec.to_builtins(result)
            return history | {"changes": [_cut(e, ["changes"], _IDS) for e in history["changes"]]}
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
    room = PAGE_CHARACTERS - len(_json(shaped))
    for brief in map(_brief, page.tasks):
        overflows = small and (room := room - len(_json(brief)) - 1) < 0
        if overflows and tasks:
            return shaped | {"tasks": tasks, "next_cursor": tasks[-1]["id"]}
        tasks.append({name: brief[name] for name in _BARE} | _CLIPPED if overflows else brief)
    return shaped | {"tasks": tasks}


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
