"""Other programs' changes as events, for a follower that may not enter them in the journal."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from graphstore.engine import Engine
from graphstore.history import OUTSIDE, diff
from graphstore.results import Change, Event
from graphstore.store import Store
from graphstore.task import Task, same

REMOVED = "removed"


class Lookahead:
    """Tells each change when its file is seen, and not again when some writer enters it."""

    def __init__(self) -> None:
        self._unexamined: set[str] = set()
        self._seen: dict[str, Task | None] = {}  # the tasks that are ahead of the journal
        self._told: dict[str, tuple[str, str]] = {}  # their status in the journal, and as told

    def doubt_all(self, store: Store) -> None:
        """Any file may have changed while nobody followed the store."""
        with (engine := store.engine).mutex:
            self._unexamined.update(
                engine.graph.tasks, engine.backend.journal_state.tasks, self._seen
            )

    def events(
        self, store: Store, entered: Iterable[Event], position: int, changed: Iterable[str] = ()
    ) -> Iterator[Event]:
        """The entered events without what was told before, then what no event has yet."""
        for event in entered:
            # Our own writer removes a file before it enters that, so it may have been told too.
            own = event.operation != OUTSIDE and not any(map(self._told_removed, event.changes))
            changes = [changes for change in event.changes if (changes := self._untold(change))]
            if own:
                yield event
            elif changes and event.operation == OUTSIDE:
                yield replace(event, changes=changes)
        self._unexamined.update(changed)
        if changes := self._ahead_of(store.engine, position):
            yield Event(position, store.engine.backend.now(), OUTSIDE, OUTSIDE, changes)

    def _told_removed(self, change: Change) -> bool:
        return change.after is None and REMOVED in self._told.get(change.id, ())

    def _untold(self, change: Change) -> Change | None:
        self._seen.pop(change.id, None)
        statuses = self._told.pop(change.id, None)
        if statuses is None:
            return change
        recorded, told = statuses
        if change.after is None:
            return None if told == REMOVED else change
        status = change.after.get("status", recorded)
        untold = replace(change, before={"status": told}, after=change.after | {"status": status})
        return None if status == told else untold

    def _ahead_of(self, engine: Engine, position: int) -> list[Change]:
        with engine.mutex:
            if engine.backend.journal_state.position != position:
                return []  # The entries in between have to be told first, and are on their way.
            ids, self._unexamined = self._unexamined, set()
            return [change for task_id in ids if (change := self._examine(engine, task_id))]

    def _examine(self, engine: Engine, task_id: str) -> Change | None:
        recorded = engine.backend.journal_state.tasks.get(task_id)
        now, before = engine.graph.tasks.get(task_id), self._seen.pop(task_id, recorded)
        if same(now, recorded):
            return diff(before, now) if self._told.pop(task_id, None) else None
        self._seen[task_id] = now
        if now and not now.gone and now.noticed_at is None:  # Our own writer's; its entry follows.
            return None
        was = recorded.status if recorded else "pending"
        self._told[task_id] = (was, now.status if now else REMOVED)
        return diff(before, now)
