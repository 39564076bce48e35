"""The journal on disk: JSON Lines, in segments.

The open segment is `current.jsonl`. Opening a store reads only that, and it is sealed once
replaying its entries would cost about as much as loading its baseline.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from graphstore import disk
from graphstore.backends.folder.blobs import DAMAGED, SIDE, FolderBlobStore
from graphstore.backends.folder.sealed_segments import CURRENT, SealedSegments, damage_problem
from graphstore.backends.folder.segment import (
    FORMAT,
    Baseline,
    Header,
    SealedSegment,
    SegmentFile,
    baseline_line,
    entry_line,
    entry_lines,
    file_parts,
    named_ids,
)
from graphstore.history import Checkpoint, Entry, SegmentExport, retention
from graphstore.results import Problem

_OVERLAP_BYTES = 64


class Damage:
    """What is wrong with the current segment."""

    def __init__(self) -> None:
        self.ids: set[str] | None = set()  # Lost entries were about these; None means any.
        self.held: tuple[str, ...] = ()  # These tasks have been put on hold for it.


class Journal:
    def __init__(self, folder: str, blobs: FolderBlobStore) -> None:
        self._blobs = blobs
        self._sealed = SealedSegments(blobs)
        self.path = os.path.join(folder, SIDE, CURRENT)
        self._segment: SegmentFile | None = None
        self._offset = 0  # The last whole line that was read ends here.
        self._last_bytes = b""  # These differ if the file was cut short and has grown again.
        self._loading = False  # This is true from `open` until the first `tail`.
        self._damaged_sealed: list[int] = []
        self.position = 0  # It counts every line that was read, even a damaged one.
        self.damage: Damage | None = None

    @property
    def exists(self) -> bool:
        return self._segment is not None

    @property
    def identity(self) -> str:
        """Tells this history from one that was started after a loss."""
        return self._segment.header.journal if self._segment and self._segment.header else ""

    @property
    def damaged(self) -> bool:
        return bool(self.damage or self._damaged_sealed)

    @property
    def appendable(self) -> bool:
        """If it is missing, damaged or in a former format, `start_segment` puts that right."""
        return bool(self._segment and self._segment.checked) and not self.damaged

    def open(self) -> Baseline | None:
        """Start over from the current segment's baseline. `tail` then gives its entries."""
        self._segment = segment = self._open_current()
        self.damage, self._damaged_sealed = None, []
        if segment is None:
            return None
        baseline = segment.baseline()
        if baseline is None:
            checkpoint, complete = self._sealed.rebuild(segment)
            baseline, segment.start = Baseline(checkpoint, {}), checkpoint.position
            self._note_damage(set() if complete and not segment.cut_short else None)
        elif segment.header is None or segment.cut_short:
            self._note_damage(None if segment.cut_short else set())
        self._begin(segment)
        self._loading = True
        return baseline

    def close(self) -> None:
        self._segment = None

    def tail(self) -> list[Entry] | None:
        """The entries not yet read, or None if the journal has to be opened again."""
        entries = self._tail()
        self._loading = False
        return entries

    def append(self, *entries: Entry, sync: bool) -> None:
        ending = b""

        def lines() -> Iterator[bytes]:
            nonlocal ending
            for part in chain.from_iterable(map(entry_line, entries)):
                ending = part
                yield part

        self._offset = disk.retrying(self._append, lines, sync)
        self.position, self._last_bytes = entries[-1].position, ending[-_OVERLAP_BYTES:]

    @property
    def full(self) -> bool:
        if self._segment is None:
            return False
        length = self._offset - self._segment.entries_offset
        return retention.is_full(length, self._segment.baseline_bytes)

    def verify(self) -> None:
        """Read all of it again, for damage to lines that were sound when they were last read."""
        if self._segment:
            self._damaged_sealed = self._sealed.damaged()
            if self._segment.contents().damaged:
                self._note_damage(set())  # This process has lost nothing.

    def problems(self) -> list[Problem]:
        """The damage that has not been taken out yet. Taking it out leaves a notice instead."""
        found = [damage_problem(start) for start in self._damaged_sealed]
        return [*found, damage_problem(CURRENT, damage.held)] if (damage := self.damage) else found

    def start_segment(self, baseline: Baseline) -> None:
        """Seal the current segment, if there is one, and begin the next."""
        identity = self.identity or _new_identity()
        header = Header(FORMAT, identity)
        if former := self._segment:
            # The current segment goes last, so that a crash leaves all of this to be done again.
            outdated = self._damaged_sealed if former.checked else self._sealed.starts()
            self._sealed.rewrite(outdated, identity)
            if self.damage or baseline.checkpoint.position > former.start:
                held = self.damage.held if self.damage else None
                header = self._sealed.add(former, identity, held)
            else:
                header = former.header or header
        else:
            self._set_aside(identity)
        self._write_current(header, baseline)
        self._begin(SegmentFile(self.path))
        self.damage, self._damaged_sealed = None, []
        if not header.provisional:
            self._sealed.drop_oldest()

    def rewrite(self, exports: Iterable[SegmentExport], start: Checkpoint) -> None:
        """Sealed segments count only beside a current one, so that goes first and comes last."""
        disk.remove(self.path)
        identity = _new_identity()
        self._sealed.replace_all(exports, identity)
        self._write_current(Header(FORMAT, identity, discontinuous=True), Baseline(start, {}))

    def segments(self) -> list[SegmentFile | SealedSegment]:
        segment = self._segment
        return [*self._sealed.before(segment.start), segment] if segment else []

    def _open_current(self) -> SegmentFile | None:
        try:
            return SegmentFile(self._blobs.path(CURRENT))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _write_current(self, header: Header, baseline: Baseline) -> None:
        header = replace(header, position=baseline.checkpoint.position)
        self._blobs.write(CURRENT, file_parts(header, baseline_line(baseline)))

    def _begin(self, segment: SegmentFile) -> None:
        self._segment, self._last_bytes = segment, b""
        self._offset, self.position = segment.entries_offset, segment.start

    def _tail(self) -> list[Entry] | None:
        status, segment = disk.lstat(self.path), self._segment
        if status is None or segment is None:
            return [] if status is None and segment is None else None
        if status.st_ino != segment.inode:
            return None if self.damage else self._read_next_segment(segment)
        if status.st_size <= self._offset:
            return [] if status.st_size == self._offset else None
        return self._read_new_lines(segment)

    def _read_new_lines(self, segment: SegmentFile) -> list[Entry] | None:
        last = self._last_bytes
        data = segment.read(self._offset - len(last))
        if data[: len(last)] != last:
            return None
        found, length, unterminated = entry_lines(data[len(last) :])
        lost: list[set[str] | None] = [set()] if unterminated else []
        entries, position, end = [], self.position, len(last) + length
        for line in found:
            position += 1
            if (entry := segment.entry(line)) is None:
                lost.append(named_ids(bytes(line)))
                continue
            if entry.position > position:  # Whole lines are missing.
                lost.append(None)
            position = entry.position
            entries.append(entry)
        # Any read up to here may fail, and the next call must then find the same lines.
        self._last_bytes = bytes(data[max(end - _OVERLAP_BYTES, 0) : end])
        self._offset, self.position = self._offset + length, position
        if lost and not self._loading:
            return None
        for ids in lost:
            self._note_damage(ids)
        return entries

    def _note_damage(self, ids: set[str] | None) -> None:
        self.damage = damage = self.damage or Damage()
        damage.ids = None if ids is None or damage.ids is None else damage.ids | ids

    def _read_next_segment(self, sealed: SegmentFile) -> list[Entry] | None:
        """Go on into the next segment without loading its baseline, which we have."""
        entries, following = self._read_new_lines(sealed), self._open_current()
        if entries is None or self.damage or not (following and following.header):
            return None
        sequel = (following.header.journal, following.start) == (self.identity, self.position)
        if not (sequel and following.continuous):
            return None
        self._begin(following)
        self._damaged_sealed = []
        later = self._read_new_lines(following)
        return None if later is None else entries + later

    def _append(self, lines: disk.Parts, sync: bool) -> int:
        if os.stat(self.path).st_size > self._offset:
            os.truncate(self.path, self._offset)  # A crash or a full disk cut a line short.
        return disk.append(self.path, lines, sync=sync)

    def _set_aside(self, identity: str) -> None:
        """Keep what is left of a journal that has lost its current segment."""
        if self._blobs.names("journal"):
            kept = self._blobs.path(f"{DAMAGED}/journal-{identity}", prepare=True)
            os.rename(self._blobs.path("journal"), kept)


def _new_identity() -> str:
    return os.urandom(8).hex()
