"""One thread tells the store what all of a run's jobs are doing, and hears what people ask."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.records.runners import Instruction, RunnerRecord
from graphstore.runner.call_queue import CallQueue
from graphstore.runner.job_activity import JobActivity
from graphstore.runner.store_calls import retry

logger = logging.getLogger(__name__)

FRAME = 0.04  # seconds of rest after each round, in which a flood of updates becomes one batch
POLL = 0.5  # While nothing changes, the store is asked for instructions this often.
LAST_TRY = 5  # seconds for which an ending waits for the store
ROUND_LENGTH = 250_000  # characters in one call, shared by the jobs


class Publisher:
    """A round is two calls, however many jobs there are. What fails goes with the next round."""

    def __init__(self, store: Client, calls: CallQueue) -> None:
        self.started_at = time.time_ns() // 1_000_000
        self._store = store.without_retries()
        self._calls = calls
        self._activities: dict[JobActivity, bool] = {}  # Each maps to whether its job has ended.
        self._sending = threading.Lock()
        self._changed = threading.Event()
        self._closing = threading.Event()
        self._offset = 0
        self._reported: RunnerRecord | None = None
        self._reported_at = 0.0

    def wake(self) -> None:
        if not self._changed.is_set():
            self._changed.set()

    @contextmanager
    def job(self, activity: JobActivity) -> Iterator[None]:
        """An agent's last words and its cost are stored before its attempt is seen to end."""
        self._activities[activity] = False
        try:
            yield
        finally:
            activity.close_conversation()
            self._activities[activity] = True
            self.wake()
            if activity.record.agent_name:
                try:
                    retry(self._send_activity, LAST_TRY)
                except TaskError as error:
                    logger.warning("The end of a conversation is not stored yet. %s", error)

    @contextmanager
    def running(
        self, describe: Callable[[], RunnerRecord], obey: Callable[[Instruction], None]
    ) -> Iterator[None]:
        """`describe` is called on the publisher's thread, and `obey` on the scheduler's."""
        thread = self._calls.spawn(partial(self._publish, describe, obey))
        try:
            yield
        finally:
            self._closing.set()
            self._changed.set()
            thread.join(LAST_TRY)
            self._calls.run_posted(0)

    def _publish(
        self, describe: Callable[[], RunnerRecord], obey: Callable[[Instruction], None]
    ) -> None:
        while not self._closing.is_set():
            self._changed.clear()
            # A runner that cannot store a conversation must still be seen, and still obey.
            sent = self._try(self._send_activity)
            sent &= self._try(partial(self._report, describe(), obey))
            self._closing.wait(FRAME if sent else POLL)
            self._changed.wait(POLL if sent else 0)
        self._try(self._send_activity)
        self._try(partial(self._report, describe(), obey, ended=True))

    def _report(
        self, record: RunnerRecord, obey: Callable[[Instruction], None], *, ended: bool = False
    ) -> None:
        former, now = self._reported, time.monotonic()
        if record == former and now - self._reported_at < POLL and not ended:
            return
        reply = self._store.report_runner(record, self._offset, ended)
        self._reported, self._reported_at, self._offset = record, now, reply.offset
        for instruction in reply.instructions:
            self._calls.post(partial(obey, instruction))
        if former and former.cause != record.cause:
            self._calls.post()  # A running job may have spent the budget.

    def _send_activity(self) -> None:
        """Send a batch for each job, and then all that is left of the jobs that have ended."""
        with self._sending:
            activities = self._activities.copy()
            while activities:
                share, batches = ROUND_LENGTH // len(activities), {}
                for activity, ended in activities.items():
                    if batch := activity.next_batch(share, final=ended):
                        batches[activity] = batch
                    elif ended:
                        del self._activities[activity]
                if batches:
                    offsets = self._store.append_activity(list(batches.values())).offsets
                    for activity, offset in zip(batches, offsets, strict=True):
                        activity.sent(offset)
                activities = {activity: True for activity in batches if activities[activity]}

    def _try(self, send: Callable[[], None]) -> bool:
        try:
            send()
        except TaskError as error:
            logger.info("The store was not told what the run is doing. %s", error)
            return False
        return True
