"""How a store is coping, from the changes that its feed has seen."""

from collections import deque
from collections.abc import Sequence

import msgspec

from graphstore.engine.lock_progress import LockProgress
from graphstore.results import Counts, Event, LockHolder

RECENT_WRITES = 1000


class LockWaitTimes(msgspec.Struct):
    """Seconds that recent writes, by any process, waited for the lock."""

    count: int = 0
    p50: float = 0.0
    p99: float = 0.0
    max: float = 0.0


class Health(msgspec.Struct):
    load_seconds: float
    write_seconds: float | None
    lock_wait: LockWaitTimes
    concurrency: int
    peak_concurrency: int
    lock_holder: LockHolder | None
    lock_progress: LockProgress | None  # A slow write reports this while it holds the lock.


class WriteStats:
    def __init__(self) -> None:
        self.peak_concurrency = 0
        self._writes = 0
        self._waits: deque[float] = deque(maxlen=RECENT_WRITES)

    def note(self, counts: Counts, events: Sequence[Event]) -> None:
        self.peak_concurrency = max(self.peak_concurrency, counts.in_progress)
        waits = [event.waited_ms / 1000 for event in events if event.waited_ms is not None]
        self._writes += len(waits)
        self._waits.extend(waits)

    def lock_wait(self) -> LockWaitTimes:
        waits = sorted(self._waits.copy())
        if not waits:
            return LockWaitTimes()
        return LockWaitTimes(
            self._writes, waits[len(waits) // 2], waits[len(waits) * 99 // 100], waits[-1]
        )
