"""Creating, changing and deleting tasks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Annotated, Any, Required, cast

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, with_config
from typing_extensions import TypedDict

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.operations import ownership
from graphstore.operations.arguments import (
    Description,
    Force,
    Hold,
    Labels,
    Metadata,
    Phase,
    Priority,
    Redact,
    Reference,
    Subject,
    TaskId,
    Text,
    Token,
    Version,
)
from graphstore.operations.claims import with_notice
from graphstore.operations.definition import KEEP, operation
from graphstore.records import archive_index
from graphstore.results import Tasks, TaskView
from graphstore.task import DEFAULT_PRIORITY, PLAN_FIELDS, Moment, Note, Task, parse_moment
from graphstore.transaction import Transaction

Blockers = Annotated[Sequence[Reference], Field(description="Tasks that this one waits for")]
Dependants = Annotated[Sequence[Reference], Field(description="Tasks that wait for this one")]
NotBefore = Annotated[
    Annotated[Moment, Field(ge=0, lt=10**14)] | None,
    BeforeValidator(lambda value: None if value is None else parse_moment(value)),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "integer"}]}),
    Field(description="Held until this ISO date, in UTC unless it says otherwise"),
]

_REPLACED_WHOLE = ("subject", "description", "priority", *PLAN_FIELDS)


@with_config(ConfigDict(extra="forbid"))
class NewTask(TypedDict, total=False):
    key: Reference
    subject: Required[Subject]
    description: Description
    blocked_by: Blockers
    reports_to: Dependants
    parent: Reference | None
    priority: Priority
    labels: Labels
    phase: Phase | None
    hold: Hold | None
    not_before: NotBefore | None
    metadata: Metadata | None


@operation(writes=True, groupable=True)
def create_task(
    txn: Transaction,
    subject: Subject,
    description: Description = "",
    blocked_by: Blockers = (),
    reports_to: Dependants = (),
    parent: Reference | None = None,
    priority: Priority = DEFAULT_PRIORITY,
    labels: Labels = (),
    phase: Phase | None = None,
    hold: Hold | None = None,
    metadata: Metadata | None = None,
    not_before: NotBefore | None = None,
) -> TaskView:
    """Add one task to the plan. For several, use create_tasks."""
    draft = cast(NewTask, _named(NewTask.__annotations__, locals()))
    return txn.views.detail(_create(txn, [draft])[0])


@operation(writes=True, slow=True)
def create_tasks(
    txn: Transaction,
    tasks: Annotated[list[NewTask], Field(min_length=1, max_length=limits.TASKS), Redact.SECRETS],
) -> Tasks:
    """Add a whole plan at once, all or nothing. The reply is in the same order.

    Give a task a `key`, and the others can name it in blocked_by, reports_to or parent.
    """
    return Tasks([txn.views.listing(task_id) for task_id in _create(txn, tasks)])


@operation(writes=True, groupable=True)
def update_task(
    txn: Transaction,
    task_id: TaskId,
    subject: Subject = KEEP,
    description: Description = KEEP,
    parent: Reference | None = KEEP,
    priority: Priority = KEEP,
    labels: Labels = KEEP,
    phase: Phase | None = KEEP,
    hold: Hold | None = KEEP,
    metadata: Metadata | None = None,
    add_blocked_by: Blockers = (),
    remove_blocked_by: Sequence[Reference] = (),
    note: Annotated[Text, Field(min_length=1, description="Added to the notes")] | None = None,
    version: Version | None = None,
    not_before: NotBefore | None = KEEP,
) -> TaskView:
    """Change only the named fields, add or remove blockers, or leave a note.

    Null or "" clears an optional field. Metadata is merged, and null removes a key.
    """
    fields = _cleaned(_named(_REPLACED_WHOLE, locals()))
    task = txn.task(task_id, version)
    if metadata:
        fields["metadata"] = _merged(task.metadata or {}, metadata) or None
    if note:
        fields["notes"] = (*task.notes, Note(note, txn.actor, txn.now))
    notices = [_check_hold(txn, task, fields.get("hold")), note and _note_notice(txn)]
    txn.update(task, **fields)
    txn.unlink(task_id, remove_blocked_by)
    txn.link(task_id, add_blocked_by)
    return reduce(with_notice, filter(None, notices), txn.views.detail(task_id))


@operation(destructive=True)
def delete_task(
    txn: Transaction, task_id: TaskId, claim: Token | None = None, force: Force = False
) -> TaskView:
    """Remove a task with its edges; its children move up a level. To keep a record, abandon it."""
    task = txn.find(task_id)
    if task.status == "in_progress":
        ownership.require_held(txn, task_id, claim, force)
    else:
        ownership.respect_owner(txn, task, force)
    deleted = txn.views.detail(task_id)
    txn.remove([task_id])
    archive_index.mark_deleted(txn, task_id)
    return deleted


def _check_hold(txn: Transaction, task: Task, hold: str | None) -> str | None:
    """A hold binds only a pending task. A task's own holder may set one and then let go of it."""
    if not hold or hold == task.hold or task.status == "pending":
        return None
    if task.finished:
        raise ownership.wrong_state(task)
    if task.status == "in_progress" and task.owner and ownership.is_callers(txn, task):
        return "It is still in progress, and will be held once it is released."
    raise task.refusal(
        f"is {task.status.replace('_', ' ')}, so editing its hold would not hold it. "
        "Use the hold action, which takes the task back first"
    )


def _note_notice(txn: Transaction) -> str | None:
    traits = txn.backend.traits
    unseen = f"The {traits.layout} layout has no notes, so only Taskweb's own clients see this one."
    return unseen if traits.foreign else None


def _create(txn: Transaction, drafts: Sequence[NewTask]) -> list[str]:
    ids = [txn.new_id() for _ in drafts]
    keys = _keys(txn, drafts, ids)
    txn.keys = {task_id: key for key, task_id in keys.items()}
    reported: dict[str, list[str]] = defaultdict(list)
    for task_id, draft in zip(ids, drafts, strict=True):
        for dependant in draft.get("reports_to", ()):
            reported[keys.get(dependant, dependant)].append(task_id)
    txn.put(*(_build(task_id, draft, keys) for task_id, draft in zip(ids, drafts, strict=True)))
    for dependant, blockers in reported.items():
        txn.link(dependant, blockers)
    return ids


def _keys(txn: Transaction, drafts: Sequence[NewTask], ids: list[str]) -> dict[str, str]:
    """Map keys to ids, and make sure that every other reference is to a task from before."""
    keys = {d["key"]: task_id for task_id, d in zip(ids, drafts, strict=True) if "key" in d}
    for key, uses in Counter(d["key"] for d in drafts if "key" in d).most_common(1):
        if uses > 1:
            message = f"{uses} tasks have the key {key!r}. Give each its own."
            raise TaskError("invalid_arguments", message)
    for draft in drafts:
        for name in (
            *draft.get("blocked_by", ()),
            *draft.get("reports_to", ()),
            draft.get("parent"),
        ):
            if name and name not in keys:
                txn.find(name)
    return keys


def _build(task_id: str, draft: NewTask, keys: Mapping[str, str]) -> Task:
    fields = _cleaned(_named(_REPLACED_WHOLE, draft))
    if parent := fields.get("parent"):
        fields["parent"] = keys.get(parent, parent)
    blockers = _unique([keys.get(name, name) for name in draft.get("blocked_by", ())])
    return Task(task_id, blocked_by=blockers, metadata=draft.get("metadata") or None, **fields)


def _named(names: Iterable[str], arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: arguments[name] for name in names if arguments.get(name, KEEP) is not KEEP}


def _cleaned(fields: dict[str, Any]) -> dict[str, Any]:
    """An empty value clears an optional field, and a list holds each item once."""
    for name in fields.keys() & PLAN_FIELDS:
        value = fields[name]
        fields[name] = _unique(value) if isinstance(value, list | tuple) else value or None
    return fields


def _merged(stored: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Only a null that is given removes its key. One that was stored is a value like any other."""
    return {k: v for k, v in (stored | given).items() if v is not None or k not in given}


def _unique(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))
