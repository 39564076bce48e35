"""What a person should be told about a store, and how each thing is told only once.

A request, a failure and the end of a plan are read from the history, after a cursor's position,
and a paused run from the runners' own log. Being stuck or stale has no entry anywhere. Each period
of those has a key instead, which the cursor holds from when it is told until it ends.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from graphstore import limits
from graphstore.display.failures import gist
from graphstore.display.states import STATES
from graphstore.display.text import cut
from graphstore.graph.stuck_index import DEAD_ENDS
from graphstore.history.entry import BOOKKEEPING
from graphstore.records.runners import RunnerFiles
from graphstore.results import Change, Event
from graphstore.store import Store
from graphstore.task import FINISHED, Task, id_order
from graphstore.views import CLIP, Views

NoticeKind = Literal["request", "failure", "paused", "stale", "stuck", "finished"]

EVENTS_AT_ONCE = 500  # A long backlog is read in pages of this many events.

_PLAN_END = "finished"  # The cursor has this key from when a plan's end is told until it goes on.


class Notice(Struct, frozen=True):
    """One thing to tell. Its `key` stays the same however often it is read from one cursor."""

    key: str
    kind: NoticeKind
    word: str  # such as "Question" or "Aborted"
    time: int
    text: str = ""
    task_id: str | None = None
    subject: str | None = None
    resolved: bool = False  # Someone has dealt with it since.


class NoticeCursor(Struct, frozen=True):
    """How far one listener has been told. A new listener gives only the time that it began."""

    time: int
    position: int | None = None
    pause_offset: int = 0
    told: frozenset[str] = frozenset()
    next_stale_at: int | None = None  # Then there is news, though nothing may have changed.


def read_notices(store: Store, cursor: NoticeCursor) -> tuple[list[Notice], NoticeCursor]:
    """The news since the cursor, and the cursor to keep once that news has been told.

    The tasks are taken from memory, so something must be following the store.
    """
    with store.engine.mutex:
        if store.engine.backend.missing or store.engine.unreadable:
            return [], cursor
        position = store.engine.backend.journal_state.position
        now = store.engine.backend.now()
    events, begins = _events_after(store, cursor, position)
    if not events and position < (cursor.position or 0):
        return [], cursor  # Whoever moved the cursor has read further than this process has.
    told = cursor.told
    if cursor.position is None:
        start = max(events[0].position - 1, begins) if events else position
        told = frozenset(_stuck_key(task.id) for task in store.get_graph(start).tasks if task.stuck)
    with store.engine.mutex:
        collector = _NoticeCollector(store.engine.views(), now, cursor, told)
        if cursor.position is not None and cursor.position < begins:
            collector.add_forgotten(events)
        collector.add_events(events)
        collector.add_stuck(events)
        collector.add_stale()
        collector.add_end_of_plan(events)
    pauses, offset = _pauses_after(RunnerFiles(store.engine.backend.blobs, now), cursor)
    time = max([cursor.time, *(event.time for event in events)])
    next_stale_at = min(collector.stale_times, default=None)
    moved = NoticeCursor(time, position, offset, frozenset(collector.keys), next_stale_at)
    return collector.notices + pauses, moved


def _pauses_after(files: RunnerFiles, cursor: NoticeCursor) -> tuple[list[Notice], int]:
    log = files.pauses(cursor.pause_offset)
    from_start = cursor.position is None or log.offset < cursor.pause_offset
    notices = [
        Notice(
            f"paused:{pause.runner}:{pause.time}",
            "paused",
            "Run paused" if pause.state == "paused" else "Run ending",
            pause.time,
            cut(f"{pause.why} It is {pause.agent}'s run on {pause.host}.", CLIP),
            resolved=_has_resumed(files, pause.runner),
        )
        for pause in log.pauses
        if pause.time > cursor.time or not from_start
    ]
    return notices, log.offset


def _has_resumed(files: RunnerFiles, runner: str) -> bool:
    record = files.get(runner)
    return record is not None and record.state == "running"


def _events_after(store: Store, cursor: NoticeCursor, end: int) -> tuple[list[Event], int]:
    """The events up to `end`, oldest first, and the position at which history begins.

    The cursor's time counts too, because a store that is made anew numbers its events anew.
    """
    found: list[Event] = []
    begins, before = 0, end + 1
    limit = 10  # Nearly always there is next to nothing.
    while end != cursor.position:
        page = store.get_history(before=before, limit=limit, heartbeats=True, brief=True)
        begins = page.begins
        for event in reversed(page.changes):
            reached = cursor.position is None or event.position <= cursor.position
            if reached and event.time <= cursor.time:
                return found[::-1], begins
            # After a long outage there are many events, and most of their bytes are no news.
            found.append(replace(event, changes=list(filter(_may_be_news, event.changes))))
        if not page.more:
            break
        before, limit = found[-1].position, EVENTS_AT_ONCE
    return found[::-1], begins


class _NoticeCollector:
    """The notices of one reading of a store, and the keys of the conditions that last."""

    def __init__(self, views: Views, now: int, cursor: NoticeCursor, told: frozenset[str]) -> None:
        self.notices: list[Notice] = []
        self.keys: set[str] = set()
        self.stale_times: list[int] = []  # when each live claim will be stale
        self._views, self._graph, self._now = views, views.graph, now
        self._cursor, self._told = cursor, told

    def add_events(self, events: list[Event]) -> None:
        for event, change, after in self._work_in(events):
            if request := after.get("request"):
                self._add_request(change, request["kind"], request["text"], request["asked_at"])
            if (status := after.get("status")) in ("failed", "aborted"):
                self._add_failure(change, status, after.get("reason"), event.time)

    def add_forgotten(self, events: list[Event]) -> None:
        """History has dropped events that were never read. The tasks show what still holds."""
        start, end = self._cursor.time, events[0].time if events else self._now
        for task in self._graph.tasks.values():
            if (request := task.request) and start < request.asked_at < end:
                self._add_request(task, request.kind, request.text, request.asked_at)
            if task.status in ("failed", "aborted") and start < (at := task.changed_at or 0) < end:
                self._add_failure(task, task.status, task.reason, at)

    def add_stuck(self, events: list[Event]) -> None:
        """A task whose causes are all new was freed in between, though no reading saw that."""
        index = self._graph.stuck_index
        causes = {change.id for _, change, _ in self._work_in(events) if _makes_dead_end(change)}
        anew = index.stuck_only_behind(causes) if causes else set()
        for task_id in sorted(index.stuck, key=id_order):
            if self._begins(key := _stuck_key(task_id)) or task_id in anew:
                task, text = self._graph.tasks[task_id], "Only a person can free it."
                self._add(task, f"{key}:{self._cursor.time}", "stuck", "Stuck", self._now, text)

    def add_stale(self) -> None:
        """One silence of one owner is told once, even if a restart grants it more time."""
        stale, graph, silence = self._views.stale(), self._graph, limits.stale_after()
        for task_id in sorted(graph.by_state["in_progress"], key=id_order):
            task = graph.tasks[task_id]
            key = f"stale:{task_id}:{task.last_heard}"
            since = graph.pauses.stale_at(task, silence)
            if task_id in stale:
                before_listening = self._cursor.position is None and since <= self._cursor.time
                if self._begins(key) and not before_listening:
                    text = f"{task.owner or 'Its agent'} has gone silent."
                    self._add(task, key, "stale", "Stale", since, text)
            elif key in self._told:
                self.keys.add(key)
            else:
                self.stale_times.append(since)

    def add_end_of_plan(self, events: list[Event]) -> None:
        """Work must have ended the plan. One that arrives finished, as by an import, is no news."""
        graph = self._graph
        completed = graph.count("completed") or len(self._views.cleared())
        if not completed or not graph.queue.finished(None):
            return
        if _PLAN_END in self._told and not any(_opens(c) for e in events for c in e.changes):
            self.keys.add(_PLAN_END)
        elif ends := [event for event, change, _ in self._work_in(events) if _closes(change)]:
            self.keys.add(_PLAN_END)
            text = f"{completed:,} completed"
            if abandoned := graph.count("abandoned"):
                text += f", {abandoned:,} abandoned"
            time = ends[-1].time
            self.notices.append(
                Notice(f"finished:{time}", "finished", "Finished", time, f"{text}.")
            )

    def _work_in(self, events: list[Event]) -> Iterator[tuple[Event, Change, dict[str, Any]]]:
        """This leaves out a task that only comes into the store with its past, as by a checkout."""
        for event in events:
            for change in event.changes if event.operation not in BOOKKEEPING else ():
                after = change.after or {}
                if change.before is not None or (after.get("updated_at") or 0) > self._cursor.time:
                    yield event, change, after

    def _begins(self, key: str) -> bool:
        self.keys.add(key)
        return key not in self._told

    def _add_request(self, about: Task | Change, kind: Any, text: str, asked_at: int) -> None:
        task = self._graph.tasks.get(about.id)
        stands = task and task.request and task.request.asked_at == asked_at
        key = f"request:{about.id}:{asked_at}"
        self._add(about, key, "request", STATES[kind].word, asked_at, text, resolved=not stands)

    def _add_failure(self, about: Task | Change, status: Any, reason: str | None, at: int) -> None:
        task = self._graph.tasks.get(about.id)
        stands = task and task.status == status
        # An event has the reason only if that differs from the last failure's.
        text = gist(reason or (task.reason if task and stands else None) or "")
        key = f"failure:{about.id}:{at}"
        self._add(about, key, "failure", STATES[status].word, at, text, resolved=not stands)

    def _add(
        self,
        about: Task | Change,
        key: str,
        kind: NoticeKind,
        word: str,
        time: int,
        text: str,
        resolved: bool = False,
    ) -> None:
        subject, text = cut(about.subject, CLIP), cut(text, CLIP)
        self.notices.append(Notice(key, kind, word, time, text, about.id, subject, resolved))


def _stuck_key(task_id: str) -> str:
    return f"stuck:{task_id}"


def _may_be_news(change: Change) -> bool:
    before, after = change.before, change.after
    return before is None or after is None or "status" in after or "request" in after


def _makes_dead_end(change: Change) -> bool:
    was, now = ((side or {}).get("status") for side in (change.before, change.after))
    return now in DEAD_ENDS and was not in DEAD_ENDS


def _opens(change: Change) -> bool:
    """Whether the change gives the store one more unfinished task."""
    return _is_open(change.after) and not _is_open(change.before)


def _closes(change: Change) -> bool:
    return _is_open(change.before) and not _is_open(change.after)


def _is_open(side: dict[str, Any] | None) -> bool:
    """A status that is left out is pending, or else is the same on both sides of the change."""
    return side is not None and side.get("status") not in FINISHED
