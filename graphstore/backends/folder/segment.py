"""One file of the journal: a header line, a baseline line, and then a line for each entry.

Each line ends with a key that holds two CRC-32s. The second covers the line. The first covers
only the ids that the line names, so that a damaged line can still tell which tasks it was about.
"""

import os
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple, TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from graphstore import disk
from graphstore.errors import TaskError
from graphstore.history import HEARTBEAT, Checkpoint, Entry, lines, spans
from graphstore.history.batched_json import BATCH_BYTES, BatchedJson
from graphstore.history.spans import Data
from graphstore.results import Event

FORMAT = 2  # Format 1 has no checksums.

T = TypeVar("T")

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


class _BareBaseline(Struct):
    checkpoint: Checkpoint


class _Summary(Struct):
    position: int
    operation: str
    answer: msgspec.Raw = msgspec.Raw()


class Contents(NamedTuple):
    """What a segment keeps once it is sealed, as lines in today's format."""

    baseline: disk.Parts | None  # It is None if it is damaged.
    entries: list[Data]  # These lack their newlines.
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
            data = bytes(self.read(0))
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

    def read(self, offset: int) -> Data:
        return spans.span(self._pread, range(offset, os.fstat(self._descriptor).st_size))

    def baseline(self) -> Baseline | None:
        if found := self._outline(self._baseline_line(), Baseline):
            baseline, text = found
            with suppress(*_BAD_LINE):
                return Baseline(lines.with_batches(baseline.checkpoint, text), baseline.stamps)
        return None

    def checkpoint(self, in_full: Container[str] | None = None) -> Checkpoint:
        if found := self._outline(self._baseline_line(), _BareBaseline):
            baseline, text = found
            with suppress(*_BAD_LINE):
                return lines.with_batches(baseline.checkpoint, text, in_full)
        message = f"History from position {self.start} is damaged. Run `taskweb doctor`."
        raise TaskError("task_storage_error", message)

    def entry(
        self, line: Data, task_id: str | None = None, in_full: Container[str] | None = None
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
        found = spans.last_first(self.read(self.entries_offset), lines.mention(mentioning))
        return filter(None, (self.entry(line, mentioning, in_full) for line in found))

    def contents(self, end: int | None = None) -> Contents:
        """Leaves out the heartbeats, the damaged lines, and any entries after `end`."""
        found, _, unterminated = entry_lines(self.read(self.entries_offset))
        baseline = self._bare_baseline()
        damaged = unterminated or not (baseline and _read_header(self._path, self._first_line()))
        kept = []
        for line in found:
            if (outline := self._outline(line, _Summary)) is None:
                damaged = True
                continue
            summary, _ = outline
            if summary.operation != HEARTBEAT and (end is None or summary.position <= end):
                kept.append(line if self.checked else self._upgraded(line, summary))
        return Contents(baseline, list(filter(None, kept)), damaged)

    def _pread(self, length: int, offset: int) -> bytes:
        return disk.retrying(os.pread, self._descriptor, length, offset)

    def _first_line(self) -> bytes:
        return os.pread(self._descriptor, 256, 0).partition(b"\n")[0]

    def _baseline_line(self) -> Data:
        data = spans.span(self._pread, range(self._baseline_offset, self.entries_offset))
        return data[:-1] if data[-1:] == b"\n" else data

    def _bare_baseline(self) -> disk.Parts | None:
        """Without the stamps and the replies, which serve only for opening the store."""
        if (found := self._outline(self._baseline_line(), _BareBaseline)) is None:
            return None
        baseline, text = found
        return lambda: _baseline_parts(lines.without_replies(baseline.checkpoint, text), {})

    def _upgraded(self, line: Data, summary: _Summary) -> bytes:
        if (summary.answer or len(line) > BATCH_BYTES) and (entry := self.entry(line)):
            return b"".join(entry_line(entry))[:-1]
        return b"" if summary.answer else b"".join(_with_checksums([bytes(line)]))[:-1]

    def _outline(self, line: Data, kind: type[T]) -> tuple[T, BatchedJson] | None:
        """Decode all but the line's long lists. Return None if it is damaged."""
        if self.checked and not _is_intact(line):
            return None
        text = BatchedJson(line)
        try:
            return msgspec.json.decode(text.outline, type=kind), text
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


def file_parts(header: Header, baseline: disk.Parts, entries: Sequence[Data] = ()) -> disk.Parts:
    """A whole segment. Its baseline is made twice, since the header gives the length."""
    header = replace(header, format=FORMAT, baseline_bytes=sum(map(len, baseline())))

    def parts() -> Iterator[bytes]:
        yield from _with_checksums([msgspec.json.encode(header)])
        yield from baseline()
        for line in entries:
            yield from spans.blocks(line)
            yield b"\n"

    return parts


def baseline_line(baseline: Baseline) -> disk.Parts:
    return lambda: _baseline_parts(lines.encode_checkpoint(baseline.checkpoint), baseline.stamps)


def entry_line(entry: Entry) -> Iterator[bytes]:
    """The last part has the checksums and the newline."""
    return _with_checksums(lines.encode(entry.upgraded()), names_ids=True)


def event_line(event: Event) -> bytes:
    """A line for a sealed segment, whose damage concerns no task. It lacks its newline."""
    return b"".join(_with_checksums(lines.encode(event)))[:-1]


def entry_lines(data: Data) -> tuple[Iterable[Data], int, bool]:
    """The lines, the offset that follows them, and whether the last one's newline is damaged.

    Such a line is as long as a whole one. A torn line is shorter, and is left out.
    """
    found, end = spans.whole_lines(data)
    if end < len(data) and bytes(data[end:][-_CHECK_BYTES - 1 :]).startswith(_CHECK_KEY):
        return [*found, data[end:-1]], len(data), True
    return found, end, False


def named_ids(line: bytes) -> set[str] | None:
    """The tasks that a damaged line was about, or None if the damage has reached their ids."""
    ids = _NAMED_ID.findall(line)
    if not ids or line[-18:-10] != b"%08x" % crc32(b"\n".join(ids)):
        return None
    return {task_id.decode() for task_id in ids}


def _baseline_parts(checkpoint: Iterable[bytes], stamps: dict[str, int]) -> Iterator[bytes]:
    ending = b',"stamps":%b}' % msgspec.json.encode(stamps)
    return _with_checksums(chain([b'{"checkpoint":'], checkpoint, [ending]))


def _with_checksums(text: Iterable[bytes], *, names_ids: bool = False) -> Iterator[bytes]:
    """The line for a JSON object, whose closing brace moves behind the checksums."""
    crc, ids, held = 0, list[bytes](), b""
    for part in text:
        ids += _NAMED_ID.findall(part) if names_ids else ()
        crc = crc32(held, crc)
        yield held
        held = part
    held = b"%b%b%08x" % (held[:-1], _CHECK_KEY, crc32(b"\n".join(ids)))
    yield b'%b%08x"}\n' % (held, crc32(held, crc))


def _is_intact(line: Data) -> bool:
    return line[-10:] == b'%08x"}' % spans.checksum(line[:-10])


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
