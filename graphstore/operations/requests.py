"""Waiting for a person: questions, permissions, reviews, and what the person decides."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace
from pydantic import Field, StringConstraints

from graphstore import agent_names, limits
from graphstore.errors import TaskError
from graphstore.operations import claims, ownership
from graphstore.operations.arguments import Afresh, Label, Redact, TaskId, Token, Version
from graphstore.operations.definition import operation
from graphstore.results import TaskView
from graphstore.task import Decision, Note, Request, Task
from graphstore.transaction import Transaction

Message = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.MESSAGE_LENGTH),
    Redact.SECRETS_AND_URL_PASSWORDS,
]
Choices = Annotated[
    tuple[Label, ...], Field(max_length=20, description="Answers to pick from"), Redact.SECRETS
]

ALLOW_ONCE, ALLOW_FOR_RUN, REFUSE = PERMISSION_CHOICES = "Allow once", "Allow for the run", "Refuse"


class PermissionState(Struct, frozen=True):
    """A request that neither waits nor has a decision was withdrawn, or was never made."""

    waiting: bool
    decision: Decision | None = None


@operation(writes=True)
def ask_question(
    txn: Transaction,
    task_id: TaskId,
    text: Message,
    choices: Choices = (),
    claim: Token | None = None,
) -> TaskView:
    """Ask a person about a task that you hold, and give it up until they answer."""
    task = ownership.require_held(txn, task_id, claim)
    claims.refuse_while_requested(task)
    task = replace(task, request=Request("question", text, txn.actor, txn.now, choices))
    if task.claim and task.claim.attempt:
        # The runner keeps the claim until it has put the agent's work away.
        txn.update(task, claim=replace(task.claim, asked=True))
        notice = "Asked. Stop now: your work is kept, and goes on once a person has answered."
    else:
        claims.make_pending(txn, task)
        notice = "Asked. Take another task: whoever takes this one next gets the answer."
    return replace(txn.views.detail(task_id), notice=notice)


@operation(writes=True)
def ask_permission(txn: Transaction, task_id: TaskId, text: Message, claim: Token) -> TaskView:
    """For runners: ask a person whether the agent may do something. It keeps its claim, and waits.

    This replaces an earlier permission request, and ends with the claim.
    """
    task = ownership.require_held(txn, task_id, claim)
    if not (task.claim and task.claim.attempt):
        raise task.refusal("is not held by a runner, so no agent would hear the answer")
    claims.refuse_while_requested(task)
    request = Request("permission", text, txn.actor, txn.now, PERMISSION_CHOICES)
    txn.update(task, request=request, claim=replace(task.claim, decision=None))
    return txn.views.detail(task_id)


@operation()
def read_permission(txn: Transaction, task_id: TaskId, claim: Token) -> PermissionState:
    """For runners: what has become of the latest permission request."""
    task = ownership.require_held(txn, task_id, claim)
    return PermissionState(task.asks_permission, task.claim.decision if task.claim else None)


@operation(writes=True)
def withdraw_permission(txn: Transaction, task_id: TaskId, claim: Token) -> TaskView:
    """For runners: take back a permission request whose answer is no longer needed."""
    task = ownership.require_held(txn, task_id, claim)
    if task.asks_permission:
        txn.update(task, request=None)
    return txn.views.detail(task_id)


@operation(writes=True, people_only=True)
def answer_request(
    txn: Transaction, task_id: TaskId, text: Message, version: Version | None = None
) -> TaskView:
    """Answer a task's question, or decide its permission request with one of the choices.

    Whoever takes the task next gets a question and its answer as a note.
    """
    task = _to_decide(txn, task_id, version)
    request = txn.graph.request_of(task)
    if request is None:
        raise task.refusal("has no open question or permission request. Leave a note instead")
    if request.kind == "review":
        raise task.refusal("waits for a review, not an answer. Approve it, or send it back")
    if request.kind == "permission":
        return _decide_permission(txn, task, request, text)
    notes = _noted(txn, task, f"Answer: {text}")
    txn.update(task, request=None, notes=notes)
    return txn.views.detail(task_id)


@operation(writes=True, people_only=True)
def approve_work(txn: Transaction, task_id: TaskId, version: Version | None = None) -> TaskView:
    """Accept a task's work as it is. A runner then checks and merges it, without the agent.

    A task that has nothing to merge is completed at once.
    """
    task = _with_work_to_judge(txn, task_id, version)
    if task.work is None:
        txn.rely_on_readiness(task)
        if txn.graph.has_obstacles(task):
            raise task.refusal("waits for other tasks, so it cannot be completed yet")
        claims.mark_completed(txn, replace(task, request=None), None)
    elif task.work.approved and task.status == "pending" and not task.request:
        raise task.refusal("is already approved, and waits for a runner to merge it")
    else:
        claims.make_pending(
            txn, replace(task, request=None, work=replace(task.work, approved=True))
        )
    return txn.views.detail(task_id)


@operation(writes=True, people_only=True)
def request_changes(
    txn: Transaction,
    task_id: TaskId,
    text: Message,
    afresh: Afresh = False,
    version: Version | None = None,
) -> TaskView:
    """Send a task's work back. The agent goes on from that work, with your text as a note."""
    task = _with_work_to_judge(txn, task_id, version)
    work = replace(task.work, approved=False) if task.work and not afresh else None
    notes = _noted(txn, task, f"Changes requested: {text}")
    # Work is also aborted by a check that fails without it, and the agent needs that output.
    task = replace(task, failure=task.reason or task.failure)
    claims.make_pending(txn, replace(task, request=None, work=work, notes=notes, result=None))
    return txn.views.detail(task_id)


def _decide_permission(txn: Transaction, task: Task, request: Request, text: str) -> TaskView:
    choice = next((one for one in request.choices if one.casefold() == text.casefold()), None)
    if choice is None:
        choices = ", ".join(f'"{one}"' for one in request.choices)
        message = f"Task {task.id} asks for a permission. Answer with one of {choices}."
        raise TaskError("invalid_arguments", message, task_id=task.id)
    claim = task.claim and replace(task.claim, decision=Decision(choice, txn.actor))
    txn.update(task, request=None, claim=claim)
    return claims.with_notice(txn.views.detail(task.id), f"{choice}: {request.text}")


def _to_decide(txn: Transaction, task_id: str, version: int | None) -> Task:
    task = txn.task(task_id, version)
    if task.request and agent_names.same_agent(task.request.asked_by, txn.actor):
        message = (
            f"The {task.request.kind} on task {task_id} comes from {txn.actor}, and nobody "
            "answers their own request. Someone else must, under their own name."
        )
        raise TaskError("task_owner_mismatch", message, task_id=task_id, owner=txn.actor)
    return task


def _with_work_to_judge(txn: Transaction, task_id: str, version: int | None) -> Task:
    task = _to_decide(txn, task_id, version)
    if task.status == "in_progress" and not ownership.has_lapsed(txn, task):
        raise task.refusal(f"is still with {task.owner}. Wait until that attempt has ended")
    if task.completed or not (txn.graph.request_of(task) or task.work):
        raise task.refusal("has no work that waits for a review")
    return task


def _noted(txn: Transaction, task: Task, reply: str) -> tuple[Note, ...]:
    """One note holds a question and its reply, so that no reader gets one without the other."""
    request = task.request
    if request and request.kind == "question":
        reply = f"Question from {request.asked_by}: {request.text}\n\n{reply}"
    return (*task.notes, Note(reply, txn.actor, txn.now, feedback=True))
