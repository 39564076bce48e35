"""The table of operations, each a typed method of every kind of store."""

import os
from abc import ABC, abstractmethod
from typing import Any, Self, TypeVar

from graphstore.errors import TaskError
from graphstore.live.updates import Updates
from graphstore.operations import (
    activity,
    changes,
    claims,
    editing,
    exchange,
    history,
    reading,
    recovery,
    requests,
    runners,
    runs,
    status,
)
from graphstore.operations import archive as archiving
from graphstore.operations.arguments import Redact
from graphstore.operations.batch import run_batch
from graphstore.operations.claim_tokens import ClaimTokens
from graphstore.operations.definition import Operation, Reply
from graphstore.operations.doctor import doctor
from graphstore.operations.undo import undo

R = TypeVar("R")


class Client(ABC):
    """A store as one agent sees it. It remembers that agent's claim tokens, and sends them."""

    create_task = editing.create_task
    create_tasks = editing.create_tasks
    get_task = reading.get_task
    list_tasks = reading.list_tasks
    list_ready = reading.list_ready
    update_task = editing.update_task
    delete_task = editing.delete_task

    claim_task = claims.claim_task
    claim_next = claims.claim_next
    heartbeat = claims.heartbeat
    complete_task = claims.complete_task
    complete_tasks = claims.complete_tasks
    fail_task = claims.fail_task
    release_task = claims.release_task
    hold_task = claims.hold_task
    retry_task = claims.retry_task
    retry_tasks = claims.retry_tasks
    reopen_task = claims.reopen_task
    abandon_task = claims.abandon_task

    ask_question = requests.ask_question
    answer_request = requests.answer_request
    approve_work = requests.approve_work
    request_changes = requests.request_changes
    run_batch = run_batch

    start_run = runs.start_run
    finish_run = runs.finish_run
    stop_run = runs.stop_run
    ask_permission = requests.ask_permission
    read_permission = requests.read_permission
    withdraw_permission = requests.withdraw_permission
    list_attempts = runs.list_attempts
    append_log = runs.append_log
    read_log = runs.read_log
    record_work = changes.record_work
    record_changes = changes.record_changes
    get_changes = changes.get_changes
    append_activity = activity.append_activity
    read_activity = activity.read_activity
    get_costs = activity.get_costs

    report_runner = runners.report_runner
    list_runners = runners.list_runners
    list_run_pauses = runners.list_run_pauses
    control_runner = runners.control_runner
    send_message = runners.send_message

    explain_task = reading.explain_task
    get_plan = reading.get_plan
    get_summary = reading.get_summary
    get_status = status.get_status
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
        self.claims = ClaimTokens()
        self._under_runner = bool(os.environ.get("TASKWEB_RUN") and os.environ.get("TASKWEB_CLAIM"))
        self.is_person = not self._under_runner  # Only a person's change may end a request.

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

    def without_retries(self) -> "Client":
        """The same agent, for a caller that must hear at once why a server did not answer."""
        return self

    @abstractmethod
    def follow(self) -> Updates:
        """Hear of every change, whichever program makes it."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _run(
        self, operation: Operation[..., R], arguments: dict[str, Any], key: str | None
    ) -> Reply[R]:
        """Carry out an operation whose arguments have been checked."""

    def call(self, name: str, arguments: object = None, key: str | None = None) -> Any:
        """Run an operation by name. A write sent again with the same `key` happens once."""
        return self.send(name, arguments, key).result

    def send(self, name: str, arguments: object = None, key: str | None = None) -> Reply[Any]:
        """Like `call`, but also return the write's position in history, which `undo` takes."""
        if name not in OPERATIONS:
            message = f"There is no operation {name[:50]!r}. Use one of {', '.join(OPERATIONS)}."
            raise TaskError("invalid_arguments", message)
        return self._perform(OPERATIONS[name], {} if arguments is None else arguments, key)

    def perform(self, operation: Operation[..., R], arguments: object, key: str | None = None) -> R:
        return self._perform(operation, arguments, key).result

    def _perform(
        self, operation: Operation[..., R], arguments: object, key: str | None
    ) -> Reply[R]:
        checked = self._check(operation, arguments)
        reply = self._run(operation, checked, key)
        self.claims.learn(operation, checked, reply.result)
        return reply

    def _check(self, operation: Operation[..., R], arguments: object) -> dict[str, Any]:
        checked = operation.check(arguments)
        if self._under_runner:
            checked = _as_agent_of_runner(operation, checked)
        return checked | self.claims.tokens_for(operation, checked)


def _as_agent_of_runner(operation: Operation[..., Any], checked: dict[str, Any]) -> dict[str, Any]:
    """A runner's agent is no person, and what it writes is redacted as its output is."""
    from graphstore.redaction import redact, redact_within, secrets_in

    if operation.people_only:
        message = "Only a person may do that, and this is an agent that a runner started."
        raise TaskError("forbidden", message)
    secrets = secrets_in(os.environ)
    hide = {Redact.SECRETS: redact_within, Redact.SECRETS_AND_URL_PASSWORDS: redact}
    return checked | {
        name: hide[mark](checked[name], secrets)
        for name, mark in operation.redactions.items()
        if checked.get(name)
    }


OPERATIONS: dict[str, Operation[..., Any]] = {
    name: member for name, member in vars(Client).items() if isinstance(member, Operation)
}
