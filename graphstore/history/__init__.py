"""What was changed, by whom, and the state that those changes add up to."""

from graphstore.history.changes import diff, revert_change
from graphstore.history.entry import HEARTBEAT, OUTSIDE, Entry, StoredReply
from graphstore.history.reader import undone_positions, with_undone
from graphstore.history.state import Checkpoint, JournalState, Segment, SegmentExport

__all__ = [
    "HEARTBEAT",
    "OUTSIDE",
    "Checkpoint",
    "Entry",
    "JournalState",
    "Segment",
    "SegmentExport",
    "StoredReply",
    "diff",
    "revert_change",
    "undone_positions",
    "with_undone",
]
