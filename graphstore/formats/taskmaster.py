"""Task Master's `tasks.json`: one list of tasks, or one for each tag."""

from typing import Any

from msgspec.structs import replace

from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.formats.rows import BLOCKS, CHILDREN, STATUS, WAITS, Row, records, sections
from graphstore.task import DEFAULT_PRIORITY, Task, id_order

TITLE = "Task Master"
PLACES = (Place(".taskmaster/tasks/tasks.json"),)
MAIN_PART = MAIN_TAG = "master"

_CARRIES = (
    *("subject", "description", "status", "blocked_by", "parent", "priority", "labels", "phase"),
    "hold",
)
_METADATA = ("complexity", "assignee")
# These become links. The last two only repeat where a subtask is nested.
_ELSEWHERE = (*WAITS, *BLOCKS, *CHILDREN, "parentId", "parentTaskId")


def read(source: Any, plan: ParsedPlan) -> None:
    plan.carries, plan.metadata_keys = _CARRIES, _METADATA
    for tag, body in _tags(source).items():
        whole = Row(body, tag)
        tasks = whole.get("tasks")
        # The main tag's ids are bare, so they survive Task Master's own move to tags.
        prefix = "" if tag == MAIN_TAG else f"{tag}/"
        plan.leave_out(prefix + name for name in whole.rest())
        noun = "task" if tag == MAIN_TAG else f"tag {tag}, task"
        listed = _by_id([_row(value, where, plan) for value, where in records(tasks, noun)])
        top = {row.key("id") for row in listed}
        for row in listed:
            parent = row.key("parent", "parent_id")
            task = _task(row, prefix + _id(row), plan, None, tag)
            key = plan.add(replace(task, parent=prefix + parent if parent else None), row.line)
            for blocker in row.links(WAITS):
                plan.link(prefix + blocker, key)
            for dependant in row.links(BLOCKS):
                plan.link(key, prefix + dependant)
            _add_subtasks(row, plan.rows.get(key) or task, plan, prefix, top)


def parts(source: Any) -> dict[str, Any]:
    """Read alone, every tag has the bare ids that Task Master shows."""
    tags = _tags(source)
    return {tag: {**body, "tasks": Row(body, tag).get("tasks") or []} for tag, body in tags.items()}


def _tags(source: Any) -> dict[str, dict[str, Any]]:
    """Each tag's object, which has its `tasks`."""
    if type(source) is not dict:
        return {MAIN_TAG: {"tasks": source}}
    if isinstance(Row(source, "the top").get("tasks"), list):
        return {MAIN_TAG: source}
    bodies = {tag: body for tag, body in source.items() if isinstance(body, dict)}
    if found := {tag: body for tag, body in bodies.items() if Row(body, tag).has("tasks")}:
        return dict(sorted(found.items(), key=lambda item: (item[0] != MAIN_TAG, item[0])))
    raise Malformed("It has no list of tasks.")


def _row(value: Any, where: int | str, plan: ParsedPlan) -> Row:
    row = Row(value, where)
    row.line = plan.line_of(value)
    return row


def _by_id(listed: list[Row]) -> list[Row]:
    """Rows without ids have only their order, so they keep it."""
    if not any(row.has("id") for row in listed):
        return listed
    return sorted(listed, key=lambda row: (id_order(row.key("id")), _title(row)))


def _title(row: Row) -> str:
    return row.text("title", "subject", "content")


def _id(row: Row) -> str:
    return row.key("id") or _title(row)


def _add_subtasks(row: Row, parent: Task, plan: ParsedPlan, prefix: str, top: set[str]) -> None:
    listed = enumerate(row.items(*CHILDREN), 1)
    subtasks = _by_id([_row(item, f"{row.where}, subtask {n}", plan) for n, item in listed])
    own = f"{row.key('id')}."
    siblings = {_id(subtask).removeprefix(own) for subtask in subtasks}

    def resolve(name: str) -> tuple[str, str | None]:
        if "." in name and not name.startswith(own):
            return prefix + name, None
        if name not in siblings and name in top:
            return prefix + name, f"It has no sibling {name}, so that is a task."
        return f"{parent.id}.{name.removeprefix(own)}", None

    for subtask in subtasks:
        name = f"{parent.id}.{_id(subtask).removeprefix(own)}"
        task = _task(subtask, name, plan, parent, parent.phase or MAIN_TAG)
        key = plan.add(task, subtask.line)
        for blocker, reinterpreted in map(resolve, subtask.links(WAITS)):
            plan.link(blocker, key, reinterpreted)
        for dependant, reinterpreted in map(resolve, subtask.links(BLOCKS)):
            plan.link(key, dependant, reinterpreted)
        _add_subtasks(subtask, plan.rows.get(key) or task, plan, prefix, top)


def _task(row: Row, key: str, plan: ParsedPlan, parent: Task | None, tag: str) -> Task:
    status, hold = row.status(plan, key, row.text(*STATUS))
    if parent and parent.finished and status == "pending" and not hold:
        # Task Master offers no such subtask, and here a finished parent would keep back nothing.
        hold = f"Its parent is {'done' if parent.completed else 'cancelled'}."
        plan.reinterpret(key, f"{hold} It is held, as Task Master would not offer it.", row.line)
    parts = {"Details": row.text("details"), "Test strategy": row.text("testStrategy")}
    return Task(
        key,
        _title(row),
        sections(row.text("description"), parts),
        status,
        parent=parent.id if parent else None,
        priority=row.priority(plan, key, parent.priority if parent else DEFAULT_PRIORITY),
        labels=row.labels("tags", "labels"),
        phase=None if tag == MAIN_TAG else tag,
        hold=hold,
        metadata=row.pick(*_METADATA) | row.rest(*_ELSEWHERE) or None,
    )
