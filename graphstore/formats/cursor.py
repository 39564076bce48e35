"""Cursor's plans: to-dos in the front matter or, in older ones, a checklist at the end."""

import re
from typing import Any

from graphstore.formats import checkboxes, plain_yaml
from graphstore.formats.implied_order import order_by_line
from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.formats.rows import BLOCKS, WAITS, Row, known_status, part_of_plan
from graphstore.task import Task

TITLE = "Cursor"
# Many of its plans are prose with no to-dos, and spec-kit keeps a file with the same ending.
PLACES = (Place(".cursor/plans/*.plan.md", shared=True),)

_CARRIES = ("subject", "description", "status", "blocked_by", "phase", "hold")
_RULE = "This plan states no dependencies, so Cursor takes its to-dos in the order of the list."
_TODOS = re.compile(r"^[ \t-]*todos:\s*+(?:#.*+\s++)*+(?:-|\[\s*+[^\s\]])", re.MULTILINE)
_HEADING = re.compile(r"^### To-dos[ \t\r]*$", re.MULTILINE)
_OLD_HEADER = re.compile(r"<!-- [0-9a-f-]{36} [0-9a-f-]{36} -->")
_BOX = re.compile(r"^[ \t>]*[-*+] \[.\]", re.MULTILINE)


def recognises(text: str) -> bool:
    if (front := plain_yaml.front_matter(text)) and _TODOS.search(front.yaml):
        return True
    heading = _HEADING.search(text)
    if heading is None or not _BOX.search(text, heading.end()):
        return False
    # Without Cursor's own first line, boxes elsewhere make it an ordinary checklist.
    following = text.find("\n#", heading.end())
    elsewhere = text[: heading.start()] + (text[following:] if following > 0 else "")
    return bool(_OLD_HEADER.match(text)) or not _BOX.search(elsewhere)


def read(text: str, plan: ParsedPlan) -> None:
    plan.carries = _CARRIES
    front = plain_yaml.front_matter(text)
    top = Row((plain_yaml.load(front.yaml) if front else None) or {}, 2)
    about = part_of_plan(top.text("name"), top.text("overview"))
    for row, phase in _todos(top, plan):
        _add_todo(row, phase, about, plan)
    if not plan.rows and not plan.skipped:
        _read_checklist(text, plan)
    for other in top.links(WAITS) if plan.rows else ():
        reason = f"The whole plan waits for {other}, which is another plan."
        plan.remark("edge", "skipped", next(iter(plan.rows)), reason)
    if not plan.edges:
        order_by_line(plan, _RULE)
    prose = (front.body if front else _HEADING.split(text)[0]).strip()
    plan.leave_out([*top.rest(), "The prose"] if prose else top.rest())


def _todos(top: Row, plan: ParsedPlan) -> list[tuple[Row, str | None]]:
    """A plan with phases may list each to-do twice: at the top, and in its phase."""
    todos: list[tuple[Row, str | None]] = [(_row(todo, top), None) for todo in top.items("todos")]
    at_top = {row.key("id"): n for n, (row, _) in enumerate(todos) if row.key("id")}
    for phase in (_row(phase, top) for phase in top.items("phases")):
        name = phase.text("name") or None
        for row in (_row(todo, phase) for todo in phase.items("todos")):
            if (position := at_top.pop(row.key("id"), None)) is None:
                todos.append((row, name))
            else:
                todos[position] = _current_copy(todos[position][0], row, plan), name
    return todos


def _current_copy(first: Row, second: Row, plan: ParsedPlan) -> Row:
    """Both copies start as pending, so one that says anything else is the one that is kept up."""
    untouched = [known_status(row.text("status")) == "pending" for row in (first, second)]
    kept, other = (second, first) if untouched == [True, False] else (first, second)
    for blocker in other.links(WAITS):
        plan.link(blocker, kept.key("id"), line=other.line)
    if any(kept.values.get(name) != other.values[name] for name in other.values.keys() - WAITS):
        reason = f"It is listed twice, with differences. It is read from line {kept.line}."
        plan.reinterpret(kept.key("id"), reason, other.line)
    return kept


def _row(value: Any, within: Row) -> Row:
    if isinstance(value, str):
        return Row({"content": value}, within.where)
    return Row(value, getattr(value, "line", within.where))


def _add_todo(row: Row, phase: str | None, description: str, plan: ParsedPlan) -> None:
    key = row.key("id") or plan.name_for(row.text("content"))
    status, hold = row.status(plan, key, row.text("status"))
    subject, _, rest = row.text("content").partition("\n")
    task = Task(
        key,
        subject.strip(),
        "\n\n".join(filter(None, (rest.strip(), description))),
        status,
        blocked_by=row.links(WAITS),
        blocks=row.links(BLOCKS),
        phase=phase,
        hold=hold,
        metadata=row.rest() or None,
    )
    plan.add(task, row.line)


def _read_checklist(text: str, plan: ParsedPlan) -> None:
    boxes = checkboxes.scan(text).boxes
    listed = [box for box in boxes if any(name == "To-dos" for _, name in box.headings)]
    if not listed:
        raise Malformed("It has no to-dos, in its front matter or under `### To-dos`.")
    for box in listed:
        status = checkboxes.MARKS.get(box.mark, "pending")
        task = Task(plan.name_for(box.text), box.text, "\n".join(box.body).strip(), status)
        plan.add(task, box.line)
