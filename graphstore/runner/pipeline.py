"""Rounds of a graph. The tasks that are there are the first, and later rounds are copies."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from graphstore import limits
from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.operations.editing import NewTask
from graphstore.results import TaskView
from graphstore.runner.scope import Scope
from graphstore.task import FINISHED, plan_fields

LABEL = "round-"

Copies = Mapping[tuple[str, int], str]  # ids, by the task that they repeat and their round


class Pipeline:
    """The copies say what they repeat, so that running again adds none a second time."""

    def __init__(self, store: Client, scope: Scope) -> None:
        self._store = store
        self._scope = scope
        marked = [t for t in scope.tasks.values() if any(x.startswith(LABEL) for x in t.labels)]
        places = {task.id: _place(store.get_task(task.id).metadata) for task in marked}
        self._copies = {place: task_id for task_id, place in places.items() if place}
        self.graph = self._first_round()

    def extend(self, rounds: int) -> Copies:
        """Add the copies that are missing, in one commit, and return all of them."""
        if len(self.graph) * rounds > limits.TASKS:
            message = f"{rounds:,} rounds would pass the limit of {limits.TASKS:,} tasks a store."
            raise TaskError("invalid_arguments", message)
        missing = self.missing(rounds)
        if missing:
            originals = {i: self._store.get_task(i) for i in {i for i, _ in missing}}
            inner = {i for task_id in self.graph for i in self._scope.graph.prerequisites(task_id)}
            last = [task_id for task_id in self.graph if task_id not in inner]
            drafts = [self._draft(originals[i], number, last) for i, number in missing]
            # With a key, two runners of one name that start together add only one set.
            key = f"pipeline {self._scope.position} {missing}"
            created = self._store.call("create_tasks", {"tasks": drafts}, key).tasks
            self._copies |= {place: task.id for place, task in zip(missing, created, strict=True)}
        return self._copies

    def missing(self, rounds: int) -> list[tuple[str, int]]:
        places = ((task_id, number) for number in range(2, rounds + 1) for task_id in self.graph)
        return [place for place in places if place not in self._copies]

    def _first_round(self) -> dict[str, TaskView]:
        """Rounds under way keep theirs. Otherwise it is the unfinished work, or the completed."""
        scope, copies = self._scope, set(self._copies.values())
        tasks = [t for t in scope.tasks.values() if scope.chosen(t) and t.id not in copies]
        tasks = [task for task in tasks if task.state != "abandoned" and not task.gone]
        repeated = {task_id for task_id, _ in self._copies}
        busy = {
            i for (i, _), copy in self._copies.items() if scope.tasks[copy].state not in FINISHED
        }
        earlier = [task for task in tasks if task.id in repeated]
        unfinished = [task for task in tasks if task.state not in FINISHED]
        under_way = any(task.id in busy for task in earlier)
        return {
            task.id: task for task in (earlier if under_way else unfinished or earlier or tasks)
        }

    def _draft(self, task: TaskView, number: int, last: Sequence[str]) -> NewTask:
        blockers = [self._name(i, number) for i in task.blocked_by if i in self.graph]
        suffix = f" (round {number})"
        own = NewTask(
            key=self._name(task.id, number),
            subject=task.subject[: limits.SUBJECT_LENGTH - len(suffix)] + suffix,
            description=task.description or "",
            blocked_by=blockers or [self._name(i, number - 1) for i in last],
            parent=self._name(task.parent, number) if task.parent in self.graph else None,
            priority=task.priority,
            labels=[*task.labels, f"{LABEL}{number}"],
            metadata=(task.metadata or {}) | {"repeats": task.id, "round": number},
        )
        return cast(NewTask, plan_fields(task) | own)

    def _name(self, task_id: str, number: int) -> str:
        """The id of a task's copy, or the key under which it is about to be made."""
        if number == 1:
            return task_id
        return self._copies.get((task_id, number), f"{task_id} in round {number}")


def _place(metadata: dict[str, Any] | None) -> tuple[str, int] | None:
    match metadata:
        case {"repeats": str(task_id), "round": int(number)}:
            return task_id, number
    return None
