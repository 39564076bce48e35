"""Pairing rows that have no id with what they were before. Imports and live views both need it."""

from collections import defaultdict, deque
from collections.abc import Mapping
from difflib import SequenceMatcher

from graphstore.task import Task

MOST_COMPARISONS = 10_000  # More would hold up the picture, or other writers.

# These tell one row from another. The one that is least likely to change comes first.
Attributes = tuple[str | None, str | None, str | None]


def by_attributes(now: Mapping[str, Attributes], then: Mapping[str, Attributes]) -> dict[str, str]:
    """Pair rows with former ones that share their first attribute. Closer matches go first."""
    pairs: dict[str, str] = {}
    for depth in (3, 2, 1):
        taken = set(pairs.values())
        waiting: dict[tuple[str | None, ...], deque[str]] = defaultdict(deque)
        for key, attributes in then.items():
            if key not in taken:
                waiting[attributes[:depth]].append(key)
        for key, attributes in now.items():
            if key not in pairs and (alike := waiting.get(attributes[:depth])):
                pairs[key] = alike.popleft()
    return pairs


def by_wording(now: Mapping[str, Task], then: Mapping[str, Task], least: float) -> dict[str, str]:
    """Pair rows with former ones whose subjects share at least this part of their words."""
    if len(now) * len(then) > MOST_COMPARISONS:
        return {}
    scored = [(_similarity(then[old], now[key]), key, old) for key in now for old in then]
    pairs: dict[str, str] = {}
    for similarity, key, old in sorted(scored, key=lambda pair: -pair[0]):
        if similarity >= least and key not in pairs and old not in pairs.values():
            pairs[key] = old
    return pairs


def _similarity(task: Task, row: Task) -> float:
    old, new = (one.subject.casefold().split()[:40] for one in (task, row))
    return SequenceMatcher(None, old, new).ratio()
