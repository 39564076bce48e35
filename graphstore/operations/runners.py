"""Seeing the runners of a store, and telling them what to do. No request names a command."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from graphstore.backends import wipes
from graphstore.errors import TaskError
from graphstore.operations.arguments import Position, TaskId
from graphstore.operations.definition import operation, reused_key_error
from graphstore.operations.requests import Message
from graphstore.operations.runs import RunningNumber, refuse_if_read_only
from graphstore.operations.struct_argument import StructArgument
from graphstore.records.attempts import AttemptFiles
from graphstore.records.runners import (
    MOST_JOBS,
    RUNNER_ID_PATTERN,
    Action,
    Instruction,
    Instructions,
    RunnerFiles,
    RunnerRecord,
    Runners,
    RunPauses,
)
from graphstore.transaction import Transaction

RunnerId = Annotated[str, Field(pattern=RUNNER_ID_PATTERN, description="As list_runners gives it")]
JobCount = Annotated[int, Field(ge=1, le=MOST_JOBS, description="For the action `jobs`")]

REFRESH_MS = 4_000  # A record that has not changed is written again this often.


@operation(lenient=True)
def list_runners(txn: Transaction) -> Runners:
    """The runners at work on this store, with what each of their jobs is doing now."""
    return Runners(_files(txn).alive())


@operation(lenient=True)
def list_run_pauses(txn: Transaction, offset: Position = 0) -> RunPauses:
    """Each time that a runner was paused, or stopped starting tasks by itself, oldest first."""
    return _files(txn).pauses(offset)


@operation(writes=True, people_only=True, lenient=True)
def control_runner(
    txn: Transaction, runner: RunnerId, action: Action, jobs: JobCount | None = None
) -> Instruction:
    """Pause or resume a runner, have it finish its jobs and end, or set its job count.

    Running jobs always go on. The runner obeys within a second, and list_runners then shows it.
    """
    _require_person(txn, control_runner.name)
    if (jobs is None) == (action == "jobs"):
        raise TaskError("invalid_arguments", "Give `jobs` with the action `jobs`, and only then.")
    asked = Instruction(runner, action, txn.actor, txn.now, jobs, key=txn.key)
    if earlier := _sent_before(txn, asked):
        return earlier
    record = _alive(txn, runner)
    if jobs and jobs > record.max_job_count:
        message = (
            f"That runner was started with a job count of {record.max_job_count}, and cannot go "
            "above it. Start another runner for more."
        )
        raise TaskError("invalid_arguments", message, max_job_count=record.max_job_count)
    if action == "resume" and not record.can_resume:
        raise TaskError("task_invalid_state", f"That runner cannot go on. {record.why}")
    return _send(txn, asked)


@operation(writes=True, people_only=True)
def send_message(
    txn: Transaction,
    task_id: TaskId,
    text: Message,
    attempt: RunningNumber | None = None,
) -> Instruction:
    """Say something to the agent that a runner has at work on a task.

    If the agent ends before it has read the message, the task keeps that as a note.
    """
    _require_person(txn, send_message.name)
    task, attempts = txn.find(task_id), AttemptFiles(txn, task_id).attempts()
    number = attempt or max(attempts, default=0)
    runner = (attempts[number].runner if number in attempts else None) or ""
    asked = Instruction(runner, "message", txn.actor, txn.now, None, task.id, number, text, txn.key)
    files = _files(txn)
    record = next((record for record in files.alive() if record.id == runner), None)
    if record and (earlier := _sent_before(txn, asked)):
        return earlier
    jobs = record.jobs if record and task.claim and task.claim.attempt == number else []
    job = next((job for job in jobs if (job.task_id, job.attempt) == (task.id, number)), None)
    if job is None:
        raise task.refusal("has no agent at work on it. Leave a note instead")
    if not job.takes_messages:
        raise task.refusal("is not with an agent that reads messages. Leave a note instead")
    return _send(txn, asked)


# It takes an editor's rights, but changes no task: so no lock, and no line in the journal.
@operation(writes_if=lambda arguments: False, lenient=True)
def report_runner(
    txn: Transaction,
    record: Annotated[RunnerRecord, StructArgument(RunnerRecord)],
    offset: Annotated[Position, Field(description="From the last reply")] = 0,
    ended: Annotated[bool, Field(description="Take it off the list")] = False,
) -> Instructions:
    """For runners: say what this one is doing, and hear what people have asked of it.

    A runner that has not called this for 15 seconds is no longer listed.
    """
    require_writable(txn)
    files = _files(txn)
    known = files.get(record.id)
    if known is None:
        files.remove_forgotten()
    elif known.agent != txn.actor:
        message = f"The runner {record.id} belongs to {known.agent}."
        raise TaskError("task_owner_mismatch", message, owner=known.agent)
    record = replace(record, agent=txn.actor, seen_at=known.seen_at if known else 0)
    changed = known is None or (known.state, known.cause) != (record.state, record.cause)
    # Whoever stops a runner, or has it finish, expects it to end.
    expected = record.state == "finishing" and record.cause in ("person", "stopped")
    if changed and record.cause and not expected:
        files.note_pause(record, record.cause)
    instructions = files.instructions(record.id, offset)
    if ended:
        files.remove(record.id)
    elif record != known or txn.now - record.seen_at >= REFRESH_MS:
        files.put(replace(record, seen_at=txn.now))
    return instructions


def require_writable(txn: Transaction) -> None:
    refuse_if_read_only(txn)
    if wipe := txn.backend.missing or txn.backend.wiped:  # A new file could hinder the restore.
        raise wipes.refusal(wipe)


def _files(txn: Transaction) -> RunnerFiles:
    return RunnerFiles(txn.backend.blobs, txn.now)


def _require_person(txn: Transaction, name: str) -> None:
    if name in txn.withheld:
        raise TaskError("forbidden", "Only a person may do that, and this is an agent.")


def _alive(txn: Transaction, runner: str) -> RunnerRecord:
    files = _files(txn)
    record = files.get(runner)
    if record is None or not files.is_alive(record):
        message = f"There is no runner {runner} at work on this store. It may have ended."
        raise TaskError("task_invalid_state", message, runner=runner)
    return record


def _sent_before(txn: Transaction, asked: Instruction) -> Instruction | None:
    """These calls make no entry in the history, so the engine has no stored reply for them."""
    sent = _files(txn).instructions(asked.runner).instructions if asked.key else []
    earlier = next((one for one in sent if one.key == asked.key), None)
    if earlier and replace(earlier, time=asked.time) != asked:
        raise reused_key_error()
    return earlier


def _send(txn: Transaction, instruction: Instruction) -> Instruction:
    txn.before_commit.append(lambda: _files(txn).instruct(instruction))
    return instruction
