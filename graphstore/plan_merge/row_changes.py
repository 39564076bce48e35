"""What an import changes in a task, in words for its preview.

History names tasks by id. A preview names them by subject, since new tasks have no ids yet.
"""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import msgspec

from graphstore.display.events import LONGEST_VALUE
from graphstore.display.text import cut
from graphstore.plan_merge.links import MISSING
from graphstore.plan_merge.provenance import PROVENANCE
from graphstore.task import CONTENT_FIELDS, Task, format_moment, same

# These follow from other fields, or have words of their own below.
_NOT_PLAIN = {"claim", "started_at", "completed_at", "blocks", "blocked_by", "implied_blockers"}
_NOT_PLAIN |= {"labels", "notes", "metadata"}
_PLAIN = [name for name in CONTENT_FIELDS if name not in _NOT_PLAIN]
_CONTEXT = 15  # the characters that are shown before the first difference in a long text


def describe(old: Task, new: Task, subject: Callable[[str], str]) -> Iterator[str]:
    """One phrase for each change. `subject` gives the subject for a task's id."""
    for name in _PLAIN:
        values = [getattr(task, name) for task in (old, new)]
        if name in ("parent", "not_before", "status"):
            word: Any = {"parent": subject, "not_before": format_moment, "status": _spaced}[name]
            values = [value and word(value) for value in values]
        yield from _changed(_spaced(name), *values)
    yield from _edges(old, new, subject)
    yield from _items("label", old.labels, new.labels)
    yield from _items("note", *([note.text for note in task.notes] for task in (old, new)))
    was, now = old.metadata or {}, new.metadata or {}
    for key in (key for key in was | now if key not in (PROVENANCE, MISSING)):
        yield from _changed(cut(key, LONGEST_VALUE), was.get(key), now.get(key))


def _edges(old: Task, new: Task, subject: Callable[[str], str]) -> Iterator[str]:
    for blocker in dict.fromkeys((*new.blocked_by, *old.blocked_by)):
        name, implied = _quoted(subject(blocker)), blocker in new.implied_blockers
        if blocker not in new.blocked_by:
            yield f"no longer waits for {name}"
        elif blocker not in old.blocked_by:
            yield f"now waits for {name}{' (implied)' if implied else ''}"
        elif implied != (blocker in old.implied_blockers):
            yield f"its wait for {name} is now {'implied' if implied else 'stated'}"


def _items(noun: str, old: Any, new: Any) -> Iterator[str]:
    yield from (f"gains the {noun} {_quoted(item)}" for item in new if item not in old)
    yield from (f"loses the {noun} {_quoted(item)}" for item in old if item not in new)


def _changed(label: str, old: Any, new: Any) -> Iterator[str]:
    if same(old, new):
        return
    texts = [_text(old), _text(new)]
    start = sum(takewhile(bool, map(str.__eq__, *texts))) - _CONTEXT
    if start > 0 and max(map(len, texts)) > LONGEST_VALUE:
        texts = [f"…{text[start:]}" for text in texts]
    was, now = (cut(text, LONGEST_VALUE) for text in texts)
    yield f"{label}: {was} → {now}"


def _text(value: Any) -> str:
    if value is None or value == "":
        return "none"
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _quoted(text: str) -> str:
    return f"“{cut(text, LONGEST_VALUE)}”"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
