"""What attempts have cost, in one blob for each day, so that totals need no attempt's own files."""

import math
import threading
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime
from typing import Annotated, TypeVar
from weakref import WeakKeyDictionary

from msgspec import Meta
from msgspec.structs import replace

from graphstore.backends import BlobStore
from graphstore.records.json_lines import append_line, decode_lines, whole_lines
from graphstore.results import Result

K = TypeVar("K")

FOLDER = "usage"
DAY = 86_400_000
_OVERLAP = 256  # So many bytes are read again, to see that the blob is still the same one.

Dollars = Annotated[float, Meta(ge=0, le=1e9)]
Tokens = Annotated[int, Meta(ge=0, le=2**50)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]


class Usage(Result, frozen=True, forbid_unknown_fields=True):
    """One attempt's own share so far. What its agent has not reported is left out."""

    cost_usd: Dollars | None = None
    tokens: Tokens | None = None
    agent_name: Name | None = None  # the configured agent, such as `claude`
    conversation_id: Name | None = None  # by which that agent can resume


class UsageLine(Result, frozen=True):
    """Of the lines for one attempt, the last holds. The task is named as `Task.first_id` says."""

    time: int
    first_id: str
    task_created_at: int | None
    attempt: int
    usage: Usage


class Spend(Result, frozen=True):
    """A sum is null if no attempt reported it. Where `unpriced` is not 0, the true cost is more."""

    cost_usd: float | None
    tokens: int | None
    attempts: int
    unpriced: int  # how many of those attempts have an unknown cost


class TaskSpend(Spend, frozen=True):
    task_id: str


class AgentSpend(Spend, frozen=True):
    agent_name: str | None  # null for plain commands


class Costs(Result, frozen=True):
    """Each list begins with the dearest. `tasks` counts those that `by_task` would have in full."""

    total: Spend
    by_agent: list[AgentSpend]
    by_task: list[TaskSpend]
    tasks: int


class _AttemptLines:
    """One attempt's last line, and its time, cost and tokens at each line, in little memory."""

    __slots__ = ("last", "steps")

    def __init__(self, line: UsageLine) -> None:
        self.last, self.steps = line, array("d")

    def add(self, line: UsageLine) -> None:
        self.last = line
        self.steps.extend((line.time, line.usage.cost_usd or 0, line.usage.tokens or 0))

    def since(self, time: int) -> UsageLine:
        """The last line, less what had been reported before that time."""
        steps, usage = self.steps, self.last.usage
        if steps[0] >= time:
            return self.last
        at = max(index for index in range(0, len(steps), 3) if steps[index] < time)
        cost = usage.cost_usd and max(usage.cost_usd - steps[at + 1], 0)
        tokens = usage.tokens and max(usage.tokens - int(steps[at + 2]), 0)
        return replace(self.last, usage=replace(usage, cost_usd=cost, tokens=tokens))


class UsageIndex:
    """A process reads each line once. Hold `mutex` to use it."""

    def __init__(self) -> None:
        self.mutex = threading.Lock()
        self._attempts: dict[tuple[str, int | None, int], _AttemptLines] = {}
        self._read: dict[str, tuple[int, bytes]] = {}  # each blob's size, and its last bytes
        self._day = 0

    def catch_up(self, blobs: BlobStore, now: int) -> None:
        # Yesterday's blob may still grow, from a writer whose clock is behind.
        days = range(self._day - 1, now // DAY + 1)
        names = map(_blob_name, days) if self._read else blobs.names(FOLDER)
        if not all(self._read_on(blobs, name) for name in names):
            self._attempts, self._read = {}, {}
            self.catch_up(blobs, now)
        self._day = now // DAY

    def spent(self, since: int) -> list[UsageLine]:
        """A line for each attempt that has reported since then, with what it has added."""
        return [one.since(since) for one in self._attempts.values() if one.last.time >= since]

    def _read_on(self, blobs: BlobStore, name: str) -> bool:
        """Return False if the blob has been replaced, as after a wipe."""
        size, ending = self._read.get(name, (0, b""))
        data = whole_lines(blobs.read(name, size - len(ending)) or b"")
        if not data.startswith(ending):
            return False
        for line in decode_lines(data[len(ending) :], UsageLine):
            key = line.first_id, line.task_created_at, line.attempt
            self._attempts.setdefault(key, _AttemptLines(line)).add(line)
        if data:
            self._read[name] = size - len(ending) + len(data), data[-_OVERLAP:]
        return True


_indexes: WeakKeyDictionary[BlobStore, UsageIndex] = WeakKeyDictionary()


def record(blobs: BlobStore, line: UsageLine) -> None:
    append_line(blobs, _blob_name(line.time // DAY), line)


def spent(blobs: BlobStore, now: int, since: int = 0) -> list[UsageLine]:
    index = _indexes.setdefault(blobs, UsageIndex())
    with index.mutex:
        index.catch_up(blobs, now)
        return index.spent(since)


def total(usages: Collection[Usage]) -> Spend:
    costs = [usage.cost_usd for usage in usages if usage.cost_usd is not None]
    tokens = [usage.tokens for usage in usages if usage.tokens is not None]
    cost = round(math.fsum(costs), 6) if costs else None
    return Spend(cost, sum(tokens) if tokens else None, len(usages), len(usages) - len(costs))


def totals_by(lines: Iterable[UsageLine], key: Callable[[UsageLine], K]) -> list[tuple[K, Spend]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line.usage)
    totals = [(name, total(usages)) for name, usages in groups.items()]
    return sorted(totals, key=lambda pair: (-(pair[1].cost_usd or 0), -(pair[1].tokens or 0)))


def _blob_name(day: int) -> str:
    return f"{FOLDER}/{datetime.fromtimestamp(day * DAY / 1000, UTC):%Y-%m-%d}.jsonl"
