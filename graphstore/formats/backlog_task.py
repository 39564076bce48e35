"""One task's file in a Backlog.md folder. It is read alone, so that the result can be kept."""

import json
import math
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from graphstore.formats import plain_yaml
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.formats.rows import Row, fold, is_hold, known_status
from graphstore.task import Status, Task

METADATA = ("assignee", "reporter", "type", "project", "due_date", "references")

Identity = tuple[str, str]  # the prefix and the number, each in one spelling

_ID = re.compile(r"(?:([a-z]+)-)?(\d+(?:\.\d+)*)")
_PEOPLE = re.compile(r"^(?:assignee|reporter):.*(?:\n[ \t]*- .*)*", re.MULTILINE)
_BARE_NAME = re.compile(r"""("[^"\n]*"|'[^'\n]*')|([:,\[-][ \t]*)(@[^,\]\n]*[^,\]\s])""")
_BARE_VALUE = re.compile(r"(?<=:)[ \t]+(@.*)")
_MARKER = re.compile(r"^<!-- [A-Z_:]+:(?:BEGIN|END) -->[ \t]*\n?", re.MULTILINE)


class Board(NamedTuple):
    """The settings that decide what a task's file means."""

    prefix: str = "task"
    statuses: tuple[str, ...] = ("To Do", "In Progress", "Done")
    default_status: str = ""


class TaskFile(NamedTuple):
    task: Task  # without its links, which only the whole folder can resolve
    identity: Identity
    order: tuple[float, tuple[int, ...]]
    line: int
    parent: str
    dependencies: tuple[tuple[str, Identity], ...]
    dependencies_line: int | None
    remarks: tuple[str, ...]


def identity(name: str) -> Identity:
    """Case and leading zeros do not count, and Backlog.md reads a bare 7 as task-7."""
    if parts := _ID.fullmatch(name.lower()):
        return parts[1] or "task", re.sub(r"\b0+(?=\d)", "", parts[2])
    return "", name.lower()


def read(text: str, board: Board, in_completed_folder: bool) -> TaskFile:
    front = plain_yaml.front_matter(text)
    if front is None:
        raise Malformed("It does not start with front matter between two lines of `---`.", 1)
    values = plain_yaml.load(_PEOPLE.sub(_quote_names, front.yaml))
    row = Row(values, 2)
    # Backlog.md changes an id to capitals when it rewrites a file, and the task must stay itself.
    key = row.key("id").lower()
    if not key or not row.text("title"):
        raise Malformed(f"It has no {'title' if key else 'id'}.", 2)
    notes = ParsedPlan()
    status, hold = ("completed", None) if in_completed_folder else _status(row, key, board, notes)
    people = row.keys("assignee")
    # An owner would keep a pending task from every agent that has another name.
    owner = people[0] if people and status in ("in_progress", "completed") else None
    dates, unread = _dates(row)
    kept = unread | (row.pick("assignee") if len(people) > bool(owner) else {})
    parent, dependencies = row.key("parent_task_id"), row.keys("dependencies")
    task = Task(
        key,
        row.text("title"),
        _description(front.body),
        status,
        owner=owner and owner.removeprefix("@"),
        priority=row.priority(notes, key),
        labels=row.labels("labels"),
        phase=row.text("milestone") or None,
        hold=hold,
        metadata=kept | row.rest("status", "ordinal") or None,
        created_at=dates.get("created_date"),
        updated_at=dates.get("updated_date"),
        completed_at=dates.get("completed_date") if status == "completed" else None,
    )
    return TaskFile(
        task,
        identity(key),
        (_ordinal(row), tuple(map(int, re.findall(r"\d{1,18}", key)))),
        _line_of("title", front.yaml) or 2,
        parent,
        tuple((name, identity(name)) for name in dependencies),
        _line_of("dependencies", front.yaml),
        tuple(remark.reason for remark in notes.remarks),
    )


def _quote_names(field: re.Match[str]) -> str:
    """Backlog.md accepts `@name`, with which no YAML value may start."""
    listed = _BARE_VALUE.sub(r" [\1]", field[0], count=1)
    return _BARE_NAME.sub(
        lambda name: name[1] or name[2] + json.dumps(name[3], ensure_ascii=False), listed
    )


def _status(row: Row, key: str, board: Board, notes: ParsedPlan) -> tuple[Status, str | None]:
    word = row.text("status")
    if status := _columns(board).get(fold(word)):
        return status, None
    status, hold = row.status(notes, key, word)
    if status == "completed":
        reason = f"Its status, {word[:40]!r}, is not the board's last column, so it is held."
        notes.reinterpret(key, reason)
        return "pending", word[:200]
    return status, hold


@lru_cache(maxsize=32)
def _columns(board: Board) -> dict[str, Status]:
    """What a column means by its position: the last is for finished work, whatever its name."""
    known = {fold(name): known_status(name) for name in board.statuses}
    names = list(known)
    while len(names) > 1 and known[names[-1]] == "abandoned":
        names.pop()  # A last column such as "Cancelled" holds no finished work.
    default = names.index(name) if (name := fold(board.default_status)) in names else 0
    started = next((n for n, name in enumerate(names) if known[name] == "in_progress"), 0)
    meanings: dict[str, Status] = {
        name: "pending" if position <= default or position < started else "in_progress"
        for position, name in enumerate(names)
        if not known[name] and not is_hold(name)
    }
    return meanings | {names[-1]: "completed"}


def _dates(row: Row) -> tuple[dict[str, int | None], dict[str, Any]]:
    """The dates, and the values of those that cannot be read, which spoil nothing else."""
    dates: dict[str, int | None] = {}
    unread: dict[str, Any] = {}
    for name in ("created_date", "updated_date", "completed_date"):
        try:
            dates[name] = row.moment(name)
        except Malformed:
            unread |= row.pick(name)
    return dates, unread


def _ordinal(row: Row) -> float:
    with suppress(ValueError):
        if math.isfinite(ordinal := float(row.text("ordinal"))):
            return ordinal
    return math.inf


def _description(body: str) -> str:
    """The acceptance criteria stay in it: they are checks on one task, not subtasks."""
    return _MARKER.sub("", body).strip().removeprefix("## Description\n").strip()


def _line_of(name: str, yaml: str) -> int | None:
    at = yaml.find(f"\n{name}:")
    return None if at < 0 else yaml.count("\n", 0, at) + 2
