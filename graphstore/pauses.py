"""When a silent claim ends. The rule: silence counts only while its holder could be heard.

Any process that notices a pause, such as a sleeping laptop or a lock that stayed busy, records it
in the store, and every deadline moves by its length. A pause may have ended a moment ago with no
record yet, so a lease that looks over also gets a short grace period before it is taken.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from graphstore.errors import TaskError
from graphstore.task import Task

if TYPE_CHECKING:
    from graphstore.engine import Engine

R = TypeVar("R")
Span = tuple[int, int]  # the start and the end, in milliseconds on the store's clock

GRACE_SECONDS = 2.0
TICK_SECONDS = 0.25
SHORTEST_PAUSE = 1000  # milliseconds; a busy machine makes shorter gaps all the time
REREAD_AFTER = 1000  # milliseconds
RECORD = "pauses.json"
KEPT = 100  # pauses, and machines, in the record


class GracePeriod(Exception):
    """A handler may not yet treat a lease as over. It runs again after `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Pauses:
    """The pauses that are known, and the deadlines that follow from them."""

    def __init__(self) -> None:
        self.spans: list[Span] = []  # in order, and not overlapping
        self.downtime: Span | None = None  # before this server started
        self._overdue_since: dict[tuple[str, int | None], float] = {}

    def lease_end(self, task: Task) -> int | None:
        if (end := task.lease_expires_at) is None:
            return None
        spans = _merged([*self.spans, self.downtime]) if self.downtime else self.spans
        return end + _paused_since(task.last_heard, spans)

    def stale_at(self, task: Task, silence: int) -> int:
        """When the task's claim turns stale, unless its owner is heard from."""
        heard = task.last_heard
        return self.lease_end(task) or heard + silence + _paused_since(heard, self.spans)

    def is_overdue(self, task: Task, now: int) -> bool:
        # The first test spares a claim that is in good time the walk over the pauses.
        return (task.lease_expires_at or now + 1) <= now and (self.lease_end(task) or 0) <= now

    def allow_grace(self, task: Task, overdue: Callable[[], Iterable[Task]]) -> None:
        """Raise `GracePeriod` until this process has itself listened for the task's holder."""
        now, key = time.monotonic(), (task.id, task.lease_expires_at)
        if key not in self._overdue_since:  # One wait serves all the leases that are overdue.
            keys = [key, *((other.id, other.lease_expires_at) for other in overdue())]
            self._overdue_since = {k: self._overdue_since.get(k, now) for k in keys}
        grace = min(GRACE_SECONDS, (task.claim and task.claim.lease_seconds) or 0)
        if (left := self._overdue_since[key] + grace - now) > 0:
            raise GracePeriod(left)


class _Record(msgspec.Struct):
    pauses: list[Span] = []
    # For each machine, the store's clock minus the machine's uptime. Sleep makes it grow.
    offsets: dict[str, int] = {}


class PauseMonitor:
    """Notices pauses, and shares them with the other processes of a store."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._backend = engine.backend
        self._pauses = engine.graph.pauses
        self._claimed = engine.graph.by_state["in_progress"]
        self._guard = threading.RLock()
        self._record = _Record()
        self._read_at: int | None = None
        self._offset: int | None = None
        self._ticked_at: int | None = None
        self._watched = False

    def look(self) -> None:
        """Find out whether this machine has slept, or this process has stood still."""
        if not self._claimed:
            self._offset = self._ticked_at = None
            return
        with self._guard:
            now, uptime = self._backend.now(), _uptime()
            if self._watched and self._offset is None:  # The first claim wakes the watcher.
                self._ticked_at = now
            offset = now - uptime
            moved = self._offset is None or abs(offset - self._offset) > SHORTEST_PAUSE
            if moved or self._read_at is None or uptime - self._read_at > REREAD_AFTER:
                self._read()
            if moved:
                self._compare(offset, now)
            if self._ticked_at is not None and now - self._ticked_at > SHORTEST_PAUSE:
                start, self._ticked_at = self._ticked_at, None
                self._add((start, now))

    def tick(self) -> None:
        """A watcher calls this every `TICK_SECONDS` while it can read the store."""
        with self._guard:
            self.look()
            self._ticked_at = self._backend.now() if self._claimed else None

    def note_outage(self) -> None:
        """A watcher cannot read the store. The next `look` that can will share this pause."""
        with self._guard:
            if self._ticked_at is not None:
                outage = (self._ticked_at, self._backend.now())
                self._pauses.spans = _merged([*self._pauses.spans, outage])

    def expect_ticks(self, watched: bool) -> None:
        """A watcher starts or ends. From its start, a gap in its ticks is a pause."""
        with self._guard:
            self._watched = watched
            self._ticked_at = self._backend.now() if watched and self._claimed else None

    def count_downtime(self, uptime: float) -> None:
        """For a server that started `uptime` seconds ago: no remote agent was heard before that.

        It may never have served this store, so only leases gain by this, and not the Stale mark
        of a claim that somebody abandoned last week.
        """
        graph, started = self._engine.graph, self._backend.now() - int(uptime * 1000)
        active = max([graph.changed_at, *(graph.tasks[i].last_heard for i in self._claimed)])
        if self._claimed and active < started:
            self._pauses.downtime = (active, started)

    def write(self, attempt: Callable[[], R]) -> R:
        """Run a write, waiting out any grace period with the lock free."""
        while True:
            asked = time.monotonic()
            try:
                result = attempt()
            except GracePeriod as grace:
                time.sleep(grace.seconds)
                self._read_at = None
            except TaskError as error:
                if error.code == "task_lock_timeout":
                    self._locked_for(error.details.get("held_seconds") or time.monotonic() - asked)
                raise
            else:
                self._locked_for(self._engine.write_seconds or 0)
                if self._offset is not None and _machine() not in self._record.offsets:
                    self._share()  # so that a process that starts after a sleep can measure it
                return result

    def _locked_for(self, seconds: float) -> None:
        if self._claimed and (length := int(seconds * 1000)) > SHORTEST_PAUSE:
            now = self._backend.now()
            self._add((now - length, now))

    def _compare(self, offset: int, now: int) -> None:
        """The record comes first, because another process may have entered this very sleep."""
        former, self._offset = self._record.offsets.get(_machine(), self._offset), offset
        slept = 0 if former is None else offset - former
        if slept > SHORTEST_PAUSE:
            self._add((now - slept, now))
        elif slept < -SHORTEST_PAUSE:
            self._share()

    def _add(self, pause: Span) -> None:
        with self._guard:
            self._pauses.spans = _merged([*self._pauses.spans, pause])
            self._share()

    def _read(self) -> None:
        # Without the record, claims merely end by the clock, so its loss refuses nothing.
        with suppress(OSError, TaskError, msgspec.DecodeError, UnicodeDecodeError):
            data = self._backend.blobs.read(RECORD)
            self._record = msgspec.json.decode(data or b"{}", type=_Record)
        self._pauses.spans = _merged([*self._pauses.spans, *self._record.pauses])
        self._read_at = _uptime()

    def _share(self) -> None:
        backend = self._backend
        # Looking at another program's folder must leave nothing in it.
        if backend.read_only or backend.missing or not backend.journal_state.position:
            return
        with self._guard, suppress(OSError, TaskError):
            self._read()
            offsets = dict(list(self._record.offsets.items())[-KEPT:])
            if self._offset is not None:
                offsets[_machine()] = self._offset
            self._record = _Record(self._pauses.spans, offsets)
            backend.blobs.write(RECORD, msgspec.json.encode(self._record))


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


def _uptime() -> int:
    """Milliseconds on a clock that all processes share, and that stops while the machine sleeps."""
    return time.monotonic_ns() // 1_000_000


@cache
def _machine() -> str:
    """Uptime starts again at a boot. Where boots have no id, one counts as a sleep."""
    boot = Path("/proc/sys/kernel/random/boot_id")
    return f"{os.uname().nodename} {boot.read_text().strip() if boot.exists() else ''}"
