"""Who waits for whom, kept up to date one change at a time."""

from collections.abc import Iterator, Mapping, Sequence

from graphstore import limits
from graphstore.task import Task

Edge = tuple[str, str]  # the blocker, then the task that waits for it
Index = dict[str, dict[str, None]]  # The values are ordered sets, so a removal is cheap.


class Delta:
    """The ids that changes have reached since their observer last took them."""

    __slots__ = ("chain_changed", "rewired", "touched")

    def __init__(self) -> None:
        self.touched: set[str] = set()  # Anything about these tasks may differ.
        self.rewired: set[str] = set()  # These came or went, or have new blockers or parents.
        self.chain_changed: set[str] = set()  # These finished, reopened, or lost a dependant.

    def add(self, other: "Delta") -> None:
        self.touched |= other.touched
        self.rewired |= other.rewired
        self.chain_changed |= other.chain_changed

    def take(self) -> "Delta":
        taken = Delta()
        taken.touched, self.touched = self.touched, taken.touched
        taken.rewired, self.rewired = self.rewired, taken.rewired
        taken.chain_changed, self.chain_changed = self.chain_changed, taken.chain_changed
        return taken


class Links:
    """Edges and parents, with a count of what is still open for each task.

    An edge exists when either end's record names it. Its blocker may be absent.
    """

    def __init__(self) -> None:
        self.tasks: dict[str, Task] = {}
        self.blockers: dict[str, tuple[str, ...]] = {}
        self.dependants: Index = {}
        self.edges = 0
        self.children: Index = {}
        self.open_blockers: dict[str, int] = {}
        self.open_children: dict[str, int] = {}
        self.absent: set[str] = set()  # These are named as a blocker or a parent, but are no task.
        self.declared: Index = {}  # This maps an id to the tasks whose `blocks` names it.

    def satisfied(self, task_id: str) -> bool:
        task = self.tasks.get(task_id)
        return task is not None and task.completed

    def waiting_on(self, task_id: str) -> tuple[str, ...]:
        if not self.open_blockers.get(task_id):
            return ()
        return tuple([b for b in self.blockers[task_id] if not self.satisfied(b)])

    def ancestors(self, task: Task) -> Sequence[Task]:
        """The nearest comes first. The limit on nesting also ends a loop of parents."""
        found: list[Task] = []
        while task.parent in self.tasks and len(found) < limits.NESTING:
            task = self.tasks[task.parent]
            found.append(task)
        return found

    def generations(self, task_id: str) -> Iterator[list[str]]:
        """Children, then grandchildren, and so on."""
        level = [task_id]
        for _ in range(limits.NESTING):
            level = [c for p in level for c in self.children.get(p, ()) if c != task_id]
            if not level:
                return
            yield level

    def descendants(self, task_id: str) -> Sequence[str]:
        if task_id not in self.children:
            return ()
        return [child for level in self.generations(task_id) for child in level]

    def inherited(self, task: Task) -> tuple[str, ...]:
        """The blockers of a task's ancestors, finished or not."""
        found = (b for parent in self.ancestors(task) for b in self.blockers.get(parent.id, ()))
        return tuple(dict.fromkeys(found))

    def prerequisites(self, task_id: str) -> list[str]:
        """What comes directly before a task, finished or not."""
        task = self.tasks.get(task_id)
        if task is None:
            return []
        found = [*self.blockers.get(task_id, ()), *self.children.get(task_id, ())]
        return [*found, *self.inherited(task)] if task.parent else found

    def successors(self, task_id: str) -> list[str]:
        """The inverse of `prerequisites`."""
        found = list(self.dependants.get(task_id, ()))
        if self.children:
            found += [child for dependant in found for child in self.descendants(dependant)]
            task = self.tasks.get(task_id)
            if task and task.parent in self.tasks:
                found.append(task.parent)
        return found

    def new_waits(self, edges: Sequence[Edge], moved: Sequence[Task]) -> Iterator[Edge]:
        """The waits that follow from these edges, and from the parent links of these tasks."""
        inherited = [(blocker, task.id) for task in moved for blocker in self.inherited(task)]
        yield from ((task.id, task.parent) for task in moved if task.parent)
        for blocker, dependant in (*edges, *inherited):
            yield from ((blocker, waiter) for waiter in (dependant, *self.descendants(dependant)))

    def inherited_obstacles(self, task: Task) -> Iterator[tuple[Task, Sequence[str]]]:
        """Each ancestor that keeps a task waiting, nearest first, with what the task waits for.

        A finished ancestor passes nothing down. An unreadable one is itself the obstacle.
        """
        for ancestor in self.ancestors(task):
            if ancestor.damage:
                yield ancestor, (ancestor.id,)
            elif not ancestor.finished and (blockers := self.waiting_on(ancestor.id)):
                yield ancestor, blockers

    def has_obstacles(self, task: Task) -> bool:
        if self.open_blockers.get(task.id) or self.open_children.get(task.id):
            return True
        return bool(task.parent) and any(self.inherited_obstacles(task))

    def obstacles(self, task_id: str) -> list[str]:
        """The prerequisites that still stand in a task's way."""
        found = list(self.waiting_on(task_id))
        if self.open_children.get(task_id):
            found += [c for c in self.children[task_id] if not self.tasks[c].finished]
        for _, inherited in self.inherited_obstacles(self.tasks[task_id]):
            found += inherited
        return found

    def obstructed(self, task_id: str) -> list[str]:
        """The inverse of `obstacles`, among unfinished tasks."""
        tasks = self.tasks
        task = tasks.get(task_id)
        if task and task.completed:
            return []
        found = [d for d in self.dependants.get(task_id, ()) if not tasks[d].finished]
        if not self.children:
            return found
        heads = [*found, task_id] if task and task.damage else found
        found += [c for head in heads for c in self.descendants(head) if not tasks[c].finished]
        if task and not task.finished and task.parent in tasks and not tasks[task.parent].finished:
            found.append(task.parent)
        return found

    def relink(self, changes: Mapping[str, Task | None]) -> Delta:
        """Put or remove tasks. A `Graph` takes changes through `apply`, which keeps its states."""
        delta = Delta()
        delta.touched.update(changes)
        for task_id, task in changes.items():
            self._replace(task_id, task, delta)
        for task_id in delta.rewired:
            self._rewire(task_id, delta)
        delta.touched |= delta.rewired
        return delta

    def _replace(self, task_id: str, new: Task | None, delta: Delta) -> None:
        old = self.tasks.get(task_id, _NOTHING)
        if new is None:
            self.tasks.pop(task_id, None)
            delta.chain_changed.update(self.children.get(task_id, ()))
            new = _NOTHING
        else:
            self.tasks[task_id] = new
        if old is _NOTHING or new is _NOTHING or old.blocked_by != new.blocked_by:
            delta.rewired.add(task_id)
            self._note_absence(task_id)
        if old.blocks != new.blocks:
            self._redeclare(task_id, set(old.blocks), set(new.blocks), delta)
        if old.status != new.status or old.damage != new.damage:
            self._recount_dependants(task_id, old, new, delta)
        if old.parent or new.parent:
            self._recount_parents(task_id, old, new, delta)

    def _redeclare(self, blocker: str, old: set[str], new: set[str], delta: Delta) -> None:
        for dependant in old - new:
            _drop(self.declared, dependant, blocker)
        for dependant in new - old:
            self.declared.setdefault(dependant, {})[blocker] = None
        delta.rewired |= old ^ new

    def _recount_dependants(self, task_id: str, old: Task, new: Task, delta: Delta) -> None:
        if old.finished != new.finished:
            delta.chain_changed.add(task_id)
        dependants = self.dependants.get(task_id)
        if dependants and (step := old.completed - new.completed):
            for dependant in dependants:
                self.open_blockers[dependant] += step
            delta.touched.update(dependants)

    def _recount_parents(self, task_id: str, old: Task, new: Task, delta: Delta) -> None:
        moved = old.parent != new.parent
        if not moved and old.finished == new.finished:
            return
        for task, step in ((old, -1), (new, 1)):
            if task.parent:
                count = self.open_children.get(task.parent, 0)
                self.open_children[task.parent] = count if task.finished else count + step
                delta.touched.add(task.parent)
        if moved:
            delta.rewired.add(task_id)
            if old.parent:
                _drop(self.children, old.parent, task_id)
                self._note_absence(old.parent)
                delta.chain_changed.add(old.parent)
            if new.parent:
                self.children.setdefault(new.parent, {})[task_id] = None
                self._note_absence(new.parent)

    def _rewire(self, task_id: str, delta: Delta) -> None:
        task = self.tasks.get(task_id)
        new = task.blocked_by if task else ()
        if task and task_id in self.declared:
            new = tuple(dict.fromkeys((*new, *sorted(self.declared[task_id]))))
        if old := self.blockers.pop(task_id, None):
            del self.open_blockers[task_id]
            self.edges -= len(old)
            for blocker in set(old).difference(new):
                _drop(self.dependants, blocker, task_id)
                self._note_absence(blocker)
                delta.chain_changed.add(blocker)
                delta.touched.add(blocker)
        if new:
            self.blockers[task_id] = new
            self.edges += len(new)
            self.open_blockers[task_id] = self._attach(task_id, new)
            delta.touched.update(new)

    def _attach(self, task_id: str, blockers: tuple[str, ...]) -> int:
        """Enter the edges, and count those that are open."""
        still_open = len(blockers)
        for blocker_id in blockers:
            self.dependants.setdefault(blocker_id, {})[task_id] = None
            blocker = self.tasks.get(blocker_id)
            if blocker is None:
                self.absent.add(blocker_id)
            elif blocker.completed:
                still_open -= 1
        return still_open

    def _note_absence(self, task_id: str) -> None:
        if task_id not in self.tasks and (task_id in self.dependants or task_id in self.children):
            self.absent.add(task_id)
        else:
            self.absent.discard(task_id)


_NOTHING = Task("", "")  # This stands in for a task that is new or has been removed.


def _drop(index: Index, key: str, member: str) -> None:
    members = index[key]
    del members[member]
    if not members:
        del index[key]
