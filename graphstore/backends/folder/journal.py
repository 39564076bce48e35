"""The journal on disk: JSON Lines, in segments.

A segment is a header line, a baseline line, and then one line for each entry. The open
one is `current.jsonl`. Opening a store reads only that, and it is sealed once replaying
its entries would cost about as much as loading its baseline.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from graphstore.backends.folder import disk
from graphstore.backends.folder.blobs import SIDE, FolderBlobStore
from graphstore.errors import TaskError
from graphstore.history import Checkpoint, Entry, SegmentExport, lines, retention

FORMAT = 1
CURRENT = "journal/current.jsonl"
_SEAM_BYTES = 64

_BAD_LINE = (msgspec.DecodeError, UnicodeDecodeError)


class Header(Struct):
    format: int
    journal: str = ""  # tells this history from one that was started after a loss
    position: int = 0
    baseline_bytes: int = 0


class Baseline(Struct):
    """With the stamps of the files as they then were, only changed files need be read."""

    checkpoint: Checkpoint
    stamps: dict[str, int]


class SegmentFile:
    """An open segment. Holding it open keeps it readable, and keeps its inode from reuse."""

    _descriptor = -1

    def __init__(self, path: str) -> None:
        self._descriptor = os.open(path, os.O_RDONLY | disk.SAFE)
        self.inode = os.fstat(self._descriptor).st_ino
        line = os.pread(self._descriptor, 256, 0).partition(b"\n")[0]
        self.header: Header | None = None  # None when damaged
        with suppress(*_BAD_LINE):
            self.header = msgspec.json.decode(line, type=Header)
        if self.header and self.header.format != FORMAT:
            message = f"{path} is in format {self.header.format}. Upgrade Taskweb to open it."
            raise TaskError("task_storage_error", message)
        self._baseline_offset = len(line) + 1
        self.baseline_bytes = max(self.header.baseline_bytes, 0) if self.header else 0
        self.entries_offset = self._baseline_offset + self.baseline_bytes
        self.start = self.header.position if self.header else 0

    def __del__(self, close: Callable[[int], None] = os.close) -> None:
        if self._descriptor >= 0:
            close(self._descriptor)

    def read(self, offset: int, most: int | None = None) -> bytes:
        size = max(os.fstat(self._descriptor).st_size - offset, 0)
        return disk.retrying(os.pread, self._descriptor, min(size, most or size), offset)

    def baseline(self) -> Baseline | None:
        with suppress(*_BAD_LINE):
            line = self.read(self._baseline_offset, self.baseline_bytes)
            return msgspec.json.decode(line, type=Baseline) if self.header else None
        return None

    def checkpoint(self) -> Checkpoint:
        if baseline := self.baseline():
            return baseline.checkpoint
        message = f"History from position {self.start} is damaged. Choose a later position."
        raise TaskError("task_storage_error", message)

    def backwards(self, mentioning: str | None = None) -> Iterator[Entry]:
        data = self.read(self.entries_offset)
        return _entries(_last_first(data, lines.mention(mentioning)), mentioning)


class SealedSegment:
    """Opened only when history is read that far back."""

    def __init__(self, path: str, start: int) -> None:
        self._path = path
        self.start = start

    def checkpoint(self) -> Checkpoint:
        return SegmentFile(self._path).checkpoint()

    def backwards(self, mentioning: str | None = None) -> Iterator[Entry]:
        with suppress(FileNotFoundError):  # it has just been dropped for its age
            yield from SegmentFile(self._path).backwards(mentioning)


class Journal:
    def __init__(self, folder: str, blobs: FolderBlobStore) -> None:
        self._blobs = blobs
        self.path = os.path.join(folder, SIDE, CURRENT)
        self._segment: SegmentFile | None = None
        self._offset = 0  # the end of the last whole line read
        self._seam = b""  # the bytes before that, which differ if it was cut short and regrown
        self._position = 0
        self.exists = False  # and is usable

    def open(self) -> Baseline | None:
        """Start over from the current segment's baseline. `tail` then gives its entries."""
        self._segment = self._open_current()
        baseline = self._segment.baseline() if self._segment else None
        self.exists = baseline is not None
        if self._segment:
            self._begin(self._segment)
        return baseline

    def close(self) -> None:
        self._segment = None

    def tail(self) -> list[Entry] | None:
        """The entries not yet read, or None if the journal is no longer the one we knew."""
        status, segment = disk.look(self.path), self._segment
        if status is None or segment is None:
            return [] if status is None and segment is None else None
        if not self.exists:
            return [] if status.st_ino == segment.inode else None
        if status.st_ino != segment.inode:
            return self._cross_over(segment)
        if status.st_size <= self._offset:
            return [] if status.st_size == self._offset else None
        return self._read_on(segment)

    def append(self, entry: Entry, *, sync: bool) -> None:
        line = msgspec.json.encode(entry) + b"\n"
        self._offset = disk.retrying(self._append, line, sync)
        self._position, self._seam = entry.position, line[-_SEAM_BYTES:]

    @property
    def full(self) -> bool:
        if self._segment is None:
            return False
        length = self._offset - self._segment.entries_offset
        return retention.is_full(length, self._segment.baseline_bytes)

    def start_segment(self, baseline: Baseline) -> None:
        """Seal the current segment, if there is one, and begin the next."""
        former = self._segment
        if self.exists and former and former.header:
            identity = former.header.journal
            disk.duplicate(self.path, self._blobs.path(_sealed_name(former.start)))
        else:
            identity = os.urandom(8).hex()
            self._set_aside(identity)
        path = self._blobs.path(CURRENT, prepare=True)
        disk.replace(path, _opening(identity, baseline), f"{path}.tmp")
        self._begin(SegmentFile(path))
        self.exists = True
        self._drop_oldest()

    def rewrite(self, chapters: Iterable[SegmentExport], start: Checkpoint) -> None:
        """Sealed segments count only beside a current one, so that goes first and comes last."""
        for path in (self.path, *(path for path, _ in self._sealed())):
            disk.remove(path)
        identity = os.urandom(8).hex()
        for chapter in chapters:
            opening = _opening(identity, Baseline(chapter.checkpoint, {}))
            events = msgspec.json.Encoder().encode_lines(chapter.events)
            self._blobs.write(_sealed_name(chapter.checkpoint.position), opening + events)
        self._blobs.write(CURRENT, _opening(identity, Baseline(start, {})))

    def segments(self) -> list[SegmentFile | SealedSegment]:
        if not (self.exists and self._segment):
            return []
        earlier = [(path, start) for path, start in self._sealed() if start < self._segment.start]
        return [*(SealedSegment(path, start) for path, start in earlier), self._segment]

    def _open_current(self) -> SegmentFile | None:
        try:
            return SegmentFile(self._blobs.path(CURRENT))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _begin(self, segment: SegmentFile) -> None:
        self._segment, self._seam = segment, b""
        self._offset, self._position = segment.entries_offset, segment.start

    def _read_on(self, segment: SegmentFile) -> list[Entry] | None:
        seam = self._seam
        data = segment.read(self._offset - len(seam))
        if not data.startswith(seam):
            return None
        end = data.rfind(b"\n") + 1
        self._offset += end - len(seam)
        self._seam = data[max(end - _SEAM_BYTES, 0) : end]
        entries = list(_entries(data[len(seam) : end].splitlines()))
        if entries:
            self._position = entries[-1].position
        return entries

    def _cross_over(self, sealed: SegmentFile) -> list[Entry] | None:
        """Go on into the next segment without loading its baseline, which we have."""
        entries, following = self._read_on(sealed), self._open_current()
        if entries is None or not (following and following.header and sealed.header):
            return None
        if (following.header.journal, following.start) != (sealed.header.journal, self._position):
            return None
        self._begin(following)
        return entries + (self._read_on(following) or [])

    def _append(self, line: bytes, sync: bool) -> int:
        if os.stat(self.path).st_size > self._offset:
            os.truncate(self.path, self._offset)  # a line that a crash or a full disk cut short
        return disk.append(self.path, line, sync=sync)

    def _sealed(self) -> list[tuple[str, int]]:
        stems = {name: name[len("journal/") :][:-6] for name in self._blobs.names("journal")}
        return [(self._blobs.path(n), int(stem)) for n, stem in stems.items() if stem.isdecimal()]

    def _set_aside(self, identity: str) -> None:
        """Keep what is left of a damaged journal, out of the way of the new one."""
        if self._blobs.names("journal"):
            kept = self._blobs.path(f"damaged/journal-{identity}", prepare=True)
            os.rename(self._blobs.path("journal"), kept)

    def _drop_oldest(self) -> None:
        paths = [path for path, _ in reversed(self._sealed())]
        for path in paths[retention.kept([os.stat(path).st_size for path in paths]) :]:
            disk.remove(path)


def _sealed_name(start: int) -> str:
    return f"journal/{start:012}.jsonl"


def _opening(identity: str, baseline: Baseline) -> bytes:
    line = msgspec.json.encode(baseline) + b"\n"
    header = Header(FORMAT, identity, baseline.checkpoint.position, len(line))
    return msgspec.json.encode(header) + b"\n" + line


def _last_first(data: bytes, needle: bytes) -> Iterator[bytes]:
    """The whole lines that contain the needle. Those in between cost only the search."""
    end = data.rfind(b"\n")
    while end > 0 and (found := data.rfind(needle, 0, end)) >= 0:
        end = data.rfind(b"\n", 0, found)
        yield data[end + 1 : data.index(b"\n", found)]


def _entries(found: Iterable[bytes], task_id: str | None = None) -> Iterator[Entry]:
    for line in found:
        try:
            yield lines.decode(line, task_id)
        except _BAD_LINE:
            continue  # the files still hold the change, and a rescan finds it
