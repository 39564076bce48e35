"""Listing the store's problems, and repairing those that have one right answer."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore.errors import TaskError
from graphstore.history import patch
from graphstore.operations.arguments import TaskId
from graphstore.operations.definition import operation
from graphstore.operations.recovery import safeguard
from graphstore.results import Diagnosis, Problem
from graphstore.task import Task
from graphstore.transaction import Transaction


@operation(
    destructive=True,
    administrative=True,
    thorough=True,
    lenient=True,
    writes_if=lambda arguments: any(arguments.values()),
)
def doctor(
    txn: Transaction,
    fix: Annotated[bool, Field(description="Repair what is unambiguous")] = False,
    accept: Annotated[Sequence[TaskId], Field(description="Keep these older files")] = (),
    revert: Annotated[Sequence[TaskId], Field(description="Return to the newer version")] = (),
) -> Diagnosis:
    """List each problem with its remedy, and repair on request. Damaged bytes are always kept."""
    fixed = [_accept(txn, task_id) for task_id in accept]
    fixed += [_revert(txn, task_id) for task_id in revert]
    # One repair can bring another problem to light, such as a bad edge in a restored file.
    while fix and (repairs := list(filter(None, (_fix(txn, p) for p in txn.views.problems())))):
        fixed += repairs
    problems = txn.views.problems()
    if fix and (interrupted := [p for p in txn.backend.problems() if p.kind != "unread"]):
        txn.before_commit.append(txn.backend.dismiss_problems)
        fixed += [f"Noted: {problem.message}" for problem in interrupted]
        problems = [problem for problem in problems if problem not in interrupted]
    if txn.before:
        safeguard(txn, "repair")
    return Diagnosis(fixed, problems)


def _fix(txn: Transaction, problem: Problem) -> str | None:
    task = txn.graph.tasks.get(problem.task_id or "")
    if task is None or not task.subject or task.gone:
        return None
    if problem.kind == "damaged":
        txn.repairing = True
        txn.update(task, damage=None)
        return f"Restored the last good content of {problem.file}, and kept the damaged bytes."
    if problem.kind == "missing_parent" and task.parent:
        txn.update(task, parent=None)
        return f"Cleared the missing parent of task {task.id}."
    if problem.kind == "cycle" and task.parent == task.id:
        txn.update(task, parent=None)
        return f"Task {task.id} is no longer its own parent."
    if problem.kind == "cycle" and task.id in txn.graph.blockers.get(task.id, ()):
        txn.update(
            task,
            blocked_by=tuple(i for i in task.blocked_by if i != task.id),
            blocks=tuple(i for i in task.blocks if i != task.id),
        )
        return f"Task {task.id} no longer waits for itself."
    return None


def _accept(txn: Transaction, task_id: str) -> str:
    txn.update(_rewound(txn, task_id), rewound_from=None)
    return f"Accepted task {task_id} as its file has it."


def _revert(txn: Transaction, task_id: str) -> str:
    task: Task | None = _rewound(txn, task_id)
    for entry in txn.past.backwards(task_id=task_id):
        task = patch(task, next(c.before for c in entry.changes if c.id == task_id))
        if task is None:
            break
        if task.rewound_from is None:
            txn.put(replace(task, damage=None, gone=False))
            return f"Returned task {task_id} to version {task.version}."
    message = f"History no longer holds the newer version of task {task_id}. Accept the file."
    raise TaskError("task_invalid_state", message, task_id=task_id)


def _rewound(txn: Transaction, task_id: str) -> Task:
    task = txn.task(task_id)
    if task.rewound_from is None:
        message = f"Task {task_id} has not gone back to an older version. Leave it out."
        raise TaskError("task_invalid_state", message, task_id=task_id)
    return task
