"""Other programs' changes as events, for a follower that may not enter them in the journal."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphstore.history import OUTSIDE, diff
from graphstore.results import Change, Event, Update
from graphstore.store import Store
from graphstore.task import Task, same


class Lookahead:
    """Tells each change when its file is seen, and not again when some writer enters it."""

    def __init__(self, store: Store) -> None:
        self._engine = store.engine
        self._unexamined: set[str] = set()
        self._seen: dict[str, Task] = {}  # the tasks that are ahead of the journal
        self._told: dict[str, tuple[str, str]] = {}  # their status in the journal, and as told

    def events(self, update: Update) -> Iterator[Event]:
        """The update's events without what was told before, then what no event has yet."""
        for event in update.events:
            changes = [news for change in event.changes if (news := self._untold(change))]
            if event.operation != OUTSIDE:
                yield event
            elif changes:
                yield replace(event, changes=changes)
        self._unexamined.update(update.removed, (task.id for task in update.tasks))
        if changes := self._ahead_of(update.position):
            yield Event(update.position, self._engine.backend.now(), OUTSIDE, OUTSIDE, changes)

    def _untold(self, change: Change) -> Change | None:
        self._seen.pop(change.id, None)
        statuses = self._told.pop(change.id, None)
        if statuses is None or change.after is None:
            return change
        recorded, told = statuses
        status = change.after.get("status", recorded)
        untold = replace(change, before={"status": told}, after=change.after | {"status": status})
        return None if status == told else untold

    def _ahead_of(self, position: int) -> list[Change]:
        with self._engine.mutex:
            if self._engine.backend.ledger.position != position:
                return []  # The entries in between have to be told first, and are on their way.
            ids, self._unexamined = self._unexamined, set()
            return [change for task_id in ids if (change := self._examine(task_id))]

    def _examine(self, task_id: str) -> Change | None:
        recorded = self._engine.backend.ledger.tasks.get(task_id)
        now, before = self._engine.graph.tasks.get(task_id), self._seen.pop(task_id, recorded)
        if now is None and recorded is None:
            self._told.pop(task_id, None)
        if now is None or same(now, recorded):
            return None
        self._seen[task_id] = now
        if now.noticed_at is None:  # Our own writer's, whose entry follows.
            return None
        self._told[task_id] = (recorded.status if recorded else "pending", now.status)
        return diff(before, now)
