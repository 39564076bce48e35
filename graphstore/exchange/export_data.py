"""What a writer is given."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graphstore.exchange.history_export import HistoryExport
from graphstore.task import State, Task


class ExportData(NamedTuple):
    """Tasks in id order. Unless it is `unsound`, every link is to one of them."""

    tasks: list[Task]
    states: Mapping[str, State]
    layout: str
    unsound: bool = False
    archived: Sequence[Task] = ()
    highest_id: int = 0  # of all that the store has used
    history: HistoryExport | None = None

    def outline(self) -> Iterator[tuple[int, Task]]:
        """Each task with its depth, children after their parent, and the top level by phase."""
        children: dict[str | None, list[Task]] = defaultdict(list)
        for task in self.tasks:
            children[task.parent].append(task)
        phases = {p: n for n, p in enumerate(dict.fromkeys([None, *(t.phase for t in self.tasks)]))}
        roots = sorted(children.pop(None, []), key=lambda task: phases[task.phase])
        # After the roots come all of the tasks, for those whose parents form a loop.
        stack, seen = [(0, task) for task in reversed([*roots, *self.tasks])], set()
        while stack:
            depth, task = stack.pop()
            if task.id not in seen:
                seen.add(task.id)
                yield depth, task
                stack += [(depth + 1, child) for child in reversed(children.get(task.id, []))]
