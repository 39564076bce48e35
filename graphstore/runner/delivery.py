"""Where a task's work starts from and where it ends up: one branch, or a patch for each task."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from graphstore.results import TaskView
from graphstore.runner.git import Conflict, Git, GitError

R = TypeVar("R")

Upstream = Callable[[], Sequence[TaskView]]

TRIES = 8  # about half a minute in all, for a remote that is away or a race that is lost


class Delivery(Protocol):
    """Runners on one repository call these one at a time."""

    def base(self, upstream: Upstream) -> str:
        """A commit with the work of the tasks that come before."""

    def deliver(self, task: TaskView, base: str, commit: str) -> Path | None:
        """Make the work available to later tasks, and return its file if it has one."""


class Integration:
    """With a remote, its branch is the truth, and a push that is refused is merged again."""

    def __init__(
        self, git: Git, branch: str, remote: str | None, warn: Callable[[str], None]
    ) -> None:
        self._git = git
        self._branch = branch
        self._ref = f"refs/heads/{branch}"
        self._remote = remote
        if branch.startswith("-") or git.run("check-ref-format", self._ref).returncode:
            raise GitError(f"{branch!r} cannot be the name of a branch.")
        self._refuse_checkout()
        self._open()
        if not git.contains(self._ref, "HEAD"):
            warn(f"Tasks start from {branch}, which lacks some commits of your checkout.")

    def base(self, upstream: Upstream) -> str:
        tip = _persist(self._tip, self._remote)
        if tip is None:
            raise GitError(f"The branch {self._branch} has been deleted.")
        return tip

    def deliver(self, task: TaskView, base: str, commit: str) -> None:
        self._refuse_checkout()
        _persist(lambda: self._advance(commit, f"Merge task {task.id}"), self._remote)

    def _open(self) -> None:
        git = self._git
        head, local, tip = git("rev-parse", "HEAD"), git.commit(self._ref), self._tip()
        # Once the user has merged the branch and moved on, new work starts from where they are.
        # A branch that others share is left alone: the user's commits may not be meant for them.
        behind = local and not (self._remote and tip) and git.contains(head, local)
        start = head if behind else local or tip or head
        _persist(lambda: self._advance(start, f"Merge {self._branch}"), self._remote)

    def _tip(self) -> str | None:
        if not self._remote:
            return self._git.commit(self._ref)
        tracking = f"refs/remotes/{self._remote}/{self._branch}"
        _fetch(self._git, self._remote, f"{self._ref}*", f"{tracking}*", "--prune")
        return self._git.commit(tracking)

    def _advance(self, commit: str, message: str) -> None:
        git, local, tip = self._git, self._git.commit(self._ref), self._tip()
        try:
            merged = git.merge(tip, commit, message) if tip else commit
        except Conflict as files:
            raise Conflict(f"It conflicts with {self._branch} in {files}.") from None
        if self._remote and merged != tip:
            git("push", "--quiet", self._remote, f"{merged}:{self._ref}")
        if local != merged and (not local or git.contains(merged, local)):
            git("update-ref", "-m", message, self._ref, merged, local or "")

    def _refuse_checkout(self) -> None:
        if folder := self._git.checkout_of(self._branch):
            raise GitError(
                f"{self._branch} is checked out in {folder}, which a merge would disturb. "
                "Switch to another branch there, or choose another with --branch."
            )


class Patches:
    """Each task's commit is also kept under a ref, for its dependants to start from."""

    REFS = "refs/taskweb/patches/"

    def __init__(self, git: Git, folder: Path, remote: str | None) -> None:
        self._git = git
        self._folder = folder
        self._remote = remote
        self._head = git("rev-parse", "HEAD")
        self._refresh()

    def base(self, upstream: Upstream) -> str:
        _persist(self._refresh, self._remote)
        listing = self._git("for-each-ref", "--format=%(refname) %(objectname)", self.REFS)
        known = dict(line.split() for line in listing.splitlines())
        commits = [known[ref] for ref in map(self._ref, upstream()) if ref in known]
        base = self._head
        try:
            for commit in self._git("merge-base", "--independent", base, *commits).split():
                base = self._git.merge(base, commit, "Merge the work of earlier tasks")
        except Conflict as files:
            raise Conflict(f"The work that it builds on conflicts in {files}.") from None
        return base

    def deliver(self, task: TaskView, base: str, commit: str) -> Path | None:
        git, ref, file = self._git, self._ref(task), self._folder / f"{_name(task)}.patch"
        if self._remote:
            _persist(lambda: git("push", "--quiet", str(self._remote), f"+{commit}:{ref}"), True)
        git("update-ref", ref, commit)
        patch = git.output("diff-tree", "--patch", "--binary", base, commit)
        if not patch:
            file.unlink(missing_ok=True)
            return None
        self._folder.mkdir(exist_ok=True)
        file.write_bytes(patch)
        return file

    def _ref(self, task: TaskView) -> str:
        return self.REFS + ref_name(_name(task))

    def _refresh(self) -> None:
        if self._remote:
            _fetch(self._git, self._remote, f"{self.REFS}*", f"{self.REFS}*")


def ref_name(task_id: str) -> str:
    """Dots are the only part of an id that git can object to."""
    return task_id.replace(".", "%2E")


def _name(task: TaskView) -> str:
    """With its creation time, since the next plan in this repository has a task 1 too."""
    return f"task-{task.id}-{(task.created_at or 0) % 16**6:06x}"


def _fetch(git: Git, remote: str, source: str, target: str, *options: str) -> None:
    """Given as patterns, so that a remote that lacks them yet is no error."""
    options += ("--quiet", "--no-tags", "--no-write-fetch-head")
    git("fetch", *options, remote, f"+{source}:{target}")


def _persist(action: Callable[[], R], shared: object) -> R:
    for attempt in range(TRIES if shared else 1):
        try:
            return action()
        except Conflict:
            raise
        except GitError:
            time.sleep(0.1 * 2**attempt)
    return action()
