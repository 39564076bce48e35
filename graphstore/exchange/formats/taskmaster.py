"""Task Master's `tasks.json`: one list of tasks, or one for each tag."""

from typing import Any

from graphstore.exchange.plan import Malformed, Plan
from graphstore.exchange.rows import Row, rows, sections
from graphstore.task import DEFAULT_PRIORITY, Task, id_order

MAIN_TAG = "master"


def read(source: Any, plan: Plan) -> None:
    for tag, tasks in _tags(source).items():
        # The main tag's ids are bare, so they survive Task Master's own move to tags.
        prefix = "" if tag == MAIN_TAG else f"{tag}/"
        listed = _by_id(list(rows(tasks, "task" if tag == MAIN_TAG else f"tag {tag}, task")))
        top = {row.key("id") for row in listed}
        for row in listed:
            task = _task(row, prefix + _id(row), plan, None, tag)
            key = plan.add(task)
            for blocker in row.keys("dependencies"):
                plan.link(prefix + blocker, key)
            _add_subtasks(row, plan.rows.get(key) or task, plan, prefix, top)


def _tags(source: Any) -> dict[str, Any]:
    if type(source) is not dict:
        return {MAIN_TAG: source}
    if isinstance(tasks := Row(source, "the top").get("tasks"), list):
        return {MAIN_TAG: tasks}
    tagged = {tag: Row(body, tag) for tag, body in source.items() if isinstance(body, dict)}
    if found := {tag: body.get("tasks") for tag, body in tagged.items() if body.has("tasks")}:
        return dict(sorted(found.items(), key=lambda item: (item[0] != MAIN_TAG, item[0])))
    raise Malformed("It has no list of tasks.")


def _by_id(listed: list[Row]) -> list[Row]:
    return sorted(listed, key=lambda row: (id_order(row.key("id")), row.text("title")))


def _id(row: Row) -> str:
    return row.key("id") or row.text("title")


def _add_subtasks(row: Row, parent: Task, plan: Plan, prefix: str, top: set[str]) -> None:
    listed = enumerate(row.items("subtasks"), 1)
    subtasks = _by_id([Row(item, f"{row.where}, subtask {number}") for number, item in listed])
    own = f"{row.key('id')}."
    siblings = {_id(subtask).removeprefix(own) for subtask in subtasks}
    for subtask in subtasks:
        name = f"{parent.id}.{_id(subtask).removeprefix(own)}"
        key = plan.add(_task(subtask, name, plan, parent, parent.phase or MAIN_TAG))
        for blocker in subtask.keys("dependencies"):
            if "." in blocker and not blocker.startswith(own):
                plan.link(prefix + blocker, key)
            elif blocker not in siblings and blocker in top:
                plan.link(prefix + blocker, key, f"It has no sibling {blocker}, so that is a task.")
            else:
                plan.link(f"{parent.id}.{blocker.removeprefix(own)}", key)


def _task(row: Row, key: str, plan: Plan, parent: Task | None, tag: str) -> Task:
    status, hold = row.status(plan, key, row.text("status"))
    parts = {"Details": row.text("details"), "Test strategy": row.text("testStrategy")}
    return Task(
        key,
        row.text("title"),
        sections(row.text("description"), parts),
        status,
        parent=parent.id if parent else None,
        priority=row.priority(plan, key, parent.priority if parent else DEFAULT_PRIORITY),
        labels=row.labels("tags", "labels"),
        phase=None if tag == MAIN_TAG else tag,
        hold=hold,
        metadata=row.pick("complexity", "assignee") or None,
    )
