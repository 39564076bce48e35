"""What an agent said and did in one attempt. It is kept beside the log, and capped like it."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from graphstore.backends import BlobStore
from graphstore.limits import MIB
from graphstore.records.json_lines import decode_lines, whole_lines
from graphstore.results import Result

HEAD_BYTES = 2 * MIB
TAIL_BYTES = MIB // 8
PAGE_BYTES = MIB // 4  # One read returns no more, and any one entry fits.
TEXT_LENGTH = 32_000
TITLE_LENGTH = 300
ID_LENGTH = 100

EntryKind = Literal["message", "thought", "tool", "person", "remark"]
ToolOutcome = Literal["pending", "running", "completed", "failed"]
Title = Annotated[str, Meta(max_length=TITLE_LENGTH)]


class ActivityEntry(Result, frozen=True, forbid_unknown_fields=True):
    """A later entry with the same id replaces a tool call, and adds its text to any other kind."""

    id: Annotated[str, Meta(min_length=1, max_length=ID_LENGTH)]
    kind: EntryKind
    time: Annotated[int, Meta(ge=0, le=2**53)]  # when it began
    text: Annotated[str, Meta(max_length=TEXT_LENGTH)] = ""  # for a tool call, its output
    title: Title | None = None  # of a tool call
    tool: Title | None = None  # the kind of tool, such as read, edit or execute
    outcome: ToolOutcome | None = None
    by: Title | None = None  # the person who wrote it


class Activity(Result, frozen=True):
    """Ask again from `offset` for what follows, at once if there is `more`."""

    attempt: int
    entries: list[ActivityEntry]
    offset: int
    running: bool
    more: bool = False
    omitted: int = 0  # bytes that were dropped before these entries


class Conversation:
    """An offset counts every byte that was appended, including those dropped since.

    The first blob has the beginning. Once that is full, a second has the end, after a line with
    the offset at which it starts.
    """

    def __init__(self, blobs: BlobStore, name: str) -> None:
        self._blobs = blobs
        self.names = self._head, self._tail = f"{name}.activity", f"{name}.activity-end"

    def extend(self, offset: int, entries: Sequence[ActivityEntry]) -> int:
        """Return the next offset. Bytes that are already there are skipped."""
        data = msgspec.json.Encoder().encode_lines(entries)
        if offset < HEAD_BYTES:
            fresh = data[len(self._blobs.read(self._head, offset) or b"") :]
            return self._blobs.append(self._head, fresh) if fresh else offset + len(data)
        start, kept = self._read_tail() or (offset, b"")
        fresh = data[max(start + len(kept) - offset, 0) :]
        if not fresh:
            return offset + len(data)
        end = start + len(kept) + len(fresh)
        if kept and end - start <= 2 * TAIL_BYTES:
            self._blobs.append(self._tail, fresh)
        else:
            kept += fresh
            kept = kept[kept.rfind(b"\n", 0, max(len(kept) - TAIL_BYTES, 0)) + 1 :]
            self._blobs.write(self._tail, b"%d\n%b" % (end - len(kept), kept))
        return end

    def read(self, attempt: int, offset: int, running: bool) -> Activity:
        data, start = self._blobs.read(self._head, offset) or b"", offset
        in_head = bool(data)
        if not in_head and offset >= HEAD_BYTES and (tail := self._read_tail()):
            start = max(offset, tail[0])
            data = tail[1][start - tail[0] :]
        page = whole_lines(data[:PAGE_BYTES])
        end = start + len(page)
        more = bool(page) and (len(data) > PAGE_BYTES or (in_head and end >= HEAD_BYTES))
        entries = join(decode_lines(page, ActivityEntry))
        return Activity(attempt, entries, end, running, more, start - offset)

    def _read_tail(self) -> tuple[int, bytes] | None:
        start, _, kept = (self._blobs.read(self._tail) or b"").partition(b"\n")
        return (int(start), kept) if start.isdigit() else None


def join(entries: Iterable[ActivityEntry]) -> list[ActivityEntry]:
    """One entry for each id, in the place where that id first came."""
    joined: dict[str, ActivityEntry] = {}
    for entry in entries:
        joined[entry.id] = merge(joined.get(entry.id), entry)
    return list(joined.values())


def merge(earlier: ActivityEntry | None, later: ActivityEntry) -> ActivityEntry:
    if earlier is None or later.kind == "tool":
        return later
    return replace(earlier, text=earlier.text + later.text)
