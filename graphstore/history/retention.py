"""When history starts a new segment, and when it lets an old one go."""

from collections.abc import Sequence
from itertools import accumulate

from graphstore import limits

SEGMENT_BYTES = limits.MIB


def is_full(entry_bytes: int, checkpoint_bytes: int) -> bool:
    """Whether replaying a segment's entries costs about as much as loading a checkpoint."""
    if entry_bytes <= checkpoint_bytes // 4:
        return False
    return entry_bytes > min(SEGMENT_BYTES, limits.history_bytes() // 4)


def kept(sizes: Sequence[int]) -> int:
    """How many sealed segments stay, given their sizes, newest first. The newest always does."""
    return max(1, sum(total <= limits.history_bytes() for total in accumulate(sizes)))
