"""What a runner asks of the store, and what people ask about its runs."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace
from pydantic import Field

from graphstore import limits
from graphstore.display.failures import gist
from graphstore.display.text import cut
from graphstore.errors import TaskError
from graphstore.history.entry import digest
from graphstore.operations import claims, ownership
from graphstore.operations.arguments import (
    Force,
    Label,
    Lease,
    Position,
    Redact,
    Reference,
    TaskId,
    Text,
    Token,
)
from graphstore.operations.briefing import brief
from graphstore.operations.definition import operation
from graphstore.records.attempts import (
    HEAD_BYTES,
    TAIL_BYTES,
    Assignment,
    Attempt,
    AttemptFiles,
    Attempts,
    Log,
    Outcome,
    Tail,
)
from graphstore.records.runners import RUNNER_ID_PATTERN, RunnerFiles
from graphstore.results import TaskView
from graphstore.task import Request, Task, Work
from graphstore.transaction import Transaction
from graphstore.views import CLIP

Ids = Annotated[Sequence[Reference], Field(max_length=limits.TASKS)]
AttemptNumber = Annotated[int, Field(ge=1, le=10**9, description="The attempt's number")]
NumberOrLatest = Annotated[AttemptNumber, Field(description="By default, the latest")]
RunningNumber = Annotated[AttemptNumber, Field(description="Only if this attempt is running")]
Offset = Annotated[int, Field(ge=0, le=HEAD_BYTES, description="In bytes")]
Interrupted = Annotated[bool, Field(description="For runners: the next run resumes it if aborted")]

_SLACK = 2_000  # bytes that a task needs for its next claim, and for where its work is
_RESULT_CUT = "Its result was cut, because a task holds at most 1 MiB. The log has the rest."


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
    worktrees: Annotated[bool, Field(description="It can go on from kept work, and merge")] = False,
) -> Assignment:
    """For runners: claim a ready task that only finish_run completes, and open an attempt."""
    claims.require_whole_plan(txn)
    if retry:
        claims.retry_task.handler(txn, retry)
    task = txn.task(retry) if retry else _choose(txn, label, among, skip, oldest, worktrees)
    if task is None:
        return Assignment(None)
    files = AttemptFiles(txn, task.id)
    earlier = files.attempts()
    number = max(earlier, default=0) + 1
    previous = earlier.get(number - 1)
    # An attempt whose claim has lapsed is lost. One that gave its task back is still ending.
    if previous and task.claim and task.claim.digest == previous.digest:
        previous = replace(previous, outcome="lost")
    if worktrees:
        task = replace(task, work=task.work or Work(number))
    token = ownership.take(txn, task, lease_seconds, attempt=number, merging=worktrees)
    attempt = Attempt(number, txn.actor, txn.now, "running", runner=runner, work=task.work)
    attempt = replace(attempt, digest=digest(token), task_created_at=task.created_at)
    txn.before_commit += [files.reserve_room, lambda: files.record(attempt)]
    previous = previous and _public(*files.with_usage(previous))
    return Assignment(brief(txn, task.id, token), number, previous)


@operation(writes=True)
def finish_run(
    txn: Transaction,
    task_id: TaskId,
    attempt: AttemptNumber,
    claim: Token,
    outcome: Literal["completed", "failed", "aborted", "question", "review"],
    result: Annotated[Text, Field(description="Unless the agent recorded its own")] | None = None,
    reason: Annotated[Text, Field(description="Or the question, or what to review")] | None = None,
    make_room: Annotated[bool, Field(description="The disk is full: give up the log")] = False,
    interrupted: Interrupted = False,
) -> Attempt:
    """For runners: end an attempt. The reply has the outcome that stands, and is safe to repeat.

    A question or a review leaves the task waiting for a person, as does the agent's own question.
    """
    txn.read_set.add(task_id)
    # After a wipe, the outcome waits for the task to come back.
    task = txn.find(task_id) if txn.backend.wiped else txn.graph.tasks.get(task_id)
    if make_room:
        own_attempt(txn, task_id, attempt, claim)
        AttemptFiles(txn, task_id).make_room(attempt)
    if not (task and task.claim and task.claim.digest == digest(claim)):
        known = own_attempt(txn, task_id, attempt, claim)
        if known.ended_at:
            return _public(*AttemptFiles(txn, task_id).with_usage(known))
        return _end(txn, task_id, known, *_lost_outcome(task))
    ending, task = _current(txn, task), ownership.require_held(txn, task_id, claim)
    if ending.asked:
        return _leave_asked(txn, task, ending)
    if outcome == "aborted":
        ending = replace(ending, interrupted=interrupted)
        if result is not None and ending.result is None and ending.work:
            # The command succeeded, but no commit that was recorded has all of its work.
            work = replace(ending.work, commit=None)
            ending = replace(ending, result=result_of(task, result), work=work)
    if outcome == "failed":  # What goes back to the agent needs a new approval.
        task = replace(_unapproved(task), failure=None)
    if outcome in ("failed", "aborted"):
        txn.update(task, status=outcome, claim=None, reason=_fit(task, reason))
        return _end(txn, task_id, ending, outcome, reason)
    result = result_of(task, result or None)
    task = replace(task, result=None, failure=None)  # These may be an earlier attempt's.
    if outcome == "completed":
        stored = _fit(task, result)
        claims.mark_completed(txn, task, stored)
        return _end(txn, task_id, ending, outcome, reason if stored == result else _RESULT_CUT)
    text = (reason or f"It waits for a {outcome}.")[: limits.MESSAGE_LENGTH]
    task = replace(_unapproved(task), request=Request(outcome, text, txn.actor, txn.now))
    claims.make_pending(txn, replace(task, result=_fit(task, result)))
    return _end(txn, task_id, ending, "waiting", text)


@operation(writes=True)
def stop_run(
    txn: Transaction,
    task_id: TaskId,
    reason: Text | None = None,
    attempt: RunningNumber | None = None,
    force: Force = False,
    interrupted: Interrupted = False,
) -> TaskView:
    """Stop the command that a runner has started on a task. It stays aborted until retried."""
    task = txn.task(task_id)
    running = task.claim.attempt if task.claim else None
    if not running or attempt not in (None, running):
        which = f"Attempt {attempt} at task" if attempt else "Task"
        message = f"{which} {task_id} is not being run by a runner, so there is nothing to stop."
        raise TaskError("task_invalid_state", message, task_id=task_id, status=task.status)
    ownership.respect_owner(txn, task, force)
    if task.request and not task.asks_permission:  # Stopping does not answer its question.
        _leave_asked(txn, task, _current(txn, task))
        return txn.views.detail(task_id)
    reason = reason or f"Stopped by {txn.actor}."
    _end(txn, task_id, replace(_current(txn, task), interrupted=interrupted), "aborted", reason)
    return claims.fail_task.handler(txn, task_id, reason, aborted=True, force=True)


@operation(lenient=True)
def list_attempts(txn: Transaction, task_id: TaskId) -> Attempts:
    """Each time that a runner has run its command on a task, oldest first."""
    task, files = txn.find(task_id), AttemptFiles(txn, task_id)
    attempts = files.with_usage(*files.attempts().values())
    return Attempts([_public(_as_it_stands(txn, one, task)) for one in attempts])


@operation(lenient=True)
def read_log(
    txn: Transaction,
    task_id: TaskId,
    attempt: NumberOrLatest | None = None,
    offset: Offset = 0,
) -> Log:
    """What a runner's command printed. To follow it, ask again with the reply's offset."""
    found, files = find_attempt(txn, task_id, attempt), AttemptFiles(txn, task_id)
    data = files.head(found.number, offset)
    text = data.decode(errors="replace")
    return Log(text, offset + len(data), found.outcome == "running", files.tail(found.number))


# It takes an editor's rights, but changes no task: so no lock, and no line in the journal.
@operation(writes_if=lambda arguments: False, lenient=True)
def append_log(
    txn: Transaction,
    task_id: TaskId,
    attempt: AttemptNumber,
    claim: Token,
    offset: Offset = 0,
    text: Annotated[str, Field(max_length=HEAD_BYTES), Redact.SECRETS_AND_URL_PASSWORDS] = "",
    tail: Annotated[str, Field(max_length=TAIL_BYTES, description="Replaces the log's end")] = "",
    omitted: Annotated[Position, Field(description="Bytes dropped before the tail")] = 0,
) -> Attempt:
    """For runners: add to an attempt's log. Text at an offset already written is skipped."""
    known, data = own_attempt(txn, task_id, attempt, claim), text.encode()
    if offset + len(data) > HEAD_BYTES or len(tail.encode()) > TAIL_BYTES:
        message = f"A log keeps its first {HEAD_BYTES:,} bytes and its last {TAIL_BYTES:,}."
        raise TaskError("invalid_arguments", message)
    AttemptFiles(txn, task_id).extend_log(attempt, offset, data, Tail(tail, omitted))
    return _public(known)


def _choose(
    txn: Transaction, label: str | None, among: Ids | None, skip: Ids, oldest: bool, worktrees: bool
) -> Task | None:
    queue, chosen = txn.graph.queue, among and set(among)

    def allowed(task: Task) -> bool:
        # Without worktrees, completing a task that has kept work would leave that work out.
        fitting = (label is None or label in task.labels) and (worktrees or not task.work)
        return fitting and task.id not in skip and (chosen is None or task.id in chosen)

    def first(tasks: Iterable[Task]) -> Task | None:
        return min(tasks, key=lambda task: queue.run_rank(task, oldest), default=None)

    if approved := first(filter(allowed, _to_merge(txn))):
        return approved
    if among is None and not oldest:
        best = queue.next_for(txn.actor, label, txn.now)
        if best is None or allowed(best):
            return best
    return first(filter(allowed, _available(txn)))


def _available(txn: Transaction) -> Iterable[Task]:
    graph = txn.graph
    ready = (graph.tasks[task_id] for task_id in graph.by_state["ready"])
    yield from (task for task in ready if task.owner in (None, txn.actor))
    yield from graph.queue.lapsed(txn.now)


def _to_merge(txn: Transaction) -> Iterable[Task]:
    graph = txn.graph
    for task in (graph.tasks[task_id] for task_id in graph.approved):
        unclaimed = task.status == "pending" and task.owner in (None, txn.actor)
        free = not task.damage and (unclaimed or ownership.has_lapsed(txn, task))
        if free and graph.can_start(replace(task, work=None)):
            yield task


def _leave_asked(txn: Transaction, task: Task, attempt: Attempt) -> Attempt:
    claims.make_pending(txn, _unapproved(task))
    question = task.request.text if task.request else "Its question has been answered."
    return _end(txn, task.id, attempt, "waiting", question)


def _unapproved(task: Task) -> Task:
    return replace(task, work=task.work and replace(task.work, approved=False))


def _fit(task: Task, text: str | None) -> str | None:
    """As much of a text as the task has room for, since no text is worth losing the outcome."""
    room = limits.TASK_BYTES - len(msgspec.json.encode(task)) - _SLACK
    if text is None or len(msgspec.json.encode(text)) <= room:
        return text
    length = bisect_right(range(len(text)), room, key=lambda n: len(msgspec.json.encode(text[:n])))
    return cut(text, length) if length > 1 else None


def result_of(task: Task, output: str | None) -> str | None:
    """A result that the agent recorded, or that a person approved, stands before the output."""
    reported = task.claim and task.claim.reported
    return task.result if (task.awaits_merge or reported) and task.result else output


def find_attempt(txn: Transaction, task_id: str, number: int | None) -> Attempt:
    """An attempt as it stands, and by default the latest."""
    task, attempts = txn.find(task_id), AttemptFiles(txn, task_id).attempts()
    found = attempts.get(number or max(attempts, default=0))
    if found is None:
        known = f"Its attempts go up to {max(attempts)}." if attempts else "No runner has run it."
        raise TaskError("invalid_arguments", f"Task {task_id} has no such log. {known}")
    return _as_it_stands(txn, found, task)


def refuse_if_read_only(txn: Transaction) -> None:
    """The engine checks this only for calls that take the lock."""
    if txn.backend.read_only:
        raise TaskError("task_storage_error", "This store is open read-only.", errno="EROFS")


def own_attempt(txn: Transaction, task_id: str, number: int, token: str) -> Attempt:
    """The attempt that this token may write to, even after its claim has ended."""
    refuse_if_read_only(txn)
    if (known := AttemptFiles(txn, task_id).attempt_of(number, token)) is None:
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
    known = AttemptFiles(txn, task.id).attempts().get(rebuilt.number, rebuilt)
    return replace(known, digest=claim.digest, reported=claim.reported, asked=claim.asked)


def _lost_outcome(task: Task | None) -> tuple[Outcome, str | None]:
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
    files = AttemptFiles(txn, task_id)
    txn.before_commit.append(lambda: files.record(ended))
    return _public(*files.with_usage(ended))


def _as_it_stands(txn: Transaction, attempt: Attempt, task: Task) -> Attempt:
    # An attempt's end is recorded before its task's, and a runner can die between the two.
    if (claim := task.claim) and claim.digest == attempt.digest:
        running = replace(attempt, outcome="running", ended_at=None, reason=None, interrupted=None)
        if txn.graph.pauses.is_overdue(task, txn.now) or _has_silent_runner(txn, attempt):
            running = replace(running, outcome="lost", reason="Its runner has gone silent.")
        return replace(running, reported=claim.reported, asked=claim.asked)
    if attempt.ended_at:
        return attempt
    return replace(attempt, outcome="lost", reason="Its runner has not said how it ended.")


def _has_silent_runner(txn: Transaction, attempt: Attempt) -> bool:
    """A runner's record lapses long before a lease. One that has made no record may be alive."""
    if not re.fullmatch(RUNNER_ID_PATTERN, runner := attempt.runner or ""):
        return False
    files = RunnerFiles(txn.backend.blobs, txn.now)
    return (record := files.get(runner)) is not None and not files.is_alive(record)


def _public(attempt: Attempt) -> Attempt:
    judged = attempt.outcome in ("completed", "failed", "waiting")
    result = None if judged else attempt.result
    short = attempt.reason and gist(attempt.reason)
    if attempt.reason and attempt.outcome == "waiting":  # A question is read from its start.
        short = cut(attempt.reason.partition("\n")[0], CLIP)
    return replace(attempt, digest=None, task_created_at=None, result=result, gist=short)
