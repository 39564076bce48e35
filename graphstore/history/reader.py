"""Reading history back."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from graphstore.errors import TaskError
from graphstore.history.entry import Entry
from graphstore.history.state import JournalState, Segment


class HistoryReader:
    """History up to `position`, over its segments, oldest first."""

    def __init__(self, segments: Sequence[Segment], position: int) -> None:
        self._segments = segments
        self.position = position
        self.begins = segments[0].start if segments else position

    def backwards(
        self, *, before: int | None = None, since: int = 0, task_id: str | None = None
    ) -> Iterator[Entry]:
        """The entries between two positions, exclusive, newest first."""
        end = self.position + 1 if before is None else min(before, self.position + 1)
        for segment in reversed([s for s in self._segments if s.start + 1 < end]):
            for entry in dropwhile(lambda e: e.position >= end, segment.backwards(task_id)):
                if entry.position <= since:
                    return
                if task_id is None or any(change.id == task_id for change in entry.changes):
                    yield entry
            if segment.start <= since:
                return

    def state_at(self, position: int) -> JournalState:
        if not self.begins <= position <= self.position:
            raise TaskError(
                "invalid_arguments",
                f"History reaches from position {self.begins} to {self.position}, "
                f"not {position}. Choose a position in that range.",
            )
        segment = next(s for s in reversed(self._segments) if s.start <= position)
        journal_state = JournalState(segment.checkpoint())
        for entry in reversed(list(self.backwards(before=position + 1, since=segment.start))):
            journal_state.replay(entry)
        return journal_state
