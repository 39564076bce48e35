"""History for a folder that cannot be written."""

from collections import deque
from collections.abc import Iterator

from graphstore.history.entry import Entry
from graphstore.history.state import Checkpoint, JournalState

SEGMENT_ENTRIES = 5_000


class MemorySegment:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self.start = checkpoint.position
        self.entries: list[Entry] = []

    def checkpoint(self) -> Checkpoint:
        return self._checkpoint

    def backwards(self, mentioning: str | None = None) -> Iterator[Entry]:
        return reversed(self.entries)


class MemoryJournal:
    def __init__(self) -> None:
        self.segments: deque[MemorySegment] = deque(maxlen=2)

    def append(self, entry: Entry, before: JournalState) -> None:
        if not self.segments or len(self.segments[-1].entries) >= SEGMENT_ENTRIES:
            self.segments.append(MemorySegment(before.checkpoint()))
        self.segments[-1].entries.append(entry)
