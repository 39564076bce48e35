"""The tokens of one agent's claims, kept so that it need not pass them back."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from graphstore.history.entry import digest
from graphstore.operations.claims import heartbeat
from graphstore.operations.definition import Operation
from graphstore.results import Completion, Completions, Offer, TaskView, Undo


class ClaimTokens(dict[str, str]):
    """Tokens by task id."""

    def __init__(self) -> None:
        self._spent: deque[str] = deque(maxlen=1000)  # An undo may bring their claims back.

    def tokens_for(
        self, operation: Operation[..., Any], checked: Mapping[str, Any]
    ) -> dict[str, Any]:
        """The arguments to add. A token that the caller gave stands."""
        known = {task_id: self.get(task_id) for task_id in named_tasks(checked) if task_id in self}
        if known and "claim" in operation.signature.parameters:
            return {"claim": checked.get("claim") or known[checked["task_id"]]}
        if known and "claims" in operation.signature.parameters:
            return {"claims": known | (checked.get("claims") or {})}
        return {}

    def learn(
        self, operation: Operation[..., Any], sent: Mapping[str, Any], result: object
    ) -> None:
        """Keep the tokens that a call has brought, and put away those that it has used up."""
        if (sent.get("claim") or sent.get("claims")) and operation is not heartbeat:
            ended = set(named_tasks(sent)) - _still_held(result)
            self._spent.extend(filter(None, [self.pop(task_id, None) for task_id in ended]))
        if isinstance(result, Undo):
            self._revive(result)
        self.keep(result)

    def keep(self, result: object) -> TaskView | None:
        """If a task has just been claimed, keep its token and return it."""
        task = result.task if isinstance(result, Offer) else result
        if not (isinstance(task, TaskView) and task.claim):
            return None
        self[task.id] = task.claim
        return task

    def _revive(self, undone: Undo) -> None:
        spent = {digest(token): token for token in self._spent.copy()}
        for change in undone.changes:
            claim = (change.after or {}).get("claim")
            if claim and claim["digest"] in spent:
                self[change.id] = spent[claim["digest"]]


def named_tasks(arguments: Mapping[str, Any]) -> list[str]:
    return arguments.get("task_ids") or [arguments.get("task_id") or ""]


def _still_held(result: object) -> set[str]:
    """A task that a runner holds stays in progress when its agent completes it or asks."""
    if isinstance(result, TaskView) and result.request and result.status == "in_progress":
        return {result.id}
    if not isinstance(result, Completion | Completions):
        return set()
    tasks = [result.task] if isinstance(result, Completion) else result.tasks
    return {task.id for task in tasks if task.status == "in_progress"}
