"""Noticing a pause, and sharing it with the store's other processes through a small record."""

import logging
import os
import threading
import time
from functools import cache
from pathlib import Path

import msgspec

from graphstore.backends import Backend
from graphstore.errors import TaskError, logged
from graphstore.graph import Graph
from graphstore.graph.claim_expiry import KEPT, GracePeriod, Span
from graphstore.task import Task

TICK_SECONDS = 0.25
SHORTEST_PAUSE = 1000  # In milliseconds. A busy machine makes shorter gaps all the time.
REREAD_AFTER = 1000  # In milliseconds.
RECORD = "pauses.json"
_UNREADABLE = (OSError, TaskError, msgspec.DecodeError, UnicodeDecodeError)

logger = logging.getLogger(__name__)


class _Record(msgspec.Struct):
    pauses: list[Span] = []
    # For each machine, the store's clock minus the machine's uptime. Sleep makes it grow.
    offsets: dict[str, int] = {}
    lapsed: dict[str, int] = {}  # By task, the end of each lease that a server has found lapsed.


class PauseMonitor:
    def __init__(self, backend: Backend, graph: Graph) -> None:
        self._backend = backend
        self._graph = graph
        self._pauses = graph.pauses
        self._claimed = graph.by_state["in_progress"]
        self._mutex = threading.RLock()
        self._record = _Record()
        self._read_at: int | None = None
        self._offset: int | None = None
        self._ticked_at: int | None = None
        self._watched = False

    def check(self) -> None:
        """Find out whether this machine has slept, or this process has stood still."""
        if not self._claimed:
            self._offset = self._ticked_at = None
            return
        with self._mutex:
            now, uptime = self._backend.now(), _uptime()
            if self._watched and self._offset is None:  # The first claim wakes the watcher.
                self._ticked_at = now
            offset = now - uptime
            moved = self._offset is None or abs(offset - self._offset) > SHORTEST_PAUSE
            outdated = self._read_at is None or uptime - self._read_at > REREAD_AFTER
            if moved or outdated or (not self._pauses.serving and self.awaits_server()):
                self._read()
            if moved:
                self._compare(offset, now)
            if self._ticked_at is not None and now - self._ticked_at > SHORTEST_PAUSE:
                start, self._ticked_at = self._ticked_at, None
                self._add((start, now))

    def tick(self) -> None:
        """A watcher calls this every `TICK_SECONDS` while it can read the store."""
        with self._mutex:
            self.check()
            self._ticked_at = self._backend.now() if self._claimed else None

    def note_outage(self) -> None:
        """A watcher cannot read the store. The next `check` that can will share this pause."""
        with self._mutex:
            if self._ticked_at is not None:
                self._pauses.add((self._ticked_at, self._backend.now()))

    def expect_ticks(self, watched: bool) -> None:
        """A watcher starts or ends. From its start, a gap in its ticks is a pause."""
        with self._mutex:
            self._watched = watched
            self._ticked_at = self._backend.now() if watched and self._claimed else None

    def start_serving(self, uptime: float) -> None:
        """For a server that started `uptime` seconds ago. It heard no agent before that."""
        self._pauses.serving_since = self._backend.now() - int(uptime * 1000)

    def awaits_server(self) -> bool:
        """Whether a lease will lapse as soon as a server confirms it."""
        now = self._backend.now()
        return any(self._pauses.awaits_server(task, now) for task in self._served_claims())

    def has_leases_to_confirm(self) -> bool:
        """Whether the store's other processes rely on a server to say when some lease lapses."""
        confirmed = self._record.lapsed
        leased = (task for task in self._served_claims() if task.lease_expires_at)
        return any(confirmed.get(task.id) != task.lease_expires_at for task in leased)

    def confirm_lapses(self) -> None:
        """A server tells the store's other processes which of its agents have gone silent."""
        if not self._pauses.serving:
            return
        now = self._backend.now()
        overdue = (task for task in self._served_claims() if self._pauses.is_overdue(task, now))
        lapsed = {task.id: task.lease_expires_at or 0 for task in overdue}
        if not lapsed.items() <= self._record.lapsed.items():
            self._share(lapsed)

    def wait_out(self, grace: GracePeriod) -> None:
        """Call this with the lock free. Another process may record a pause meanwhile."""
        time.sleep(grace.seconds)
        self._read_at = None

    def note_write(self, seconds: float) -> None:
        self.note_locked(seconds)
        if self._offset is not None and _machine() not in self._record.offsets:
            self._share()  # A process that starts after a sleep can then measure it.

    def note_locked(self, seconds: float) -> None:
        """No holder could be heard while the lock was held."""
        if self._claimed and (length := int(seconds * 1000)) > SHORTEST_PAUSE:
            now = self._backend.now()
            self._add((now - length, now))

    def _served_claims(self) -> list[Task]:
        """A tick does not hold the engine's mutex, so the graph may change meanwhile."""
        tasks = map(self._graph.tasks.get, self._claimed.copy())
        return [task for task in tasks if task and task.claim and task.claim.served]

    def _compare(self, offset: int, now: int) -> None:
        """The record comes first, because another process may have entered this very sleep."""
        former, self._offset = self._record.offsets.get(_machine(), self._offset), offset
        slept = 0 if former is None else offset - former
        if slept > SHORTEST_PAUSE:
            self._add((now - slept, now))
        elif slept < -SHORTEST_PAUSE:
            self._share()

    def _add(self, pause: Span) -> None:
        with self._mutex:
            logger.info("Claims get %.1f s more, for a pause", (pause[1] - pause[0]) / 1000)
            self._pauses.add(pause)
            self._share()

    def _read(self) -> None:
        # Without the record, claims merely end by the clock, so its loss refuses nothing.
        with logged(logger, f"{RECORD} is skipped", *_UNREADABLE):
            data = self._backend.blobs.read(RECORD)
            self._record = msgspec.json.decode(data or b"{}", type=_Record)
        self._pauses.add(*self._record.pauses)
        self._pauses.confirmed = self._record.lapsed
        self._read_at = _uptime()

    def _share(self, lapsed: dict[str, int] | None = None) -> None:
        backend = self._backend
        # Looking at another program's folder must leave nothing in it.
        if backend.read_only or backend.missing or not backend.journal_state.position:
            return
        with self._mutex, logged(logger, "A pause was not shared", OSError, TaskError):
            self._read()
            offsets = dict(list(self._record.offsets.items())[-KEPT:])
            if self._offset is not None:
                offsets[_machine()] = self._offset
            self._record = _Record(self._pauses.spans, offsets, lapsed or self._record.lapsed)
            backend.blobs.write(RECORD, msgspec.json.encode(self._record))


def _uptime() -> int:
    """Milliseconds on a clock that all processes share, and that stops while the machine sleeps."""
    return time.monotonic_ns() // 1_000_000


@cache
def _machine() -> str:
    """Uptime starts again at a boot. Where boots have no id, one counts as a sleep."""
    boot = Path("/proc/sys/kernel/random/boot_id")
    return f"{os.uname().nodename} {boot.read_text().strip() if boot.exists() else ''}"
