"""Runners' attempts at a task, and their logs. They live in the blob store, not in the journal."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import msgspec

from graphstore.errors import TaskError
from graphstore.limits import MIB
from graphstore.results import Result, TaskView
from graphstore.task import Task, Work
from graphstore.transaction import Transaction

FOLDER = "runs"

# Room that is set aside while commands run, so that a full disk cannot lose how they ended.
RESERVE = "reserve"
RESERVE_BYTES = MIB // 2
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)

# A log keeps its beginning and its end, which is where a command says what went wrong.
HEAD_BYTES = 2 * MIB
TAIL_BYTES = MIB // 8
PATCH_LENGTH = MIB
MOST_FILES = 5_000

Outcome = Literal["running", "completed", "failed", "aborted", "waiting", "lost"]


class Attempt(Result, frozen=True):
    """One run of the command. It is `lost` if its claim ended without the runner's word."""

    number: int
    agent: str
    started_at: int
    outcome: Outcome
    ended_at: int | None = None
    reason: str | None = None
    runner: str | None = None  # the runner's own name for itself
    work: Work | None = None  # its worktree, which the task names only while it builds on it
    result: str | None = None  # set once its command has succeeded, until the work is judged
    reported: bool = False  # its agent has said that it is done
    asked: bool = False  # its agent has asked a question
    digest: str | None = None  # of the claim's token; never sent to a caller
    task_created_at: int | None = None  # nor is this, which tells two tasks with one id apart


class Attempts(Result, frozen=True):
    attempts: list[Attempt]


class Assignment(Result, frozen=True):
    """The claimed task and the number of this attempt at it, or no task."""

    task: TaskView | None
    attempt: int = 0
    previous: Attempt | None = None


class Tail(Result, frozen=True):
    """The end of a log that outgrew its cap, and how many bytes before it were dropped."""

    text: str
    omitted: int


class Log(Result, frozen=True):
    """Ask again from `offset` for what follows `text`. A `tail` replaces the one before."""

    text: str
    offset: int
    running: bool
    tail: Tail | None = None


class FileChange(Result, frozen=True):
    """The counts are of lines, and are null for a binary file."""

    path: str
    added: int | None
    removed: int | None


class Diff(Result, frozen=True):
    """What a task's work changes, as of one attempt. `clipped` means that not all is shown."""

    attempt: int
    commit: str
    files: list[FileChange]
    patch: str
    clipped: bool = False


class AttemptFiles:
    """One task's attempts, as lines that are only appended: the last for a number holds."""

    def __init__(self, txn: Transaction, task_id: str) -> None:
        task = txn.graph.tasks.get(task_id) or Task(task_id, "")
        self._blobs = txn.backend.blobs
        self._stem = f"{FOLDER}/{task.first_id}"
        # After a merge of two clones, the id may have been another task's first.
        owners = {attempt.task_created_at for attempt in self.attempts().values()}
        if task.created_at and owners - {None, task.created_at}:
            self._stem += f"-{task.created_at}"

    def attempts(self) -> dict[int, Attempt]:
        found = {}
        for line in (self._blobs.read(f"{self._stem}.jsonl") or b"").splitlines():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):  # a crash may tear a line
                attempt = msgspec.json.decode(line, type=Attempt)
                found[attempt.number] = attempt
        return found

    def record(self, attempt: Attempt) -> None:
        self._blobs.append(f"{self._stem}.jsonl", b"\n" + msgspec.json.encode(attempt))

    def reserve_room(self) -> None:
        if not self._has_reserve():
            self._blobs.write(RESERVE, os.urandom(RESERVE_BYTES))  # which no disk can compress

    def make_room(self, number: int) -> None:
        """Free the reserve or, if that has gone already, the attempt's log and diff."""
        files = [f"{self._stem}.{number}.{kind}" for kind in ("log", "tail", "diff")]
        for name in [RESERVE] if self._has_reserve() else files:
            self._blobs.delete(name)

    @contextmanager
    def sparing_reserve(self) -> Iterator[None]:
        """Around a write of a log or a diff, which must leave the disk's last room to the tasks."""
        self.reserve_room()
        try:
            yield
        except OSError as error:
            if error.errno in DISK_FULL:
                self._blobs.delete(RESERVE)
            raise

    def _has_reserve(self) -> bool:
        return bool(self._blobs.read(RESERVE, RESERVE_BYTES - 1))

    def head(self, number: int, offset: int) -> bytes:
        return self._blobs.read(f"{self._stem}.{number}.log", offset) or b""

    def extend(self, number: int, offset: int, data: bytes) -> None:
        """Bytes that are already there are skipped, so a repeated call adds nothing."""
        fresh = data[len(self.head(number, offset)) :]
        if fresh and not self.head(number, max(HEAD_BYTES - len(fresh), 0)):
            self._blobs.append(f"{self._stem}.{number}.log", fresh)

    def tail(self, number: int) -> Tail | None:
        data = self._blobs.read(f"{self._stem}.{number}.tail")
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            return msgspec.json.decode(data or b"", type=Tail)
        return None

    def diff(self, number: int) -> Diff | None:
        data = self._blobs.read(f"{self._stem}.{number}.diff")
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            return msgspec.json.decode(data or b"", type=Diff)
        return None

    def replace_diff(self, diff: Diff) -> None:
        self._blobs.write(f"{self._stem}.{diff.attempt}.diff", msgspec.json.encode(diff))

    def replace_tail(self, number: int, tail: Tail) -> None:
        self._blobs.write(f"{self._stem}.{number}.tail", msgspec.json.encode(tail))


def is_disk_full(error: TaskError) -> bool:
    return error.details.get("errno") in map(errno.errorcode.get, DISK_FULL)
