"""The state that the journal adds up to."""

import logging
from collections.abc import Container, Iterator, Mapping
from typing import Protocol

import msgspec
from msgspec import Struct

from graphstore import progress
from graphstore.history.changes import apply_change
from graphstore.history.entry import Entry, StoredReply
from graphstore.results import Event
from graphstore.task import Task, is_number

# An idempotency key is remembered while a client may still retry, then until a bound is reached.
REPLY_MILLISECONDS = 300_000
REPLIES = 10_000
REPLY_BYTES = 16 * 1024 * 1024

logger = logging.getLogger(__name__)


class Checkpoint(Struct, omit_defaults=True):
    """The whole state at one position, so that nothing before it need be read."""

    position: int = 0
    tasks: list[Task] = []
    highest_id: int = 0
    replies: list[StoredReply] = msgspec.field(default_factory=list, name="answers")


class SegmentExport(Struct):
    """A segment as it travels between stores: no backend's marks, and no stored replies."""

    checkpoint: Checkpoint
    events: list[Event]


class Segment(Protocol):
    """A checkpoint and the entries that follow it.

    Given `in_full`, every other task may lose its long text, so that reading takes little memory.
    """

    @property
    def start(self) -> int: ...

    def checkpoint(self, in_full: Container[str] | None = None) -> Checkpoint: ...

    def backwards(
        self, mentioning: str | None = None, in_full: Container[str] | None = None
    ) -> Iterator[Entry]:
        """The entries, newest first. Those not about the task `mentioning` may be left out."""


class JournalState:
    def __init__(self, checkpoint: Checkpoint | None = None) -> None:
        checkpoint = checkpoint or Checkpoint()
        self.position = checkpoint.position
        self.tasks = {task.id: task for task in checkpoint.tasks}
        self.highest_id = checkpoint.highest_id  # It counts removed tasks too.
        self.replies = {reply.key: reply for reply in map(StoredReply.upgraded, checkpoint.replies)}
        self._reply_bytes = sum(len(reply.result) for reply in self.replies.values())

    def checkpoint(self) -> Checkpoint:
        tasks, replies = list(self.tasks.values()), list(self.replies.values())
        return Checkpoint(self.position, tasks, self.highest_id, replies)

    def replay(self, entry: Entry) -> None:
        """Apply an entry that another process wrote."""
        tasks = {}
        for change in progress.track_many(progress.CATCHING_UP, entry.changes):
            try:
                tasks[change.id] = apply_change(self.tasks.get(change.id), change)
            except msgspec.ValidationError as error:  # Format 1 has no checksum to tell of damage.
                logger.warning("A change in event %d is skipped: %s", entry.position, error)
        self.enter(entry, tasks)

    def enter(self, entry: Entry, tasks: Mapping[str, Task | None]) -> None:
        """Apply an entry whose outcome is at hand."""
        self.position = entry.position
        self.highest_id = max(self.highest_id, entry.highest_id)
        self.put(tasks)
        if entry.reply:
            self._remember(entry.reply.upgraded())

    def put(self, tasks: Mapping[str, Task | None]) -> None:
        for task_id, task in tasks.items():
            if task is None:
                self.tasks.pop(task_id, None)
                continue
            if task_id not in self.tasks and is_number(task_id):
                self.highest_id = max(self.highest_id, int(task_id))
            self.tasks[task_id] = task

    def _remember(self, reply: StoredReply) -> None:
        while self.replies and (len(self.replies) >= REPLIES or self._reply_bytes > REPLY_BYTES):
            oldest = next(iter(self.replies.values()))
            if reply.time - oldest.time < REPLY_MILLISECONDS:
                break
            self._reply_bytes -= len(self.replies.pop(oldest.key).result)
        self.replies[reply.key] = reply
        self._reply_bytes += len(reply.result)
