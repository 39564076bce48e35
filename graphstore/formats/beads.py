"""Beads' `issues.jsonl`, and the arrays that `bd list --json` prints."""

from collections import defaultdict
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import replace

from graphstore.formats.places import Place
from graphstore.formats.plan import ParsedPlan
from graphstore.formats.rows import BLOCKS, WAITS, Row, fold, metadata_keys, rows, sections
from graphstore.graph.task_states import OWN_HOLD
from graphstore.task import Note, Status, Task

TITLE = "Beads"
PLACES = (Place(".beads/issues.jsonl"),)
ADVICE = (
    "Beads keeps its issues in a database, and this file is only an export of it. "
    "To have Beads keep the file current, run `bd config set export.auto true`. "
    "It then writes the file as a command ends, at most once a minute, and not in server mode. "
    "`bd export -o .beads/issues.jsonl` writes it now."
)

_CARRIES = (
    *("subject", "description", "status", "owner", "blocked_by", "parent", "priority", "labels"),
    *("hold", "not_before", "notes", "result"),
)
_METADATA = (
    *("issue_type", "external_ref", "due_at", "assignee", "pinned", "estimated_minutes"),
    OWN_HOLD,
)
# Beads works these out from the other fields.
_DERIVED = (
    *("_type", "content_hash", "dependency_count", "dependent_count", "comment_count"),
    *("dependents", "compaction_level", "original_size"),
)
# `bd ready` lists no issue of these types.
_NOT_WORK = ("gate", "molecule", "merge-request", "message", "agent", "role", "rig")
_STATUSES: dict[str, Status] = {
    "": "pending",
    "open": "pending",
    "inprogress": "in_progress",
    "hooked": "in_progress",
    "closed": "completed",
}
_SPELLINGS = {
    "blocks": "blocks block blockedby blocker blocking dependson depends",
    "conditional-blocks": "conditionalblocks",
    "waits-for": "waitsfor",
    "parent-child": "parentchild parent childof",
}
_TYPES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}


class Dependency(NamedTuple):
    issue: str
    target: str
    type: str  # the type as it is written
    meaning: str | None  # the type in its usual spelling, if it is one that we read

    @property
    def reinterpreted(self) -> str | None:
        if self.type == self.meaning:
            return None
        written = f"the type {self.type[:40]!r}" if self.type else "no type"
        return f"Its link to {self.target} has {written}, read as {self.meaning}."


def read(source: Any, plan: ParsedPlan) -> None:
    plan.carries = _CARRIES
    dependencies: list[Dependency] = []
    reference: set[str] = set()  # the issues whose status is `pinned`, which block nothing
    set_aside: dict[str, str] = {}  # why `bd ready` leaves an issue out, by its key
    # Rows are sorted by age, because ids follow this order and older tasks are handed out first.
    for row in sorted(rows(source, "issue"), key=_age):
        key = row.key("id")
        if fold(row.text("_type")) == "memory":
            plan.skip(row.text("key")[:60], "It is a memory, not an issue.", row.line)
            continue
        if not key:
            key = plan.skip(row.text("title")[:60] or "(no id)", "It has no id.", row.line)
        elif fold(row.text("status")) == "tombstone":
            plan.skip(key, "It is a tombstone: Beads has deleted it.", row.line)
        else:
            key = plan.add(_task(row, key, plan), row.line)
            reference |= {key} if fold(row.text("status")) == "pinned" else set()
            set_aside |= {key: why} if (why := _why_not_ready(row)) else {}
        dependencies += _dependencies(row, key)
    _link(sorted(set(dependencies)), reference, plan)
    _hold(set_aside, plan)
    plan.metadata_keys = metadata_keys(plan, _METADATA)


def _age(row: Row) -> tuple[int, str, str]:
    return row.moment("created_at") or 0, row.key("id"), row.text("title")


def _task(row: Row, key: str, plan: ParsedPlan) -> Task:
    word = row.text("status")
    not_before = row.moment("defer_until")
    # A deferral that has a date ends by itself.
    status = "pending" if not_before and fold(word) == "deferred" else _STATUSES.get(fold(word))
    started = status in ("in_progress", "completed")
    parts = {"Design": row.text("design"), "Acceptance criteria": row.text("acceptance_criteria")}
    task = Task(
        key,
        row.text("title"),
        sections(row.text("description"), parts),
        status or "pending",
        # An owner would keep a pending task from every agent that has another name.
        owner=(row.text("assignee") or None) if started else None,
        priority=row.priority(plan, key),
        labels=row.labels("labels"),
        hold=None if status else word[:200],
        notes=_notes(row),
        result=row.text("close_reason") or None,
        not_before=not_before,
        created_at=row.moment("created_at"),
        updated_at=row.moment("updated_at"),
        started_at=row.moment("started_at"),
        completed_at=row.moment("closed_at") if status == "completed" else None,
    )
    kept = row.rest(*_DERIVED, *WAITS, *BLOCKS, "parent")
    own = kept.pop("metadata") if isinstance(kept.get("metadata"), dict) else {}
    kept |= {f"metadata.{name}" if name in kept else name: value for name, value in own.items()}
    return replace(task, metadata=kept or None)


def _why_not_ready(row: Row) -> str | None:
    if (kind := row.text("issue_type").lower()) in _NOT_WORK:
        return f"Beads hands out no {kind.replace('-', ' ')}."
    flag = next(filter(row.flag, ("pinned", "ephemeral")), None)
    return flag and f"Beads hands out no {flag} issue."


def _hold(reasons: dict[str, str], plan: ParsedPlan) -> None:
    """Beads hands out the children of an issue that it leaves out, so its hold spares them."""
    parents = {row.parent for row in plan.rows.values()}
    # A blocker that is missing keeps the children back, as it would if it were there.
    known = plan.rows.keys() | plan.skipped
    parents -= {dependant for blocker, dependant in plan.edges if blocker not in known}
    for key, task in plan.rows.items():
        if hold := task.hold:
            plan.reinterpret(key, f"Its status, {hold[:40]!r}, is a hold here.")
        elif task.status == "pending" and (hold := reasons.get(key)):
            plan.reinterpret(key, f"{hold} It is held.")
        else:
            continue
        metadata = (task.metadata or {}) | {OWN_HOLD: hold} if key in parents else task.metadata
        plan.rows[key] = replace(task, hold=hold, metadata=metadata)


def _notes(row: Row) -> tuple[Note, ...]:
    comments = [Row(c, row.where) for c in row.items("comments")]
    notes = [
        Note(c.text("text"), c.text("author") or None, c.moment("created_at")) for c in comments
    ]
    return tuple(note for note in (Note(row.text("notes")), *notes) if note.text)


def _dependencies(row: Row, key: str) -> list[Dependency]:
    found = [
        Dependency(key, parent, "parent-child", "parent-child") for parent in row.keys("parent")
    ]
    found += [Dependency(dependant, key, "blocks", "blocks") for dependant in row.links(BLOCKS)]
    for item in chain.from_iterable(map(row.items, row.among(WAITS))):
        link = Row(item if isinstance(item, dict) else {"depends_on_id": item}, row.where)
        issue = link.key("issue_id")
        issue = key if issue in ("", row.key("id")) else issue
        kind = link.text("type", "dependency_type", "dep_type")
        meaning = _TYPES.get(fold(kind or "blocks"))
        targets = link.keys("depends_on_id", "depends_on", "id") or ("(no id)",)
        found += [Dependency(issue, target, kind, meaning) for target in targets]
    return found


def _link(dependencies: list[Dependency], reference: set[str], plan: ParsedPlan) -> None:
    children: dict[str, list[str]] = defaultdict(list)
    for link in dependencies:
        if link.meaning == "parent-child" and _nest(link, plan):
            children[link.target].append(link.issue)
    for link in dependencies:
        if link.meaning is None:
            reason = f"Its {link.type[:40]!r} link to {link.target} is not one that blocks."
            plan.remark("edge", "skipped", link.issue, reason)
        elif link.meaning == "waits-for":
            _wait_for_children(link, children.get(link.target, []), plan)
        elif link.meaning != "parent-child" and link.target in reference:
            reason = f"It waits for {link.target}, which is pinned and so blocks nothing."
            plan.remark("edge", "skipped", link.issue, reason)
        elif link.meaning != "parent-child":
            plan.link(link.target, link.issue, link.reinterpreted)


def _nest(link: Dependency, plan: ParsedPlan) -> bool:
    child = plan.rows.get(link.issue)
    if child is None or child.parent:
        why = "went with the row" if child is None else "is its second, and a task has one"
        plan.remark("parent", "skipped", link.issue, f"Its parent link to {link.target} {why}.")
        return False
    if link.reinterpreted:
        plan.remark("parent", "reinterpreted", link.issue, link.reinterpreted)
    plan.rows[link.issue] = replace(child, parent=link.target)
    return True


def _wait_for_children(link: Dependency, children: list[str], plan: ParsedPlan) -> None:
    others = [child for child in children if child != link.issue]
    for child in others:
        plan.link(child, link.issue, f"It waits for {child}, as a child of {link.target}.")
    if link.target not in plan.rows:
        plan.link(link.target, link.issue)  # The import then reports it as missing.
    elif not others:
        reason = f"It waits for the children of {link.target}, which has none."
        plan.remark("edge", "skipped", link.issue, reason)
