"""What was changed, by whom, and the state that those changes add up to."""

from graphstore.history.entry import OUTSIDE, Entry, StoredReply, diff, patch
from graphstore.history.state import Checkpoint, JournalState, Segment, SegmentExport

__all__ = [
    "OUTSIDE",
    "Checkpoint",
    "Entry",
    "JournalState",
    "Segment",
    "SegmentExport",
    "StoredReply",
    "diff",
    "patch",
]
