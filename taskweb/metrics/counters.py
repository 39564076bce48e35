"""Counts one store's writes, executions and faults, whichever process caused them.

Taskweb's commits are read from the history. Another program's edits are found by comparing each
task with how it was last seen, because the history gets those late, or never if nobody may write.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterable

from graphstore import Store
from graphstore.history.entry import BOOKKEEPING, OUTSIDE
from graphstore.live.task_map import TaskMap
from graphstore.results import Change, Event, Fault, GraphView, TaskView, Update
from taskweb.metrics import series

SERVER_STARTED = time.time_ns() // 1_000_000
FAULTS_REMEMBERED = 5_000  # This is more than a log holds.

OUTCOMES = {
    "completed": series.SUCCESSES,
    "failed": series.FAILURES,
    "aborted": series.FAILURES,
    "waiting": series.WAITS,
}


class StoreCounters:
    def __init__(self, name: str) -> None:
        self._name = name
        self.measuring = threading.Lock()
        self._position = 0
        self._seen = TaskMap()
        self._running: dict[str, int | None] = {}  # when each running task was claimed
        self._faults: Counter[Fault] = Counter()
        self._reads = 0

    def remember(self, tasks: Iterable[TaskView]) -> None:
        """Note a dormant list's tasks, so that the change which wakes it can be told from them."""
        older = [task for task in tasks if _predates_server(task) and not self._seen.get(task.id)]
        self._seen.tasks.update((task.id, task) for task in older)
        self._running.update(_claim_times(older))

    def resume(self, store: Store, view: GraphView) -> None:
        """A feed begins at `view`. Count what happened while there was none."""
        removed = list(self._seen.tasks.keys() - {task.id for task in view.tasks})
        missed = _missed(store, self._position, view.position)
        self.count(Update(view.position, view.tasks, removed, view.gone, view.counts, [], missed))
        self._running = _claim_times(view.tasks)

    def count(self, update: Update) -> None:
        commits = [event for event in update.events if event.operation != OUTSIDE]
        for event in commits:
            self._count_commit(event)
        self._count_outside_edits(update, [change for e in commits for change in e.changes])
        self._seen.apply(update)
        self._position = update.position

    def count_faults(self, log: Iterable[Fault]) -> None:
        """New faults are found by comparing, since the log drops old lines and may go missing."""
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

    def _count_commit(self, event: Event) -> None:
        changes = [change for change in event.changes if not self._already_counted(change)]
        if changes or not event.changes:
            series.WRITES.labels(self._name).inc()
        if event.waited_ms is not None:
            series.LOCK_WAIT.labels(self._name).observe(event.waited_ms / 1000)
        is_work = event.operation not in BOOKKEEPING
        for change in changes:
            after = change.after or {}
            status = after.get("status")
            # Within one millisecond of the former claim, only the owner shows a takeover.
            begun = after.get("started_at") or after.get("owner")
            taken_over = status is None and after.get("claim") and begun
            if status == "in_progress" or taken_over:
                self._start(change.id, after.get("started_at") or event.time, is_work)
            elif (request := after.get("request")) and request["kind"] == "permission":
                continue  # The agent waits, and then goes on.
            elif request and change.id in self._running:
                # The work ends here, though a runner gives its claim up a moment later.
                self._end(change.id, "waiting", event.time, is_work)
            elif status or change.after is None:
                ended = after.get("completed_at") or event.time
                self._end(change.id, status, ended, is_work and change.before is not None)

    def _already_counted(self, change: Change) -> bool:
        """If a writer stalls before its journal entry, its file passes for an outside edit."""
        seen, written = self._seen.get(change.id), (change.after or {}).get("updated_at")
        return seen is not None and written is not None and seen.updated_at == written

    def _count_outside_edits(self, update: Update, committed: list[Change]) -> None:
        """Count each task that has changed in a way that the commits do not explain."""
        ours = {change.id for change in committed}
        statuses = {c.id: c.after["status"] for c in committed if c.after and "status" in c.after}
        for task in (*update.tasks, *update.gone):
            seen = self._seen.get(task.id)
            was = statuses.get(task.id, seen and seen.status)
            moved = was is not None and task.status != was
            edited = task.id not in ours and (seen is None or seen.updated_at != task.updated_at)
            if (moved or edited) and not _predates_server(task):
                series.WRITES.labels(self._name).inc()
                if task.status == "in_progress" != was:
                    self._start(task.id, task.started_at or task.updated_at, is_work=True)
                elif moved:
                    self._end(task.id, task.status, task.updated_at or 0, is_work=True)
        for task_id in update.removed:
            if task_id in self._seen.tasks and task_id not in ours:
                series.WRITES.labels(self._name).inc()
                self._running.pop(task_id, None)

    def _start(self, task_id: str, started: int | None, is_work: bool) -> None:
        self._running[task_id] = started
        if is_work:
            series.EXECUTIONS.labels(self._name).inc()

    def _end(self, task_id: str, outcome: str | None, ended: int, is_work: bool) -> None:
        was_running, started = task_id in self._running, self._running.pop(task_id, None)
        if not is_work or outcome not in OUTCOMES:
            return
        OUTCOMES[outcome].labels(self._name).inc()
        if not was_running:  # The task started and ended in one step, so it has no duration.
            series.EXECUTIONS.labels(self._name).inc()
        elif started:
            series.DURATION.labels(self._name).observe(max(ended - started, 0) / 1000)


def _claim_times(tasks: Iterable[TaskView]) -> dict[str, int | None]:
    return {t.id: t.started_at or t.updated_at for t in tasks if t.status == "in_progress"}


def _predates_server(task: TaskView) -> bool:
    return (task.updated_at or 0) < SERVER_STARTED


def _missed(store: Store, since: int, until: int) -> list[Event]:
    """The events between two positions that came after the server started. Usually none did."""
    limit = 1
    while since < until:
        page = store.get_history(
            since=since, before=until + 1, heartbeats=True, limit=limit, brief=True
        )
        recent = [event for event in page.changes if event.time >= SERVER_STARTED]
        if len(recent) < limit or not page.more or limit >= 100_000:
            return recent
        limit *= 10
    return []
