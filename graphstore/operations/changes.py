"""Where a task's unmerged work is, and its diff, which the store keeps for any machine to read."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore.errors import TaskError
from graphstore.operations.arguments import Label, TaskId, Text, Token
from graphstore.operations.definition import operation
from graphstore.operations.runs import AttemptNumber, own_attempt, result_of
from graphstore.records.attempts import MOST_FILES, PATCH_LENGTH, AttemptFiles, Diff, FileChange
from graphstore.results import Result
from graphstore.task import Work
from graphstore.transaction import Transaction

Path = Annotated[str, Field(max_length=4096)]
Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]
Lines = Annotated[int, Field(ge=0, le=2**53)] | None
Files = Annotated[
    Sequence[tuple[Path, Lines, Lines]],
    Field(max_length=MOST_FILES, description="Each path, with its lines added and removed"),
]


class Recorded(Result, frozen=True):
    attempt: int


@operation(lenient=True)
def get_changes(
    txn: Transaction,
    task_id: TaskId,
    attempt: Annotated[AttemptNumber, Field(description="By default, the latest with any")]
    | None = None,
) -> Diff:
    """The files that a runner's agent changed for a task, and the patch."""
    files = AttemptFiles(txn, txn.find(task_id).id)
    for number in [attempt] if attempt else sorted(files.attempts(), reverse=True):
        if diff := files.diff(number):
            return diff
    which = f"attempt {attempt} at task" if attempt else "task"
    message = f"No changes are recorded for {which} {task_id}. A run with worktrees records them."
    raise TaskError("task_invalid_state", message, task_id=task_id)


@operation(writes=True)
def record_work(
    txn: Transaction,
    task_id: TaskId,
    attempt: AttemptNumber,
    claim: Token,
    place: Annotated[Path | None, Field(description="Null if nothing is left unmerged")],
    commit: Commit | None = None,
    result: Annotated[Text, Field(description="Once the command has succeeded")] | None = None,
) -> Recorded:
    """For runners: say where an attempt's unmerged work is, even if its claim has ended."""
    task, files = txn.task(task_id), AttemptFiles(txn, task_id)
    known = own_attempt(txn, task_id, attempt, claim)
    if known.work is None:
        message = f"Attempt {attempt} at task {task_id} has no worktree."
        raise TaskError("task_invalid_state", message, task_id=task_id, status=task.status)
    began = known.work.attempt
    work = None if place is None else Work(began, place, commit)
    known = replace(known, work=work, result=None if result is None else result_of(task, result))
    txn.before_commit.append(lambda: files.record(known))
    # A person may have chosen a fresh start since, or a later attempt may have moved the work on.
    latest = attempt == max(files.attempts())
    if latest and task.work and task.work.attempt == began:
        txn.update(task, work=work and replace(work, approved=task.work.approved))
    return Recorded(attempt)


# It takes an editor's rights, but changes no task: so no lock, and no line in the journal.
@operation(writes_if=lambda arguments: False, lenient=True)
def record_changes(
    txn: Transaction,
    task_id: TaskId,
    attempt: AttemptNumber,
    claim: Token,
    commit: Label,
    files: Files,
    patch: Annotated[str, Field(max_length=PATCH_LENGTH)],
    clipped: bool = False,
) -> Recorded:
    """For runners: store the diff of an attempt's work, in place of any earlier one."""
    own_attempt(txn, task_id, attempt, claim)
    diff = Diff(attempt, commit, [FileChange(*file) for file in files], patch, clipped)
    AttemptFiles(txn, task_id).replace_diff(diff)
    return Recorded(attempt)
