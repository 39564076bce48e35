"""The whole graph: the tasks' states, and the indexes that are built on first use."""

from collections.abc import Collection, Iterable
from copy import copy
from functools import cached_property

from msgspec.structs import replace

from graphstore.graph.claim_order import ClaimQueue
from graphstore.graph.stuck_index import StuckIndex
from graphstore.graph.task_states import TaskStates
from graphstore.results import Problem, TaskView
from graphstore.task import OTHER_SIDE, Task, plan_fields

_INDEXES = ("queue", "stuck_index")


class Graph(TaskStates):
    @cached_property
    def queue(self) -> ClaimQueue:
        return ClaimQueue(self, lambda: self.stuck_index.stuck)

    @cached_property
    def stuck_index(self) -> StuckIndex:
        return StuckIndex(self)

    def copy(self) -> "Graph":
        """An independent graph, at a small part of the cost of building one. Tasks are shared."""
        graph = Graph()
        rebuilt = (*_INDEXES, "_observers")
        vars(graph).update({name: copy(v) for name, v in vars(self).items() if name not in rebuilt})
        for index in (graph.dependants, graph.children, graph.declared):
            index.update({key: members.copy() for key, members in index.items()})
        graph.by_state = {state: ids.copy() for state, ids in self.by_state.items()}
        if "stuck_index" in vars(self):
            graph.stuck_index = self.stuck_index.copy_for(graph)
        if "queue" in vars(self):
            graph.queue.take_chains(self.queue)
        return graph

    def update_indexes(self) -> None:
        """Do now what the next read would have to do first."""
        if "stuck_index" in vars(self):
            self.stuck_index.catch_up()
        if "queue" in vars(self):
            self.queue.longest_chain()

    def drop_indexes(self) -> None:
        """They refer back to the graph, which would keep it in memory until a full collection."""
        for name in _INDEXES:
            vars(self).pop(name, None)

    def apply_views(
        self, views: Iterable[TaskView], problems: Iterable[Problem], removed: Iterable[str] = ()
    ) -> None:
        """Follow a store from the outside, so that its clients can ask the same rules.

        A view has no claim, so this graph cannot tell which leases have lapsed.
        """
        flagged = {(problem.kind, problem.task_id) for problem in problems}
        self.apply(dict.fromkeys(removed) | {view.id: _record(view, flagged) for view in views})

    def would_free(self, task: Task) -> list[str]:
        """The tasks that completing this one would make ready. No observer hears of the trial."""
        observers, self._observers = self._observers, []
        try:
            return self.apply({task.id: replace(task, status="completed", damage=None)})
        finally:
            self.apply({task.id: task})
            self._observers = observers

    def unfinished(self) -> dict[str, Collection[str]]:
        """Each unfinished task, in order, with the tasks that it obstructs."""
        finished = self.gone.union(self.by_state["completed"], self.by_state["abandoned"])
        edges: dict[str, Collection[str]] = {
            i: self.dependants.get(i, ()) for i in self.ordered() if i not in finished
        }
        # A task obstructs just its dependants, unless a parent or a finished task is involved.
        involved = self.by_state["invalid"].union(
            *self.children.values(),
            *(self.blockers.get(i, ()) for i in (*finished, *self.children)),
        )
        return edges | {i: self.obstructed(i) for i in involved if i in edges}


def _record(view: TaskView, flagged: Collection[tuple[str, str | None]]) -> Task:
    """The fields that the rules read.

    A view shows a conflict or a rewind only as a problem, without the other version. The rules
    ask only whether there is one, so any value serves.
    """
    return Task(
        view.id,
        view.subject,
        status=view.status,
        owner=view.owner,
        blocked_by=view.blocked_by,
        priority=view.priority,
        created_at=view.created_at,
        request=view.request,
        work=view.work,
        damage=view.damage,
        gone=view.gone,
        metadata={OTHER_SIDE: [{}]} if ("conflict", view.id) in flagged else None,
        rewound_from=view.version if ("rewound", view.id) in flagged else None,
        **plan_fields(view),
    )
