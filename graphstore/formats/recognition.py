"""Telling which format a text is in, from its name's ending and from what it holds."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from graphstore import limits, task_json
from graphstore.formats import csv_header, modules
from graphstore.formats.plan import Malformed, too_many_rows
from graphstore.formats.rows import CHILDREN, Lines, Row
from graphstore.results.exchange import ImportFormat

# Parsers spend memory by the line or by the bracket, so these bound it before they start.
LINES = 50 * limits.TASKS
BRACKETS = 50 * limits.TASKS

_SUFFIXES: dict[str, ImportFormat] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
    ".yaml": "swarm",
    ".yml": "swarm",
}
# These are told apart here, by comparing their fields, because each can look like the others.
_GENERAL_JSON = ("json", "store", "beads", "taskmaster", "taskwarrior", "todos")
_UNKNOWN = (
    "It is not a plan in a known format: a Markdown checklist or plan, CSV, swarm YAML, Beads, "
    "Task Master, Ralph, Taskwarrior, to-do JSON or Taskweb's JSON."
)


def recognise(text: str, name: str, given: ImportFormat | None) -> tuple[ImportFormat, Any]:
    """The format, and the source that its reader takes."""
    _refuse_unusable(text)
    if given:
        return given, _parse(text) if takes_json(given) else text
    path = PurePath(name)
    suffix = path.suffix.lower()
    if suffix in _SUFFIXES or not (suffix.startswith((".json", ".ndjson")) or _is_json(text)):
        return _tool_format(text, path, False) or _SUFFIXES.get(suffix) or _text_format(text), text
    parsed = _parse(text)
    return _tool_format(parsed, path, True) or _json_format(parsed), parsed


def takes_json(format: ImportFormat) -> bool:
    return format in _GENERAL_JSON or getattr(modules.load(format), "JSON", False)


def _tool_format(source: Any, path: PurePath, is_json: bool) -> ImportFormat | None:
    """The format whose place the file is at, or else the first that recognises it."""
    for format, place in modules.places():
        fits = not place.folder and takes_json(format) == is_json and place.project_of(path)
        if fits and (not place.shared or modules.load(format).recognises(source)):
            return format
    for format, module in modules.readers().items():
        asked = hasattr(module, "recognises") and takes_json(format) == is_json
        if asked and module.recognises(source):
            return format
    return None


def _refuse_unusable(text: str) -> None:
    if not text or text.isspace():
        raise Malformed("It is empty.")
    if "\0" in text[:4]:
        raise Malformed("It is not UTF-8 text. Save it as UTF-8.", 1)
    if max(text.count("\n"), text.count("\r")) > LINES:
        raise Malformed(f"It has more than {LINES:,} lines. Split it.")


def _is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{|\[\s*([\[{"]|\]\s*$))', text))


def _text_format(text: str) -> ImportFormat:
    if re.search(r"(?<![^\r\n])swarm[ \t]*:", text):
        return "swarm"
    header = csv_header.find(text)
    if header and header.line == 1:
        return "csv"
    if re.search(r"(?<![^\r\n])[ \t>]*+([-*+]|\d+[.)])?[ \t]?\[.?\]\s", text):
        return "markdown"
    if header:
        return "csv"
    raise Malformed(_UNKNOWN)


def _parse(text: str) -> Any:
    if text.count("{") + text.count("[") > BRACKETS:
        raise Malformed(f"It has more than {BRACKETS:,} lists and objects. Split it.")
    if opening := re.match(r"\s*(```|//|/\*|#)", text):
        what = "a Markdown fence" if opening[1] == "```" else "a comment"
        raise Malformed(f"It starts with {what}, which JSON does not allow. Remove that.", 1)
    text = re.sub(r"\r\n?", "\n", text)
    first = re.match(r"\s*(\{[^\n]*+)\n\s*\S", text)
    with suppress(task_json.Unreadable):
        if first and task_json.load(first[1].rstrip().removesuffix(",").encode()):
            return _parse_lines(text)
    try:
        return task_json.load(text.encode())
    except task_json.Unreadable as error:
        raise Malformed(error.cause, error.line) from None


def _parse_lines(text: str) -> Lines:
    found = Lines()
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip().removesuffix(","):  # older Taskwarriors end lines with one
            try:
                found[number] = task_json.load(line.encode())
            except task_json.Unreadable as error:
                raise Malformed(error.cause, number) from None
        if len(found) > limits.TASKS:
            raise too_many_rows()
    return found


def _json_format(parsed: Any) -> ImportFormat:
    records = list(parsed.values()) if isinstance(parsed, Lines) else parsed
    if isinstance(records, dict):
        top = Row(records, "the top")
        if top.has("taskweb"):
            return "json"
        if top.has("phases", "todos"):
            return "todos"
        if not top.has("title", "subject", "uuid") or top.has("tasks"):
            return _container_format(top)
        records = [records]
    if records == []:
        return "json"
    format = _record_format(records, "beads")
    if format == "beads" and not any(isinstance(row.get("id"), str) for row in _sample(records)):
        return "taskmaster"  # Beads names its issues. Numbers, or no ids, mean a plain list.
    return format


def _container_format(top: Row) -> ImportFormat:
    if top.has("tasks"):
        return _record_format(top.get("tasks"), "taskmaster") if top.get("tasks") else "json"
    if any(isinstance(tag, dict) and Row(tag, "").has("tasks") for tag in top.values.values()):
        return "taskmaster"
    raise Malformed(_UNKNOWN)


def _record_format(records: Any, titled: ImportFormat) -> ImportFormat:
    signs: dict[str, ImportFormat] = {"subject": "json", "uuid": "taskwarrior", "title": titled}
    signs |= {"content": "todos", "tasks": "todos"}
    sample = _sample(records)
    format = next((signs[name] for row in sample for name in signs if row.has(name)), None)
    if format is None:
        raise Malformed(_UNKNOWN)
    nested = any(isinstance(child, dict) for row in sample for child in row.items(*CHILDREN))
    signed = any(row.has("subtasks", "testStrategy") for row in sample)
    return "taskmaster" if (nested or signed) and format != "todos" else format


def _sample(records: Any) -> list[Row]:
    first = records[:100] if isinstance(records, list) else []
    return [Row(record, "") for record in first if isinstance(record, dict)]
