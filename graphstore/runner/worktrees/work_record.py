"""What the store and the remote know of a task's unmerged work, from one attempt to the next."""

import socket
import time
from collections.abc import Sequence

from graphstore.client import Client
from graphstore.records.attempts import MOST_FILES, PATCH_LENGTH, Assignment
from graphstore.redaction import redact_for_approval
from graphstore.runner.git import GitError
from graphstore.runner.store_calls import PACE, Reporter
from graphstore.runner.worktrees.delivery import RemoteWork, refuse_unpushed
from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.worktree import Worktree

HANDOVER = 30  # seconds for a runner on another machine to push the work that it was left with


class KeptWork:
    def __init__(
        self, assignment: Assignment, worktrees: Worktrees, worktree: Worktree, reporter: Reporter
    ) -> None:
        task, remote = assignment.task, worktrees.isolation.remote
        assert task
        assert task.work
        self._task, self._work = task, task.work
        self._git = worktrees.git
        self._worktree = worktree
        self._reporter = reporter
        self._remote = RemoteWork(worktrees.git, remote, task) if remote else None
        self._remote_name = remote
        self._place = f"{worktree.root} on {socket.gethostname()}" if remote else str(worktree.root)
        previous = assignment.previous
        same = previous and previous.work and previous.work.attempt == task.work.attempt
        self._previous = previous if same else None

    def finished_result(self) -> str | None:
        """The last command's result, if it succeeded and only its check and merge were cut short.

        A person who has since stopped the task, or left a note on it, wants the agent again.
        """
        previous = self._previous
        if previous is None or previous.work is None:
            return None
        here = previous.work.place == self._place and self._worktree.intact
        if not (previous.work.commit or here):
            return None  # The work was never committed, and its folder is not here.
        stopped = previous.outcome == "aborted" and not previous.interrupted
        later = (note for note in self._task.notes if (note.time or 0) > previous.started_at)
        noted = any(note.feedback or note.author != previous.agent for note in later)
        return None if stopped or noted else previous.result

    def find(self) -> str | None:
        """The commit of the work so far, which is then in this repository."""
        commit = self._handed_over() if self._remote else self._work.commit
        if commit and self._remote and self.is_from_elsewhere(commit):
            self._remote.fetch()
        if commit:
            missing = not (commit.isalnum() and self._git.commit(commit))
        else:  # The agent can start again, but an approval is for the work that was there.
            missing = self._work.approved and not self._worktree.intact
        if missing:
            raise GitError(
                f"Its kept work is at {self._work.place}, and not in this repository. Run it "
                f"there, or start again with `taskweb retry {self._task.id} --afresh`."
            )
        if commit and self._remote_name and self.is_from_elsewhere(commit):
            refuse_unpushed(self._git, self._remote_name, commit, self._worktree.branch)
        return commit

    def is_from_elsewhere(self, commit: str) -> bool:
        return self._remote is not None and not self._remote.was_pushed(commit)

    def record(self, commit: str | None, result: str | None = None) -> None:
        self._reporter.send(Client.record_work, place=self._place, commit=commit, result=result)

    def publish(self, commit: str, result: str | None = None) -> None:
        """Record the work, and let other machines have it."""
        try:
            if self._remote:
                self._remote.push(commit)
        finally:
            self.record(commit, result)

    def clear(self) -> None:
        self._reporter.send(Client.record_work, place=None)

    def unpublish(self, delivered: str) -> None:
        if self._remote:
            self._remote.delete(delivered)

    def record_diff(self, commit: str, secrets: Sequence[str]) -> None:
        files, whole = self._worktree.diff()
        # It is cut to length only afterwards, so that no secret is cut in two.
        patch = redact_for_approval(whole[: 2 * PATCH_LENGTH], secrets)
        self._reporter.send(
            Client.record_changes,
            commit=commit,
            files=files[:MOST_FILES],
            patch=patch[:PATCH_LENGTH],
            clipped=len(files) > MOST_FILES or max(len(whole), len(patch)) > PATCH_LENGTH,
        )

    def _handed_over(self) -> str | None:
        """A task that was given back can be taken before its runner has put the work away."""
        previous, deadline = self._previous, time.monotonic() + HANDOVER
        if previous is None or previous.outcome != "running":
            return self._work.commit
        while not previous.ended_at and time.monotonic() < deadline and not self._reporter.hurried:
            time.sleep(PACE)
            previous = self._reporter.attempt(previous.number) or previous
        return previous.work.commit if previous.work else None
