"""Runners' attempts at a task, and their logs. They live in the blob store, not in the journal."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from graphstore.backends import BlobStore
from graphstore.errors import TaskError
from graphstore.history.entry import digest
from graphstore.limits import MIB
from graphstore.records import usage
from graphstore.records.conversations import Conversation
from graphstore.records.json_lines import append_line, decode, decode_lines
from graphstore.records.usage import Usage, UsageLine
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
    """One run of the command. It is `lost` if its claim ran out before the runner reported."""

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
    interrupted: bool | None = None  # if aborted, whether a later run resumes it unasked
    gist: str | None = None  # the reason in a line or two, which is never stored
    # These four are left out where its agent has not reported them. See `Usage`.
    cost_usd: float | None = None
    tokens: int | None = None
    agent_name: str | None = None
    conversation_id: str | None = None
    # These two are never sent to a caller.
    digest: str | None = None  # the digest of the claim's token
    task_created_at: int | None = None  # It tells two tasks with one id apart.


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
    """One task's attempts, logs and diffs. Of the lines for one attempt, the last holds."""

    def __init__(self, txn: Transaction, task_id: str) -> None:
        task = txn.graph.tasks.get(task_id) or Task(task_id, "")
        self._blobs = txn.backend.blobs
        self._first_id = task.first_id
        self._stem = f"{FOLDER}/{task.first_id}"
        self._attempts = self._read_attempts()
        # After a merge of two clones, the id may have been another task's first.
        owners = {attempt.task_created_at for attempt in self._attempts.values()}
        if task.created_at and owners - {None, task.created_at}:
            self._stem += f"-{task.created_at}"
            self._attempts = self._read_attempts()

    def attempts(self) -> dict[int, Attempt]:
        """As they were stored when this object was made."""
        return self._attempts

    def attempt_of(self, number: int, token: str) -> Attempt | None:
        """The attempt, if that is its claim's token."""
        known = self._attempts.get(number)
        return known if known and known.digest == digest(token) else None

    def with_usage(self, *attempts: Attempt) -> list[Attempt]:
        """Usage has a blob of its own, so that a late report cannot overwrite an outcome."""
        lines = decode_lines(self._blobs.read(f"{self._stem}.usage") or b"", UsageLine)
        used = {line.attempt: asdict(line.usage) for line in lines}
        return [replace(attempt, **used.get(attempt.number, {})) for attempt in attempts]

    def record_usage(self, attempt: Attempt, used: Usage, now: int) -> None:
        line = UsageLine(now, self._first_id, attempt.task_created_at, attempt.number, used)
        usage.record(self._blobs, line)
        append_line(self._blobs, f"{self._stem}.usage", line)

    def conversation(self, number: int) -> Conversation:
        return Conversation(self._blobs, f"{self._stem}.{number}")

    def record(self, attempt: Attempt) -> None:
        self._blobs.append(f"{self._stem}.jsonl", b"\n" + msgspec.json.encode(attempt))

    def reserve_room(self) -> None:
        _reserve_room(self._blobs)

    def make_room(self, number: int) -> None:
        """Free the reserve or, if that has gone already, what the attempt has written."""
        files = [self._name(number, kind) for kind in ("log", "tail", "diff")]
        files += self.conversation(number).names
        for name in [RESERVE] if _has_reserve(self._blobs) else files:
            self._blobs.delete(name)

    def head(self, number: int, offset: int) -> bytes:
        return self._blobs.read(self._name(number, "log"), offset) or b""

    def tail(self, number: int) -> Tail | None:
        return decode(self._blobs.read(self._name(number, "tail")), Tail)

    def diff(self, number: int) -> Diff | None:
        return decode(self._blobs.read(self._name(number, "diff")), Diff)

    def extend_log(self, number: int, offset: int, data: bytes, tail: Tail) -> None:
        """Bytes that are already there are skipped, so a repeated call adds nothing."""
        fresh = data[len(self.head(number, offset)) :]
        with reserving_room(self._blobs):
            if fresh and not self.head(number, max(HEAD_BYTES - len(fresh), 0)):
                self._blobs.append(self._name(number, "log"), fresh)
            if tail.text:
                self._blobs.write(self._name(number, "tail"), msgspec.json.encode(tail))

    def replace_diff(self, diff: Diff) -> None:
        with reserving_room(self._blobs):
            self._blobs.write(self._name(diff.attempt, "diff"), msgspec.json.encode(diff))

    def _read_attempts(self) -> dict[int, Attempt]:
        lines = decode_lines(self._blobs.read(f"{self._stem}.jsonl") or b"", Attempt)
        return {found.number: found for found in lines}

    def _name(self, number: int, kind: str) -> str:
        return f"{self._stem}.{number}.{kind}"


@contextmanager
def reserving_room(blobs: BlobStore) -> Iterator[None]:
    """A log, a diff or a conversation that fills the disk must leave room for the tasks."""
    _reserve_room(blobs)
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL:
            blobs.delete(RESERVE)
        raise


def _reserve_room(blobs: BlobStore) -> None:
    if not _has_reserve(blobs):
        blobs.write(RESERVE, os.urandom(RESERVE_BYTES))  # No disk can compress this.


def _has_reserve(blobs: BlobStore) -> bool:
    return bool(blobs.read(RESERVE, RESERVE_BYTES - 1))


def is_disk_full(error: TaskError) -> bool:
    return error.details.get("errno") in map(errno.errorcode.get, DISK_FULL)
