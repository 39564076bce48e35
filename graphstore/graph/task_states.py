"""The state of every task, updated at the cost of a change's neighbourhood."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import get_args

from graphstore.graph.claim_expiry import Pauses
from graphstore.graph.dependencies import Delta, Links
from graphstore.task import Request, State, Task, id_order

RESORT = 100  # After more changes than this at once, a new sort beats moving ids one by one.
# This key of the metadata repeats a hold that spares the descendants. Any later hold reaches them.
OWN_HOLD = "hold_of_this_task_only"


def hold_is_inherited(task: Task) -> bool:
    return bool(task.hold) and task.hold != (task.metadata or {}).get(OWN_HOLD)


class TaskStates(Links):
    def __init__(self, now: int = 0) -> None:
        super().__init__()
        self.now = now
        self.states: dict[str, State] = {}
        self.by_state: dict[State, set[str]] = {state: set() for state in get_args(State)}
        self.gone: set[str] = set()  # These are in `tasks` and `states`, but not in `by_state`.
        self.rewound: set[str] = set()
        self.conflicted: set[str] = set()  # A merge left two versions of these.
        self._with_request: set[str] = set()
        self.approved: set[str] = set()  # These wait for a runner to merge their work.
        self.deferred: set[str] = set()  # The `not_before` of these is still to come.
        self.next_due: float = math.inf  # No deferred task is due before this.
        self.changed_at = 0
        self.pauses = Pauses()
        self._observers: list[Delta] = []
        self._ordered: list[str] | None = None

    def __len__(self) -> int:
        return len(self.tasks) - len(self.gone)

    def observe(self) -> Delta:
        """Start collecting the ids that changes reach."""
        self._observers.append(Delta())
        return self._observers[-1]

    def unobserve(self, observer: Delta) -> None:
        self._observers.remove(observer)

    def ordered(self) -> list[str]:
        """The ids of the tasks that are not gone, sorted."""
        if self._ordered is None:
            self._ordered = sorted([i for i in self.tasks if i not in self.gone], key=id_order)
        return self._ordered

    @property
    def requested(self) -> set[str]:
        """The tasks that wait for a person."""
        return {i for i in self._with_request if self.request_of(self.tasks[i])}

    def request_of(self, task: Task) -> Request | None:
        """A permission lapses with its lease, since a runner that was killed cannot withdraw it."""
        lapsed = task.request and task.asks_permission and self.pauses.is_overdue(task, self.now)
        return None if lapsed else task.request

    def counted_under(self, state: State) -> set[str]:
        """The tasks in a state, except those that count as a request."""
        return self.by_state[state] - self.requested

    def count(self, state: State) -> int:
        """The size of `counted_under`, at the cost of the requests alone."""
        ids = self.by_state[state]
        return len(ids) - len(ids & self.requested)

    def apply(self, changes: Mapping[str, Task | None]) -> list[str]:
        """Put or remove tasks, and return the ids that this made ready."""
        altered = [
            i for i in self.children.keys() & changes if self._affects_children(i, changes[i])
        ]
        delta = self.relink(changes)
        touched = delta.touched
        for parent in self.children.keys() & touched:
            if parent in altered or self._blockers_changed(parent, changes, delta):
                touched.update(self.descendants(parent))
        if len(changes) > RESORT:
            self._ordered = None
        for task_id, task in changes.items():
            self._index(task_id, task)
        made_ready = [task_id for task_id in touched if self._update_state(task_id) == "ready"]
        for observer in self._observers:
            observer.add(delta)
        return made_ready

    def advance(self, now: int) -> None:
        """Move the clock on, which frees the tasks whose time has come."""
        self.now = now
        if self.next_due <= now:
            self.next_due = math.inf
            self.apply({task_id: self.tasks[task_id] for task_id in self.deferred})

    def can_start(self, task: Task) -> bool:
        """Whether nothing holds or blocks the task, whatever its own status."""
        return self._readiness(task) == "ready"

    def is_held(self, task: Task) -> bool:
        """Whether the task would stay where it is even if nothing blocked it."""
        return self._readiness(task) == "held"

    def _is_early(self, task: Task) -> bool:
        return (task.not_before or 0) > self.now and not task.finished

    def _affects_children(self, parent_id: str, new: Task | None) -> bool:
        old = self.tasks.get(parent_id)
        if old is None or new is None:
            return True
        if (parent_id in self.conflicted) != bool(new.other_sides):
            return True
        if (parent_id in self.deferred) != self._is_early(new):
            return True
        if hold_is_inherited(old) != hold_is_inherited(new):
            return True
        return (old.hold, old.damage, old.finished) != (new.hold, new.damage, new.finished)

    def _blockers_changed(
        self, parent: str, changes: Mapping[str, Task | None], delta: Delta
    ) -> bool:
        """This is false when only a child changed, which spares a walk over its siblings."""
        blockers = self.blockers.get(parent, ())
        return parent in delta.rewired or not changes.keys().isdisjoint(blockers)

    def _index(self, task_id: str, task: Task | None) -> None:
        """Keep the indexes that rest on the task's own record."""
        gone = task is not None and task.gone
        if task is None or task_id not in self.states or gone != (task_id in self.gone):
            self._reorder(task_id, listed=task is not None and not gone)
            if state := self.states.pop(task_id, None):
                self.by_state[state].discard(task_id)
            (self.gone.add if gone else self.gone.discard)(task_id)
        for index, belongs in (
            (self.rewound, task and task.rewound_from is not None),
            (self.conflicted, task and task.metadata and task.other_sides),
            (self._with_request, task and task.request),
            (self.deferred, task and task.not_before and self._is_early(task)),
            (self.approved, task and task.awaits_merge),
        ):
            if belongs:
                index.add(task_id)
            elif index:
                index.discard(task_id)
        if task and task.not_before and task_id in self.deferred:
            self.next_due = min(self.next_due, task.not_before)
        if task is not None and (time := task.changed_at) and time > self.changed_at:
            self.changed_at = time

    def _reorder(self, task_id: str, listed: bool) -> None:
        if (ordered := self._ordered) is not None:
            start = bisect_left(ordered, id_order(task_id), key=id_order)
            end = start + (ordered[start : start + 1] == [task_id])
            ordered[start:end] = [task_id] if listed else []

    def _update_state(self, task_id: str) -> State | None:
        """Work out the task's state, and return it if it is new."""
        task = self.tasks.get(task_id)
        if task is None:
            return None
        state: State
        if task.damage:
            state = "invalid"
        elif task.status == "pending":
            state = self._readiness(task)
        else:
            state = task.status
        former = self.states.get(task_id)
        if state == former:
            return None
        if former:
            self.by_state[former].discard(task_id)
        self.states[task_id] = state
        if not task.gone:
            self.by_state[state].add(task_id)
        return state

    def _readiness(self, task: Task) -> State:
        if task.hold or task.awaits_merge or task.rewound_from is not None:
            return "held"
        if task.request and not task.asks_permission:
            return "held"
        if task.id in self.conflicted or task.id in self.deferred:
            return "held"
        if task.parent and any(map(self._holds_descendants, self.ancestors(task))):
            return "held"
        return "blocked" if self.has_obstacles(task) else "ready"

    def _holds_descendants(self, task: Task) -> bool:
        return hold_is_inherited(task) or task.id in self.conflicted or task.id in self.deferred
