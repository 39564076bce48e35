"""The graph as callers see it."""

from copy import deepcopy
from functools import cached_property
from weakref import WeakKeyDictionary

from msgspec.structs import force_setattr, replace

from graphstore import limits
from graphstore.backends import Backend
from graphstore.display.failures import gist
from graphstore.display.text import cut
from graphstore.graph import Graph, explain
from graphstore.graph.problems import find_problems
from graphstore.history.reader import HistoryReader
from graphstore.history.state import JournalState
from graphstore.results import (
    Counts,
    GraphView,
    Problem,
    Remarks,
    Summary,
    TaskSource,
    TaskView,
    Vitals,
)
from graphstore.task import PLAN_FIELDS, Task, id_order

CLIP = 280

# Every call makes new views, so what history said at a position is kept with its journal.
_last_removals: WeakKeyDictionary[JournalState, tuple[int, set[str] | None]] = WeakKeyDictionary()


class Views:
    """Describes a graph at one moment. A card, a listing and a detail each add to the last."""

    def __init__(self, graph: Graph, backend: Backend, now: int, past: int | None = None) -> None:
        self.graph = graph
        self._backend = backend
        self._plan = backend.traits.plan
        self._now = now
        self._past = past  # the graph's position in the history, if it is not the present one
        self._silence = limits.stale_after()

    def card(self, task_id: str) -> TaskView:
        graph = self.graph
        task, state = graph.tasks[task_id], graph.states[task_id]
        blockers = graph.blockers.get(task_id, ())
        waiting_on = graph.waiting_on(task_id)
        request = task.request and graph.request_of(task)
        unexplained = state == "held" or (state == "blocked" and not waiting_on)
        card = TaskView(
            task_id,
            task.subject or self._backend.file_of(task_id) or task_id,
            task.status,
            state,
            task.owner,
            blockers,
            waiting_on,
            tuple(sorted(graph.dependants.get(task_id, ()), key=id_order)),
            task.version,
            task.priority,
            inherited=graph.inherited(task) if task.parent else (),
            implied_blockers=task.implied_among(blockers),
            why=explain.why(graph, task) if unexplained else None,
            reason=task.reason and gist(task.reason),
            request=request and replace(request, text=cut(request.text, CLIP)),
            work=task.work,
            stuck=state == "blocked" and task_id in graph.stuck_index.stuck,
            stale=state == "in_progress" and self._is_stale(task),
            gone=task.gone,
            cleared=task.gone and task_id in self.cleared(),
            damage=task.damage,
            created_at=task.created_at,
            updated_at=task.changed_at,
            started_at=task.started_at,
            completed_at=task.completed_at,
            lease_expires_at=graph.pauses.lease_end(task) if task.claim else None,
        )
        # Passing these as `**fields` would make a whole graph's cards a third slower to build.
        for name in PLAN_FIELDS:
            if value := getattr(task, name):
                force_setattr(card, name, value)
        return card

    def listing(self, task_id: str) -> TaskView:
        return self.with_text(self.card(task_id))

    def with_text(self, card: TaskView) -> TaskView:
        task = self.graph.tasks[card.id]
        longer = len(task.description) > CLIP or task.reason != card.reason
        omitted = task.notes or task.result or task.metadata or task.failure
        clipped = longer or bool(omitted) or self.graph.request_of(task) != card.request
        return replace(card, description=task.description[:CLIP], clipped=clipped)

    def detail(self, task_id: str) -> TaskView:
        task = self.graph.tasks[task_id]
        return replace(
            self.card(task_id),
            description=task.description,
            children=tuple(sorted(self.graph.children.get(task_id, ()), key=id_order)),
            notes=task.notes,
            result=task.result,
            reason=task.reason,
            request=self.graph.request_of(task),
            failure=task.failure,
            metadata=task.metadata and deepcopy(task.metadata),
            notice=self._notice(task),
            source=self._source(task),
        )

    def stale(self) -> set[str]:
        tasks = self.graph.tasks
        return {i for i in self.graph.by_state["in_progress"] if self._is_stale(tasks[i])}

    def cleared(self) -> set[str]:
        """The tasks of a finished plan that another program removed, until a new plan begins."""
        return self._removed_last if self.graph.gone and not len(self.graph) else set()

    def counts(self) -> Counts:
        graph = self.graph
        states: dict[str, int] = {state: graph.count(state) for state in graph.by_state}
        kinds = [request.kind for i in graph.requested if (request := graph.tasks[i].request)]
        return Counts(
            total=len(graph),
            pending=sum(len(graph.by_state[state]) for state in ("ready", "blocked", "held")),
            stuck=len(graph.stuck_index.stuck),
            stale=len(self.stale()),
            edges=graph.edges - sum(len(graph.blockers.get(i, ())) for i in graph.gone),
            cycles=len(graph.stuck_index.cycles),
            questions=kinds.count("question"),
            reviews=kinds.count("review"),
            permissions=kinds.count("permission"),
            cleared=len(self.cleared()),
            **states,
        )

    def problems(self) -> list[Problem]:
        return find_problems(self.graph, self._backend.file_of) + self._backend.problems()

    def remarks(self) -> Remarks:
        return self._plan.remarks() if self._plan else ()

    def summary(self) -> Summary:
        graph = self.graph
        owners = {graph.tasks[i].owner for i in graph.by_state["in_progress"] - self.stale()}
        return Summary(
            self._backend.traits.layout,
            self._backend.journal_state.position,
            self.counts(),
            self.problems(),
            sorted(filter(None, owners)),
            graph.changed_at or None,
            self.remarks(),
        )

    def vitals(self) -> Vitals:
        graph = self.graph
        claimed = [graph.tasks[task_id] for task_id in graph.by_state["in_progress"]]
        starts = filter(None, (task.started_at or task.changed_at for task in claimed))
        asked = (request.asked_at for i in graph.requested if (request := graph.tasks[i].request))
        chain = graph.queue.longest_chain()
        return Vitals(self.counts(), min(starts, default=None), chain, min(asked, default=None))

    def whole(self, position: int) -> GraphView:
        return GraphView(
            position,
            [self.card(task_id) for task_id in self.graph.ordered()],
            [self.card(task_id) for task_id in sorted(self.graph.gone, key=id_order)],
            self.counts(),
            self.problems(),
            self.remarks(),
        )

    @cached_property
    def _removed_last(self) -> set[str]:
        journal, gone = self._backend.journal_state, self.graph.gone
        position = journal.position if self._past is None else self._past
        known = _last_removals.get(journal)
        if known is None or known[0] != position:
            history = HistoryReader(self._backend.segments(), position)
            known = _last_removals[journal] = position, history.removed_last()
        if (removed := known[1]) is None:
            return gone
        if self._past is None:  # The journal may not have the latest removals yet.
            removed = removed | {i for i, task in journal.tasks.items() if not task.gone}
        return gone & removed

    def _is_stale(self, task: Task) -> bool:
        """Nobody reports to a plan's file while they work, so its silence says nothing."""
        if self.graph.request_of(task) or self._plan:
            return False
        return self.graph.pauses.stale_at(task, self._silence) <= self._now

    def _source(self, task: Task) -> TaskSource | None:
        """History has no lines, so a former version of a task has no source."""
        if self._plan and task == self._backend.journal_state.tasks.get(task.id):
            return self._plan.source_of(task.id)
        return None

    def _notice(self, task: Task) -> str | None:
        traits = self._backend.traits
        waits = task.not_before and task.not_before > self._now
        if traits.foreign and (task.hold or task.parent or waits) and not task.finished:
            lacking = "holds, start dates or parents" if waits else "holds or parents"
            return (
                f"The {traits.layout} layout has no {lacking}, "
                "so these bind only Taskweb's own clients."
            )
        return None
