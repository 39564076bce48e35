"""Reading history back."""

import logging
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import TypeVar

from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.history.changes import make_whole
from graphstore.history.entry import Entry
from graphstore.history.state import JournalState, Segment
from graphstore.results import Event

E = TypeVar("E", bound=Event)

logger = logging.getLogger(__name__)


def with_undone(newest_first: Iterable[E]) -> Iterator[tuple[E, bool]]:
    """Each event, and whether a later one that still stands has undone it."""
    undone: set[int] = set()
    for event in newest_first:
        if event.position not in undone:
            undone.update(event.undoes)
        yield event, event.position in undone


def undone_positions(newest_first: Iterable[Event]) -> set[int]:
    """The positions that these events leave undone. Only the undos among them matter."""
    standing = (event for event, undone in with_undone(newest_first) if not undone)
    return {position for event in standing for position in event.undoes}


class HistoryReader:
    """History up to `position`, over its segments, oldest first."""

    def __init__(
        self, segments: Sequence[Segment], position: int, in_full: Container[str] | None = None
    ) -> None:
        self._segments = segments
        self._in_full = in_full
        self.position = position
        self.begins = segments[0].start if segments else position

    def brief(self, in_full: Container[str] = ()) -> "HistoryReader":
        """The same history, in which only these tasks are sure to have their long text."""
        return HistoryReader(self._segments, self.position, in_full)

    def backwards(
        self, *, before: int | None = None, since: int = 0, task_id: str | None = None
    ) -> Iterator[Entry]:
        """The entries between two positions, exclusive, newest first.

        Their changes may be `partial`: use `whole`, or `revert_change`, to have all of a list.
        """
        end = self.position + 1 if before is None else min(before, self.position + 1)
        for segment in reversed([s for s in self._segments if s.start + 1 < end]):
            entries = segment.backwards(task_id, self._in_full)
            for entry in dropwhile(lambda e: e.position >= end, entries):
                if entry.position <= since:
                    return
                if task_id is None or any(change.id == task_id for change in entry.changes):
                    yield entry
            if segment.start <= since:
                return

    def standing(self, since: int = 0) -> Iterator[Entry]:
        """The entries that have not been undone, newest first."""
        return (entry for entry, undone in with_undone(self.backwards(since=since)) if not undone)

    def removed_last(self) -> set[str] | None:
        """The tasks removed since one last came or changed status. None if none ever has."""
        removed: set[str] = set()
        for entry in self.brief().backwards():
            removed |= {c.id for c in entry.changes if c.after is None or c.after.get("gone")}
            if any(c.before is None or "status" in (c.after or ()) for c in entry.changes):
                return removed
        return None

    def standing_at(self, position: int) -> Entry | None:
        return next((e for e in self.standing(position - 1) if e.position == position), None)

    def origins(self, entry: Entry) -> Iterator[Entry]:
        """The entry, those that it undid, those that they undid, and so on."""
        wanted = {entry.position}
        for earlier in self.backwards(before=entry.position + 1):
            if earlier.position in wanted:
                yield earlier
                wanted.remove(earlier.position)
                wanted.update(earlier.undoes)
            if not wanted:
                return

    def whole(self, entries: Sequence[Entry]) -> list[Entry]:
        """The same entries, with each list and mapping in full."""
        partial = {e.position: e for e in entries if any(change.partial for change in e.changes)}
        done: dict[int, Entry] = {}
        for segment in {self._segment_at(position - 1) for position in partial}:
            try:
                done |= _whole_in(segment, partial)
            except TaskError as error:
                logger.warning("Without their checkpoint, some changes stay partial: %s", error)
        return [done.get(entry.position, entry) for entry in entries]

    def has_heartbeats(self, position: int) -> bool:
        """Whether the state at a position includes the heartbeats up to it."""
        return not self._segments or position >= self._segments[-1].start

    def state_at(self, position: int) -> JournalState:
        if not self.begins <= position <= self.position:
            raise TaskError(
                "invalid_arguments",
                f"History reaches from position {self.begins} to {self.position}, "
                f"not {position}. Choose a position in that range.",
            )
        segment = self._segment_at(position)
        journal_state = JournalState(segment.checkpoint(self._in_full))
        for entry in reversed(list(self.backwards(before=position + 1, since=segment.start))):
            journal_state.replay(entry)
        return journal_state

    def _segment_at(self, position: int) -> Segment:
        return next(s for s in reversed(self._segments) if s.start <= position)


def _whole_in(segment: Segment, wanted: dict[int, Entry]) -> dict[int, Entry]:
    """Replay the segment, for only the tasks that have a partial change."""
    ids = {change.id for entry in wanted.values() for change in entry.changes if change.partial}
    state, done = JournalState(segment.checkpoint(ids)), {}
    for entry in reversed(list(segment.backwards(min(ids) if len(ids) == 1 else None, ids))):
        changes = [change for change in entry.changes if change.id in ids]
        before = {change.id: state.tasks.get(change.id) for change in changes}
        state.replay(replace(entry, changes=changes))
        if asked := wanted.get(entry.position):
            whole = [make_whole(c, before.get(c.id), state.tasks.get(c.id)) for c in asked.changes]
            done[entry.position] = replace(asked, changes=whole)
    return done
