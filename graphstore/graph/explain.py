"""Why a task waits, in words."""

from collections.abc import Sequence

from graphstore.graph import walks
from graphstore.graph.graph import Graph
from graphstore.graph.task_states import hold_is_inherited
from graphstore.results import Wait
from graphstore.task import Task, format_moment, id_order

_NAMED = 5


def name_ids(ids: Sequence[str]) -> str:
    """Ids for a sentence, with a count in place of a long tail."""
    rest = f" and {len(ids) - _NAMED} more" if len(ids) > _NAMED else ""
    return ", ".join(ids[:_NAMED]) + rest


def why(graph: Graph, task: Task) -> str | None:
    """The main reason that a task cannot start, unless its own blockers are all there is."""
    if holds := _holds(graph, task):
        return holds[0].message
    if graph.open_blockers.get(task.id):
        return None
    if count := graph.open_children.get(task.id):
        return f"Waits for {count} unfinished {'child' if count == 1 else 'children'}."
    for ancestor, blockers in graph.inherited_obstacles(task):
        cause = "cannot be read" if ancestor.damage else f"waits for {name_ids(blockers)}"
        return f"Its ancestor {ancestor.id} {cause}."
    return None


def waits(graph: Graph, task: Task) -> list[Wait]:
    """Everything that directly keeps a task from starting."""
    found = _holds(graph, task)
    own = set(graph.waiting_on(task.id))
    for other in dict.fromkeys(graph.obstacles(task.id)):
        named = _describe(graph, other)
        if other in own:
            found.append(Wait("blocker", other, f"Waits for {named}."))
        elif other in graph.children.get(task.id, ()):
            found.append(Wait("child", other, f"Waits for its child {named}."))
        else:
            found.append(Wait("inherited", other, f"Waits, with its parent, for {named}."))
    if task.owner and task.status == "pending":
        found.append(Wait("assigned", task.id, f"Assigned to {task.owner}."))
    return found


def root_causes(graph: Graph, task: Task) -> list[Wait]:
    """Where the chains of waiting end: what has to be worked on, or put right, first."""

    def further(task_id: str) -> list[str]:
        return graph.obstacles(task_id) if graph.states.get(task_id) in ("blocked", "held") else []

    reached = walks.region([task.id], further)
    if not reached[task.id]:
        return _holds(graph, task) if graph.states[task.id] == "held" else []
    causes = [cause for i in sorted(reached, key=id_order) for cause in _causes_at(graph, i)]
    return list(dict.fromkeys(causes))


def _causes_at(graph: Graph, task_id: str) -> list[Wait]:
    state, named = graph.states.get(task_id), f"Task {_describe(graph, task_id)}"
    match state:
        case None:
            return [Wait("missing", task_id, f"{named} does not exist. Remove the edge to it.")]
        case "ready":
            return [Wait(state, task_id, f"{named} needs someone to take it.")]
        case "in_progress" if not graph.request_of(graph.tasks[task_id]):
            owner = graph.tasks[task_id].owner or "someone"
            return [Wait(state, task_id, f"{named} is with {owner}.")]
        case "failed" | "aborted" | "abandoned":
            return [Wait(state, task_id, f"{named} needs a retry, or its edges removed.")]
        case "invalid":
            return [Wait(state, task_id, f"{named} needs its file repaired.")]
    causes = [
        Wait(hold.kind, hold.task_id, f"Task {_describe(graph, hold.task_id)}: {hold.message}")
        for hold in _holds(graph, graph.tasks[task_id], in_own_words=True)
    ]
    if task_id in graph.stuck_index.circular:
        causes.append(Wait("circular", task_id, f"{named} is on a cycle. Remove one edge of it."))
    return causes


def _holds(graph: Graph, task: Task, in_own_words: bool = False) -> list[Wait]:
    found = []
    if request := graph.request_of(task):
        wanted = "an answer" if request.kind == "question" else f"a {request.kind}"
        found.append(Wait("request", task.id, f"Waits for {wanted} from a person."))
    elif task.awaits_merge:
        found.append(Wait("merge", task.id, "Approved. Waits for a runner to merge it."))
    if task.rewound_from is not None:
        found.append(Wait("rewound", task.id, "Its file went back to an older version."))
    for holder in (task, *graph.ancestors(task)):
        if holder.id in graph.conflicted:
            whose = "it" if holder is task else f"its ancestor {holder.id}"
            found.append(Wait("hold", holder.id, f"A merge left two versions of {whose}."))
        if holder.id in graph.deferred:
            lead = (
                "Not"
                if holder is task or in_own_words
                else f"Its ancestor {holder.id} may not start"
            )
            found.append(
                Wait("hold", holder.id, f"{lead} before {format_moment(holder.not_before or 0)}.")
            )
        if holder.hold and (holder is task or hold_is_inherited(holder)):
            lead = "Held" if holder is task or in_own_words else f"Its ancestor {holder.id} is held"
            found.append(Wait("hold", holder.id, f"{lead}: {holder.hold}"))
    return found


def _describe(graph: Graph, task_id: str) -> str:
    task = graph.tasks.get(task_id)
    if task is None:
        return f"{task_id} (missing)"
    return f"{task_id} “{task.subject}” ({graph.states[task_id].replace('_', ' ')})"
