"""A task's life from claim to outcome."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec.structs import replace
from pydantic import Field

from graphstore import limits
from graphstore.backends import wipes
from graphstore.graph.explain import name_ids
from graphstore.operations import ownership
from graphstore.operations.arguments import Afresh, Force, Hold, Label, Lease, TaskId, Text, Token
from graphstore.operations.briefing import brief
from graphstore.operations.definition import operation
from graphstore.results import Completion, Completions, Offer, Reopening, Tasks, TaskView
from graphstore.task import Note, Task, id_order
from graphstore.transaction import Transaction

ClaimFirst = Annotated[bool, Field(description="Also claim it, if it is ready")]
WithoutWork = Annotated[bool, Field(description="Even though its kept work is not merged")]

RETRIABLE = ("failed", "aborted", "abandoned")


@operation(writes=True, groupable=True)
def claim_task(
    txn: Transaction, task_id: TaskId, lease_seconds: Lease | None = None, force: Force = False
) -> TaskView:
    """Take one particular ready task. Exactly one caller gets it."""
    token = ownership.take(txn, txn.task(task_id), lease_seconds, force)
    return brief(txn, task_id, token)


def _is_final(offer: Offer, arguments: Mapping[str, Any]) -> bool:
    return bool(offer.task) or (offer.reason == "finished" and not arguments.get("stay"))


@operation(writes=True, groupable=True, waits_until=_is_final)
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
    require_whole_plan(txn)
    task = txn.graph.queue.next_for(txn.actor, label, txn.now)
    if task is None:
        return Offer(None, txn.graph.queue.outlook(label))
    return Offer(brief(txn, task.id, ownership.take(txn, task, lease_seconds)), None)


def require_whole_plan(txn: Transaction) -> None:
    """What a wipe has left may look finished, or offer work that is already done."""
    if wiped := txn.backend.wiped:
        raise wipes.refusal(wiped)


@operation(writes=True, groupable=True)
def heartbeat(txn: Transaction, task_id: TaskId, claim: Token | None = None) -> TaskView:
    """Say that you are still working on a task, which extends its lease."""
    task = ownership.require_held(txn, task_id, claim)
    # The version stays, or every heartbeat would put an open edit in conflict.
    if task.claim:
        txn.stage({task_id: replace(task, claim=replace(task.claim, seen_at=txn.now), drift=0)})
    else:
        heard = replace(task, updated_at=txn.now, noticed_at=None, heard_at=None, drift=0)
        txn.stage({task_id: heard})
    return txn.views.listing(task_id)


@operation(writes=True, groupable=True)
def complete_task(
    txn: Transaction,
    task_id: TaskId,
    result: Annotated[Text, Field(description="What the next tasks should know")] | None = None,
    claim: Token | None = None,
    claim_first: ClaimFirst = False,
    force: Force = False,
    without_work: WithoutWork = False,
) -> Completion:
    """Finish a task that you hold. The reply lists the tasks that this made ready."""
    made_ready = _complete(txn, task_id, result, claim, claim_first, force, without_work)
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
    without_work: WithoutWork = False,
) -> Completions:
    """Finish several tasks that you hold, all or none."""
    waiting, made_ready = dict.fromkeys(task_ids), []
    # Blockers first, so that a chain can be named in any order.
    stack = [i for i in reversed(waiting) if txn.graph.states.get(i) != "blocked"]
    while waiting:
        task_id = stack.pop() if stack else next(iter(waiting))
        del waiting[task_id]
        token = (claims or {}).get(task_id)
        freed = _complete(txn, task_id, None, token, claim_first, force, without_work)
        stack += [i for i in freed if i in waiting]
        made_ready += freed
    tasks = [txn.views.listing(task_id) for task_id in dict.fromkeys(task_ids)]
    return Completions(tasks, _still_ready(txn, made_ready))


@operation(writes=True, groupable=True)
def fail_task(
    txn: Transaction,
    task_id: TaskId,
    reason: Text | None = None,
    claim: Token | None = None,
    aborted: Annotated[bool, Field(description="It was interrupted")] = False,
    force: Force = False,
) -> TaskView:
    """Report that a task you hold cannot be done. Its dependants wait until it is retried."""
    task = ownership.require_held(txn, task_id, claim, force)
    status = "aborted" if aborted else "failed"
    if not txn.forced:
        refuse_while_requested(task)
    task = replace(task, status=status, owner=task.owner or txn.actor, reason=reason)
    txn.update(task, claim=None, request=None)
    return txn.views.detail(task_id)


@operation(writes=True, groupable=True)
def release_task(
    txn: Transaction, task_id: TaskId, claim: Token | None = None, force: Force = False
) -> TaskView:
    """Give back a task that you hold, so that another agent can take it."""
    task = txn.task(task_id)
    if task.status == "pending" and task.owner:
        ownership.respect_owner(txn, task, force)
    else:
        ownership.require_held(txn, task_id, claim, force)
    make_pending(txn, task)
    return txn.views.detail(task_id)


@operation(writes=True)
def hold_task(
    txn: Transaction,
    task_id: TaskId,
    reason: Annotated[Hold, Field(min_length=1)],
    claim: Token | None = None,
    force: Force = False,
) -> TaskView:
    """Keep a task from being handed out. One that is running or has failed is taken back first."""
    task = _to_stop(txn, task_id, claim, force)
    if task.status == "pending":
        txn.update(task, hold=reason)
    else:
        make_pending(txn, replace(task, hold=reason))
    held = txn.views.detail(task_id)
    running = txn.graph.by_state["in_progress"].intersection(txn.graph.descendants(task_id))
    if not running:
        return held
    named = name_ids(sorted(running, key=id_order))
    return with_notice(held, f"Subtasks that are in progress carry on: {named}.")


@operation(writes=True)
def retry_task(txn: Transaction, task_id: TaskId, afresh: Afresh = False) -> TaskView:
    """Put a failed, aborted or abandoned task back in the queue, with why it failed."""
    task = txn.task(task_id)
    restarting = afresh and task.work and task.status == "pending" and not task.request
    if task.status not in RETRIABLE and not restarting:
        status = task.status.replace("_", " ")
        raise task.refusal(f"is {status}. Only a failed, aborted or abandoned task can be retried")
    make_pending(txn, replace(task, work=None) if afresh else task)
    return txn.views.detail(task_id)


@operation(writes=True)
def retry_tasks(
    txn: Transaction,
    task_ids: Annotated[list[TaskId], Field(min_length=1, max_length=limits.TASKS)] | None = None,
    afresh: Afresh = False,
) -> Tasks:
    """Retry several tasks, all or none. With no ids, retry every failed and aborted task."""
    by_state = txn.graph.by_state
    ids = dict.fromkeys(task_ids or sorted(by_state["failed"] | by_state["aborted"], key=id_order))
    for task_id in ids:
        retry_task.handler(txn, task_id, afresh)
    return Tasks([txn.views.listing(task_id) for task_id in ids])


@operation(writes=True)
def reopen_task(
    txn: Transaction,
    task_id: TaskId,
    reason: Annotated[Text, Field(description="What is still to do, as a note")] | None = None,
) -> Reopening:
    """Put a completed task back in the queue. The reply names dependants that have started."""
    graph, task = txn.graph, txn.task(task_id)
    if not task.completed:
        raise task.refusal(f"is {task.status.replace('_', ' ')}, not completed")
    notes = [Note(f"Reopened: {reason}", txn.actor, txn.now, feedback=True)] if reason else []
    make_pending(txn, replace(task, completed_at=None, notes=(*task.notes, *notes)))
    later = sorted(set(graph.successors(task_id)), key=id_order)
    txn.read_set.update(later)
    started = [i for i in later if graph.tasks[i].status not in ("pending", "abandoned")]
    return Reopening(txn.views.detail(task_id), [txn.views.listing(i) for i in started])


@operation(destructive=True)
def abandon_task(
    txn: Transaction,
    task_id: TaskId,
    reason: Text | None = None,
    claim: Token | None = None,
    force: Force = False,
) -> TaskView:
    """Give a task up for good. Its dependants stay blocked until their edges are removed."""
    task = _to_stop(txn, task_id, claim, force)
    txn.update(task, status="abandoned", claim=None, request=None, reason=reason or task.reason)
    return txn.views.detail(task_id)


def _to_stop(txn: Transaction, task_id: str, token: str | None, force: bool) -> Task:
    """An unfinished task, which the caller must hold if it is in progress."""
    task = txn.task(task_id)
    if task.finished:
        raise ownership.wrong_state(task)
    if task.status == "in_progress":
        ownership.require_held(txn, task_id, token, force)
    return task


def _complete(
    txn: Transaction,
    task_id: str,
    result: str | None,
    token: str | None,
    claim_first: bool,
    force: bool,
    without_work: bool,
) -> list[str]:
    task = txn.task(task_id)
    refuse_while_requested(task)
    if task.status == "pending":
        _refuse_unmerged(task, without_work)
        task = replace(task, work=None)
    # A lapsed claim is anyone's for the taking, but a token says which claim the caller means.
    lapsed = claim_first and not (token or force) and ownership.has_lapsed(txn, task)
    if lapsed or (claim_first and task.status == "pending"):
        token = ownership.take(txn, task, None, force)
    task = ownership.require_held(txn, task_id, token, force)
    if task.claim and task.claim.attempt and not txn.forced:
        # The runner has still to verify and merge this work, so dependants must not start.
        if result is not None or not task.claim.reported:
            txn.update(task, result=result, claim=replace(task.claim, reported=True))
        return []
    _refuse_unmerged(task, without_work)
    return mark_completed(txn, task, result)


def mark_completed(txn: Transaction, task: Task, result: str | None) -> list[str]:
    """Complete a task that the caller may act on, and return the ids that this made ready."""
    return txn.update(
        task,
        status="completed",
        owner=task.owner or txn.actor,
        claim=None,
        result=task.result if result is None else result,
        completed_at=txn.now,
        work=None,
        failure=None,
    )


def _still_ready(txn: Transaction, ids: Iterable[str]) -> list[TaskView]:
    ready = txn.graph.by_state["ready"].intersection(ids)
    return [txn.views.listing(task_id) for task_id in sorted(ready, key=id_order)]


def make_pending(txn: Transaction, task: Task) -> None:
    """Make a task pending and nobody's. If it had failed, the next attempt is told why."""
    failure = task.reason if task.status == "failed" else task.failure
    task = replace(task, status="pending", owner=None, claim=None, started_at=None)
    txn.update(task, reason=None, failure=failure)


def with_notice(task: TaskView, notice: str) -> TaskView:
    return replace(task, notice=f"{task.notice} {notice}" if task.notice else notice)


def refuse_while_requested(task: Task) -> None:
    if task.request and not task.asks_permission:
        remedy = "Answer it" if task.request.kind == "question" else "Approve it or send it back"
        raise task.refusal(f"has an open {task.request.kind}. {remedy} first, as a person")


def _refuse_unmerged(task: Task, without_work: bool) -> None:
    if task.work and not without_work:
        running = "Stop its run, then have" if task.claim and task.claim.attempt else "Have"
        refusal = task.refusal(
            f"has work that is not merged, so its dependants would start without it. {running} a "
            "person approve that work, and a runner merges it. If the task was done in another "
            "way, complete it without that work (--without-work)"
        )
        refusal.details["unmerged"] = True
        raise refusal
