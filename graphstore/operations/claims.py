"""A task's life from claim to outcome."""

from collections.abc import Iterable
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.operations import ownership
from graphstore.operations.arguments import Force, Label, Lease, TaskId, Text, Token
from graphstore.operations.definition import operation
from graphstore.results import Completion, Completions, Offer, TaskView
from graphstore.task import Task, id_order
from graphstore.transaction import Transaction

ClaimFirst = Annotated[bool, Field(description="Also claim it, if it is ready")]


@operation(writes=True)
def claim_task(
    txn: Transaction, task_id: TaskId, lease_seconds: Lease | None = None, force: Force = False
) -> TaskView:
    """Take one particular ready task. Exactly one caller gets it."""
    token = ownership.take(txn, txn.task(task_id), lease_seconds, force)
    return txn.views.briefing(task_id, token)


@operation(writes=True)
def claim_next(
    txn: Transaction,
    label: Label | None = None,
    lease_seconds: Lease | None = None,
    wait_seconds: Annotated[float, Field(ge=0, le=366 * 86_400)] = 0,
    stay: Annotated[bool, Field(description="Keep waiting after the last task finishes")] = False,
) -> Offer:
    """Take the most urgent ready task, with the results that its blockers left.

    With no task, `reason` is waiting (try again, or pass wait_seconds), stuck or finished.
    """
    # The waiting is done between attempts, outside the lock: see `graphstore.waiting`.
    task = txn.graph.queue.next_for(txn.actor, label, txn.now)
    if task is None:
        return Offer(None, txn.graph.queue.outlook(label))
    return Offer(txn.views.briefing(task.id, ownership.take(txn, task, lease_seconds)), None)


@operation(writes=True)
def heartbeat(txn: Transaction, task_id: TaskId, claim: Token | None = None) -> TaskView:
    """Say that you are still working on a task, which extends its lease."""
    task = ownership.held(txn, task_id, claim)
    # The version stays, or every heartbeat would put an open edit in conflict.
    if task.claim:
        txn.stage({task_id: replace(task, claim=replace(task.claim, seen_at=txn.now), drift=0)})
    else:
        txn.stage({task_id: replace(task, updated_at=txn.now, noticed_at=None, drift=0)})
    return txn.views.listing(task_id)


@operation(writes=True)
def complete_task(
    txn: Transaction,
    task_id: TaskId,
    result: Annotated[Text, Field(description="What the next tasks should know")] | None = None,
    claim: Token | None = None,
    claim_first: ClaimFirst = False,
    force: Force = False,
) -> Completion:
    """Finish a task that you hold. The reply lists the tasks that this made ready."""
    made_ready = _complete(txn, task_id, result, claim, claim_first, force)
    task = txn.views.detail(task_id)
    if task.status == "in_progress":
        task = replace(task, notice="Recorded. Its runner completes it when your command exits.")
    return Completion(task, _still_ready(txn, made_ready))


@operation(writes=True)
def complete_tasks(
    txn: Transaction,
    task_ids: Annotated[list[TaskId], Field(min_length=1, max_length=limits.TASKS)],
    claims: Annotated[dict[str, Token], Field(description="Tokens by task id")] | None = None,
    claim_first: ClaimFirst = False,
    force: Force = False,
) -> Completions:
    """Finish several tasks that you hold, all or none."""
    waiting, made_ready = dict.fromkeys(task_ids), []
    # Blockers first, so that a chain can be named in any order.
    stack = [i for i in reversed(waiting) if txn.graph.states.get(i) != "blocked"]
    while waiting:
        task_id = stack.pop() if stack else next(iter(waiting))
        del waiting[task_id]
        freed = _complete(txn, task_id, None, (claims or {}).get(task_id), claim_first, force)
        stack += [i for i in freed if i in waiting]
        made_ready += freed
    tasks = [txn.views.listing(task_id) for task_id in dict.fromkeys(task_ids)]
    return Completions(tasks, _still_ready(txn, made_ready))


@operation(writes=True)
def fail_task(
    txn: Transaction,
    task_id: TaskId,
    reason: Text | None = None,
    claim: Token | None = None,
    aborted: Annotated[bool, Field(description="It was interrupted")] = False,
    force: Force = False,
) -> TaskView:
    """Report that a task you hold cannot be done. Its dependants wait until it is retried."""
    task = ownership.held(txn, task_id, claim, force)
    status = "aborted" if aborted else "failed"
    txn.update(task, status=status, owner=task.owner or txn.actor, claim=None, reason=reason)
    return txn.views.detail(task_id)


@operation(writes=True)
def release_task(
    txn: Transaction, task_id: TaskId, claim: Token | None = None, force: Force = False
) -> TaskView:
    """Give back a task that you hold, so that another agent can take it."""
    task = txn.task(task_id)
    if task.status == "pending" and task.owner:
        ownership.respect_owner(txn, task, force)
    else:
        ownership.held(txn, task_id, claim, force)
    return _reopen(txn, task)


@operation(writes=True)
def retry_task(txn: Transaction, task_id: TaskId) -> TaskView:
    """Put a failed, aborted or abandoned task back in the queue."""
    task = txn.task(task_id)
    if task.status not in ("failed", "aborted", "abandoned"):
        message = (
            f"Task {task_id} is {task.status.replace('_', ' ')}. "
            "Only a failed, aborted or abandoned task can be retried."
        )
        raise TaskError("task_invalid_state", message, task_id=task_id, status=task.status)
    return _reopen(txn, task)


@operation(destructive=True)
def abandon_task(
    txn: Transaction,
    task_id: TaskId,
    reason: Text | None = None,
    claim: Token | None = None,
    force: Force = False,
) -> TaskView:
    """Give a task up for good. Its dependants stay blocked until their edges are removed."""
    task = txn.task(task_id)
    if task.finished:
        raise ownership.wrong_state(task)
    if task.status == "in_progress":
        ownership.held(txn, task_id, claim, force)
    txn.update(task, status="abandoned", claim=None, reason=reason or task.reason)
    return txn.views.detail(task_id)


def _complete(
    txn: Transaction,
    task_id: str,
    result: str | None,
    token: str | None,
    claim_first: bool,
    force: bool,
) -> list[str]:
    task = txn.task(task_id)
    # A lapsed claim is anyone's for the taking, but a token says which claim the caller means.
    forsaken = ownership.has_lapsed(txn, task) and not (token or force)
    if claim_first and (task.status == "pending" or forsaken):
        token = ownership.take(txn, task, None, force)
    task = ownership.held(txn, task_id, token, force)
    if task.claim and task.claim.attempt and not txn.forced:
        # The runner has still to verify and merge this work, so dependants must not start.
        if result is not None:
            txn.update(task, result=result, claim=replace(task.claim, reported=True))
        return []
    return conclude(txn, task, result)


def conclude(txn: Transaction, task: Task, result: str | None) -> list[str]:
    """Complete a task that the caller may act on, and return the ids that this made ready."""
    return txn.update(
        task,
        status="completed",
        owner=task.owner or txn.actor,
        claim=None,
        result=task.result if result is None else result,
        completed_at=txn.now,
    )


def _still_ready(txn: Transaction, ids: Iterable[str]) -> list[TaskView]:
    ready = txn.graph.by_state["ready"].intersection(ids)
    return [txn.views.listing(task_id) for task_id in sorted(ready, key=id_order)]


def _reopen(txn: Transaction, task: Task) -> TaskView:
    txn.update(task, status="pending", owner=None, claim=None, reason=None, started_at=None)
    return txn.views.detail(task.id)
