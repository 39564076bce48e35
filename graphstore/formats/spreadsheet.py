"""CSV: one row a task, with columns found by name."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from typing import Any

import msgspec

from graphstore import progress
from graphstore.formats import csv_header, csv_links, dates
from graphstore.formats.csv_header import TEXTS, TIMES, HeaderRow
from graphstore.formats.csv_links import LinkCells
from graphstore.formats.plan import ExportData, Malformed, ParsedPlan
from graphstore.formats.rows import Row, fold, is_hold, known_status, plain_spaces
from graphstore.task import Note, Status, Task

TITLE = "CSV"
TABLE = True
SUFFIX = "csv"
MEDIA_TYPE = "text/csv"

_COLUMNS = (
    *("id", "subject", "status", "owner", "blocked_by", "parent", "priority", "labels", "phase"),
    *("hold", "description", "result", "reason"),
    *("created_at", "updated_at", "started_at", "completed_at"),
)
# Any other text or time of a task gets a column after those, so that no column ever moves.
CARRIES = tuple(dict.fromkeys((*_COLUMNS, *TEXTS, *TIMES)))
_IMPLIED = {
    "blocks": "blocked_by",
    "status": "hold",
    "completed_at": "status",
    "not_before": "hold",
}
_HINTED = {"assignee": "owner", "archived": "hold", "list": "status"}
_LINK_LIKE = re.compile(r"depend|prereq|predecess|block|issuelink")
# A leading apostrophe keeps a spreadsheet from running a cell, and this reader from trimming it.
_DELICATE = re.compile(r"'*[\s=+\-@\uff1d\uff0b\uff0d\uff20]|.*\s\Z|.*\r", re.DOTALL)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_JIRA_COMMENT = re.compile(r"([^;]{8,30});([^;]+);(.+)", re.DOTALL)  # the time, author and text


def write(data: ExportData) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(CARRIES)
    writer.writerows([_cell(task, field) for field in CARRIES] for task in data.tasks)
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel garbles UTF-8


def caveats(tasks: list[Task], content: str) -> list[str]:
    return []


def read(text: str, plan: ParsedPlan, subject_column: str | None = None) -> None:
    header, above = csv_header.choose(text, subject_column)
    carries = set(header.fields)
    if carries >= {"id", "created_at", "updated_at"}:
        # Our export has no notes, so a column of them can only add to those that are here.
        plan.fidelity = "ids"
        carries.discard("notes")
    else:
        text, header = plain_spaces(text), header._replace(cells=[*map(plain_spaces, header.cells)])
        carries.update(_IMPLIED[field] for field in header.fields if field in _IMPLIED)
        carries.update(_HINTED[hint] for hint in header.hints() if hint in _HINTED)
    for row in (row for row in above if len(row.filled) > 1 or len(header.cells) == 1):
        plan.skip(row.filled[0][:60], f"It is above the header, on line {header.line}.", row.line)
    table = _Table(header, list(_records(text, header)), plan)
    plan.carries, plan.metadata_keys = carries, {*table.names, *header.fields}
    csv_links.link(list(filter(None, (table.add(*record) for record in table.records))), plan)


class _Table:
    """The rows under one header."""

    def __init__(
        self, header: HeaderRow, records: list[tuple[int, list[str]]], plan: ParsedPlan
    ) -> None:
        self.records, self._fields, self._plan = records, header.fields, plan
        self.names = [cell or f"Column {n}" for n, cell in enumerate(header.cells, 1)]
        self._hints = header.hints()
        self._columns = self._hints | {name: found[0] for name, found in header.fields.items()}
        self._used = {column for columns in header.fields.values() for column in columns}
        self._day_first = {
            field: dates.is_day_first(cells[self._columns[field]] for _, cells in records)
            for field in TIMES
            if field in header.fields
        }

    def add(self, line: int, cells: list[str]) -> LinkCells | None:
        def filled(field: str) -> list[str]:
            return [cells[column] for column in self._fields.get(field, ()) if cells[column]]

        plan, values = self._plan, {name: cells[n] for name, n in self._columns.items()}
        row = Row(values, line)
        if _is_commentary(cells, row):
            plan.skip(
                next(filter(None, cells))[:60], "It is a comment or a total, not a task.", line
            )
            return None
        key = row.key("id") or plan.name_for(values["subject"])
        status, hold = _status(row, key, plan)
        metadata = self._other_cells(cells, key, line)
        fields: dict[str, Any] = {name: values.get(name) or None for name in TEXTS}
        fields |= self._times(row, key, metadata)
        if "not_before" in metadata:
            hold = hold or f"It may not start before {metadata['not_before'][:40]}."
        fields |= {"hold": fields["hold"] or hold, "parent": None}  # links are resolved later
        if status != "pending":  # A tracker's assignee would keep a pending task from every agent.
            fields["owner"] = fields["owner"] or values.get("assignee") or None
        labels = (label for cell in filled("labels") for label in csv_links.listed(cell))
        task = Task(
            key,
            values["subject"],
            values.get("description", ""),
            status,
            priority=row.priority(plan, key),
            labels=tuple(dict.fromkeys(labels)),
            notes=tuple(map(_note, filled("notes"))),
            metadata=metadata or None,
            **fields,
        )
        key = plan.add(task, line)
        return LinkCells(key, line, filled("blocked_by"), filled("blocks"), filled("parent"))

    def _other_cells(self, cells: list[str], key: str, line: int) -> dict[str, str]:
        found: dict[str, str] = {}
        for column, (name, cell) in enumerate(zip(self.names, cells, strict=True)):
            if cell and column not in self._used:
                found[name] = f"{found[name]}, {cell}" if name in found else cell
        for name in (name for name in found if _LINK_LIKE.search(fold(name))):
            reason = f"Its {name[:40]!r} is not a column that makes edges. It is in the metadata."
            self._plan.reinterpret(key, reason, line)
        return found

    def _times(self, row: Row, key: str, metadata: dict[str, str]) -> dict[str, int]:
        times = {}
        for field in filter(row.get, self._day_first):
            try:
                times[field] = dates.read(row.text(field), self._day_first[field])
            except ValueError as error:
                metadata[field] = written = row.text(field)
                heading = self.names[self._columns[field]][:40]
                reason = f"Its {heading}, {written[:40]!r}, is in the metadata. {error}"
                self._plan.reinterpret(key, reason, row.line)
        return times


def _status(row: Row, key: str, plan: ParsedPlan) -> tuple[Status, str | None]:
    """The status and the hold. Trackers spread these over several columns."""
    word = row.text("status")
    if not row.has("status"):  # Asana gives only a date, and Trello only the name of a list.
        word = "completed" if row.get("completed_at") else row.text("list")
        word = word if known_status(word) or is_hold(word) else ""
    elif not (known_status(word) or is_hold(word)) and known_status(row.text("category") or "?"):
        word = row.text("category")  # Each Jira project names its own statuses.
    status, hold = row.status(plan, key, word)
    if status == "completed" and known_status(row.text("resolution")) == "abandoned":
        return "abandoned", None
    if status == "pending" and not hold and row.flag("archived"):
        plan.reinterpret(key, "It is archived in its tracker, so it is held.", row.line)
        return status, "It is archived in its tracker."
    return status, hold


def _note(cell: str) -> Note:
    if comment := _JIRA_COMMENT.fullmatch(cell):
        with suppress(ValueError):
            return Note(comment[3], comment[2], dates.read(comment[1]))
    return Note(cell)


def _cell(task: Task, field: str) -> str:
    value = getattr(task, field)
    if field in TIMES and value is not None:
        moment = _EPOCH + timedelta(milliseconds=value)
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, tuple):
        plain = not any(re.search(r"^\[|[,;]", item) for item in value)
        value = ", ".join(value) if plain else msgspec.json.encode(value).decode()
    text = "" if value is None else str(value)
    return f"'{text}" if _DELICATE.match(text) else text


def _records(text: str, header: HeaderRow) -> Iterator[tuple[int, list[str]]]:
    # The reader runs out of lines, the empty one at the end included, only inside a quote.
    lines = chain(islice(io.StringIO(text, newline=""), header.line, None), [""])
    reader = csv_header.reader(lines, header.delimiter, strict=True)
    line, total = header.line + 1, text.count("\n")
    try:
        for count, record in enumerate(reader):
            cells = list(map(_value, record))
            if any(cells[len(header.cells) :]):
                cause = f"It has {len(cells)} cells, and the header has {len(header.cells)}."
                raise Malformed(f"{cause} Quote text that holds a {header.delimiter!r}.", line)
            if any(cells) and cells != header.cells:
                yield line, (cells + [""] * len(header.cells))[: len(header.cells)]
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


def _is_commentary(cells: list[str], row: Row) -> bool:
    if cells[0] == "```" and not any(cells[1:]):  # The table was copied from a chat.
        return True
    if len(cells) == 1:
        return False
    total = fold(cells[0]) in ("total", "totals", "grandtotal") and not row.get("status")
    return total or (cells[0].startswith("# ") and not any(cells[1:]))
