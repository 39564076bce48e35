"""The counters. They are read off a store's history and fault log, which every process writes."""

import threading
import time
from collections import Counter
from collections.abc import Iterable

from graphstore import Store
from graphstore.history import OUTSIDE
from graphstore.live.lookahead import Lookahead
from graphstore.results import Change, Event, Fault, GraphView, TaskView, Update
from taskweb.metrics import series
from taskweb.metrics.last_seen import LastSeen

SERVER_STARTED = time.time_ns() // 1_000_000
FAULTS_REMEMBERED = 5_000  # More than a log holds.

# These move statuses, but stand for no work.
BOOKKEEPING = {"undo", "restore", "doctor", "unarchive", "import_tasks"}
OUTCOMES = {
    "completed": series.SUCCESSES,
    "failed": series.FAILURES,
    "aborted": series.FAILURES,
    "waiting": series.WAITS,
}


class Tally:
    def __init__(self, name: str) -> None:
        self._name = name
        self.measuring = threading.Lock()
        self._position = 0
        self._started: dict[str, int | None] = {}  # when each running task was claimed
        self._faults: Counter[Fault] = Counter()
        self._reads = 0
        self._lookahead = Lookahead()
        self._last_seen = LastSeen()

    def meet(self, tasks: Iterable[TaskView]) -> None:
        """Note a dormant list's tasks, so that the change which wakes it can be told from them."""
        untouched = [task for task in tasks if (task.updated_at or 0) < SERVER_STARTED]
        self._last_seen.begin_with(untouched)
        self._started = _running(untouched) | self._started

    def resume(self, store: Store, view: GraphView) -> None:
        """A feed begins at `view`. Count what happened while there was none."""
        starts = {task.id: task.started_at for task in view.tasks}
        self._started = starts | self._started
        missed = _missed(store, self._position, view.position)
        unrecorded = self._last_seen.compare(view.tasks, time.time_ns() // 1_000_000)
        if not view.position and unrecorded.changes and not store.engine.backend.segments():
            missed.append(unrecorded)
        if store.read_only:
            self._lookahead.doubt_all(store)
        self._advance(store, missed, view.position)
        self._started = _running(view.tasks)

    def count_update(self, store: Store, update: Update) -> None:
        self._last_seen.follow(update)
        changed = [*update.removed, *(task.id for task in update.tasks)]
        self._advance(store, update.events, update.position, changed)

    def count_faults(self, log: Iterable[Fault]) -> None:
        """News is found by comparing: the log loses its oldest lines, and may go and come back."""
        recent = Counter(fault for fault in log if fault.time >= SERVER_STARTED)
        for fault in (recent - self._faults).elements():
            timed_out = fault.code == "task_lock_timeout"
            (series.LOCK_TIMEOUTS if timed_out else series.ERRORS).labels(self._name).inc()
        self._faults |= recent
        for fault in list(self._faults)[:-FAULTS_REMEMBERED]:
            del self._faults[fault]

    def count_reads(self, total: int) -> None:
        reopened = total < self._reads
        series.READS.labels(self._name).inc(total if reopened else total - self._reads)
        self._reads = total

    def _advance(
        self, store: Store, events: Iterable[Event], position: int, changed: Iterable[str] = ()
    ) -> None:
        if store.read_only:
            events = self._lookahead.events(store, events, position, changed)
        self._count_events(events)
        self._position = position

    def _count_events(self, events: Iterable[Event]) -> None:
        for event in events:
            changes = [change for change in event.changes if not _predates_us(event, change)]
            if changes or not event.changes:
                series.WRITES.labels(self._name).inc()
            if event.waited_ms is not None:
                series.LOCK_WAIT.labels(self._name).observe(event.waited_ms / 1000)
            for change in changes:
                self._follow_work(event, change)

    def _follow_work(self, event: Event, change: Change) -> None:
        after = change.after or {}
        status = after.get("status")
        # Within one millisecond of the former claim, only the owner shows a takeover.
        begun = after.get("started_at") or after.get("owner")
        taken_over = status is None and after.get("claim") and begun
        worked = event.operation not in BOOKKEEPING
        if status == "in_progress" or taken_over:
            self._started[change.id] = after.get("started_at") or event.time
            if worked:
                series.EXECUTIONS.labels(self._name).inc()
        elif after.get("request") and change.id in self._started:
            # The work ends here, though a runner gives its claim up a moment later.
            started = self._started.pop(change.id)
            if worked:
                self._count_outcome("in_progress", "waiting", started, event.time)
        elif status or change.after is None:
            started = self._started.pop(change.id, None)
            if worked and status in OUTCOMES and change.before:
                ended = after.get("completed_at") or event.time
                self._count_outcome(change.before["status"], status, started, ended)

    def _count_outcome(self, was: str, status: str, started: int | None, ended: int) -> None:
        if was == "in_progress" and started:
            series.DURATION.labels(self._name).observe(max(ended - started, 0) / 1000)
        elif was != "in_progress":  # Started and ended in one step, so it has no duration.
            series.EXECUTIONS.labels(self._name).inc()
        OUTCOMES[status].labels(self._name).inc()


def _running(tasks: Iterable[TaskView]) -> dict[str, int | None]:
    return {t.id: t.started_at or t.updated_at for t in tasks if t.status == "in_progress"}


def _predates_us(event: Event, change: Change) -> bool:
    """What another program did while no server ran is entered later, but dated by its file."""
    after = change.after or {}
    written: int = after.get("noticed_at") or after.get("updated_at") or event.time
    return event.operation == OUTSIDE and written < SERVER_STARTED


def _missed(store: Store, since: int, until: int) -> list[Event]:
    """The events between two positions that came after the server started. Usually none did."""
    limit = 1
    while since < until:
        page = store.get_history(
            since=since, before=until + 1, heartbeats=True, limit=limit, partial=True
        )
        recent = [event for event in page.changes if event.time >= SERVER_STARTED]
        if len(recent) < limit or not page.more or limit >= 100_000:
            return recent
        limit *= 10
    return []
