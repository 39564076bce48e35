"""What the Markdown plans of different tools share: tasks with ids, in boxes or in headings."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from graphstore.formats import stated_edges
from graphstore.formats.checkboxes import MARKS, Checkbox, Headings, MarkdownLine, Outline
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.formats.rows import plain_spaces
from graphstore.task import FINISHED, Status, Task

CARRIES = ("subject", "description", "status", "parent", "phase", "labels", "hold", "blocked_by")
PARALLEL = "parallel"
HELD = "marked [!] in the checklist"
# What may follow an id: the end of its emphasis, a separator, and a space.
AFTER_ID = r"(?:\*\*)?(?:[.:)](?!\d)|\s++[-\u2013—](?=\s)|(?=[\s*\\(\[]|$))\s*+"

_NUMBER = re.compile(
    r"(?P<bold>\*\*)?(?:Task\s)?(?P<id>\d{1,6}(?:\.\d{1,6}){0,8}[a-z]?)" + AFTER_ID
)
_PLAIN_HEADINGS = ("todo", "todos", "to do", "to-do", "tasks", "checklist", "steps")
_DONE = re.compile(r"[✅✔✓]\ufe0f?(?:\s?(?:DONE|COMPLETED?)\b)?|[(\[](?i:x|done|completed?)[)\]]")
_DEPENDENCY = re.compile(r"\((?:depends\son|blocked\sby)\b[^()]*+\)\.?$", re.I)


@dataclass(slots=True)
class MarkdownTask:
    """A task as its file has it, before it becomes a row."""

    id: str | None
    text: str
    line: int
    headings: Headings
    status: Status = "pending"
    mark: str = ""
    parent: "MarkdownTask | None" = None
    labels: list[str] = field(default_factory=list)
    body: list[MarkdownLine] = field(default_factory=list)
    phase: str | None = None
    key: str = ""  # set once it is a row


def from_boxes(outline: Outline, ids: Mapping[int, str | None]) -> list[MarkdownTask]:
    """The boxes on the lines that `ids` names. Other boxes are text of the one they are under."""
    entries: list[MarkdownTask] = []
    nearest: dict[int, MarkdownTask | None] = {}
    for line in outline.lines:
        if box := line.box:
            if line.starts_box:
                nearest[box.line] = nearest[box.parent.line] if box.parent else None
            if line.number in ids:
                entry = MarkdownTask(ids[box.line], box.text, box.line, box.headings, mark=box.mark)
                entry.status, entry.parent = MARKS.get(box.mark, "pending"), nearest[box.line]
                nearest[box.line] = entry
                entries.append(entry)
            elif owner := nearest[box.line]:
                owner.body.append(line)
    return entries


def from_headings(outline: Outline, pattern: re.Pattern[str]) -> list[MarkdownTask]:
    """The headings that start with an `id`. Each has its section, whose boxes are its steps."""
    entries: list[MarkdownTask] = []
    above: list[tuple[str, MarkdownTask]] = []
    for line in outline.lines:
        if line.is_heading:
            while above and above[-1][0] >= line.kind:
                above.pop()
            title, marks = _DONE.subn("", line.text)
            if found := pattern.match(title := title.strip()):
                outer = above[0][1].headings if above else line.headings[:-1]
                entry = MarkdownTask(found["id"], after_id(title, found), line.number, outer)
                entry.parent = above[-1][1] if above else None
                entry.status = "completed" if marks else "pending"
                entries.append(entry)
                above.append((line.kind, entry))
                continue
        if above:
            above[-1][1].body.append(line)
    for entry in entries:
        steps = [MARKS.get(line.box.mark) for line in entry.body if line.box and line.starts_box]
        if entry.status == "pending" and {"completed", "in_progress"}.intersection(steps):
            done = all(step in FINISHED for step in steps)
            entry.status = "completed" if done else "in_progress"
    return entries


def numbered(outline: Outline, boxes: Iterable[Checkbox]) -> list[MarkdownTask]:
    """Boxes such as `2.1 Write it`. The number gives the parent, whatever the indent."""
    entries = from_boxes(outline, {box.line: None for box in boxes})
    by_id: dict[str, MarkdownTask] = {}
    for entry in entries:
        found = _NUMBER.match(entry.text)
        if found and (not found["id"].isalnum() or re.search("[.:)]|Task", found[0])):
            entry.id, entry.text = found["id"], after_id(entry.text, found)
            parent_id = entry.id.rpartition(".")[0]
            entry.parent = by_id.get(parent_id, entry.parent)
            by_id[entry.id] = entry
    return entries


def after_id(text: str, found: re.Match[str]) -> str:
    """The rest of the text. If bold type began before the id, its end goes too."""
    rest = text[found.end() :]
    return rest.replace("**", "", 1).strip() if found[0].count("**") == 1 else rest


def has_title(all_headings: Iterable[Headings]) -> bool:
    """Whether the tasks are under one top-level heading, which then names no phase."""
    return len({headings[0] for headings in all_headings if headings and headings[0][0] == 1}) == 1


def phase_of(headings: Headings, titled: bool) -> str | None:
    """The headings, without the document's title and the likes of "TODO"."""
    names = [name for level, name in headings if level > 1 or not titled]
    telling = [name for name in names if name.lower().rstrip(":") not in _PLAIN_HEADINGS]
    return " / ".join(telling) or None


def add_rows(
    entries: Sequence[MarkdownTask], outline: Outline, plan: ParsedPlan, example: str
) -> list[stated_edges.GroupOrder]:
    """Add the tasks and their stated edges. Return what is said of the order of phases."""
    if not entries:
        raise Malformed(f"It has no tasks. A task is a line such as `{example}`.")
    plan.carries = CARRIES
    titled = has_title(entry.headings for entry in entries)
    owners: dict[int, str] = {}
    for entry in entries:
        task = _task(entry, entry.phase or phase_of(entry.headings, titled), plan)
        entry.key = plan.add(task, entry.line)
        if entry.key in plan.rows:
            owners[entry.line] = entry.key
            owners.update((line.number, entry.key) for line in entry.body)
            if entry.mark not in MARKS:
                plan.reinterpret(entry.key, unknown_mark(entry.mark))
    for unread in outline.unread:
        if unread.line not in owners and "[" in unread.text:  # Summaries are full of ✅.
            plan.skip(unread.text[:60], unread.reason, unread.line)
    ids = {entry.key: entry.id for entry in entries if entry.id and entry.key in plan.rows}
    texts = {entry.line: entry.text for entry in entries}
    return stated_edges.read(outline.with_texts(texts), owners, ids, plan)


def unknown_mark(mark: str) -> str:
    return f"Its mark, [{mark}], is not known, so it is pending."


def steps(entries: Iterable[MarkdownTask]) -> Iterator[list[str]]:
    """Each task is a step, except that parallel neighbours under one heading share theirs."""

    def step_of(entry: MarkdownTask) -> object:
        parallel = PARALLEL in entry.labels
        return (entry.headings, entry.parent and entry.parent.key) if parallel else entry.key

    return ([entry.key for entry in step] for _, step in groupby(entries, step_of))


def is_export(text: str) -> bool:
    """Whether we wrote it. Our checklist can have any tool's subjects, and states all edges."""
    return "<!-- taskweb " in text


def _task(entry: MarkdownTask, phase: str | None, plan: ParsedPlan) -> Task:
    subject = plain_spaces(entry.text).strip()
    if subject.startswith("**") and subject.count("**") > 1:
        subject = subject.replace("**", "", 2)
    body = textwrap.dedent("\n".join(line.source for line in entry.body))
    description = body.strip().removesuffix("\n---").rstrip()
    if (found := _DEPENDENCY.search(subject, max(subject.rfind("("), 0))) and found.start():
        subject = subject[: found.start()].rstrip()  # The card shows it as an edge.
        description = f"{found[0]}\n\n{description}".rstrip()
    return Task(
        entry.id or plan.name_for(subject),
        subject or entry.id or "",
        description,
        entry.status,
        parent=entry.parent.key if entry.parent and entry.parent.key in plan.rows else None,
        labels=tuple(dict.fromkeys(entry.labels)),
        phase=phase and (" ".join(_DONE.sub("", phase).replace("**", "").split()) or None),
        hold=HELD if entry.mark == "!" else None,
    )
