"""Damage that a person should know about, each with its remedy."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from graphstore.graph.graph import Graph
from graphstore.graph.three_way_merge import DELETED
from graphstore.results import Problem
from graphstore.task import Task, id_order

FileOf = Callable[[str], str | None]


def find_problems(graph: Graph, file_of: FileOf) -> list[Problem]:
    return [
        *_damaged(graph, file_of),
        *_missing(graph, file_of),
        *_cycles(graph, file_of),
        *_rewound(graph, file_of),
        *_conflicts(graph, file_of),
    ]


def name_cycle(cycle: list[str]) -> str:
    steps = cycle if len(cycle) <= 12 else [*cycle[:6], "…", *cycle[-5:]]
    return f"{steps[0]} waits for " + ", which waits for ".join(steps[1:])


def _damaged(graph: Graph, file_of: FileOf) -> Iterator[Problem]:
    for task_id in sorted(graph.by_state["invalid"], key=id_order):
        task, file = graph.tasks[task_id], file_of(task_id)
        remedy = "Repair or remove the file. `taskweb doctor --fix` tries the recovery points."
        if task.has_conflict_markers:
            remedy = "Merge both sides with `taskweb doctor --fix`, or else by hand."
        elif task.subject:
            remedy = "Repair the file, or restore its last good content: `taskweb doctor --fix`."
        message = f"{file or task_id} cannot be read: {task.damage}"
        yield Problem("damaged", task_id, file, message, remedy, ())


def _missing(graph: Graph, file_of: FileOf) -> Iterator[Problem]:
    for absent in sorted(graph.absent, key=id_order):
        for task_id in sorted(graph.dependants.get(absent, {}).keys() - graph.gone, key=id_order):
            message = f"Task {task_id} waits for {absent}, which does not exist."
            remedy = (
                "Bring it back, as `taskweb doctor --fix` does if it is archived, "
                f"or remove the edge: `taskweb unlink {task_id} {absent}`."
            )
            yield Problem("missing_blocker", task_id, file_of(task_id), message, remedy, (absent,))
        for task_id in sorted(graph.children.get(absent, {}).keys() - graph.gone, key=id_order):
            message = f"The parent of task {task_id}, {absent}, does not exist."
            remedy = "Bring it back, or clear the parent: `taskweb doctor --fix`."
            yield Problem("missing_parent", task_id, file_of(task_id), message, remedy, (absent,))


def _cycles(graph: Graph, file_of: FileOf) -> Iterator[Problem]:
    for cycle in graph.stuck_index.cycles:
        if not graph.gone.issuperset(cycle):
            message = f"There is a cycle: {name_cycle(cycle)}."
            remedy = "Remove one of its edges with `taskweb unlink`, or change a parent."
            yield Problem("cycle", cycle[0], file_of(cycle[0]), message, remedy, tuple(cycle))


def _rewound(graph: Graph, file_of: FileOf) -> Iterator[Problem]:
    for task_id in sorted(graph.rewound - graph.gone, key=id_order):
        task = graph.tasks[task_id]
        message = f"Task {task_id} went back from version {task.rewound_from} to an older one."
        remedy = (
            f"Keep the file with `taskweb doctor --accept {task_id}`, "
            f"or return to the newer version with `taskweb doctor --revert {task_id}`."
        )
        yield Problem("rewound", task_id, file_of(task_id), message, remedy, ())


def _conflicts(graph: Graph, file_of: FileOf) -> Iterator[Problem]:
    for task_id in sorted(graph.conflicted - graph.gone - graph.by_state["invalid"], key=id_order):
        differences = " ".join(_differences(graph.tasks[task_id]))
        message = f"A merge left two versions of task {task_id}. {differences}".strip()
        remedy = (
            f"Keep it as it is with `taskweb doctor --accept {task_id}`, or take the other side "
            f"with `taskweb doctor --revert {task_id}`. `taskweb show {task_id}` has both in full."
        )
        yield Problem("conflict", task_id, file_of(task_id), message, remedy, ())


def _differences(task: Task) -> Iterator[str]:
    for name, value in (item for side in task.other_sides for item in side.items()):
        if name == DELETED:
            yield "One side changed it, and the other side deleted it."
        elif name in ("metadata", "extra"):
            own = getattr(task, name) or {}
            for key in value if type(value) is dict else ():
                if value[key] != own.get(key):
                    yield _difference(key, own.get(key), value[key])
        elif name in Task.__struct_fields__ and name not in ("claim", "started_at", "completed_at"):
            yield _difference(name.replace("_", " "), getattr(task, name), value)


def _difference(name: str, kept: Any, other: Any) -> str:
    texts = (msgspec.json.encode(value).decode() for value in (kept, other))
    one, two = (text if len(text) <= 200 else f"{text[:200]}…" for text in texts)
    return f"Its {name} is {one}, and the other side has {two}."
