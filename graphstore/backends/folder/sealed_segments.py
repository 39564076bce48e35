"""The journal's sealed segments. Their files are added, replaced whole or dropped only here."""

import logging
import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec

from graphstore.backends.folder import segment
from graphstore.backends.folder.blobs import DAMAGED, SIDE, FolderBlobStore
from graphstore.backends.folder.segment import (
    FORMAT,
    Baseline,
    Contents,
    Header,
    SealedSegment,
    SegmentFile,
)
from graphstore.graph.explain import name_ids
from graphstore.history import HEARTBEAT, Checkpoint, JournalState, SegmentExport, retention, spans
from graphstore.results import Problem

CURRENT = "journal/current.jsonl"
NOTICES = "interrupted"  # These problems are reported until a person dismisses them.

logger = logging.getLogger(__name__)


class SealedSegments:
    """Each is known by the position that it starts from."""

    def __init__(self, blobs: FolderBlobStore) -> None:
        self._blobs = blobs

    def starts(self) -> list[int]:
        stems = (name[len("journal/") :][:-6] for name in self._blobs.names("journal"))
        return [int(stem) for stem in stems if stem.isdecimal()]

    def before(self, end: int) -> list[SealedSegment]:
        starts = [start for start in self.starts() if start < end]
        ends = [*starts[1:], end]
        return [SealedSegment(self._path(s), s, e) for s, e in zip(starts, ends, strict=False)]

    def damaged(self) -> list[int]:
        """This reads them all."""
        found = []
        for start in self.starts():
            with suppress(FileNotFoundError):  # It has just been dropped for its age.
                if SegmentFile(self._path(start)).contents().damaged:
                    found.append(start)
        return found

    def rebuild(self, lost: SegmentFile) -> tuple[Checkpoint, bool]:
        """What a segment's damaged baseline held, and whether that is certainly all of it."""
        known = lost.header is not None or lost.start > 0  # We know where it starts.
        earlier = [start for start in self.starts() if start < lost.start or not known]
        if not earlier:
            # The first baseline of all holds only what the task files do.
            return Checkpoint(lost.start), lost.start == 0
        previous = SegmentFile(self._path(earlier[-1]))
        baseline = previous.baseline()
        state = JournalState(baseline.checkpoint if baseline else Checkpoint(earlier[-1]))
        for entry in reversed(list(previous.backwards())):
            if entry.position <= lost.start or not known:
                state.replay(entry)
        state.position = max(state.position, lost.start)
        complete = lost.continuous and previous.continuous and not previous.contents().damaged
        return state.checkpoint(), complete

    def add(self, current: SegmentFile, identity: str, held: Sequence[str] | None) -> Header:
        """Seal the current segment without its heartbeats, and return the next one's header.

        `held` is None unless the segment is known to be damaged. The next is provisional while
        the newest sealed one has room left, so that heartbeats cost history no baselines either.
        """
        file, contents = current, self._salvage(CURRENT, current, held=held)
        damaged, earlier = contents.damaged, [s for s in self.starts() if s < current.start]
        if current.header and current.header.provisional and earlier and not damaged:
            file = SegmentFile(self._path(earlier[-1]))
            file.start = earlier[-1]
            head = self._salvage(_name(file.start), file, end=current.start)
            contents = head._replace(entries=head.entries + contents.entries)
        self._write(identity, file.start, contents, file.continuous)
        entry_bytes = sum(len(line) + 1 for line in contents.entries)
        full = retention.is_full(entry_bytes, SegmentFile(self._path(file.start)).baseline_bytes)
        return Header(FORMAT, identity, provisional=not (full or damaged), discontinuous=damaged)

    def rewrite(self, starts: Iterable[int], identity: str) -> None:
        """Bring these to today's format, and take out what is damaged."""
        for start in set(starts).intersection(self.starts()):
            file = SegmentFile(self._path(start))
            file.start = start
            self._write(identity, start, self._salvage(_name(start), file), file.continuous)

    def replace_all(self, exports: Iterable[SegmentExport], identity: str) -> None:
        for start in self.starts():
            self._blobs.delete(_name(start))
        for export in exports:
            events = [event for event in export.events if event.operation != HEARTBEAT]
            baseline = segment.baseline_line(Baseline(export.checkpoint, {}))
            contents = Contents(baseline, [*map(segment.event_line, events)], damaged=False)
            self._write(identity, export.checkpoint.position, contents, continuous=False)

    def drop_oldest(self) -> None:
        starts = self.starts()[::-1]
        for start in starts[retention.kept([os.stat(self._path(s)).st_size for s in starts]) :]:
            self._blobs.delete(_name(start))

    def _salvage(
        self,
        name: str,
        file: SegmentFile,
        end: int | None = None,
        held: Sequence[str] | None = None,
    ) -> Contents:
        """If the file is damaged, keep its bytes aside and leave a notice."""
        contents = file.contents(end)
        if not contents.damaged and held is None:
            return contents
        copy = f"{time.time_ns()}-{os.path.basename(name)}"
        self._blobs.write(f"{DAMAGED}/{copy}", lambda: spans.blocks(file.read(0)))
        logger.warning("%s is damaged. Its bytes are kept as %s/%s", name, DAMAGED, copy)
        notice = damage_problem(f"{DAMAGED}/{copy}", held or ())
        self._blobs.write(f"{NOTICES}/{copy}", msgspec.json.encode(notice))
        baseline = contents.baseline or segment.baseline_line(Baseline(self.rebuild(file)[0], {}))
        return Contents(baseline, contents.entries, damaged=True)

    def _write(self, identity: str, start: int, contents: Contents, continuous: bool) -> None:
        header = Header(FORMAT, identity, start, discontinuous=contents.damaged or not continuous)
        assert contents.baseline  # Salvage has rebuilt a damaged one.
        parts = segment.file_parts(header, contents.baseline, contents.entries)
        self._blobs.write(_name(start), parts)

    def _path(self, start: int) -> str:
        return self._blobs.path(_name(start))


def damage_problem(where: str | int, held: Sequence[str] = ()) -> Problem:
    """`where` is a file's name in the side folder, or the start of a sealed segment."""
    file = f"{SIDE}/{_name(where) if isinstance(where, int) else where}"
    message = f"The history in {file} is damaged, so the log may lack some events."
    remedy = "The tasks are intact. Clear this notice with `taskweb doctor --fix`."
    if held:
        message += f" A hold or a parent may be lost, so these are held: {name_ids(held)}."
        remedy = "Check each one and lift its hold. Clear this notice with `taskweb doctor --fix`."
    return Problem("damaged_history", None, file, message, remedy, tuple(held))


def _name(start: int) -> str:
    return f"journal/{start:012}.jsonl"
