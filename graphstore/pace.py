"""Slows a loop that follows changes, but only while they keep coming."""

import time

FRAME_SECONDS = 0.02
FREE_ROUNDS = 10


class Pace:
    """A few rounds may follow each other at once. After those, each takes in a frame's changes.

    A round for every write of a busy store would cost as much as the writes themselves.
    """

    def __init__(self) -> None:
        self._due = 0.0

    def rest(self) -> None:
        now = time.monotonic()
        self._due = max(self._due, now - FREE_ROUNDS * FRAME_SECONDS) + FRAME_SECONDS
        if self._due > now:
            time.sleep(self._due - now)
