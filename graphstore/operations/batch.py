"""Several operations as one commit, which is how a person acts on a selection of tasks."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired

from msgspec.structs import replace
from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.graph.explain import name_ids
from graphstore.operations import claims, editing, requests
from graphstore.operations.arguments import TakeFrom, TaskId
from graphstore.operations.definition import Operation, operation
from graphstore.results import Completion, Reopening, Result, TaskView
from graphstore.transaction import Transaction

_ON_ONE_TASK: tuple[Operation[..., Any], ...] = (
    editing.update_task,
    editing.delete_task,
    claims.claim_task,
    claims.complete_task,
    claims.fail_task,
    claims.release_task,
    claims.hold_task,
    claims.retry_task,
    claims.reopen_task,
    claims.abandon_task,
    requests.ask_question,
    requests.answer_request,
    requests.approve_work,
    requests.request_changes,
)
STEP_OPERATIONS = {each.name: each for each in _ON_ONE_TASK}

_SOMEONE_ELSES = ("task_owner_mismatch", "task_claim_mismatch")


@with_config(ConfigDict(extra="forbid"))
class BatchStep(TypedDict):
    operation: Literal[tuple(STEP_OPERATIONS)]  # type: ignore[valid-type]
    task_id: TaskId
    arguments: NotRequired[Annotated[dict[str, Any], Field(description="Its other arguments")]]


class BatchOutcome(Result, frozen=True):
    """Each step's task without its long text, and the tasks that have built on a reopened one."""

    tasks: list[TaskView]
    started: list[TaskView]


def _shared_operation(arguments: Mapping[str, Any]) -> str | None:
    names: set[str] = {step["operation"] for step in arguments["steps"]}
    return names.pop() if len(names) == 1 else None


@operation(destructive=True, people_only=True, recorded_as=_shared_operation)
def run_batch(
    txn: Transaction,
    steps: Annotated[list[BatchStep], Field(min_length=1, max_length=limits.TASKS)],
    take_from: TakeFrom | None = None,
) -> BatchOutcome:
    """Run operations on single tasks, in order, as one commit: all or none, and undone as one.

    If others hold some of the tasks, the refusal lists every one of them in `owners`. Send that
    back as `take_from` to override those owners, and nobody who has taken a task since.
    """
    results, owners, forced = [], dict[str, str | None](), False
    for chosen, arguments in [_checked(txn, step) for step in steps]:
        txn.forced = False  # A handler reads this as being about its own task.
        try:
            result = chosen.handler(txn, **arguments)
        except TaskError as error:
            if error.code not in _SOMEONE_ELSES or "force" not in chosen.signature.parameters:
                raise
            task = txn.task(arguments["task_id"])
            owners[task.id] = task.owner
            result = chosen.handler(txn, **arguments | {"force": True})
        results.append(result)
        forced |= txn.forced
    if not owners.items() <= (take_from or {}).items():
        raise _belong_to_others(owners)
    txn.forced = forced
    return BatchOutcome([_task_of(txn, result) for result in results], _started(txn, results))


def _checked(txn: Transaction, step: BatchStep) -> tuple[Operation[..., Any], dict[str, Any]]:
    chosen, task_id = STEP_OPERATIONS[step["operation"]], step["task_id"]
    if chosen.name in txn.withheld:
        raise TaskError("forbidden", f"Only a person may run {chosen.name}. Tell the user.")
    return chosen, chosen.check(step.get("arguments", {}) | {"task_id": task_id})


def _belong_to_others(owners: dict[str, str | None]) -> TaskError:
    named = [f"{task_id} ({owner or 'no name'})" for task_id, owner in owners.items()]
    message = f"Nothing was changed, because others hold these tasks: {name_ids(named)}."
    return TaskError("task_owner_mismatch", message, owners=owners)


def _task_of(txn: Transaction, result: TaskView | Completion | Reopening) -> TaskView:
    task = result if isinstance(result, TaskView) else result.task
    # The long text of a thousand tasks would swell the reply, and the journal that keeps it.
    shown = txn.views.card(task.id) if task.id in txn.graph.tasks else task
    return replace(shown, claim=task.claim, notice=task.notice)


def _started(txn: Transaction, results: list[Any]) -> list[TaskView]:
    """A dependant that a later step has reopened too no longer builds on anything."""
    reopenings = [result for result in results if isinstance(result, Reopening)]
    started = {task.id: task for reopening in reopenings for task in reopening.started}
    now = txn.graph.tasks
    return [task for i, task in started.items() if i in now and now[i].status == task.status]
