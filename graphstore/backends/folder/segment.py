"""One file of the journal: a header line, a baseline line, and then a line for each entry.

Each line ends with a key that holds two CRC-32s. The second covers the line. The first covers
only the ids that the line names, so that a damaged line can still tell which tasks it was about.
"""

import io
import os
import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from graphstore import disk
from graphstore.errors import TaskError
from graphstore.history import HEARTBEAT, Checkpoint, Entry, lines
from graphstore.results import Event

FORMAT = 2  # Format 1 has no checksums.

T = TypeVar("T")
Line = bytes | memoryview  # One line can hold every task, so it is not copied.

_CHECK_KEY = b',"~check":"'
_CHECK_BYTES = len(_CHECK_KEY + b'1111111122222222"}')
_NAMED_ID = re.compile(rb'(?:\{"id"|"parent"):"([^"]*)"')
_BAD_LINE = (msgspec.DecodeError, UnicodeDecodeError)


class Header(Struct, omit_defaults=True):
    format: int
    journal: str = ""  # This tells a history from one that was started after a loss.
    position: int = 0
    baseline_bytes: int = 0
    provisional: bool = False  # Once sealed, its entries join the segment before it.
    discontinuous: bool = False  # After damage or a move, entries may not add up to baselines.


class Baseline(Struct):
    """With the stamps of the files as they then were, only changed files need be read."""

    checkpoint: Checkpoint
    stamps: dict[str, int]


class _RawBaseline(Struct):
    checkpoint: msgspec.Raw


class _Summary(Struct):
    position: int
    operation: str
    answer: msgspec.Raw = msgspec.Raw()


class Contents(NamedTuple):
    """What a segment keeps once it is sealed, as lines in today's format."""

    baseline: disk.Parts  # It is empty if it is damaged.
    entries: list[bytes]
    damaged: bool


class SegmentFile:
    """An open segment. Holding it open keeps it readable, and keeps its inode from reuse."""

    _descriptor = -1

    def __init__(self, path: str) -> None:
        self._descriptor = os.open(path, os.O_RDONLY | disk.SAFE)
        status = os.fstat(self._descriptor)
        self.inode = status.st_ino
        self._path, line = path, self._first_line()
        self.header = header = _read_header(path, line)  # It is None when damaged.
        if header:
            self.checked = header.format > 1
            self._baseline_offset = len(line) + 1
            end = self._baseline_offset + max(header.baseline_bytes, 0)
        else:
            data = self.read(0)
            self.checked = _CHECK_KEY in data
            self._baseline_offset = max(data.find(b'{"checkpoint":'), 0)
            end = data.find(b"\n", self._baseline_offset) + 1 or len(data) + 1
        self.cut_short = end > status.st_size  # No crash does that, so entries may be missing.
        self.entries_offset = min(end, status.st_size)
        self.baseline_bytes = self.entries_offset - self._baseline_offset
        self.start = header.position if header else 0
        if not header and (baseline := self.baseline()):
            self.start = baseline.checkpoint.position

    def __del__(self, close: Callable[[int], None] = os.close) -> None:
        if self._descriptor >= 0:
            close(self._descriptor)

    @property
    def continuous(self) -> bool:
        return self.header is not None and not self.header.discontinuous

    def read(self, offset: int, most: int | None = None) -> bytes:
        size = max(os.fstat(self._descriptor).st_size - offset, 0)
        return disk.retrying(os.pread, self._descriptor, min(size, most or size), offset)

    def baseline(self) -> Baseline | None:
        return self._decode(self._baseline_line(), Baseline)

    def checkpoint(self, in_full: Container[str] | None = None) -> Checkpoint:
        if found := self._decode(self._baseline_line(), _RawBaseline):
            with suppress(*_BAD_LINE):
                return lines.decode_checkpoint(found.checkpoint, in_full)
        message = f"History from position {self.start} is damaged. Run `taskweb doctor`."
        raise TaskError("task_storage_error", message)

    def entry(
        self, line: Line, task_id: str | None = None, in_full: Container[str] | None = None
    ) -> Entry | None:
        """Return None if the line is damaged."""
        if self.checked and not _is_intact(line):
            return None
        try:
            return lines.decode(line, task_id, in_full)
        except _BAD_LINE:
            return None

    def backwards(
        self, mentioning: str | None = None, in_full: Container[str] | None = None
    ) -> Iterator[Entry]:
        found = _last_first(self.read(self.entries_offset), lines.mention(mentioning))
        return filter(None, (self.entry(line, mentioning, in_full) for line in found))

    def contents(self, end: int | None = None) -> Contents:
        """Leaves out the heartbeats, the damaged lines, and any entries after `end`."""
        found = io.BytesIO(self.read(self.entries_offset)).readlines()
        rest = found.pop() if found and not found[-1].endswith(b"\n") else b""
        baseline = self._bare_baseline()
        damaged = not (baseline and _read_header(self._path, self._first_line()))
        if lacks_only_its_newline(rest):
            found, damaged = [*found, rest[:-1] + b"\n"], True
        kept = []
        for line in found:
            if (summary := self._decode(memoryview(line)[:-1], _Summary)) is None:
                damaged = True
            elif summary.operation != HEARTBEAT and (end is None or summary.position <= end):
                kept.append(line if self.checked else self._upgraded(line[:-1], summary))
        return Contents(baseline, kept, damaged)

    def _first_line(self) -> bytes:
        return os.pread(self._descriptor, 256, 0).partition(b"\n")[0]

    def _baseline_line(self) -> memoryview:
        data = self.read(self._baseline_offset, self.baseline_bytes)
        return memoryview(data)[: -1 if data.endswith(b"\n") else None]

    def _bare_baseline(self) -> disk.Parts:
        """Without the stamps and the replies, which serve only for opening the store."""
        if (found := self._decode(self._baseline_line(), _RawBaseline)) is None:
            return []
        checkpoint = lines.without_replies(found.checkpoint)
        return _checked_parts([b'{"checkpoint":', *checkpoint, b',"stamps":{}}'])

    def _upgraded(self, line: bytes, summary: _Summary) -> bytes:
        if not summary.answer:
            return _with_checksums(line)
        entry = self.entry(line)
        return entry_line(entry) if entry else b""

    def _decode(self, line: Line, kind: type[T]) -> T | None:
        if self.checked and not _is_intact(line):
            return None
        try:
            return msgspec.json.decode(line, type=kind)
        except _BAD_LINE:
            return None


class SealedSegment:
    """Its file is opened only when history is read that far back."""

    def __init__(self, path: str, start: int, end: int) -> None:
        self._path = path
        self.start = start
        self._end = end  # The next segment's entries may have joined the file meanwhile.

    def checkpoint(self, in_full: Container[str] | None = None) -> Checkpoint:
        return SegmentFile(self._path).checkpoint(in_full)

    def backwards(
        self, mentioning: str | None = None, in_full: Container[str] | None = None
    ) -> Iterator[Entry]:
        with suppress(FileNotFoundError):  # It has just been dropped for its age.
            entries = SegmentFile(self._path).backwards(mentioning, in_full)
            yield from (entry for entry in entries if entry.position <= self._end)


def opening(header: Header, baseline: disk.Parts) -> disk.Parts:
    """The first two lines of a segment."""
    header = replace(header, format=FORMAT, baseline_bytes=sum(map(len, baseline)))
    return [_with_checksums(msgspec.json.encode(header)), *baseline]


def baseline_line(baseline: Baseline) -> disk.Parts:
    return _checked_parts([msgspec.json.encode(baseline)])


def entry_line(entry: Entry) -> bytes:
    text = msgspec.json.encode(entry.upgraded())
    return _with_checksums(text, crc32(b"\n".join(_NAMED_ID.findall(text))))


def event_line(event: Event) -> bytes:
    """A line for a sealed segment, whose damage concerns no task."""
    return _with_checksums(msgspec.json.encode(event))


def named_ids(line: bytes) -> set[str] | None:
    """The tasks that a damaged line was about, or None if the damage has reached their ids."""
    ids = _NAMED_ID.findall(line)
    if not ids or line[-18:-10] != b"%08x" % crc32(b"\n".join(ids)):
        return None
    return {task_id.decode() for task_id in ids}


def lacks_only_its_newline(rest: bytes) -> bool:
    """Whether the bytes after the last newline are as long as a whole line. A torn one is not."""
    return rest[-_CHECK_BYTES - 1 :].startswith(_CHECK_KEY)


def _with_checksums(text: bytes, of_ids: int = 0) -> bytes:
    return b"".join(_checked_parts([text], of_ids))


def _checked_parts(text: disk.Parts, of_ids: int = 0) -> disk.Parts:
    """The line for a JSON object, whose closing brace moves behind the checksums."""
    parts = [*text[:-1], memoryview(text[-1])[:-1], b"%b%08x" % (_CHECK_KEY, of_ids)]
    return [*parts, b'%08x"}\n' % reduce(lambda crc, part: crc32(part, crc), parts, 0)]


def _is_intact(line: Line) -> bool:
    return line[-10:] == b'%08x"}' % crc32(memoryview(line)[:-10])


def _read_header(path: str, line: bytes) -> Header | None:
    try:
        header = msgspec.json.decode(line, type=Header)
    except _BAD_LINE:
        return None
    if (header.format == FORMAT or _CHECK_KEY in line) and not _is_intact(line):
        return None
    if header.format not in (1, FORMAT):
        message = f"{path} is in format {header.format}. Upgrade Taskweb to open it."
        raise TaskError("task_storage_error", message)
    return header


def _last_first(data: bytes, needle: bytes) -> Iterator[memoryview]:
    """The whole lines that contain the needle. Those in between cost only the search."""
    end = data.rfind(b"\n")
    while end > 0 and (found := data.rfind(needle, 0, end)) >= 0:
        end = data.rfind(b"\n", 0, found)
        yield memoryview(data)[end + 1 : data.index(b"\n", found)]
