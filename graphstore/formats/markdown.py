"""Markdown checklists. Our export adds a comment to each line, with what a box cannot show."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore.formats import checkboxes, markdown_tasks, stated_edges
from graphstore.formats.checkboxes import MARKS, Checkbox, Outline, escape, unescape
from graphstore.formats.dependency_sentences import ID
from graphstore.formats.markdown_tasks import AFTER_ID, HELD
from graphstore.formats.plan import ExportData, Malformed, ParsedPlan
from graphstore.formats.rows import plain_spaces
from graphstore.task import DEFAULT_PRIORITY, Note, Task

TITLE = "Markdown checklist"
SUFFIX = "md"
MEDIA_TYPE = "text/markdown"
CARRIES = (
    *("id", "subject", "description", "status", "owner", "blocked_by", "parent", "priority"),
    *("labels", "phase", "hold", "not_before", "notes", "created_at", "updated_at"),
)

_SHOWN = ("subject", "description", "status", "parent", "phase", "hold", "notes", "blocked_by")
_MARK_OF = {"in_progress": "/", "completed": "x", "abandoned": "-", "failed": "!", "aborted": "!"}
_OWN_ID = re.compile(rf"(?:\*\*)?(?:(?i:task)\s)?[\[#]?(?P<id>{ID})\]?{AFTER_ID}")
_LIST_NUMBER = re.compile(r"[\s>]*+(\d{1,6})[.)]")
_FENCED = re.compile(r"(`{3,})text *\n(.*)\n\1\s*", re.DOTALL)


def read(text: str, plan: ParsedPlan) -> None:
    outline = checkboxes.scan(text)
    if not (boxes := outline.boxes):
        raise Malformed("It has no checkboxes. A task is a line such as `- [ ] Write the tests`.")
    titled = markdown_tasks.has_title(box.headings for box in boxes)
    keys: dict[int, str] = {}
    for box in boxes:
        nearest = box.headings[-1][1] if box.headings else None
        task = _task(box, markdown_tasks.phase_of(box.headings, titled) or nearest or None, plan)
        parent = keys[box.parent.line] if box.parent else None
        keys[box.line] = plan.add(replace(task, parent=parent), box.line)
    for unread in outline.unread:
        plan.skip(unread.text[:60], unread.reason, unread.line)
    tags = [box.tag for box in boxes if box.tag]
    if tags:
        pulled = all(tag.keys() <= {"id", "created_at"} for tag in tags)
        plan.carries = ("status",) if pulled else CARRIES  # `todo pull` writes no more than a name
        plan.fidelity = "ids"
    else:
        plan.carries = _SHOWN
        _read_edges(outline, keys, plan)


def write(data: ExportData) -> str:
    lines: list[str] = []
    heading = None
    for depth, task in _outline(data.tasks):
        if not depth and task.phase and task.phase != heading:
            heading = task.phase
            lines += [""] * bool(lines) + [f"## {escape(heading)}", ""]
        indent = "  " * depth
        lines += [indent + line if line else "" for line in _lines(task, heading)]
    return "\n".join(lines) + "\n"


def caveats(tasks: list[Task], content: str) -> list[str]:
    signed = any(note.author or note.time for task in tasks for note in task.notes)
    return ["Notes keep their text, but not their authors and times."] * signed


def leading_id(text: str) -> str | None:
    return found["id"] if (found := _OWN_ID.match(text)) else None


def _outline(tasks: list[Task]) -> Iterator[tuple[int, Task]]:
    """Each task with its depth, children after their parent, and the top level by phase."""
    children: dict[str | None, list[Task]] = defaultdict(list)
    for task in tasks:
        children[task.parent].append(task)
    phases = {p: n for n, p in enumerate(dict.fromkeys([None, *(t.phase for t in tasks)]))}
    roots = sorted(children.pop(None, []), key=lambda task: phases[task.phase])
    # After the roots come all of the tasks, for those whose parents form a loop.
    stack, seen = [(0, task) for task in reversed([*roots, *tasks])], set()
    while stack:
        depth, task = stack.pop()
        if task.id not in seen:
            seen.add(task.id)
            yield depth, task
            stack += [(depth + 1, child) for child in reversed(children.get(task.id, []))]


def _read_edges(outline: Outline, keys: dict[int, str], plan: ParsedPlan) -> None:
    """A sentence may name a task by its subject, its number in a list, or a leading id."""
    keys = {line: key for line, key in keys.items() if key in plan.rows}
    owners = {
        line.number: keys[line.box.line]
        for line in outline.lines
        if line.box and line.box.line in keys
    }
    ids, texts = {}, {}
    for line in (outline.lines[number - 1] for number in keys):
        if own := _OWN_ID.match(line.text):
            texts[line.number] = line.text[own.end() :]
        if found := own or _LIST_NUMBER.match(line.source):
            ids[keys[line.number]] = found[1]
    for said in stated_edges.read(outline.with_texts(texts), owners, ids, plan):
        reason = "It gives an order of phases. Order the checklist by heading to get one."
        plan.remark(
            "edge", "skipped", owners.get(said.line, f"line {said.line}"), reason, said.line
        )


def _task(box: Checkbox, phase: str | None, plan: ParsedPlan) -> Task:
    key = str(box.tag["id"]) if box.tag and "id" in box.tag else plan.name_for(box.text)
    if box.mark not in MARKS:
        plan.reinterpret(key, markdown_tasks.unknown_mark(box.mark), box.line)
    body, notes = "\n".join(box.body), tuple(map(Note, filter(None, box.notes)))
    subject = box.text if box.tag else plain_spaces(box.text)  # Our own export is exact.
    task = Task(key, subject, status=MARKS.get(box.mark, "pending"), phase=phase, notes=notes)
    task = replace(task, description=textwrap.dedent(body).strip() if body else "")
    task = replace(task, hold=HELD if box.mark == "!" else None)
    return task if box.tag is None else _tagged(task, box.tag, body, box)


def _tagged(task: Task, tag: dict[str, Any], body: str, box: Checkbox) -> Task:
    """Where a person has changed the mark, it wins over the comment."""
    fenced = _FENCED.fullmatch(body)
    shown = {
        "subject": unescape(task.subject),
        "description": fenced[2] if fenced else task.description,
        "status": task.status,
        "phase": task.phase and unescape(task.phase),
    }
    hidden = {name: value for name, value in tag.items() if name in CARRIES}
    try:
        told = msgspec.convert(shown | hidden | {"id": task.id}, Task)
    except msgspec.ValidationError as error:
        raise Malformed(f"Its taskweb comment is wrong: {error}.", box.line) from None
    told = replace(told, notes=tuple(Note(unescape(note.text)) for note in task.notes))
    if _mark(told) == box.mark:
        return told
    return replace(told, status=task.status, hold=task.hold)


def _mark(task: Task) -> str:
    return _MARK_OF.get(task.status, "!" if task.hold else "")


def _lines(task: Task, heading: str | None) -> Iterator[str]:
    tag: dict[str, Any] = {
        "id": task.id,
        "status": task.status if task.status in ("failed", "aborted") else None,
        "owner": task.owner,
        "blocked_by": task.blocked_by or None,
        "priority": None if task.priority == DEFAULT_PRIORITY else task.priority,
        "labels": task.labels or None,
        "hold": task.hold,
        "not_before": task.not_before,
        "description": task.description if re.search("[\r\0]", task.description) else None,
        "created_at": task.created_at,
        "updated_at": task.updated_at,
    }
    tag = {name: value for name, value in tag.items() if value is not None}
    tag |= {} if task.phase == heading else {"phase": task.phase}
    yield checkboxes.render(_mark(task), task.subject, tag)
    if task.description and "description" not in tag:
        # Fenced, or a checkbox in a description would come back as a task.
        fence = max(["``", *re.findall("`+", task.description)], key=len) + "`"
        fenced = (f"{fence}text", *task.description.split("\n"), fence)
        yield from (line and f"  {line}" for line in fenced)
    yield from (f"  > {escape(note.text)}" for note in task.notes)
