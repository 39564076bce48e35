"""Following a store: a snapshot, then only what has changed."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from graphstore import progress
from graphstore.engine import Engine
from graphstore.errors import TaskError
from graphstore.graph.dependencies import Delta
from graphstore.history import Entry
from graphstore.live.updates import Updates
from graphstore.results import Event, GraphView, Problem, TaskView, Update
from graphstore.task import Task, id_order, same
from graphstore.views import CLIP, Views

BACKLOG = 100_000  # So many events are kept for a follower that is not reading.

# A change waits for its journal entry, but not for ever: its writer may have been suspended.
ENTRY_WAIT_SECONDS = 1.0
ENTRY_POLL_SECONDS = 0.002
QUIET_POLLS = 5  # Asking who holds the lock takes about 10 ms, and most commits end sooner.


class Follower(Updates):
    """Changes that come between two calls are merged. A commit arrives with its event."""

    def __init__(self, engine: Engine, records: bool, *, events: bool = True) -> None:
        self.records = records
        self._engine = engine
        self._entries: deque[Entry] = deque(maxlen=BACKLOG if events else 0)
        self._woken = threading.Event()
        self._closed = False
        engine.refresh()
        with _between_commits(engine):
            views = engine.views()
            self._changes = engine.graph.observe()
            self._cards = {task_id: views.card(task_id) for task_id in engine.graph.tasks}
            self._stuck, self._stale = engine.graph.stuck_index.stuck, views.stale()
            self._cleared = set(views.cleared())
            self._last = self._update(views, [], [], [])
            self._readings = self._plan_readings()
            engine.observers += (self,)

    def snapshot(self) -> GraphView:
        with self._engine.mutex:
            cards = [self._cards[task_id] for task_id in sorted(self._cards, key=id_order)]
            last = self._last
        tasks, gone = [c for c in cards if not c.gone], [c for c in cards if c.gone]
        return GraphView(last.position, tasks, gone, last.counts, last.problems, last.remarks)

    def next(self, timeout: float | None = None) -> Update | None:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not self._closed:
            if not self._woken.wait(deadline and max(deadline - time.monotonic(), 0)):
                break
            with _between_commits(self._engine, self._changes):
                self._woken.clear()
                if not self._closed and (update := self._take_update()):
                    return update
        return None

    def close(self) -> None:
        with self._engine.mutex:
            if not self._closed:
                self._closed = True
                self._engine.observers = tuple(o for o in self._engine.observers if o is not self)
                self._engine.graph.unobserve(self._changes)
            self._woken.set()

    def notify(self, entries: list[Entry], *, time_passed: bool) -> None:
        self._entries += entries
        if time_passed or self._changes.touched or self._entries:
            self._woken.set()

    def _take_update(self) -> Update | None:
        views = self._engine.views()
        tasks: list[TaskView] = []
        gone: list[TaskView] = []
        removed = []
        for task_id in sorted(self._candidates(views), key=id_order):
            card = views.card(task_id) if task_id in views.graph.tasks else None
            if card == self._cards.get(task_id):
                continue
            if card is None:
                del self._cards[task_id]
            else:
                self._cards[task_id] = card
                (gone if card.gone else tasks).append(views.with_text(card))
            if card is None or card.gone:
                removed.append(task_id)
        update = self._update(views, tasks, removed, gone)
        news = (update.problems, update.remarks) != (self._last.problems, self._last.remarks)
        readings, self._readings = self._readings, self._plan_readings()
        changes = tasks or removed or update.events or news or readings != self._readings
        self._last = replace(update, tasks=[], removed=[], gone=[], events=[])
        return update if changes else None

    def _plan_readings(self) -> int:
        """Whoever shows a task's line must hear of a save, even if no task has changed."""
        plan = self._engine.backend.traits.plan
        return plan.readings if plan else 0

    def _candidates(self, views: Views) -> set[str]:
        """Being stuck, stale or cleared comes from far away, or from the clock."""
        ids = self._changes.take().touched
        stuck, stale = views.graph.stuck_index.stuck, views.stale()
        if stuck is not self._stuck:
            ids |= stuck ^ self._stuck
        cleared = set(views.cleared())
        ids |= (stale ^ self._stale) | (cleared ^ self._cleared)
        self._stuck, self._stale, self._cleared = stuck, stale, cleared
        return ids

    def _update(
        self, views: Views, tasks: list[TaskView], removed: list[str], gone: list[TaskView]
    ) -> Update:
        events = [_brief(self._entries.popleft()) for _ in range(len(self._entries))]
        position = self._engine.backend.journal_state.position
        counts, problems = views.counts(), self._problems(views)
        return Update(position, tasks, removed, gone, counts, problems, events, views.remarks())

    def _problems(self, views: Views) -> list[Problem]:
        unreadable = self._engine.unreadable
        return [unreadable] if unreadable else views.problems()


@contextmanager
def _between_commits(engine: Engine, changes: Delta | None = None) -> Iterator[None]:
    """Hold the engine's mutex at a moment when the journal has every commit that memory shows.

    A writer changes the files before it appends its entry, and a reader may look in between.
    """
    deadline, quiet_polls = time.monotonic() + ENTRY_WAIT_SECONDS, 0
    awaited: set[str] = set()
    no_entry_coming: set[str] = set()
    while True:
        with engine.exclusive():
            if len(engine.graph.tasks if changes is None else changes.touched) >= progress.MANY:
                engine.divert_reads()
            earlier, awaited = awaited, _awaiting_entry(engine, changes)
            if awaited <= no_entry_coming or time.monotonic() > deadline:
                yield
                return
        quiet_polls = quiet_polls + 1 if awaited == earlier else 0
        # With the lock free, whatever entry these will get is in the journal by now.
        if not engine.backend.may_be_mid_commit():
            no_entry_coming = awaited
        elif quiet_polls >= QUIET_POLLS:
            no_entry_coming = set() if engine.backend.lock_holder() else awaited
            quiet_polls = 0
        else:
            time.sleep(ENTRY_POLL_SECONDS)
        with suppress(TaskError):  # The store's watcher reports it.
            engine.refresh()


def _awaiting_entry(engine: Engine, changes: Delta | None) -> set[str]:
    """The tasks that are ahead of the journal, unless another program wrote them."""
    tasks, entered = engine.graph.tasks, engine.backend.journal_state.tasks
    ids = tasks.keys() | entered.keys() if changes is None else changes.touched
    ahead = [i for i in ids if not same(tasks.get(i), entered.get(i))]
    return {i for i in ahead if not _is_outside_edit(tasks.get(i), engine.backend.traits.foreign)}


def _is_outside_edit(task: Task | None, foreign: bool) -> bool:
    """Our writers announce a change in a foreign layout, and raise the file's version in ours."""
    if task is None or task.noticed_at is None:
        return False
    return foreign or task.drift > 0 or task.version == 0


def _brief(entry: Entry) -> Event:
    """The event with its long text cut, which `get_history` has in full."""
    changes = [replace(c, before=_cut(c.before), after=_cut(c.after)) for c in entry.changes]
    return replace(entry.event(), changes=changes)


def _cut(fields: dict[str, Any] | None) -> dict[str, Any] | None:
    if fields is None:
        return None
    cut = {k: v[:CLIP] if type(v) is str else v for k, v in fields.items() if k != "extra"}
    if notes := fields.get("notes"):
        cut["notes"] = [notes[-1] | {"text": notes[-1]["text"][:CLIP]}]
    return cut
