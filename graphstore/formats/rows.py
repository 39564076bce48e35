"""Reading the values of one record, however its writer spelled them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from graphstore import progress, task_json
from graphstore.formats import dates
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.task import DEFAULT_PRIORITY, Status

T = TypeVar("T")

# Folded names for the two ends of an edge. Plans written by hand use any of them, in any format.
WAITS = frozenset(
    {"blockedby", "blockers", "waitsfor", "after", "needs", "requires", "deps", "depends"}
    | {"dependson", "dependency", "dependencies"}
    | {"predecessor", "predecessors", "prerequisite", "prerequisites"}
)
BLOCKS = frozenset({"blocks", "blocking", "reportsto", "successor", "successors"})
STATUS = ("status", "state", "done", "completed")
CHILDREN = ("subtasks", "children")

_HELD = ("blocked", "deferred", "held", "onhold", "hold", "paused")
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("", "new", "notstarted", "backlog", "ready", "false", "no"), "pending"),
    **dict.fromkeys(("triage", "unstarted", "selectedfordevelopment", "reopened"), "pending"),
    **dict.fromkeys(("doing", "started", "active", "review", "inreview"), "in_progress"),
    **dict.fromkeys(("finished", "resolved", "true", "yes", "x", "✓", "✔"), "completed"),
    **dict.fromkeys(("dropped", "deleted", "wontdo", "wontfix"), "abandoned"),
    **dict.fromkeys(("duplicate", "declined", "notplanned", "cannotreproduce"), "abandoned"),
}
_PRIORITIES = {"highest": 0, "h": 1, "m": 2, "l": 3, "lowest": 4}
_PRIORITIES |= {"blocker": 0, "major": 2, "minor": 3, "trivial": 4}
_NO_PRIORITY = ("", "nopriority", "none")
_APOSTROPHES = re.compile("['\u2019]")
_NO_BREAK_SPACES = re.compile("[\xa0\u2007\u202f]")


@lru_cache(maxsize=1024)
def fold(word: str) -> str:
    """A name or a keyword, without the ways in which typing it can vary."""
    return task_json.fold(unicodedata.normalize("NFKC", word)).removesuffix(".")


def plain_spaces(text: str) -> str:
    """Word processors and web pages leave no-break spaces where their users typed spaces."""
    return text if text.isascii() else _NO_BREAK_SPACES.sub(" ", text)


def known_status(word: str) -> Status | None:
    folded = _APOSTROPHES.sub("", fold(word))
    with suppress(ValueError):
        return _STATUSES.get(folded) or task_json.status(folded)
    return None


def is_hold(word: str) -> bool:
    return fold(word) in _HELD


class Lines(dict[int, Any]):
    """The values of a JSON Lines file, by line number."""


class Row:
    """Names match whatever their case or separators. A wrong kind of value is `Malformed`."""

    def __init__(self, values: Any, where: int | str) -> None:
        if not isinstance(values, dict):
            raise Malformed("It should be an object with named fields.", where)
        self.values: dict[str, Any] = {fold(name): value for name, value in values.items()}
        self.where = where
        self._written = values
        self._read: set[str] = set()
        self.line = where if isinstance(where, int) else None

    def has(self, *names: str) -> bool:
        return any(fold(name) in self.values for name in names)

    def get(self, *names: str) -> Any:
        return self.read(lambda value: value, names)

    def text(self, *names: str) -> str:
        return self.read(_text, names) or ""

    def key(self, *names: str) -> str:
        return self.read(key, names) or ""

    def keys(self, *names: str) -> tuple[str, ...]:
        return self.read(keys, names) or ()

    def among(self, names: frozenset[str]) -> list[str]:
        """The row's fields that have one of these folded names."""
        return sorted(names.intersection(self.values))

    def links(self, names: frozenset[str]) -> tuple[str, ...]:
        """The keys in all of these fields."""
        return tuple(key for name in self.among(names) for key in self.keys(name))

    def labels(self, *names: str) -> tuple[str, ...]:
        return self.read(_labels, names) or ()

    def moment(self, *names: str) -> int | None:
        return self.read(dates.read, names)

    def flag(self, *names: str) -> bool:
        return fold(str(self.get(*names) or "")) not in ("", "false", "no", "0")

    def items(self, *names: str) -> list[Any]:
        value = self.get(*names)
        return value if isinstance(value, list) else [] if value is None else [value]

    def pick(self, *names: str) -> dict[str, Any]:
        """The named fields that are set, to keep as metadata."""
        return {name: self.read(_json, [name]) for name in names if self.get(name) is not None}

    def rest(self, *ignored: str) -> dict[str, Any]:
        """The fields that are set and have not been read so far, to keep as metadata."""
        taken = self._read.union(map(fold, ignored))
        unread = ((name, value) for name, value in self._written.items() if fold(name) not in taken)
        kept = [name for name, value in unread if value not in (None, "", [], {})]
        return {name: self.read(_json, [name]) for name in kept}

    def priority(self, plan: ParsedPlan, row_key: str, default: int = DEFAULT_PRIORITY) -> int:
        word = self.key("priority")
        try:
            return default if fold(word) in _NO_PRIORITY else _priority(word)
        except ValueError:
            plan.reinterpret(row_key, f"Its priority, {word[:40]!r}, is not known.", self.line)
            return default

    def status(self, plan: ParsedPlan, row_key: str, word: str) -> tuple[Status, str | None]:
        """The status and the hold. Work in a state that we do not know is never handed out."""
        if status := known_status(word):
            return status, None
        verdict = "is a hold here" if is_hold(word) else "is not known, so it is held"
        plan.reinterpret(row_key, f"Its status, {word[:40]!r}, {verdict}.", self.line)
        return "pending", word[:200]

    def read(self, reader: Callable[[Any], T], names: Iterable[str]) -> T | None:
        """Read the first of these fields that is not empty."""
        for name in names:
            if (value := self.values.get(fold(name))) not in (None, ""):
                self._read.add(fold(name))
                try:
                    return reader(value)
                except (TypeError, ValueError, OverflowError) as error:
                    raise Malformed(f"Its {name} is {value!r:.60}. {error}", self.where) from None
        return None


def records(source: Any, noun: str = "task") -> Iterator[tuple[Any, int | str]]:
    """Each record with its line or, in a JSON array, its place."""
    if isinstance(source, Lines):
        return ((source[line], line) for line in progress.track("Reading", source))
    listed = source if isinstance(source, list) else [] if source is None else [source]
    numbered = enumerate(progress.track("Reading", listed), 1)
    return ((value, f"{noun} {number}") for number, value in numbered)


def rows(source: Any, noun: str = "task") -> Iterator[Row]:
    return (Row(value, where) for value, where in records(source, noun))


def metadata_keys(plan: ParsedPlan, usual: Iterable[str] = ()) -> set[str]:
    """The keys that a file has room for: those that any row has, and its format's usual ones."""
    return {*usual, *(name for task in plan.rows.values() for name in task.metadata or ())}


def sections(body: str, parts: Mapping[str, str]) -> str:
    """One description from several fields of text."""
    titled = (f"## {title}\n\n{text}" for title, text in parts.items() if text)
    return "\n\n".join(filter(None, (body, *titled)))


def part_of_plan(name: str, summary: str) -> str:
    """A paragraph for a task's description, since whoever takes the task sees no other."""
    about = ": ".join(filter(None, (name, summary)))
    return about and f"This is part of the plan {about}"


def key(value: Any) -> str:
    """A spreadsheet may have turned the id 7 into 7.0."""
    if isinstance(value, dict) and "id" in value:
        value = value["id"]
    text = _text(value)
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def keys(value: Any) -> tuple[str, ...]:
    items = value.replace(";", ",").split(",") if isinstance(value, str) else value
    return tuple(filter(None, map(key, items if isinstance(items, list) else [items])))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return plain_spaces(value).strip()
    if not isinstance(value, int | float):
        raise ValueError("It should be text or a number.")
    return str(value)


def _labels(value: Any) -> tuple[str, ...]:
    return task_json.labels(list(map(_text, value)) if isinstance(value, list) else _text(value))


def _priority(word: str) -> int:
    if fold(word) in _PRIORITIES:
        return _PRIORITIES[fold(word)]
    with suppress(ValueError, OverflowError):
        return int(float(word))
    return int(task_json.priority(fold(word)))


def _json(value: Any) -> Any:
    return task_json.mapping([value])[0]
