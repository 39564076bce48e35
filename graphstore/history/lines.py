"""Entries and checkpoints as JSON, the form in which every backend keeps them."""

from collections.abc import Container, Iterator
from itertools import chain

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from graphstore.history import batched_json
from graphstore.history.batched_json import TAB, BatchedJson
from graphstore.history.changes import brief
from graphstore.history.entry import Entry, StoredReply
from graphstore.history.spans import Data
from graphstore.history.state import Checkpoint
from graphstore.results import Change, Event
from graphstore.task import Task

_decode = msgspec.json.Decoder(Entry).decode


def mention(task_id: str | None) -> bytes:
    """What every line that changes this task contains. With no task, every line does."""
    return b'{"id":' + msgspec.json.encode(task_id) if task_id else b""


def encode(event: Event) -> Iterator[bytes]:
    if len(event.changes) == 1:  # Most are, and they are encoded under the lock.
        return iter([msgspec.json.encode(event)])
    return batched_json.encode(event, "changes")


def decode(line: Data, task_id: str | None = None, in_full: Container[str] | None = None) -> Entry:
    """Given a task, keep only its change, because the entry of an import holds thousands."""
    if task_id is None and in_full is None and isinstance(line, bytes) and TAB not in line:
        return _decode(line)
    text = BatchedJson(line)
    entry = _decode(text.outline)
    changes = chain(entry.changes, text.items("changes", list[Change], mention(task_id)))
    wanted = (change for change in changes if task_id in (None, change.id))
    kept = [c if in_full is None or c.id in in_full else brief(c) for c in wanted]
    return replace(entry, changes=kept)


def encode_checkpoint(checkpoint: Checkpoint) -> Iterator[bytes]:
    return batched_json.encode(checkpoint, "tasks", "replies")


def decode_checkpoint(line: Data, in_full: Container[str] | None = None) -> Checkpoint:
    text = BatchedJson(line)
    return with_batches(msgspec.json.decode(text.outline, type=Checkpoint), text, in_full)


def with_batches(
    outline: Checkpoint, text: BatchedJson, in_full: Container[str] | None = None
) -> Checkpoint:
    """All of a checkpoint, given what the outline of its text holds."""
    tasks: Iterator[Task] = chain(outline.tasks, text.items("tasks", list[Task]))
    if in_full is not None:
        tasks = (t if t.id in in_full else _without_long_text(t) for t in tasks)
    replies = [*outline.replies, *text.items("answers", list[StoredReply])]
    return replace(outline, tasks=list(tasks), replies=replies)


def without_replies(outline: Checkpoint, text: BatchedJson) -> Iterator[bytes]:
    """Only the newest checkpoint answers retries, and the replies can outweigh its tasks."""
    tasks = chain(outline.tasks, map(Raw, text.batches("tasks")))
    return encode_checkpoint(replace(outline, tasks=tasks, replies=[]))


def _without_long_text(task: Task) -> Task:
    return replace(task, description="", result=None, notes=())
