"""The part of a graph that a drawing shows, and the summary above it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphstore.display.states import progress, tallies, total_of
from taskweb.cli.rows import STATE_STYLES, dim, paint
from taskweb.cli.text import columns, count, fit

if TYPE_CHECKING:
    from graphstore.graph import Graph
    from graphstore.results import GraphView

_BAR = 24


class DrawnTasks:
    def __init__(
        self,
        whole: "GraphView",
        focus: str | None,
        depth: int | None,
        label: str | None,
        everything: bool,
    ) -> None:
        self.whole = whole
        self.focus = focus
        self.everything = everything
        self.levels = None if focus else depth
        gone = (task for task in whole.gone if task.cleared or task.id == focus)
        self.tasks = {task.id: task for task in (*gone, *whole.tasks)}
        if focus is not None:
            near = self._around(focus, depth)
            self.tasks = {i: task for i, task in self.tasks.items() if i in near}
        if label is not None:
            self.tasks = {i: task for i, task in self.tasks.items() if label in task.labels}

    @cached_property
    def graph(self) -> "Graph":
        """The core's graph of the whole store, which says what waits for what."""
        from graphstore.graph import Graph

        graph = Graph()
        graph.apply_views((*self.whole.gone, *self.whole.tasks), self.whole.problems)
        return graph

    def view(self) -> "GraphView":
        tasks = self.tasks.values()
        gone = [task for task in tasks if task.gone]
        return replace(self.whole, tasks=[task for task in tasks if not task.gone], gone=gone)

    def summary(self) -> Iterator[str]:
        """The whole store's progress, however little of it is drawn."""
        counts = self.whole.counts
        done, total = progress(counts)
        figures = f"{done:,} of {total:,} done"
        size = max(min(_BAR, columns() - len(figures) - 1), 0)
        filled = size * done // max(total, 1)
        yield f"{paint('━' * filled, 'ready')}{dim('─' * (size - filled))} {figures}"
        yield from _flow(self._tallies())
        if not self.tasks:
            advice = "No task matches." if total_of(counts) else "No tasks yet. Try `taskweb add`."
            yield fit(advice, columns())

    def _tallies(self) -> Iterator[tuple[str, str]]:
        order = list(STATE_STYLES)
        for tally in sorted(tallies(self.whole.counts), key=lambda one: order.index(one.look)):
            if tally.look != "completed":
                part = f" ({tally.part.words})" if tally.part else ""
                yield f"{STATE_STYLES[tally.look][0]} {tally.words}{part}", tally.look
        if problems := self.whole.problems:
            yield f"! {count(len(problems), 'problem')}", "stuck"

    def _around(self, focus: str, steps: int | None) -> set[str]:
        from graphstore import TaskError
        from graphstore.graph import walks

        if focus not in self.tasks:
            message = f"There is no task {focus[:50]!r}. `taskweb list` shows the ids."
            raise TaskError("task_not_found", message, task_id=focus)
        upstream = walks.within(focus, self.graph.prerequisites, steps)
        return upstream | walks.within(focus, self.graph.successors, steps)


def _flow(tallies: Iterable[tuple[str, str]]) -> Iterator[str]:
    parts: list[str] = []
    used = 0
    for text, state in tallies:
        if parts and used + len(text) > columns():
            yield "  ".join(parts)
            parts, used = [], 0
        parts.append(paint(text, state))
        used += len(text) + 2
    if parts:
        yield "  ".join(parts)
