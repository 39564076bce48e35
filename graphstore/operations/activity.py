"""What agents say and do in their attempts, and what that costs."""

from collections.abc import Callable, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict
from pydantic import Field

from graphstore.operations.arguments import Limit, Position, TaskId, check_id
from graphstore.operations.definition import operation
from graphstore.operations.runners import require_writable
from graphstore.operations.runs import NumberOrLatest, find_attempt
from graphstore.operations.struct_argument import StructArgument
from graphstore.records import usage
from graphstore.records.attempts import AttemptFiles, reserving_room
from graphstore.records.conversations import Activity, ActivityEntry
from graphstore.records.runners import MOST_JOBS, Count
from graphstore.records.usage import AgentSpend, Costs, Name, TaskSpend, Usage, UsageLine
from graphstore.results import Result
from graphstore.transaction import Transaction

BATCH_ENTRIES = 1_000


class ActivityBatch(Result, frozen=True, forbid_unknown_fields=True):
    """`offset` is the one that the last reply gave for this attempt, and 0 at first."""

    task_id: Name
    attempt: Count
    claim: Name
    offset: Count = 0
    entries: Annotated[tuple[ActivityEntry, ...], Meta(max_length=BATCH_ENTRIES)] = ()
    usage: Usage | None = None  # It replaces what the attempt has reported before.

    def __post_init__(self) -> None:
        check_id(self.task_id)


class Appended(Result, frozen=True):
    """The next offset for each batch, or null where the token is not that attempt's."""

    offsets: list[int | None]


Batches = Annotated[
    Sequence[Annotated[ActivityBatch, StructArgument(ActivityBatch)]], Field(max_length=MOST_JOBS)
]


# It takes an editor's rights, but changes no task: so no lock, and no line in the journal.
@operation(writes_if=lambda arguments: False, lenient=True)
def append_activity(txn: Transaction, batches: Batches) -> Appended:
    """For runners: add to attempts' conversations and costs. It is safe to repeat."""
    require_writable(txn)
    with reserving_room(txn.backend.blobs):
        return Appended([_append(txn, batch) for batch in batches])


@operation(lenient=True)
def read_activity(
    txn: Transaction,
    task_id: TaskId,
    attempt: NumberOrLatest | None = None,
    offset: Position = 0,
) -> Activity:
    """What a runner's agent said and did. To follow it, ask again with the reply's offset.

    An entry with an id that has come before replaces a tool call, and adds to any other's text.
    """
    found = find_attempt(txn, task_id, attempt)
    conversation = AttemptFiles(txn, task_id).conversation(found.number)
    return conversation.read(found.number, offset, found.outcome == "running")


@operation(lenient=True)
def get_costs(
    txn: Transaction,
    since: Annotated[Position, Field(description="A time, in epoch milliseconds")] = 0,
    limit: Annotated[Limit, Field(description="How many tasks to list")] = 100,
) -> Costs:
    """What runners' agents have spent: in all, by agent and by task. Unknown cost is null."""
    lines = usage.spent(txn.backend.blobs, txn.now, since)
    by_agent = usage.totals_by(lines, lambda line: line.usage.agent_name)
    by_task = usage.totals_by(lines, _task_namer(txn))
    return Costs(
        usage.total([line.usage for line in lines]),
        [AgentSpend(**asdict(spend), agent_name=name) for name, spend in by_agent],
        [TaskSpend(**asdict(spend), task_id=task_id) for task_id, spend in by_task[:limit]],
        len(by_task),
    )


def _append(txn: Transaction, batch: ActivityBatch) -> int | None:
    files = AttemptFiles(txn, batch.task_id)
    if (attempt := files.attempt_of(batch.attempt, batch.claim)) is None:
        return None
    if batch.usage is not None:
        files.record_usage(attempt, batch.usage, txn.now)
    if not batch.entries:
        return batch.offset
    return files.conversation(batch.attempt).extend(batch.offset, batch.entries)


def _task_namer(txn: Transaction) -> Callable[[UsageLine], str]:
    """A task may have been given another id since, by a merge of two clones."""
    tasks = txn.graph.tasks.values()
    moved = {(t.first_id, t.created_at): t.id for t in tasks if t.metadata and t.first_id != t.id}
    return lambda line: moved.get((line.first_id, line.task_created_at), line.first_id)
