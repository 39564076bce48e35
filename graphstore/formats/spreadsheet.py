"""CSV: one row a task, with columns found by name."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import chain, islice, product
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from graphstore import limits
from graphstore.formats import progress, rows
from graphstore.formats.plan import ExportData, Malformed, ParsedPlan
from graphstore.formats.rows import BLOCKS, STATUS, WAITS, Row, fold
from graphstore.task import CONTENT_FIELDS, Moment, Note, Task

SUFFIX = "csv"
MEDIA_TYPE = "text/csv"

_TYPES = {field.name: field.type for field in msgspec.structs.fields(Task)}
_TIMES = [name for name in (*CONTENT_FIELDS, "updated_at") if _TYPES[name] == Moment | None]
_TEXTS = [name for name in CONTENT_FIELDS if _TYPES[name] == str | None and name != "failure"]
_COLUMNS = (
    *("id", "subject", "status", "owner", "blocked_by", "parent", "priority", "labels", "phase"),
    *("hold", "description", "result", "reason"),
    *("created_at", "updated_at", "started_at", "completed_at"),
)
# Any other text or time of a task gets a column after those, so that no column ever moves.
CARRIES = tuple(dict.fromkeys((*_COLUMNS, *_TEXTS, *_TIMES)))
# For each field, the headings that mean it, the likeliest first.
_HEADINGS = {
    **{field: fold(field) for field in CARRIES},
    "id": "id taskid key issuekey issueid number no #",
    "subject": "subject title taskname tasktitle task summary name content item todo",
    "status": " ".join(STATUS),
    "owner": "owner assignee assignedto",
    "blocked_by": " ".join([*WAITS, "inwardissuelink(blocks)"]),
    "blocks": " ".join([*BLOCKS, "outwardissuelink(blocks)"]),
    "parent": "parent parentid",
    "labels": "labels tags label",
    "phase": "phase section section/column milestone project",
    "description": "description details body",
    "notes": "notes note comments comment",
}
_IMPLIED = {"blocks": "blocked_by", "status": "hold", "completed_at": "status"}
_REPEATABLE = ("blocked_by", "blocks", "labels", "notes")  # Jira gives each value a column
_KNOWN = {heading for headings in _HEADINGS.values() for heading in headings.split()}
_LINK_HEADINGS = WAITS | BLOCKS | {"parent"}
_QUALIFIER = re.compile(r"(task|issue|step)?(id|key)?s?(\(.*\))?\Z")  # as in "Blocked by (IDs)"
_LINK_LIKE = re.compile(r"depend|prereq|predecess|block|issuelink")
# A leading apostrophe keeps a spreadsheet from running a cell, and this reader from trimming it.
_DELICATE = re.compile(r"'*[\s=+\-@\uff1d\uff0b\uff0d\uff20]|.*\s\Z|.*\r", re.DOTALL)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.TASK_BYTES))


class HeaderRow(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    fields: dict[str, list[int]]  # the columns of each field that has any


class _LinkCells(NamedTuple):
    """A row's cells that name other rows, which may come further down."""

    key: str
    line: int
    blocked_by: list[str]
    blocks: list[str]
    parent: list[str]


def write(data: ExportData) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(CARRIES)
    writer.writerows([_cell(task, field) for field in CARRIES] for task in data.tasks)
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel garbles UTF-8


def caveats(tasks: list[Task]) -> list[str]:
    return []


def find_header(text: str) -> HeaderRow | None:
    """The header is the early row that names the most fields. A title may stand above it."""
    found = []
    lines = enumerate(islice(io.StringIO(text[:65536], newline=None), 30), 1)
    for (number, line), delimiter in product(lines, ",;\t|"):
        cells = [cell.strip() for cell in next(_reader([line], delimiter, strict=False), [])]
        if "subject" in (fields := _fields(cells)):
            found.append(HeaderRow(number, delimiter, cells, fields))
    return max(found, key=lambda h: (len(h.fields), len(h.cells), -h.line), default=None)


def read(text: str, plan: ParsedPlan) -> None:
    header = find_header(text)
    if header is None:
        raise Malformed("No column is named subject, title, summary, task or name.", 1)
    carries = set(header.fields)
    if carries >= {"id", "created_at", "updated_at"}:
        # Our export has no notes, so a column of them can only add to those that are here.
        plan.fidelity = "ids"
        carries.discard("notes")
    else:
        carries.update(_IMPLIED[field] for field in header.fields if field in _IMPLIED)
    plan.carries, plan.metadata_keys = carries, {*header.cells, *header.fields}
    found = [_add(cells, line, header, plan) for line, cells in _records(text, header)]
    names = _names(plan)
    subjects = Counter(task.subject.casefold() for task in plan.rows.values())
    for links in filter(None, found):
        _link(links, names, subjects, plan)


def _cell(task: Task, field: str) -> str:
    value = getattr(task, field)
    if field in _TIMES and value is not None:
        moment = _EPOCH + timedelta(milliseconds=value)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, tuple):
        plain = not any(re.search(r"^\[|[,;]", item) for item in value)
        value = ", ".join(value) if plain else msgspec.json.encode(value).decode()
    text = "" if value is None else str(value)
    return f"'{text}" if _DELICATE.match(text) else text


def _reader(lines: Any, delimiter: str, strict: bool) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _fields(cells: list[str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = defaultdict(list)
    for column, cell in enumerate(cells):
        columns[_heading(cell)].append(column)
    named = {f: [n for h in names.split() for n in columns[h]] for f, names in _HEADINGS.items()}
    return {f: sorted(ns) if f in _REPEATABLE else ns[:1] for f, ns in named.items() if ns}


def _heading(cell: str) -> str:
    heading = fold(cell[:100].strip("*:?"))
    stems = (heading[:end] for end in range(len(heading)) if _QUALIFIER.match(heading, end))
    return heading if heading in _KNOWN else next(filter(_LINK_HEADINGS.__contains__, stems), "")


def _records(text: str, header: HeaderRow) -> Iterator[tuple[int, list[str]]]:
    # The reader runs out of lines, the empty one at the end included, only inside a quote.
    lines = chain(islice(io.StringIO(text, newline=""), header.line, None), [""])
    reader = _reader(lines, header.delimiter, strict=True)
    line, total = header.line + 1, text.count("\n")
    try:
        for count, record in enumerate(reader):
            cells = list(map(_value, record))
            if any(cells[len(header.cells) :]):
                cause = f"It has {len(cells)} cells, and the header has {len(header.cells)}."
                raise Malformed(f"{cause} Quote text that holds a {header.delimiter!r}.", line)
            if any(cells) and cells != header.cells:
                yield line, cells + [""] * (len(header.cells) - len(cells))
            line = header.line + reader.line_num + 1
            if not count % 500:
                progress.announce("Reading", line, total)
    except csv.Error as error:
        cause = "a quote is never closed" if next(lines, None) is None else str(error)
        raise Malformed(f"It is not valid CSV: {cause}.", line) from None


def _value(cell: str) -> str:
    if cell.startswith("'") and _DELICATE.match(cell, 1):
        return cell[1:]
    return cell.strip().replace("\r\n", "\n").replace("\r", "\n")


def _add(cells: list[str], line: int, header: HeaderRow, plan: ParsedPlan) -> _LinkCells | None:
    def filled(field: str) -> list[str]:
        return [cells[column] for column in header.fields.get(field, ()) if cells[column]]

    values = {field: cells[columns[0]] for field, columns in header.fields.items()}
    row = Row(values, line)
    if _is_commentary(cells, row, header):
        plan.skip(next(filter(None, cells))[:60], "It is a comment or a total, not a task.", line)
        return None
    key = row.key("id") or plan.name_for(values["subject"])
    dated = "status" not in values and row.get("completed_at")  # Asana gives a date and no status
    status, hold = row.status(plan, key, "completed" if dated else row.text("status"))
    metadata = _other_cells(cells, header)
    for name in (name for name in metadata if _LINK_LIKE.search(fold(name))):
        reason = f"Its {name[:40]!r} is not a column that makes edges. It is in the metadata."
        plan.reinterpret(key, reason, line)
    texts: dict[str, Any] = {name: values.get(name) or None for name in _TEXTS}
    texts |= {"hold": texts["hold"] or hold, "parent": None}  # links are resolved later
    task = Task(
        key,
        values["subject"],
        values.get("description", ""),
        status,
        priority=row.priority(plan, key),
        labels=tuple(dict.fromkeys(label for cell in filled("labels") for label in _listed(cell))),
        notes=tuple(map(Note, filled("notes"))),
        **texts | _times(row, key, metadata, plan),
    )
    key = plan.add(replace(task, metadata=metadata or None), line)
    return _LinkCells(key, line, filled("blocked_by"), filled("blocks"), filled("parent"))


def _other_cells(cells: list[str], header: HeaderRow) -> dict[str, str]:
    used = {column for columns in header.fields.values() for column in columns}
    found: dict[str, str] = {}
    for column, cell in enumerate(cells):
        if cell and column not in used and (name := header.cells[column]):
            found[name] = f"{found[name]}, {cell}" if name in found else cell
    return found


def _is_commentary(cells: list[str], row: Row, header: HeaderRow) -> bool:
    if len(header.cells) == 1:
        return False
    total = fold(cells[0]) in ("total", "totals", "grandtotal") and not row.get("status")
    return total or (cells[0].startswith("# ") and not any(cells[1:]))


def _times(row: Row, key: str, metadata: dict[str, str], plan: ParsedPlan) -> dict[str, Any]:
    """01/02/2030 could be either of two days, so only ISO dates and epoch times are read."""
    times = {}
    for field in filter(row.get, _TIMES):
        with suppress(Malformed):
            if (moment := row.moment(field)) and moment > 10**11:
                times[field] = moment
        if field not in times:
            metadata[field] = written = row.text(field)
            reason = f"Its {field}, {written[:40]!r}, is not an ISO date. It is in the metadata."
            plan.reinterpret(key, reason, row.line)
    return times


def _listed(cell: str) -> list[str]:
    if cell.startswith("["):
        with suppress(msgspec.DecodeError):
            return list(map(str, msgspec.json.decode(cell, type=list[str | int])))
    return [item.strip() for item in re.split(r"[,;]", cell) if item.strip()]


def _names(plan: ParsedPlan) -> dict[str, str]:
    """People name a row by its id or by its subject, and Jira by a second id."""
    names = {task.subject.casefold(): key for key, task in reversed(plan.rows.items())}
    for key, task in plan.rows.items():
        names |= {cell: key for name, cell in (task.metadata or {}).items() if name == "Issue id"}
    return names | {key.casefold(): key for key in plan.rows} | {key: key for key in plan.rows}


def _resolve(cell: str, names: dict[str, str]) -> list[str]:
    def find(name: str) -> str | None:
        known = names.get(name) or names.get(name.casefold())
        return known or names.get(rows.key(name.removeprefix("#")))

    if whole := find(cell):
        return [whole]
    found: list[str] = []
    for item in _listed(cell) if cell.casefold() not in ("-", "none", "n/a") else ():
        if key := find(item):
            found.append(key)
        elif any(map(find, words := re.split(r"[\s|]+", item))):
            found += [find(word) or word for word in words]
        else:
            found.append(item)
    return found


def _link(
    links: _LinkCells, names: dict[str, str], subjects: Counter[str], plan: ParsedPlan
) -> None:
    def named(cells: list[str]) -> Iterator[tuple[str, str | None]]:
        for cell, other in [(text, key) for text in cells for key in _resolve(text, names)]:
            subject = plan.rows[other].subject.casefold() if other in plan.rows else ""
            vague = subjects[subject] > 1 and subject in cell.casefold()
            yield other, "Several rows have that subject, so it means the first." if vague else None

    key = links.key
    for blocker, reinterpreted in named(links.blocked_by):
        plan.link(blocker, key, reinterpreted)
    for dependant, reinterpreted in named(links.blocks):
        plan.link(key, dependant, reinterpreted)
    for parent, reinterpreted in named(links.parent):
        if key in plan.rows and not plan.rows[key].parent:
            plan.rows[key] = replace(plan.rows[key], parent=parent)
            if reinterpreted:
                plan.remark("parent", "reinterpreted", key, reinterpreted)
        else:
            reason = f"It cannot have {parent} as a parent."
            plan.remark("parent", "skipped", key, reason, links.line)
