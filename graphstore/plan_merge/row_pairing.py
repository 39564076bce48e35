"""Pairing rows that have no id with what they were before. An import and a live view both do."""

from collections import defaultdict, deque
from collections.abc import Mapping
from difflib import SequenceMatcher

from graphstore.task import Task

MOST_COMPARISONS = 10_000  # More would hold up the picture, or other writers.

Signs = tuple[str | None, str | None, str | None]  # what tells a row apart, the most lasting first


def by_signs(now: Mapping[str, Signs], then: Mapping[str, Signs]) -> dict[str, str]:
    """For some of the rows, the former one that has their first sign. The closest pair first."""
    pairs: dict[str, str] = {}
    for depth in (3, 2, 1):
        taken = set(pairs.values())
        waiting: dict[tuple[str | None, ...], deque[str]] = defaultdict(deque)
        for key, signs in then.items():
            if key not in taken:
                waiting[signs[:depth]].append(key)
        for key, signs in now.items():
            if key not in pairs and (alike := waiting.get(signs[:depth])):
                pairs[key] = alike.popleft()
    return pairs


def by_wording(now: Mapping[str, Task], then: Mapping[str, Task], least: float) -> dict[str, str]:
    """For some of the rows, the former one whose subject shares at least this part of its words."""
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
