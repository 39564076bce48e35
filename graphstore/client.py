"""The table of operations, each a typed method of every kind of store."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping
from typing import Any, Self, TypeVar

from graphstore.errors import TaskError
from graphstore.live.updates import Updates
from graphstore.operations import archive as archiving
from graphstore.operations import claims, editing, exchange, history, reading, recovery, runs
from graphstore.operations.definition import Operation, digest
from graphstore.operations.doctor import doctor
from graphstore.operations.undo import undo
from graphstore.results import Completion, Completions, Offer, TaskView, Undo

R = TypeVar("R")


class Client(ABC):
    """A store as one agent sees it. It remembers that agent's claim tokens, and sends them."""

    create_task = editing.create_task
    create_tasks = editing.create_tasks
    get_task = reading.get_task
    list_tasks = reading.list_tasks
    update_task = editing.update_task
    delete_task = editing.delete_task

    claim_task = claims.claim_task
    claim_next = claims.claim_next
    heartbeat = claims.heartbeat
    complete_task = claims.complete_task
    complete_tasks = claims.complete_tasks
    fail_task = claims.fail_task
    release_task = claims.release_task
    retry_task = claims.retry_task
    abandon_task = claims.abandon_task

    start_run = runs.start_run
    finish_run = runs.finish_run
    stop_run = runs.stop_run
    list_attempts = runs.list_attempts
    append_log = runs.append_log
    read_log = runs.read_log

    explain_task = reading.explain_task
    get_plan = reading.get_plan
    get_summary = reading.get_summary
    get_graph = history.get_graph
    get_history = history.get_history
    undo = undo

    import_tasks = exchange.import_tasks
    verify_import = exchange.verify_import
    list_imports = exchange.list_imports
    export_tasks = exchange.export_tasks

    snapshot = recovery.snapshot
    list_snapshots = recovery.list_snapshots
    restore = recovery.restore
    archive = archiving.archive
    list_archived = archiving.list_archived
    unarchive = archiving.unarchive
    doctor = doctor

    def __init__(self, agent: str) -> None:
        if not 0 < len(agent.strip()) <= 200 or not agent.isprintable():
            message = f"An agent's name is 1 to 200 printable characters, not {agent[:50]!r}."
            raise TaskError("invalid_arguments", message)
        self.agent = agent.strip()
        self.claims: dict[str, str] = {}  # tokens by task id
        self._spent: deque[str] = deque(maxlen=1000)  # an undo may bring their claims back

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    @abstractmethod
    def location(self) -> str:
        """The folder or the URL, without any secret."""

    @abstractmethod
    def acting_as(self, agent: str) -> "Client":
        """The same store, sharing its memory and connections, for another agent."""

    @abstractmethod
    def follow(self) -> Updates:
        """Hear of every change, whichever program makes it."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _run(self, operation: Operation[..., R], arguments: dict[str, Any], key: str | None) -> R:
        """Carry out an operation whose arguments have been checked."""

    def call(self, name: str, arguments: object = None, key: str | None = None) -> Any:
        """Run an operation by name. A write sent again with the same `key` happens once."""
        if name not in OPERATIONS:
            message = f"There is no operation {name[:50]!r}. Use one of {', '.join(OPERATIONS)}."
            raise TaskError("invalid_arguments", message)
        return self.perform(OPERATIONS[name], {} if arguments is None else arguments, key)

    def perform(self, operation: Operation[..., R], arguments: object, key: str | None = None) -> R:
        checked = operation.check(arguments)
        named = [i for i in checked.get("task_ids") or [checked.get("task_id")] if i in self.claims]
        tokens = self._tokens(operation, checked, named) if named else {}
        result = self._run(operation, checked | tokens, key)
        if tokens and operation is not claims.heartbeat:
            ended = set(named) - _still_held(result)
            self._spent.extend(filter(None, [self.claims.pop(task_id, None) for task_id in ended]))
        if isinstance(result, Undo):
            self._revive_claims(result)
        self.remember_claim(result)
        return result

    def remember_claim(self, result: object) -> None:
        task = result.task if isinstance(result, Offer) else result
        if isinstance(task, TaskView) and task.claim:
            self.claims[task.id] = task.claim

    def _revive_claims(self, undone: Undo) -> None:
        spent = {digest(token): token for token in self._spent.copy()}
        for change in undone.changes:
            claim = (change.after or {}).get("claim")
            if claim and claim["digest"] in spent:
                self.claims[change.id] = spent[claim["digest"]]

    def _tokens(
        self, operation: Operation[..., R], given: Mapping[str, Any], ids: list[str]
    ) -> dict[str, Any]:
        known = {task_id: self.claims.get(task_id) for task_id in ids}
        if "claim" in operation.signature.parameters:
            return {"claim": given.get("claim") or known[ids[0]]}
        if "claims" in operation.signature.parameters:
            return {"claims": known | (given.get("claims") or {})}
        return {}


def _still_held(result: object) -> set[str]:
    """A task that a runner holds stays in progress when its agent completes it."""
    if not isinstance(result, Completion | Completions):
        return set()
    tasks = [result.task] if isinstance(result, Completion) else result.tasks
    return {task.id for task in tasks if task.status == "in_progress"}


OPERATIONS: dict[str, Operation[..., Any]] = {
    name: member for name, member in vars(Client).items() if isinstance(member, Operation)
}
