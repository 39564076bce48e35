"""Paces the tries to reach a server, which may be restarting."""

import random
import threading
import time

from graphstore.environment import tuning


class Retries:
    def __init__(self, closed: threading.Event) -> None:
        self._closed = closed
        self._give_up_at: float | None = None
        self._delay = 0.0  # the first failure is often just a kept connection that has closed

    def pause(self, at_least_until: float = 0) -> bool:
        """Sleep before the next try. False when it is time to give up."""
        now = time.monotonic()
        self._give_up_at = self._give_up_at or now + tuning().retry_seconds
        if now >= max(self._give_up_at, at_least_until):
            return False
        delay, self._delay = self._delay, min(2 * self._delay + 0.05, 2)
        return not self._closed.wait(delay * random.uniform(0.5, 1))
