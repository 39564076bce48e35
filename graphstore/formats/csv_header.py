"""Finding a CSV file's header, and the field that each of its columns holds."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, product
from typing import Any, NamedTuple

import msgspec

from graphstore import limits
from graphstore.formats.plan import Malformed
from graphstore.formats.rows import BLOCKS, STATUS, WAITS, fold
from graphstore.task import CONTENT_FIELDS, Moment, Task

_TYPES = {field.name: field.type for field in msgspec.structs.fields(Task)}
TIMES = [name for name in (*CONTENT_FIELDS, "updated_at") if _TYPES[name] == Moment | None]
TEXTS = [name for name in CONTENT_FIELDS if _TYPES[name] == str | None and name != "failure"]

# For each field, the headings that mean it, the likeliest first.
_HEADINGS = {
    **{field: fold(field) for field in ("priority", *TEXTS)},
    "id": "id taskid key issuekey issueid cardid number no #",
    "subject": "subject title taskname tasktitle cardname task summary name content item todo",
    "status": " ".join(STATUS),
    "blocked_by": " ".join([*WAITS, "inwardissuelink(blocks)"]),
    "blocks": " ".join([*BLOCKS, "outwardissuelink(blocks)"]),
    "parent": "parent parentid",
    "labels": "labels tags label",
    "phase": "phase section section/column milestone project listname",
    "description": "description carddescription details body",
    "notes": "notes note comments comment",
    **{field: fold(field) for field in TIMES},
    "created_at": "createdat created",
    "started_at": "startedat started",
    "completed_at": "completedat completed resolved closedat",
    "not_before": "notbefore deferuntil",
}
# A task has no such fields. These columns bear on its status or owner, and stay in the metadata.
_HINTS = {
    "assignee": "assignee assignees assignedto",
    "category": "statuscategory",
    "resolution": "resolution",
    "archived": "archived archivedat",
    "list": "listname",
}
_TRACKERS_ONLY = ("issuekey", "cardid", "assignees", "section/column", "archived", "archivedat")
_REPEATABLE = ("blocked_by", "blocks", "labels", "notes")  # Jira gives each value a column
_KNOWN = {heading for names in (_HEADINGS | _HINTS).values() for heading in names.split()}
# These headings are also what a cell under "Status", "Type" or "Done" often holds.
_ALSO_VALUES = {"todo", "task", "item", "content", "done", "completed", "resolved", "started"}
_ALSO_VALUES |= {"no", "hold", "archived", "milestone", "project", "note", "blocking"}
_LINK_HEADINGS = WAITS | BLOCKS | {"parent"}
_QUALIFIER = re.compile(r"(task|issue|step)?(id|key)?s?(\(.*\))?\Z")  # as in "Blocked by (IDs)"

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.TASK_BYTES))


class HeaderRow(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    fields: dict[str, list[int]]  # the columns of each field that has any

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def hints(self) -> dict[str, int]:
        return {name: found[0] for name, found in _matches(self.cells, _HINTS).items()}


def reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def find(text: str) -> HeaderRow | None:
    """The early row that names a subject and the most other fields. A title may stand above it."""
    return _best(row for row in _early_rows(text) if "subject" in row.fields)


def choose(text: str, subject_column: str | None) -> tuple[HeaderRow, list[HeaderRow]]:
    """The header, and the rows above it. Where the subjects are is never guessed."""
    early = _early_rows(text)
    header = _best(row for row in early if "subject" in row.fields)
    if header and subject_column is None and not _earlier_header(header, early):
        return header, _above(header, early)
    likeliest = (header and (_earlier_header(header, early) or header)) or _best(early)
    if likeliest is None:
        raise Malformed("It has no header.", 1)
    if subject_column is None:
        cause = "No column is named subject, title, summary, task or name."
    elif chosen := _best(filter(None, (_with_subject(row, subject_column) for row in early))):
        return chosen, _above(chosen, early)
    else:
        cause = f"No column is named {subject_column[:60]!r}."
    columns = [cell[:100] for cell in dict.fromkeys(likeliest.filled)][:100]
    listed = ", ".join(f"{column[:40]!r}" for column in columns[:10]) + ", …" * (len(columns) > 10)
    advice = f"Its columns are {listed}. Choose the one that holds the subjects."
    raise Malformed(f"{cause} {advice}", likeliest.line, columns=columns)


def _early_rows(text: str) -> list[HeaderRow]:
    """Each of the first lines, as each delimiter would split it."""
    found = []
    lines = enumerate(islice(io.StringIO(text[:65536], newline=None), 30), 1)
    for (number, line), delimiter in product(lines, ",;\t|"):
        cells = [cell.strip() for cell in next(reader([line], delimiter, strict=False), [])]
        if any(cells) and not re.fullmatch(r"sep=.\s*", line):
            found.append(HeaderRow(number, delimiter, cells, _fields(cells)))
    return found


def _best(rows: Iterable[HeaderRow]) -> HeaderRow | None:
    def rank(row: HeaderRow) -> tuple[int, ...]:
        plain = _plain_headings(row)
        return plain, len(row.fields) * bool(plain), len(row.cells), len(row.filled), -row.line

    return max(rows, key=rank, default=None)


def _plain_headings(row: HeaderRow) -> int:
    return sum(_heading(row.cells[found[0]]) not in _ALSO_VALUES for found in row.fields.values())


def _above(header: HeaderRow, early: list[HeaderRow]) -> list[HeaderRow]:
    return [row for row in early if row.delimiter == header.delimiter and row.line < header.line]


def _earlier_header(found: HeaderRow, early: list[HeaderRow]) -> HeaderRow | None:
    """The true header, if the row that was found is only a task whose status is, say, "todo"."""
    above = _above(found, early)
    if _plain_headings(found) > 1 or not above:
        return None
    if len(found.cells) == 1:  # A title has one cell too, but a blank line usually follows it.
        joined = above[-1].line == found.line - 1 and not _plain_headings(found)
        return above[0] if joined else None
    alike = (row for row in above if len(row.filled) >= max(len(found.filled), 2))
    return next((row for row in alike if not row.cells[0].endswith(":")), None)


def _with_subject(row: HeaderRow, name: str) -> HeaderRow | None:
    column = next((n for n, cell in enumerate(row.cells) if fold(cell) == fold(name)), None)
    if column is None:
        return None
    others = _fields(["" if n == column else cell for n, cell in enumerate(row.cells)])
    return row._replace(fields=others | {"subject": [column]})


def _fields(cells: list[str]) -> dict[str, list[int]]:
    found = _matches(cells, _HEADINGS)
    fields = {name: sorted(ns) if name in _REPEATABLE else ns[:1] for name, ns in found.items()}
    if fields.get("status") == fields.get("completed_at", []):  # Both may be called "Completed".
        del fields["completed_at"]
    headings = set(map(_heading, cells))
    # In a tracker, an assignee is a person. In a table written for agents, it is the task's owner.
    from_tracker = "created_at" in fields or not headings.isdisjoint(_TRACKERS_ONLY)
    if not from_tracker and (assignees := _matches(cells, _HINTS).get("assignee")):
        fields.setdefault("owner", assignees[:1])
    asana = "section/column" in headings  # Its notes are the task's description.
    if asana and "notes" in fields and "description" not in fields:
        fields["description"] = fields.pop("notes")[:1]
    return fields


def _matches(cells: list[str], headings: dict[str, str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = defaultdict(list)
    for column, cell in enumerate(cells):
        columns[_heading(cell)].append(column)
    named = {f: [n for h in names.split() for n in columns[h]] for f, names in headings.items()}
    return {name: found for name, found in named.items() if found}


def _heading(cell: str) -> str:
    heading = fold(cell[:100].strip("*:?"))
    stems = (heading[:end] for end in range(len(heading)) if _QUALIFIER.match(heading, end))
    return heading if heading in _KNOWN else next(filter(_LINK_HEADINGS.__contains__, stems), "")
