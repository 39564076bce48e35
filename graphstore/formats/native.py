"""Our own JSON: every stored field, one task a line."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore import task_json
from graphstore.formats import dates
from graphstore.formats.plan import ExportData, HistoryExport, Malformed, ParsedPlan
from graphstore.formats.rows import BLOCKS, WAITS, Row, records
from graphstore.task import Task, is_number, parse_moment
from graphstore.task_json import NATIVE_KEYS

VERSION = 2  # version 1 has no request, work or failure, and no partial change
TITLE = "Taskweb JSON"
SUFFIX = "json"
MEDIA_TYPE = "application/json"
CARRIES = frozenset(Task.__struct_fields__)


def _date(value: Any) -> int | None:
    return None if value == "" else dates.read(value)


# An import reads more spellings of a date than a task's file may have.
_KEYS = {
    key: (field, _date if reader is parse_moment else reader)
    for key, (field, reader) in NATIVE_KEYS.items()
}


def write(data: ExportData) -> str:
    optional = {"highest_id": data.highest_id, "unsound": data.has_broken_links}
    header = {"taskweb": VERSION, "layout": data.layout}
    header |= {name: value for name, value in optional.items() if value}
    parts = [msgspec.json.encode(header)[:-1], _listed(b"tasks", data.tasks)]
    parts += [_listed(b"archived", data.archived)] if data.archived else []
    parts += [b'"annals":' + msgspec.json.encode(data.history)] if data.history else []
    return (b",".join(parts) + b"}\n").decode()


def caveats(tasks: list[Task], content: str) -> list[str]:
    return []


def read(source: Any, plan: ParsedPlan) -> None:
    """The source may also be bare tasks, as task files and listings have them."""
    top = Row(source if type(source) is dict else {}, "the top")
    plan.carries = CARRIES
    if top.has("taskweb"):
        _read_header(top, plan)
    for record, where in records(top.get("tasks") if top.has("tasks") else source):
        task = _task(record, where)
        if task.extra and plan.fidelity == "foreign":
            task = _with_other_edges(task, Row(task.extra, where))
        plan.add(task, where if isinstance(where, int) else None)


def _with_other_edges(task: Task, extra: Row) -> Task:
    """Add the edges that are under a name that task files do not use."""
    blocked_by, blocks = task.blocked_by + extra.links(WAITS), task.blocks + extra.links(BLOCKS)
    return replace(task, blocked_by=blocked_by, blocks=blocks)


def _listed(name: bytes, tasks: Sequence[Task]) -> bytes:
    lines = [msgspec.json.encode(task) for task in tasks]  # `map` would keep the GIL throughout.
    return b'"%b":[\n%b\n]' % (name, b",\n".join(lines))


def _read_header(top: Row, plan: ParsedPlan) -> None:
    if (version := top.key("taskweb")) not in ("1", str(VERSION)):
        cause = f"Its `taskweb` version is {version[:20]!r}, and this release reads 1 to {VERSION}."
        raise Malformed(cause + " Upgrade Taskweb." * version.isdecimal())
    if not top.has("tasks"):
        raise Malformed("It has no list of tasks.")
    plan.fidelity, plan.layout = "exact", top.text("layout")
    plan.has_broken_links = top.get("unsound") is True
    plan.highest_id = int(highest) if is_number(highest := top.key("highest_id")) else 0
    plan.archived = [_task(*found) for found in records(top.get("archived"), "archived task")]
    if top.has("annals"):
        try:
            plan.history = msgspec.convert(top.get("annals"), HistoryExport)
        except msgspec.ValidationError as error:
            raise Malformed(f"{error}.", "its history") from None


def _task(record: Any, where: int | str) -> Task:
    try:
        return _convert(record, where)
    except task_json.Unreadable as error:
        raise Malformed(str(error), where) from None


def _convert(record: Any, where: int | str) -> Task:
    if type(record) is dict and record.keys() <= CARRIES:
        with suppress(msgspec.ValidationError):
            task = msgspec.convert(record, Task)
            task_json.mapping(task.metadata), task_json.mapping(task.extra)  # refuses deep nesting
            return replace(task, damage=None, drift=0, gone=task.gone and task.completed)
    row = Row(record, where)
    defaults = {"id": str(where), "status": "pending"}
    filled = {name: value for name, value in defaults.items() if not row.has(name)} | record
    return task_json.read_task(filled, _KEYS)
