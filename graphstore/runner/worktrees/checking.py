"""Running the check on exactly one commit, in the worktree that has what the task installed."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphstore.runner.worktrees import committing
from graphstore.runner.worktrees.files import delete, write_json
from graphstore.runner.worktrees.merge_queue import Candidate
from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.worktree import Worktree

# Runs a named line of shell in a folder until it is superseded, and returns how it failed.
RunLine = Callable[[str, str, Path, Callable[[], bool]], str | None]


class Checker:
    def __init__(
        self,
        worktrees: Worktrees,
        worktree: Worktree,
        verify: str | None,
        run: RunLine,
        remark: Callable[[str], None],
    ) -> None:
        self._worktrees = worktrees
        self._worktree = worktree
        self._git = worktrees.git.at(worktree.root)
        self._verify = verify
        self._setup = worktrees.isolation.setup
        self._run = run
        self._remark = remark

    def check(self, candidate: Candidate) -> str | None:
        """How the check failed on that commit, if it did."""
        if not self._verify:
            return None
        with self._checked_out(candidate.commit) as merged:
            return self._run_check(candidate, self._worktree.folder, outdated=merged)

    def check_base(self, commit: str) -> str | None:
        base = Candidate(commit, commit)
        # A check that is the task's own is meant to fail without its work.
        if commit in self._worktrees.passed or "TASKWEB_TASK_ID" in (self._verify or ""):
            return None
        if not self._setup:
            return self.check(base)
        # With a setup line, nothing that the agent installed need have a part in the verdict.
        with self._worktrees.checkout(commit) as (folder, fresh):
            failure = self._run("The setup", self._setup, folder, lambda: False) if fresh else None
            return failure or self._run_check(base, folder, outdated=not fresh)

    def reclaim(self, spare_branch: str) -> bool:
        """Go back to the task's own work, if a runner died during a check.

        Nobody can tell whether the check or a person made any changes since, so those are put on
        the spare branch. Return whether there were any.
        """
        git = self._git
        if not (self._worktree.intact and self._marker.exists()):
            return False
        shown, dirty = json.loads(self._marker.read_text())
        status = git.status()
        committed = status.branch is None and status.head != shown
        if changed := committed or bool(set(status.dirty) - set(dirty)):
            git("add", "--all", "--ignore-errors")
            saved = git("commit-tree", "-p", "HEAD", git("write-tree"), stdin="Left by a check")
            git("update-ref", f"refs/heads/{spare_branch}", saved)
        self._go_back(set(dirty))
        return changed

    def _run_check(self, candidate: Candidate, folder: Path, *, outdated: bool) -> str | None:
        def run(name: str, line: str | None) -> str | None:
            return line and self._run(name, line, folder, lambda: candidate.superseded)

        which = "the base, " if candidate.commit == candidate.onto else ""
        self._remark(f"Verifying {which}{candidate.commit[:12]}")
        failure = run("The check", self._verify)
        # Other tasks' work may need more than the folder was set up with.
        if failure and outdated and self._setup and not candidate.superseded:
            self._remark("Setting up again, and verifying once more")
            if not run("The setup", self._setup):
                failure = run("The check", self._verify)
        if not failure:
            self._worktrees.passed.add(candidate.commit)
        return failure

    @property
    def _marker(self) -> Path:
        return committing.private_folder(self._worktree.root) / "taskweb-check.json"

    @contextmanager
    def _checked_out(self, commit: str) -> Iterator[bool]:
        """Check out a commit, and yield whether it differs from the task's own work.

        That work is all committed, so any file that differs now came from the setup line.
        """
        status = self._git.status()
        write_json(self._marker, [commit, status.dirty])
        try:
            if commit != status.head:
                self._switch(["--detach", commit], commit, set(status.dirty))
            self._worktree.folder.mkdir(parents=True, exist_ok=True)
            yield commit != status.head
        finally:
            if self._worktree.intact:
                self._go_back(set(status.dirty))

    def _go_back(self, provided: set[str]) -> None:
        git, branch = self._git, self._worktree.branch
        status = git.status()
        if status.branch != branch or set(status.dirty) - provided:
            self._switch([branch], f"refs/heads/{branch}", provided)
            # This follows the switch, since the other commit may not ignore what this one does.
            for path in set(git.status().untracked) - provided:
                (delete if path.endswith("/") else Path.unlink)(self._worktree.root / path)
        else:
            self._worktree.reset_submodules()
        self._marker.unlink()

    def _switch(self, target: list[str], commit: str, provided: set[str]) -> None:
        """Check out a commit, and keep what the setup line made unless it is in the way."""
        git = self._git
        git("reset", "--quiet")
        status, written = git.status(), set(git.changed_files("HEAD", commit))
        git.restore((set(status.modified) - provided) | written.intersection(status.dirty))
        git("checkout", "--quiet", *target, "--")
        self._worktree.reset_submodules()
