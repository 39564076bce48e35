"""Waiting before a retry, and pausing when task after task fails at once."""

import time

QUICK = 20  # seconds; a command that fails sooner has hardly begun its task
STREAK = 3  # so many different tasks are unlikely to share a fault of their own
TRIALS = 4  # without --watch, the run gives up when so many more have failed
LONGEST_RETRY = 60
LONGEST_PAUSE = 15 * 60


class Backoff:
    """A spent quota fails every task alike, so starting them all would only use up their retries.

    During a pause, one task at a time is started as a trial, each after twice the last delay.
    """

    def __init__(self, first: float) -> None:
        self._first = first
        self.streak: set[str] = set()  # the tasks that have failed at once since anything worked
        self.trials = 0  # how many have failed in this pause
        self.next_trial_at = 0.0  # by the monotonic clock

    @property
    def paused(self) -> bool:
        return self._first > 0 and len(self.streak) >= STREAK

    def before_retry(self, failures: int) -> float:
        return self._delay(failures - 1, LONGEST_RETRY)

    def failed(self, task_id: str, trial: bool) -> float | None:
        """Count a task that failed at once, and return the length of any pause that this begins."""
        was_paused = self.paused
        self.streak.add(task_id)
        if not self.paused or (was_paused and not trial):
            return None
        self.trials += was_paused
        seconds = self._delay(self.trials, LONGEST_PAUSE)
        self.next_trial_at = time.monotonic() + seconds
        return seconds

    def worked(self) -> None:
        self.streak.clear()
        self.trials, self.next_trial_at = 0, 0.0

    def _delay(self, doublings: int, longest: float) -> float:
        return min(self._first * 2.0 ** min(doublings, 32), max(longest, self._first))
