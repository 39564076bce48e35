"""A graph as an outline. Each task is drawn once, and its line names its other edges."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from graphstore.task import FINISHED
from taskweb.cli.drawn_tasks import DrawnTasks
from taskweb.cli.rows import STATE_STYLES, beside, dim, full_remark, paint
from taskweb.cli.text import columns, count, listed, wrap

if TYPE_CHECKING:
    from graphstore.results import TaskView

Tasks = dict[str, "TaskView"]

SMALL_PLAN = 40
_DEEPEST = 16  # Past this many levels, a branch starts again at the margin.


def draw_tree(drawn: DrawnTasks) -> Iterator[str]:
    whole = drawn.everything or len(drawn.tasks) <= SMALL_PLAN
    tasks = drawn.tasks if whole else _current(drawn.tasks, drawn.focus)
    outline = _Outline(tasks, drawn)
    yield from drawn.summary()
    yield from outline.lines()
    hints = []
    if outline.folded:
        hints.append(f"{count(outline.folded, 'task')} folded: raise --depth, or use --focus ID.")
    if hidden := len(drawn.tasks) - len(tasks):
        hints.append(f"{count(hidden, 'finished task')} left out: --all shows them.")
    if hints:
        yield ""
        yield from (dim(text) for hint in hints for text in wrap(hint, columns()))


def _current(tasks: Tasks, focus: str | None) -> Tasks:
    """The unfinished tasks, with the finished ones that they directly follow."""
    active = [task for task in tasks.values() if task.state not in FINISHED]
    kept = {focus, *(i for task in active for i in (task.id, task.parent, *task.blocked_by))}
    return {i: task for i, task in tasks.items() if i in kept}


class _Outline:
    def __init__(self, tasks: Tasks, drawn: DrawnTasks) -> None:
        self.folded = 0
        self._tasks = tasks
        self._drawn = drawn
        self._total = columns()
        self._deepest = min(_DEEPEST, max(self._total // 8, 2))
        self._below: dict[str | None, list[str]] = defaultdict(list)
        self._above = _anchors(tasks)
        for task_id in tasks:
            self._below[self._above[task_id]].append(task_id)
        self._sizes = self._measure()
        for branches in self._below.values():
            branches.sort(key=lambda i: tasks[i].parent != self._above[i])  # Children come first.

    def lines(self) -> Iterator[str]:
        linked = [i for i in self._below[None] if self._below[i]]
        for root in linked:
            sections = deque([(root, 1)])
            while sections:
                yield ""
                yield from self._section(*sections.popleft(), sections)
        if alone := [i for i in self._below[None] if not self._below[i]]:
            yield ""
            for task_id in alone:
                yield from self._entry(task_id, "", "", "")

    def _section(self, top: str, level: int, later: deque[tuple[str, int]]) -> Iterator[str]:
        stack = [(top, "", "", level)]
        while stack:
            task_id, branch, trunk, level = stack.pop()
            below, extra = self._below[task_id], ""
            if below and level == self._drawn.levels:
                self.folded += self._sizes[task_id]
                below, extra = [], f"+{self._sizes[task_id]:,} folded"
            elif below and len(trunk) >= 2 * self._deepest:
                later.append((task_id, level))
                below, extra = [], "continues below"
            elif task_id == top and self._above[top] is not None:
                extra = "continued"
            yield from self._entry(task_id, branch, trunk + ("│" if below else ""), extra)
            for other in reversed(below):
                fork, rest = ("└", "  ") if other == below[-1] else ("├", "│ ")
                stroke = "╌" if self._tasks[other].parent == task_id else "─"
                stack.append((other, trunk + fork + stroke, trunk + rest, level + 1))

    def _entry(self, task_id: str, branch: str, trunk: str, extra: str) -> Iterator[str]:
        task = self._tasks[task_id]
        state, lead = task.look, len(branch) + len(task_id) + 3
        named = (*task.waiting_on, self._above[task_id]) if task.state == "blocked" else ()
        others = [i for i in task.blocked_by if i not in (named or (self._above[task_id],))]
        notes = (extra, full_remark(task), f"after {listed(others)}" if others else "")
        first, second = beside(task, "; ".join(filter(None, notes)), max(self._total - lead, 4))
        name = click.style(task_id, bold=True, reverse=task_id == self._drawn.focus or None)
        yield f"{dim(branch)}{paint(STATE_STYLES[state][0], state)} {name} {first}"
        if second:
            yield dim(trunk.ljust(lead)) + second

    def _measure(self) -> Counter[str | None]:
        """How many tasks hang below each."""
        order = list(self._below[None])
        for task_id in order:
            order += self._below[task_id]
        sizes: Counter[str | None] = Counter()
        for task_id in reversed(order):
            sizes[self._above[task_id]] += sizes[task_id] + 1
        return sizes


def _anchors(tasks: Tasks) -> dict[str, str | None]:
    """What each task hangs under: the last of its blockers to be placed, or else its parent."""
    followers, unplaced = defaultdict(list), {}
    for task in tasks.values():
        supports = _supports(task, tasks)
        unplaced[task.id] = len(supports)
        for support in supports:
            followers[support].append(task.id)
    anchors: dict[str, str | None] = {i: None for i, number in unplaced.items() if not number}
    queue, remaining = deque(anchors), iter(tasks)
    while len(anchors) < len(tasks):
        if not queue:  # Only cycles are left, so any task can start a branch.
            queue.append(next(i for i in remaining if i not in anchors))
            anchors[queue[0]] = None
        placed = queue.popleft()
        for follower in followers[placed]:
            unplaced[follower] -= 1
            if not unplaced[follower] and follower not in anchors:
                anchors[follower] = placed
                queue.append(follower)
    return anchors


def _supports(task: "TaskView", tasks: Tasks) -> list[str]:
    """A child stays inside its parent, so only its siblings count among its blockers."""
    blockers = [i for i in task.blocked_by if i in tasks]
    if task.parent is None or task.parent not in tasks:
        return blockers
    return [i for i in blockers if tasks[i].parent == task.parent] or [task.parent]
