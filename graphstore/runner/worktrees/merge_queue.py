"""Lands tasks' work on the integration branch, and only ever a commit that has passed the check.

Each task's work is merged on top of the work ahead of it in the queue, and all those candidates
are checked side by side. They land in order, so a failure costs only the checks behind it.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from filelock import BaseFileLock

from graphstore.runner.git import Conflict, Git
from graphstore.runner.process import TICK
from graphstore.runner.worktrees.delivery import Integration


@dataclass
class Candidate:
    """A task's work merged onto one commit. That commit is what the branch must be at to land."""

    onto: str
    commit: str
    conflicts: str | None = None  # the files, if the work could not be merged
    failure: str | None = None  # how the check failed
    superseded: bool = False  # what is ahead of it has changed, so its check can be given up

    @classmethod
    def of(cls, git: Git, task_id: str, work: str, onto: str) -> Self:
        try:
            return cls(onto, git.merge(onto, work, f"Merge task {task_id}"))
        except Conflict as files:
            return cls(onto, work, conflicts=str(files))

    @property
    def rejected(self) -> bool:
        return bool(self.conflicts or self.failure)


@dataclass(eq=False)
class _Entry:
    task_id: str
    work: str
    candidate: Candidate | None = None


class MergeQueue:
    """Each job's own thread checks its candidate, and lands it once it is first in the queue.

    Runners do not share a queue. When another one moves the branch, every candidate is made again.
    """

    def __init__(self, git: Git, branch: Integration, lock: BaseFileLock) -> None:
        self.branch = branch
        self._git = git
        self._lock = lock  # Two fetches of one ref at once would fail.
        self._entries: list[_Entry] = []
        self._tip = ""
        self._changed = threading.Condition()

    def task_ids(self) -> list[str]:
        """From the front. It takes no lock, since that is held while git runs."""
        return [entry.task_id for entry in self._entries.copy()]

    def merge(
        self,
        task_id: str,
        work: str,
        check: Callable[[Candidate], str | None],
        raise_if_stopped: Callable[[], None],
        confirm: Callable[[], None],
    ) -> Candidate:
        """Return the candidate that has landed, or that was rejected on the branch's own tip.

        `check` returns how it failed. `raise_if_stopped` is called while waiting, and `confirm`
        just before landing. Either may raise to leave the queue.
        """
        entry = _Entry(task_id, work)
        try:
            self._join(entry)
            while True:
                candidate = self._candidate(entry)
                failure = None if candidate.conflicts else check(candidate)
                if not self._reach_front(entry, candidate, failure, raise_if_stopped):
                    continue
                if not candidate.rejected:
                    confirm()
                if self._settle(candidate):
                    return candidate
        finally:
            with self._changed:
                self._entries = [other for other in self._entries if other is not entry]
                self._supersede()

    def _join(self, entry: _Entry) -> None:
        with self._changed:
            if not self._entries:
                with self._lock:
                    self._tip = self.branch.tip()
            self._entries.append(entry)

    def _candidate(self, wanted: _Entry) -> Candidate:
        """The entry's candidate, after making those ahead of it that are missing."""
        with self._changed:
            onto = self._tip
            for entry in self._entries:
                candidate = entry.candidate or Candidate.of(
                    self._git, entry.task_id, entry.work, onto
                )
                entry.candidate = candidate
                if entry is wanted:
                    break
                onto = onto if candidate.rejected else candidate.commit
            return candidate

    def _reach_front(
        self,
        entry: _Entry,
        candidate: Candidate,
        failure: str | None,
        raise_if_stopped: Callable[[], None],
    ) -> bool:
        """Wait for those ahead, since a failure may be theirs. False if it must be made again."""
        with self._changed:
            candidate.failure = failure
            self._supersede()
            while not candidate.superseded and self._entries[0] is not entry:
                raise_if_stopped()
                self._changed.wait(TICK)
            return not candidate.superseded

    def _settle(self, candidate: Candidate) -> bool:
        """Land the first candidate unless it is rejected. False if the branch has moved."""
        with self._changed, self._lock:
            landed = not candidate.rejected and self.branch.land(candidate.onto, candidate.commit)
            self._tip = candidate.commit if landed else self.branch.tip()
            if landed or (candidate.rejected and self._tip == candidate.onto):
                del self._entries[0]
                return True
            self._supersede()
            return False

    def _supersede(self) -> None:
        """Drop each candidate that no longer rests on the sound ones ahead of it."""
        onto: str | None = self._tip
        for entry in self._entries:
            candidate = entry.candidate
            if candidate and candidate.onto != onto:
                candidate.superseded = True
                candidate = entry.candidate = None
            if candidate is None:
                onto = None
            elif not candidate.rejected:
                onto = candidate.commit
        self._changed.notify_all()
