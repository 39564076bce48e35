"""Who may start a task, and who may act on one that is claimed."""

import os
import shlex

from msgspec.structs import replace

from graphstore import agent_names
from graphstore.errors import TaskError
from graphstore.graph import explain
from graphstore.history.entry import digest
from graphstore.task import Claim, Task
from graphstore.transaction import Transaction

_ADVICE = {
    "pending": "Claim it first.",
    "completed": "Reopen it first.",
    "failed": "Retry it first.",
    "aborted": "Retry it first.",
    "abandoned": "Retry it first.",
}


def take(
    txn: Transaction,
    task: Task,
    lease_seconds: float | None,
    force: bool = False,
    attempt: int | None = None,
    merging: bool = False,
) -> str:
    """Give the task to the caller if it can be had, and return the claim's token."""
    lapsed = has_lapsed(txn, task)
    if task.status != "pending" and not (task.status == "in_progress" and (lapsed or force)):
        raise wrong_state(task)
    if not lapsed:
        respect_owner(txn, task, force)
        txn.forced |= task.lease_expires_at is not None  # This holds even under the same name.
    txn.rely_on_readiness(task)
    # Approved work is held back from everyone but the runner that comes to merge it.
    if not txn.graph.can_start(replace(task, work=None) if merging else task):
        raise _blocked(txn, task)
    token = (_lease_mark(task.id) if lease_seconds else "") + os.urandom(12).hex()
    claim = Claim(
        txn.actor,
        digest(token),
        claimed_at=txn.now,
        seen_at=txn.now,
        lease_seconds=lease_seconds,
        replaced=task.claim.digest if task.claim else None,
        attempt=attempt,
        exclusive=True,
        served=txn.graph.pauses.serving,
    )
    started = replace(task, status="in_progress", owner=txn.actor, claim=claim, reason=None)
    txn.update(started, started_at=txn.now)
    return token


def require_held(txn: Transaction, task_id: str, token: str | None, force: bool = False) -> Task:
    """A task in progress that the caller may act on."""
    task = txn.task(task_id)
    if task.status != "in_progress":
        raise wrong_state(task)
    if refusal := _why_not_held(txn, task, token):
        _override(txn, force, refusal)
    return task


def has_lapsed(txn: Transaction, task: Task) -> bool:
    """Whether the task's lease is over, so that another may end the claim without force."""
    graph = txn.graph
    if not graph.pauses.is_overdue(task, txn.now):
        return False
    graph.pauses.allow_grace(task, lambda: graph.queue.lapsed(txn.now))
    return True


def is_lease_token(token: str, task_id: str) -> bool:
    """Whether the token came with some lease on this task, which may have ended since."""
    return token.startswith(_lease_mark(task_id))


def respect_owner(txn: Transaction, task: Task, force: bool) -> None:
    """Refuse to take a task from the agent that holds it or is assigned to it."""
    if task.status in ("pending", "in_progress") and not is_callers(txn, task):
        _override(txn, force, _not_yours(txn, task))


def wrong_state(task: Task) -> TaskError:
    if task.status == "in_progress":
        holder = task.owner or "an agent that gave no name"
        message = f"Task {task.id} is in progress, held by {holder}. Take another task."
    else:
        message = f"Task {task.id} is {task.status}. {_ADVICE[task.status]}"
    return TaskError(
        "task_invalid_state", message, task_id=task.id, status=task.status, owner=task.owner
    )


def _why_not_held(txn: Transaction, task: Task, token: str | None) -> TaskError | None:
    claim, shown = task.claim, digest(token) if token else None
    # A claim with no lease checks no token, but must still refuse the holder of an earlier lease.
    outlived = token and is_lease_token(token, task.id) and not task.lease_expires_at
    if outlived or (claim and shown and shown == claim.replaced):
        holder = task.owner or "another agent"
        message = f"Your claim on task {task.id} was lost, and {holder} has it. Stop this work."
        return TaskError("task_lease_expired", message, task_id=task.id, owner=task.owner)
    # An unnamed agent comes back from a restart under a new name, with only its token.
    if claim and shown == claim.digest and agent_names.same_user(claim.owner, txn.actor):
        return None
    if not is_callers(txn, task):
        return _not_yours(txn, task)
    # An MCP server keeps the token for its conversation, whose shell has no way to ask for it.
    if claim and claim.lease_seconds and (token or not agent_names.serves(claim.owner, txn.actor)):
        message = (
            f"Task {task.id} is leased, and {'that is not' if token else 'this needs'} its token. "
            "Pass the `claim` that came with it (--claim or TASKWEB_CLAIM on the command line)."
        )
        return TaskError("task_claim_mismatch", message, task_id=task.id)
    return None


def is_callers(txn: Transaction, task: Task) -> bool:
    """Whether the task is the caller's own, or nobody's."""
    if not task.owner or agent_names.same_agent(task.owner, txn.actor):
        return True
    shared = task.claim is not None and not task.claim.exclusive
    return shared and agent_names.is_conversation_of(txn.actor, task.owner)


def _lease_mark(task_id: str) -> str:
    return digest(task_id)[:8]


def _override(txn: Transaction, force: bool, refusal: TaskError) -> None:
    if not force:
        raise refusal
    txn.forced = True


def _not_yours(txn: Transaction, task: Task) -> TaskError:
    token = " --claim TOKEN" if task.lease_expires_at else ""
    overdue = txn.graph.pauses.is_overdue(task, txn.now)
    advice = "Its lease has ended, so claim it" if overdue else "Take another task"
    proof = f"pass --as {shlex.quote(task.owner or '')}{token} on the command line"
    if task.claim and agent_names.same_user(task.claim.owner, txn.actor):
        proof = f"give the `claim` token that came with it, or {proof}"
    return TaskError(
        "task_owner_mismatch",
        f"Task {task.id} belongs to {task.owner}, and you are {txn.actor}. {advice} or, "
        f"if it is yours, {proof}.",
        task_id=task.id,
        owner=task.owner,
    )


def _blocked(txn: Transaction, task: Task) -> TaskError:
    obstacles = list(dict.fromkeys(txn.graph.obstacles(task.id)))
    why = explain.why(txn.graph, task) or f"It waits for {explain.name_ids(obstacles)}."
    message = f"Task {task.id} cannot start yet. {why.removesuffix('.')}. Take a ready task."
    return TaskError("task_blocked", message, task_id=task.id, waiting_on=obstacles)
