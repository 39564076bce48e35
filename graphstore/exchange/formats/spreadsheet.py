"""CSV: one row a task, with columns found by name."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice, product
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from graphstore import limits
from graphstore.exchange import progress, rows
from graphstore.exchange.excerpt import Excerpt
from graphstore.exchange.plan import Malformed, Plan
from graphstore.exchange.rows import Row, fold
from graphstore.task import Note, Task

SUFFIX = "csv"
MEDIA_TYPE = "text/csv"

_TIMES = ("created_at", "updated_at", "started_at", "completed_at")
CARRIES = (
    *("id", "subject", "status", "owner", "blocked_by", "parent", "priority", "labels", "phase"),
    *("hold", "description", "result", "reason", *_TIMES),
)
# For each field, the headings that mean it, the likeliest first.
_HEADINGS = {
    **{field: fold(field) for field in CARRIES},
    "id": "id taskid key issuekey issueid number no #",
    "subject": "subject title summary task taskname name content item todo",
    "status": "status state done completed",
    "owner": "owner assignee assignedto",
    "blocked_by": "blockedby dependson dependencies depends deps waitsfor predecessors after",
    "blocks": "blocks blocking reportsto successors",
    "parent": "parent parentid parenttask",
    "labels": "labels tags label",
    "phase": "phase section milestone project",
    "description": "description details body",
    "notes": "notes note comments comment",
}
# A leading apostrophe keeps a spreadsheet from running a cell, and this reader from trimming it.
_DELICATE = re.compile(r"'*[\s=+\-@\uff1d\uff0b\uff0d\uff20]|.*\s\Z|.*\r", re.DOTALL)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.TASK_BYTES))


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    fields: dict[str, int]  # the column of each field that has one


def write(excerpt: Excerpt) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(CARRIES)
    writer.writerows([_cell(task, field) for field in CARRIES] for task in excerpt.tasks)
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel garbles UTF-8


def caveats(tasks: list[Task]) -> list[str]:
    return []


def find_header(text: str) -> Header | None:
    """Of the first rows, the one that names the most fields. A title may stand above it."""
    found = []
    lines = enumerate(islice(io.StringIO(text[:65536], newline=None), 30), 1)
    for (number, line), delimiter in product(lines, ",;\t|"):
        cells = [cell.strip() for cell in next(_reader([line], delimiter, strict=False), [])]
        if "subject" in (fields := _fields(cells)):
            found.append(Header(number, delimiter, cells, fields))
    return max(found, key=lambda h: (len(h.fields), len(h.cells), -h.line), default=None)


def read(text: str, plan: Plan) -> None:
    header = find_header(text)
    if header is None:
        raise Malformed("No column is named subject, title, summary, task or name.", 1)
    if header.fields.keys() >= {"id", "created_at", "updated_at"}:
        plan.fidelity = "ids"
    plan.carries = header.fields.keys()
    links = [_add(cells, line, header, plan) for line, cells in _records(text, header)]
    names = _names(plan)
    for key, row in filter(None, links):
        _link(key, row, names, plan)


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


def _fields(cells: list[str]) -> dict[str, int]:
    columns = {fold(cell.strip("*:")): n for n, cell in reversed(list(enumerate(cells)))}
    named = {
        f: [columns[h] for h in names.split() if h in columns] for f, names in _HEADINGS.items()
    }
    return {field: found[0] for field, found in named.items() if found}


def _records(text: str, header: Header) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(text, newline=""), header.line, None)
    reader, line, total = (
        _reader(lines, header.delimiter, strict=True),
        header.line + 1,
        text.count("\n"),
    )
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
        cause = "a quote is never closed" if "end of data" in str(error) else str(error)
        raise Malformed(f"It is not valid CSV: {cause}.", line) from None


def _value(cell: str) -> str:
    if cell.startswith("'") and _DELICATE.match(cell, 1):
        return cell[1:]
    return cell.strip().replace("\r\n", "\n").replace("\r", "\n")


def _add(cells: list[str], line: int, header: Header, plan: Plan) -> tuple[str, Row] | None:
    values = {field: cells[column] for field, column in header.fields.items()}
    row, used = Row(values, line), set(header.fields.values())
    if _is_commentary(cells, row, header):
        plan.skip(next(filter(None, cells))[:60], "It is a comment or a total, not a task.", line)
        return None
    key = row.key("id") or plan.name_for(values["subject"])
    status, hold = row.status(plan, key, row.text("status"))
    others = zip(header.cells, cells, range(len(cells)), strict=False)
    metadata = {name: cell for name, cell, column in others if name and cell and column not in used}
    text: dict[str, Any] = {
        f: values.get(f) or None for f in ("owner", "phase", "result", "reason")
    }
    task = Task(
        key,
        values["subject"],
        values.get("description", ""),
        status,
        priority=row.priority(plan, key),
        labels=tuple(dict.fromkeys(_listed(row.text("labels")))),
        hold=values.get("hold") or hold,
        notes=(Note(row.text("notes")),) if row.text("notes") else (),
        **text | _times(row, key, metadata, plan),
    )
    key = plan.add(replace(task, metadata=metadata or None), line)
    return key, Row(
        {field: values.get(field) for field in ("blocked_by", "blocks", "parent")}, line
    )


def _is_commentary(cells: list[str], row: Row, header: Header) -> bool:
    if len(header.cells) == 1:
        return False
    total = fold(cells[0]) in ("total", "totals", "grandtotal") and not row.get("status")
    return total or (cells[0].startswith("# ") and not any(cells[1:]))


def _times(row: Row, key: str, metadata: dict[str, str], plan: Plan) -> dict[str, Any]:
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


def _names(plan: Plan) -> dict[str, str]:
    """People name a row by its id or by its subject."""
    names = {task.subject.casefold(): key for key, task in reversed(plan.rows.items())}
    return names | {key.casefold(): key for key in plan.rows} | {key: key for key in plan.rows}


def _resolve(cell: str, names: dict[str, str]) -> list[str]:
    def find(name: str) -> str | None:
        known = names.get(name) or names.get(name.casefold())
        return known or names.get(rows.key(name.removeprefix("#")))

    if not cell:
        return []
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


def _link(key: str, row: Row, names: dict[str, str], plan: Plan) -> None:
    for blocker in _resolve(row.text("blocked_by"), names):
        plan.link(blocker, key)
    for dependant in _resolve(row.text("blocks"), names):
        plan.link(key, dependant)
    for parent in _resolve(row.text("parent"), names):
        if key in plan.rows and not plan.rows[key].parent:
            plan.rows[key] = replace(plan.rows[key], parent=parent)
        else:
            plan.remark("parent", "skipped", key, f"It cannot have {parent} as a parent.", row.line)
