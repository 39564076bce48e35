"""Entries and checkpoints as JSON, the form in which every backend keeps them."""

import msgspec
from msgspec import Raw

from graphstore.history.entry import Entry

_decode = msgspec.json.Decoder(Entry).decode


def mention(task_id: str | None) -> bytes:
    """What every line that changes this task contains. With no task, every line does."""
    return b'{"id":' + msgspec.json.encode(task_id) if task_id else b""


def decode(line: bytes, task_id: str | None = None) -> Entry:
    """Given a task, decode only its change, because the entry of an import holds thousands."""
    if task_id is None:
        return _decode(line)
    fields, start = msgspec.json.decode(line, type=dict[str, Raw]), mention(task_id)
    changes = msgspec.json.decode(fields.get("changes", b"[]"), type=list[Raw])
    wanted = [change for change in changes if bytes(change).startswith(start)]
    return _decode(msgspec.json.encode(fields | {"changes": wanted}))


def without_replies(checkpoint: bytes) -> bytes:
    """Only the newest checkpoint answers retries, and the replies can outweigh its tasks."""
    fields = msgspec.json.decode(checkpoint, type=dict[str, Raw])
    fields.pop("answers", None)
    return msgspec.json.encode(fields)
