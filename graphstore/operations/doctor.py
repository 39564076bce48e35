"""Listing the store's problems, and repairing those that have one right answer."""

import logging
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import ValidationError, convert
from msgspec.structs import asdict, replace
from pydantic import Field

from graphstore.errors import TaskError, logged
from graphstore.graph.three_way_merge import DELETED
from graphstore.history import revert_change
from graphstore.operations import archive, git_merge
from graphstore.operations.arguments import TaskId
from graphstore.operations.definition import operation
from graphstore.records import archive_index, bundles, recovery_points
from graphstore.results import Diagnosis, Problem
from graphstore.task import OTHER_SIDE, Task
from graphstore.task_versions import renumbered_from, with_ids
from graphstore.transaction import Transaction, without

logger = logging.getLogger(__name__)


@operation(
    destructive=True,
    administrative=True,
    thorough=True,
    lenient=True,
    slow=True,
    writes_if=lambda arguments: any(arguments.values()),
)
def doctor(
    txn: Transaction,
    fix: Annotated[bool, Field(description="Repair what is unambiguous")] = False,
    accept: Annotated[Sequence[TaskId], Field(description="Keep these as they are")] = (),
    revert: Annotated[Sequence[TaskId], Field(description="Take their other version")] = (),
) -> Diagnosis:
    """List each problem with its remedy, and repair on request. Damaged bytes are always kept.

    A repair also merges both sides of a git conflict in the task folder.
    """
    txn.backend.verify()
    fixed = [_accept(txn, task_id) for task_id in accept]
    fixed += [_revert(txn, task_id) for task_id in revert]
    # Only the doctor finds these, because that takes running git or reading the whole archive.
    merge = git_merge.find(txn)
    outcome = merge.diagnose(fix) if merge else _diagnose_archive(txn, fix)
    fixed += outcome.fixed
    # One repair can bring another problem to light, such as a bad edge in a restored file.
    while fix and (repairs := _fix_all(txn)):
        fixed += repairs
    problems = outcome.problems + txn.views.problems()
    notices = [p for p in txn.backend.problems() if p.kind in ("interrupted", "damaged_history")]
    if fix and notices:
        txn.before_commit.append(txn.backend.dismiss_problems)
        fixed += [f"Noted: {problem.message}" for problem in notices]
        problems = [problem for problem in problems if problem not in notices]
    if txn.before:
        recovery_points.take(txn, "repair")
    return Diagnosis(fixed, problems, txn.views.remarks())


def _diagnose_archive(txn: Transaction, fix: bool) -> Diagnosis:
    """Git merges without a word where one clone archived a task, and another used its id."""
    try:
        shadowed = archive_index.shadowed(txn)
    except TaskError as error:
        remedy = "Until then, the archive cannot be listed."
        return Diagnosis([], [Problem("damaged", None, None, error.message, remedy, ())])
    names = {task.id: f"Archived task {task.id}, “{task.subject}”," for task in shadowed}
    if not (fix and shadowed):
        remedy = "Bring it back under a new id: `taskweb doctor --fix`."
        messages = [f"{name} has the id of another task." for name in names.values()]
        return Diagnosis([], [Problem("unmerged", None, None, m, remedy, ()) for m in messages])
    ids = {task_id: txn.new_id() for task_id in names}
    records = {ids[task.id]: renumbered_from(with_ids(task, ids), task) for task in shadowed}
    txn.trust_links = True
    archive_index.keep(txn, list(records.values()))
    archive.bring_back(txn, records, archive_index.tasks(txn) | records)
    return Diagnosis([f"{name} is back as task {ids[i]}." for i, name in names.items()], [])


def _fix_all(txn: Transaction) -> list[str]:
    """Missing tasks are looked for first, or their children would lose them as parents."""
    return (
        _restore_from_recovery_points(txn)
        or _bring_back_missing(txn)
        or list(filter(None, (_fix(txn, problem) for problem in txn.views.problems())))
    )


def _restore_from_recovery_points(txn: Transaction) -> list[str]:
    """Restore the damaged files of which history has no good content."""
    damaged = (txn.graph.tasks[task_id] for task_id in txn.graph.by_state["invalid"])
    wanted = {t.id for t in damaged if not t.subject and not t.has_conflict_markers}
    repairs = []
    for point, tasks in _readable_points(txn) if wanted else ():
        for task in (task for task in tasks if task.id in wanted and not task.gone):
            wanted.remove(task.id)
            txn.repairing = txn.trust_links = True
            txn.stage({task.id: replace(task, version=task.version + 1, rewound_from=None)})
            repairs.append(
                f"Restored {txn.backend.file_of(task.id)} from recovery point {point}, where the "
                f"task was {task.status.replace('_', ' ')}, and kept the damaged bytes."
            )
        if not wanted:
            break
    return repairs


def _readable_points(txn: Transaction) -> Iterator[tuple[str, list[Task]]]:
    """Each recovery point's name and tasks, newest first."""
    for bundle, point in recovery_points.by_bundle(txn.backend.blobs).items():
        with logged(logger, f"The recovery point {bundle} is skipped", TaskError):
            yield point.name, bundles.read(txn.backend.blobs, bundle)


def _bring_back_missing(txn: Transaction) -> list[str]:
    """One clone may have archived a task while another made it a blocker or a parent."""
    archived: dict[str, Task] = {}
    with logged(logger, "The archive is skipped", TaskError):
        archived = archive_index.tasks(txn) if txn.graph.absent else {}
    ids = archive.bring_back(txn, txn.graph.absent & archived.keys(), archived)
    txn.trust_links |= bool(ids)
    return [f"Brought task {i} back from the archive, since other tasks need it." for i in ids]


def _fix(txn: Transaction, problem: Problem) -> str | None:
    task = txn.graph.tasks.get(problem.task_id or "")
    if task is None or not task.subject or task.gone or task.has_conflict_markers:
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
        itself = {task.id}
        blocked_by, blocks = without(task.blocked_by, itself), without(task.blocks, itself)
        txn.update(task, blocked_by=blocked_by, blocks=blocks)
        return f"Task {task.id} no longer waits for itself."
    return None


def _accept(txn: Transaction, task_id: str) -> str:
    txn.update(_without_other_sides(_undecided(txn, task_id)), rewound_from=None)
    return f"Accepted task {task_id} as its file has it."


def _revert(txn: Transaction, task_id: str) -> str:
    undecided = _undecided(txn, task_id)
    if undecided.rewound_from is None:
        return _take_other_side(txn, undecided)
    task: Task | None = undecided
    for entry in txn.history.backwards(task_id=task_id):
        task = revert_change(task, next(c for c in entry.changes if c.id == task_id))
        if task is None:
            break
        if task.rewound_from is None:
            txn.put(replace(task, damage=None, gone=False))
            return f"Returned task {task_id} to version {task.version}."
    message = f"History no longer holds the newer version of task {task_id}. Accept the file."
    raise TaskError("task_invalid_state", message, task_id=task_id)


def _take_other_side(txn: Transaction, task: Task) -> str:
    fields = {name: value for side in task.other_sides for name, value in side.items()}
    if DELETED in fields:
        txn.remove([task.id])
        archive_index.mark_deleted(txn, task.id)
        return f"Deleted task {task.id}, as the other side did."
    try:
        other = convert(asdict(task) | fields | {"id": task.id}, Task)
    except ValidationError as error:
        message = f"The other side of task {task.id} cannot be read: {error}. Edit it, and accept."
        raise TaskError("task_invalid_state", message, task_id=task.id) from None
    txn.put(_without_other_sides(other))
    return f"Took the other side's version of task {task.id}."


def _without_other_sides(task: Task) -> Task:
    metadata = {key: value for key, value in (task.metadata or {}).items() if key != OTHER_SIDE}
    return replace(task, metadata=metadata or None)


def _undecided(txn: Transaction, task_id: str) -> Task:
    task = txn.task(task_id)
    if task.rewound_from is None and not task.other_sides:
        message = (
            f"Task {task_id} has not gone back to an older version, and no merge has left two "
            "versions of it. Leave it out."
        )
        raise TaskError("task_invalid_state", message, task_id=task_id)
    return task
