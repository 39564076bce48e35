"""Entries and checkpoints as JSON, the form in which every backend keeps them."""

from collections.abc import Container

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from graphstore.history.changes import brief
from graphstore.history.entry import Entry
from graphstore.history.state import Checkpoint
from graphstore.results import Change
from graphstore.task import Task

Line = bytes | memoryview | Raw

_decode = msgspec.json.Decoder(Entry).decode
_decode_change = msgspec.json.Decoder(Change).decode
_decode_task = msgspec.json.Decoder(Task).decode


def mention(task_id: str | None) -> bytes:
    """What every line that changes this task contains. With no task, every line does."""
    return b'{"id":' + msgspec.json.encode(task_id) if task_id else b""


def decode(line: Line, task_id: str | None = None, in_full: Container[str] | None = None) -> Entry:
    """Given a task, decode only its change, because the entry of an import holds thousands."""
    if task_id is None and in_full is None:
        return _decode(line)
    (rest, items), start = _split(line, "changes"), mention(task_id)
    changes = (_decode_change(item) for item in items if bytes(item).startswith(start))
    kept = [c if in_full is None or c.id in in_full else brief(c) for c in changes]
    return replace(_decode(rest), changes=kept)


def decode_checkpoint(line: Line, in_full: Container[str] | None = None) -> Checkpoint:
    if in_full is None:
        return msgspec.json.decode(line, type=Checkpoint)
    rest, items = _split(line, "tasks")
    tasks = [
        task if task.id in in_full else replace(task, description="", result=None, notes=())
        for task in map(_decode_task, items)
    ]
    return replace(msgspec.json.decode(rest, type=Checkpoint), tasks=tasks)


def without_replies(checkpoint: Line) -> list[bytes | memoryview]:
    """Only the newest checkpoint answers retries, and the replies can outweigh its tasks.

    The JSON comes in parts, so that the tasks are not copied.
    """
    fields = msgspec.json.decode(checkpoint, type=dict[str, Raw])
    fields.pop("answers", None)
    tasks = fields.pop("tasks", None)
    rest = msgspec.json.encode(fields)
    if tasks is None:
        return [rest]
    return [rest[:-1], b',"tasks":' if fields else b'"tasks":', memoryview(tasks), b"}"]


def _split(line: Line, name: str) -> tuple[bytes, list[Raw]]:
    """An object with one of its lists emptied, and that list's items, which are not copied."""
    fields = msgspec.json.decode(line, type=dict[str, Raw])
    items = msgspec.json.decode(fields.get(name, b"[]"), type=list[Raw])
    return msgspec.json.encode(fields | {name: []}), items
