"""When a silent claim ends. The rule: silence counts only while its holder could be heard.

Any process that notices a pause, such as a sleeping laptop or a lock that stayed busy, records it
in the store, and every deadline moves by its length. A pause may have ended a moment ago with no
record yet, so a lease that looks over also gets a short grace period before it is taken.

An agent that works through a server cannot be heard while that server is down. So only a server
may find that such a lease has lapsed, and the store's other processes wait until one says so.
"""

import time
from collections.abc import Callable, Iterable

from graphstore.task import Task

Span = tuple[int, int]  # A start and an end, in milliseconds on the store's clock.

GRACE_SECONDS = 2.0
SERVER_OUTAGE = 15 * 60_000  # After so many milliseconds, a server is no longer waited for.
KEPT = 100  # So many pauses are remembered.


class GracePeriod(Exception):
    """A handler may not yet treat a lease as over. It runs again after `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Pauses:
    """The pauses that are known, and the deadlines that follow from them."""

    def __init__(self) -> None:
        self.spans: list[Span] = []  # They are in order, and do not overlap.
        self.serving_since: int | None = None  # This is set if this process is a server.
        self.confirmed: dict[str, int] = {}  # By task, the leases that a server has found lapsed.
        self._overdue_since: dict[tuple[str, int | None], float] = {}

    @property
    def serving(self) -> bool:
        return self.serving_since is not None

    def add(self, *spans: Span) -> None:
        self.spans = _merged([*self.spans, *spans])

    def lease_end(self, task: Task) -> int | None:
        if (end := task.lease_expires_at) is None:
            return None
        spans = self.spans
        if self.serving_since and task.claim and task.claim.served:
            spans = _merged([(0, self.serving_since), *spans])
        return end + _paused_since(task.last_heard, spans)

    def stale_at(self, task: Task, silence: int) -> int:
        """When the task's claim turns stale, unless its owner is heard from."""
        heard = task.last_heard
        return self.lease_end(task) or heard + silence + _paused_since(heard, self.spans)

    def is_overdue(self, task: Task, now: int) -> bool:
        return self._has_ended(task, now) and not self.awaits_server(task, now)

    def awaits_server(self, task: Task, now: int) -> bool:
        """Whether the lease has ended, but its holder's server may be what has gone silent."""
        if self.serving or not (task.claim and task.claim.served and self._has_ended(task, now)):
            return False
        confirmed = self.confirmed.get(task.id) == task.lease_expires_at
        return not confirmed and not self._has_ended(task, now - SERVER_OUTAGE)

    def allow_grace(self, task: Task, overdue: Callable[[], Iterable[Task]]) -> None:
        """Raise `GracePeriod` until this process has itself listened for the task's holder."""
        now, key = time.monotonic(), (task.id, task.lease_expires_at)
        if key not in self._overdue_since:  # One wait serves all the leases that are overdue.
            keys = [key, *((other.id, other.lease_expires_at) for other in overdue())]
            self._overdue_since = {k: self._overdue_since.get(k, now) for k in keys}
        grace = min(GRACE_SECONDS, (task.claim and task.claim.lease_seconds) or 0)
        if (left := self._overdue_since[key] + grace - now) > 0:
            raise GracePeriod(left)

    def _has_ended(self, task: Task, now: int) -> bool:
        # The first test spares a claim that is in good time the walk over the pauses.
        return (task.lease_expires_at or now + 1) <= now and (self.lease_end(task) or 0) <= now


def _paused_since(moment: int, spans: list[Span]) -> int:
    return sum(end - max(start, moment) for start, end in spans if end > moment)


def _merged(spans: list[Span]) -> list[Span]:
    """Several processes may notice one pause, and it must count once."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged[-KEPT:]
