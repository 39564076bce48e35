"""What a runner asks of the store, and what people ask about its runs."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from graphstore import limits
from graphstore.attempts import (
    HEAD_BYTES,
    TAIL_BYTES,
    Assignment,
    Attempt,
    Attempts,
    Log,
    Logbook,
    Outcome,
    Tail,
)
from graphstore.errors import TaskError
from graphstore.operations import claims, ownership
from graphstore.operations.arguments import (
    Force,
    Label,
    Lease,
    Position,
    Reference,
    TaskId,
    Text,
    Token,
)
from graphstore.operations.briefing import brief
from graphstore.operations.definition import digest, operation
from graphstore.results import TaskView
from graphstore.task import Task, id_order
from graphstore.transaction import Transaction

Ids = Annotated[Sequence[Reference], Field(max_length=limits.TASKS)]
Number = Annotated[int, Field(ge=1, le=10**9, description="The attempt's number")]
Offset = Annotated[int, Field(ge=0, le=HEAD_BYTES, description="In bytes")]


@operation(writes=True)
def start_run(
    txn: Transaction,
    lease_seconds: Lease,
    runner: Label | None = None,
    label: Label | None = None,
    among: Ids | None = None,
    skip: Ids = (),
    oldest: Annotated[bool, Field(description="Go by age, not by urgency")] = False,
    retry: Annotated[TaskId, Field(description="Take this failed task instead")] | None = None,
) -> Assignment:
    """For runners: claim a ready task that only finish_run completes, and open an attempt."""
    if retry:
        claims.retry_task.handler(txn, retry)
    task = txn.task(retry) if retry else _choose(txn, label, among, skip, oldest)
    if task is None:
        return Assignment(None)
    logbook = Logbook(txn.backend.blobs, task.id)
    number = max(logbook.attempts(), default=0) + 1
    token = ownership.take(txn, task, lease_seconds, attempt=number)
    attempt = Attempt(number, txn.actor, txn.now, "running", runner=runner, digest=digest(token))
    txn.before_commit.append(lambda: logbook.record(attempt))
    return Assignment(brief(txn, task.id, token), number)


@operation(writes=True)
def finish_run(
    txn: Transaction,
    task_id: TaskId,
    attempt: Number,
    claim: Token,
    outcome: Literal["completed", "failed", "aborted"],
    result: Annotated[Text, Field(description="Unless the agent recorded its own")] | None = None,
    reason: Text | None = None,
) -> Attempt:
    """For runners: end an attempt. The reply has the outcome that stands, and is safe to repeat."""
    txn.basis.add(task_id)
    task = txn.graph.tasks.get(task_id)
    if not (task and task.claim and task.claim.digest == digest(claim)):
        known = own_attempt(txn, task_id, attempt, claim)
        return _public(known) if known.ended_at else _end(txn, task_id, known, *_fate(task))
    ending = _current(txn, task)
    if outcome == "completed":
        task = ownership.held(txn, task_id, claim)
        if not (task.claim and task.claim.reported):
            task = replace(task, result=result)  # and not what an attempt that failed reported
        claims.conclude(txn, task, None)
    else:
        claims.fail_task.handler(txn, task_id, reason, claim, aborted=outcome == "aborted")
    return _end(txn, task_id, ending, outcome, reason)


@operation(writes=True)
def stop_run(
    txn: Transaction,
    task_id: TaskId,
    reason: Text | None = None,
    attempt: Annotated[Number, Field(description="Only if this attempt is running")] | None = None,
    force: Force = False,
) -> TaskView:
    """Stop the command that a runner has started on a task. It stays aborted until retried."""
    task = txn.task(task_id)
    running = task.claim.attempt if task.claim else None
    if not running or attempt not in (None, running):
        which = f"Attempt {attempt} at task" if attempt else "Task"
        message = f"{which} {task_id} is not being run by a runner, so there is nothing to stop."
        raise TaskError("task_invalid_state", message, task_id=task_id, status=task.status)
    ownership.respect_owner(txn, task, force)
    reason = reason or f"Stopped by {txn.actor}."
    _end(txn, task_id, _current(txn, task), "aborted", reason)
    return claims.fail_task.handler(txn, task_id, reason, aborted=True, force=True)


@operation(lenient=True)
def list_attempts(txn: Transaction, task_id: TaskId) -> Attempts:
    """Each time that a runner has run its command on a task, oldest first."""
    task, attempts = txn.find(task_id), Logbook(txn.backend.blobs, task_id).attempts()
    return Attempts([_public(_as_it_stands(attempt, task)) for attempt in attempts.values()])


@operation(lenient=True)
def read_log(
    txn: Transaction,
    task_id: TaskId,
    attempt: Annotated[Number, Field(description="By default, the latest")] | None = None,
    offset: Offset = 0,
) -> Log:
    """What a runner's command printed. To follow it, ask again with the reply's offset."""
    task, logbook = txn.find(task_id), Logbook(txn.backend.blobs, task_id)
    attempts = logbook.attempts()
    found = attempts.get(attempt or max(attempts, default=0))
    if found is None:
        known = f"Its attempts go up to {max(attempts)}." if attempts else "No runner has run it."
        raise TaskError("invalid_arguments", f"Task {task_id} has no such log. {known}")
    data, running = logbook.head(found.number, offset), _as_it_stands(found, task).outcome
    text = data.decode(errors="replace")
    return Log(text, offset + len(data), running == "running", logbook.tail(found.number))


# It takes an editor's rights, but changes no task: so no lock, and no line in the journal.
@operation(writes_if=lambda arguments: False, lenient=True)
def append_log(
    txn: Transaction,
    task_id: TaskId,
    attempt: Number,
    claim: Token,
    offset: Offset = 0,
    text: Annotated[str, Field(max_length=HEAD_BYTES)] = "",
    tail: Annotated[str, Field(max_length=TAIL_BYTES, description="Replaces the log's end")] = "",
    omitted: Annotated[Position, Field(description="Bytes dropped before the tail")] = 0,
) -> Attempt:
    """For runners: add to an attempt's log. Text at an offset already written is skipped."""
    if txn.backend.read_only:
        raise TaskError("task_storage_error", "This store is open read-only.", errno="EROFS")
    known, data = own_attempt(txn, task_id, attempt, claim), text.encode()
    if offset + len(data) > HEAD_BYTES or len(tail.encode()) > TAIL_BYTES:
        message = f"A log keeps its first {HEAD_BYTES:,} bytes and its last {TAIL_BYTES:,}."
        raise TaskError("invalid_arguments", message)
    logbook = Logbook(txn.backend.blobs, task_id)
    logbook.extend(attempt, offset, data)
    if tail:
        logbook.replace_tail(attempt, Tail(tail, omitted))
    return _public(known)


def _choose(
    txn: Transaction, label: str | None, among: Ids | None, skip: Ids, oldest: bool
) -> Task | None:
    queue = txn.graph.queue
    if among is None and not oldest:
        best = queue.next_for(txn.actor, label, txn.now)
        if best is None or best.id not in skip:
            return best
    allowed = [task for task in _available(txn, among) if task.id not in skip]
    labelled = [task for task in allowed if label is None or label in task.labels]
    if oldest:
        return min(labelled, key=lambda t: (t.created_at or 0, id_order(t.id)), default=None)
    return min(labelled, key=queue.rank, default=None)


def _available(txn: Transaction, among: Ids | None) -> Iterable[Task]:
    graph = txn.graph
    ready = graph.by_state["ready"]
    tasks = (graph.tasks[i] for i in (ready if among is None else ready.intersection(among)))
    yield from (task for task in tasks if task.owner in (None, txn.actor))
    yield from (task for task in graph.queue.lapsed(txn.now) if among is None or task.id in among)


def own_attempt(txn: Transaction, task_id: str, number: int, token: str) -> Attempt:
    """The token that opened an attempt still names it after the claim has ended."""
    known = Logbook(txn.backend.blobs, task_id).attempts().get(number)
    if known is None or known.digest != digest(token):
        message = f"That is not the token of attempt {number} at task {task_id}."
        raise TaskError("task_claim_mismatch", message, task_id=task_id)
    return known


def _current(txn: Transaction, task: Task) -> Attempt:
    """The attempt that holds the task, even if the side folder has been deleted since."""
    if not (task.claim and task.claim.attempt):
        message = f"No runner holds task {task.id}. Use complete_task or fail_task."
        raise TaskError("task_invalid_state", message, task_id=task.id, status=task.status)
    claim = task.claim
    rebuilt = Attempt(task.claim.attempt, claim.owner, claim.claimed_at, "running")
    known = Logbook(txn.backend.blobs, task.id).attempts().get(rebuilt.number, rebuilt)
    return replace(known, digest=claim.digest)


def _fate(task: Task | None) -> tuple[Outcome, str | None]:
    """What became of a task that its runner no longer holds."""
    if task is None:
        return "lost", "The task was deleted."
    if task.status == "failed":
        return "failed", task.reason or "It was marked as failed."
    if task.status == "in_progress":
        return "lost", f"The claim passed to {task.owner}."
    return "lost", f"The claim was ended, and the task is {task.status}."


def _end(
    txn: Transaction, task_id: str, attempt: Attempt, outcome: Outcome, reason: str | None
) -> Attempt:
    ended = replace(attempt, outcome=outcome, reason=reason, ended_at=txn.now)
    txn.before_commit.append(lambda: Logbook(txn.backend.blobs, task_id).record(ended))
    return _public(ended)


def _as_it_stands(attempt: Attempt, task: Task) -> Attempt:
    if attempt.ended_at or (task.claim and task.claim.digest == attempt.digest):
        return attempt
    return replace(attempt, outcome="lost", reason="Its runner has not said how it ended.")


def _public(attempt: Attempt) -> Attempt:
    return replace(attempt, digest=None)
