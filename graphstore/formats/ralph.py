"""Ralph's `prd.json`: user stories that a loop works through, one at a time."""

import math
from contextlib import suppress
from itertools import groupby
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore.formats.implied_order import ImpliedOrder
from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.formats.rows import BLOCKS, WAITS, Row, part_of_plan, records, sections
from graphstore.task import DEFAULT_PRIORITY, Note, Status, Task

TITLE = "Ralph"
JSON = True
_FOLDERS = ("scripts/ralph/", "ralph/", ".ralph/", "tasks/", "")
PLACES = (
    *(Place(f"{folder}prd.json", shared=True) for folder in _FOLDERS),
    *(Place(f"{folder}archive/*/prd.json", archived=True, shared=True) for folder in _FOLDERS),
)

_STORIES = ("userStories", "stories")
_NOTES = ("notes", "completionNotes")
_CARRIES = ("subject", "description", "status", "blocked_by", "priority", "labels", "hold", "notes")
_RULE = "Ralph works through its stories in the order of their priority."


def recognises(source: Any) -> bool:
    if type(source) is not dict or not all(isinstance(name, str) for name in source):
        return False
    top = Row(source, "the top")
    passing = (isinstance(story, dict) and "passes" in story for story in top.items("stories"))
    return top.has("userStories") or any(passing)


def read(source: Any, plan: ParsedPlan) -> None:
    top = Row(source, "the top")
    if not top.has(*_STORIES):
        raise Malformed("It has no list of stories, which Ralph calls `userStories`.")
    plan.carries, plan.metadata_keys = _CARRIES, ("priority", "branchName")
    listed = records(top.get(*_STORIES), "story")
    stories = [(Row(value, where), plan.line_of(value)) for value, where in listed]
    # Once its stories say what they wait for, priority only chooses among those that can start.
    stated = any(row.among(WAITS | BLOCKS) for row, _ in stories)
    about = part_of_plan(top.text("project", "name", "title"), top.text("description"))
    ranks: dict[str, tuple[float, int]] = {}
    for position, (row, line) in enumerate(stories):
        key = row.key("id") or plan.name_for(row.text("title", "name"))
        priority = row.priority(plan, key)
        task = _task(row, key, plan, priority if stated else None, top)
        task = replace(task, description=f"{task.description}\n\n{about}".strip())
        if (key := plan.add(task, line)) in plan.rows:
            ranks[key] = _rank(row, position)
    if not stated:
        by_rank = groupby(sorted(ranks, key=ranks.__getitem__), key=ranks.__getitem__)
        order = ImpliedOrder(plan)
        order.add_steps((list(keys) for _, keys in by_rank), _RULE)
        order.apply()
    plan.leave_out(top.rest())


def _rank(row: Row, position: int) -> tuple[float, int]:
    """Stories of one priority form one step. Those with none come last, in the file's order."""
    with suppress(ValueError):
        if math.isfinite(number := float(row.text("priority"))):
            return number, 0
    named = row.priority(ParsedPlan(), "", default=-1)
    return (named, 0) if named >= 0 else (math.inf, position)


def _task(row: Row, key: str, plan: ParsedPlan, priority: int | None, top: Row) -> Task:
    """With no `priority`, the story's number is its place in a sequence and not an urgency."""
    status, hold = _status(row, key, plan)
    criteria = _texts(row, "acceptanceCriteria")
    parts = {"Acceptance criteria": "\n".join(f"- {text}" for text in criteria)}
    kept = top.pick("branchName") | (row.pick("priority") if priority is None else {})
    return Task(
        key,
        row.text("title", "name"),
        sections(row.text("description"), parts),
        status,
        blocked_by=row.links(WAITS),
        blocks=row.links(BLOCKS),
        priority=DEFAULT_PRIORITY if priority is None else priority,
        labels=row.labels("labels"),
        hold=hold,
        notes=tuple(Note(text) for name in _NOTES for text in _texts(row, name)),
        metadata=kept | row.rest() or None,
    )


def _status(row: Row, key: str, plan: ParsedPlan) -> tuple[Status, str | None]:
    """Ralph goes by `passes` alone, but a prd.json that an agent wrote may have only a status."""
    return row.status(plan, key, row.text("passes" if row.has("passes") else "status"))


def _texts(row: Row, name: str) -> list[str]:
    """Agents write these as one text, as a list of texts, or as objects of their own design."""
    items = row.items(name)
    texts = (
        item if isinstance(item, str) else msgspec.json.encode(item).decode() for item in items
    )
    return list(filter(None, map(str.strip, texts)))
