"""A git worktree and a branch for each attempt."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from filelock import FileLock

from graphstore.operations.definition import digest
from graphstore.results import TaskView
from graphstore.runner.delivery import Delivery, Integration, Patches, Upstream, ref_name
from graphstore.runner.git import Git, GitError, some
from graphstore.runner.settings import Isolation


class Worktrees:
    def __init__(self, isolation: Isolation, warn: Callable[[str], None]) -> None:
        self.git = git = Git.here()
        self.prefix = git("rev-parse", "--show-prefix")
        common = Path(git("rev-parse", "--path-format=absolute", "--git-common-dir"))
        project = re.sub(r"[^\w.-]", "_", (common.parent if common.name == ".git" else common).name)
        self.folder = isolation.home.resolve() / f"{project}-{digest(str(common))[:8]}"
        self.folder.mkdir(parents=True, exist_ok=True)
        # Git trips over a worktree that another process is halfway through adding or removing.
        self.lock = FileLock(self.folder / "lock", poll_interval=0.005)
        if isolation.remote and isolation.remote not in git("remote").split():
            raise GitError(f"This repository has no remote {isolation.remote!r}. See `git remote`.")
        self.delivery: Delivery
        with self.lock:
            if isolation.merge == "patch":
                self.delivery = Patches(git, self.folder / "patches", isolation.remote)
            else:
                self.delivery = Integration(git, isolation.branch, isolation.remote, warn)


class Worktree:
    """Named by the attempt, and by its start, since two stores may share a repository."""

    def __init__(self, worktrees: Worktrees, task: TaskView, attempt: int) -> None:
        name = f"task-{task.id}-{attempt}-{(task.started_at or 0) % 16**5:05x}"
        self.root = worktrees.folder / name
        self.folder = self.root / worktrees.prefix  # where the command starts
        self._branch = f"taskweb/{ref_name(name)}"
        self._worktrees = worktrees
        self._task = task
        self._git = worktrees.git.at(self.root)
        self._base: str | None = None
        self._work: str | None = None

    @property
    def vanished(self) -> bool:
        return not (self.root / ".git").exists()

    def create(self, upstream: Upstream) -> None:
        shared = self._worktrees
        with shared.lock:
            self._base = shared.delivery.base(upstream)
            place = ("-b", self._branch, str(self.root), self._base)
            shared.git("worktree", "add", "--quiet", "--no-checkout", *place)
        self._git("reset", "--quiet", "--hard")  # the slow part, so outside the lock
        self.folder.mkdir(parents=True, exist_ok=True)

    def commit(self) -> None:
        """Commit whatever the command left, before a check can add files of its own."""
        git, task = self._git, self._task
        if git("ls-files", "--unmerged"):
            raise GitError("The command left a merge with unresolved conflicts.")
        git("add", "--all")
        if git.run("diff-index", "--cached", "--quiet", "HEAD").returncode:
            message = f"{task.subject}\n\nTask: {task.id}\n".replace("\0", "")
            options = ("--quiet", "--no-verify", "--no-gpg-sign", "--cleanup=whitespace")
            git("commit", *options, "--file=-", stdin=message)
        self._work = git("rev-parse", "HEAD")
        self._refuse_strays(self._work)

    def _refuse_strays(self, work: str) -> None:
        """Work that a merge of this commit would leave behind without a word."""
        git = self._git
        tip = git.commit(f"refs/heads/{self._branch}")
        if tip and tip != self._base and work == self._base:
            raise GitError(f"The command committed to {self._branch}, and then left that branch.")
        added = git("diff-tree", "-r", "-z", "--diff-filter=A", str(self._base), work).split("\0")
        nested = [path for mode, path in pairwise(added) if mode.startswith(":000000 160000")]
        listed = nested and git.run("config", "-f", ".gitmodules", "--get-regexp", "path$").stdout
        for path in nested:
            if f" {path}\n".encode() not in (listed or b""):
                raise GitError(f"{path} is a git repository of its own, so it cannot be merged.")

    def ignored(self) -> str:
        """The files and folders that no commit will hold, for a person to read."""
        options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
        return some(self._git("ls-files", *options).split("\0")[:-1])

    def deliver(self) -> Path | None:
        assert self._base
        assert self._work
        with self._worktrees.lock:
            patch = self._worktrees.delivery.deliver(self._task, self._base, self._work)
        self._base = self._work
        with suppress(GitError):  # what is uncommitted now came from the check
            self._git("reset", "--quiet", "--hard")
            self._git("clean", "--quiet", "--force", "-d")
        return patch

    def tidy(self) -> Path | None:
        """Remove the worktree and the branch if that loses nothing. Return what is kept."""
        shared = self._worktrees
        with shared.lock, suppress(GitError):
            tip = shared.git.commit(f"refs/heads/{self._branch}")
            base = self._base or self._first_commit()
            if not self.root.exists() or (self._git.commit("HEAD") == base and self._clean()):
                # Never forced: git itself then refuses to drop changes or a nested repository.
                shared.git("worktree", "remove", str(self.root))
                if tip and shared.git.contains(base, tip):
                    shared.git("update-ref", "-d", f"refs/heads/{self._branch}", tip)
        return self.root if self.root.exists() else None

    def _clean(self) -> bool:
        """Asked outright, because the user's configuration can hide untracked files."""
        return not self._git("status", "--porcelain", "--untracked-files=normal")

    def _first_commit(self) -> str:
        """Where the branch of a runner that has since died began."""
        ref = f"refs/heads/{self._branch}"
        return self._worktrees.git("reflog", "show", "--format=%H", ref, "--").rpartition("\n")[2]
