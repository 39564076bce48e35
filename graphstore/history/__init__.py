"""What was changed, by whom, and the state that those changes add up to."""

from graphstore.history.entry import OUTSIDE, Answer, Entry, diff, patch
from graphstore.history.ledger import Chapter, Checkpoint, Ledger, Segment

__all__ = [
    "OUTSIDE",
    "Answer",
    "Chapter",
    "Checkpoint",
    "Entry",
    "Ledger",
    "Segment",
    "diff",
    "patch",
]
