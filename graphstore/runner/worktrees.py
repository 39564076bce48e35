"""A git worktree and a branch for each attempt."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from graphstore.operations.definition import digest
from graphstore.results import TaskView
from graphstore.runner.delivery import Delivery, Integration, Patches, Upstream, ref_name
from graphstore.runner.git import Conflict, Git, GitError, some
from graphstore.runner.settings import Isolation


class Opened(Struct, frozen=True):
    fresh: bool  # the folder is new, so the setup line has yet to run in it


class Collected(Struct, frozen=True):
    commit: str
    changed: bool  # the task has work of its own, from this attempt or an earlier one
    concerns: list[str]  # sentences for a person, who must review the work
    idle: bool  # this attempt added nothing to what it was given


class Worktrees:
    """`store` is the store's location, which keeps two stores' worktrees apart."""

    def __init__(self, isolation: Isolation, warn: Callable[[str], None], store: str = "") -> None:
        self.store = store
        self.warn = warn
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

    @contextmanager
    def checkout(self, commit: str) -> Iterator[tuple[Path, bool]]:
        """A scratch checkout of that commit: where a check starts, and whether it is new."""
        for number in count(1):
            root = self.folder / f"check-{number}"
            with suppress(Timeout):
                held = FileLock(f"{root}.lock").acquire(blocking=False)
                break
        with held:
            if fresh := not (root / ".git").exists():
                with self.lock:
                    self.git("worktree", "add", "-f", "--no-checkout", "-d", str(root), commit)
            self.git.at(root)("checkout", "--quiet", "--force", "--detach", commit)
            self.git.at(root)("clean", "--quiet", "-ffd")
            (root / self.prefix).mkdir(parents=True, exist_ok=True)
            yield root / self.prefix, fresh


class Worktree:
    """`number` is the attempt that began the work, and `remark` writes to the attempt's log."""

    def __init__(
        self,
        worktrees: Worktrees,
        task: TaskView,
        number: int,
        remark: Callable[[str], None] | None = None,
    ) -> None:
        name = f"task-{task.id}-{number}-{digest(f'{worktrees.store} {task.created_at}')[:6]}"
        self.root = worktrees.folder / name
        self.folder = self.root / worktrees.prefix  # where the command starts
        self.branch = self._branch = f"taskweb/{ref_name(name)}"
        self.environment: dict[str, str] = {}  # for the agent's command, and not for the check
        self._remark = remark or worktrees.warn
        self._worktrees = worktrees
        self._task = task
        self._git = worktrees.git.at(self.root)
        self._base: str | None = None
        self._work: str | None = None
        self._given: str | None = None

    @property
    def vanished(self) -> bool:
        return not (self.root / ".git").exists()

    def open(self, base: str) -> Opened:
        """Create the worktree, or go on with the work that is kept in it or on its branch."""
        shared, fresh = self._worktrees, self.vanished
        if fresh:
            kept = shared.git.commit(f"refs/heads/{self.branch}")
            place = (
                [str(self.root), self.branch] if kept else ["-b", self.branch, str(self.root), base]
            )
            with shared.lock:
                shared.git("worktree", "add", "--quiet", "--force", "--no-checkout", *place)
            self._git("reset", "--quiet", "--hard")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._base = self._git("merge-base", base, "HEAD")
        self._given = self._git("rev-parse", "HEAD")
        return Opened(fresh)

    def prepared(self) -> None:
        """Note that the setup line has succeeded. What it made is not the agent's work."""

    def update(self, base: str) -> list[str]:
        """Merge newer work into the kept work, and return the files left in conflict."""
        if not self._unmerged():
            self.commit()
            options = ("--ff", "--no-edit", "--no-verify", "--no-gpg-sign")
            if self._git.run("merge", *options, base).returncode and not self._unmerged():
                raise GitError(f"The work in {self.root} could not be brought up to date.")
            self._base, self._given = base, self._git("rev-parse", "HEAD")
        return self._unmerged()

    def collect(self) -> Collected:
        """Commit what the agent left. Raises `Conflict` if it left one unresolved."""
        git = self._git
        marker = re.compile(rb"^<{7} ", re.MULTILINE)
        files = [self.root / path for path in self._unmerged()]
        if marked := [f.name for f in files if f.is_file() and marker.search(f.read_bytes())]:
            raise Conflict(f"Conflict markers are left in {some(marked)}.")
        git("add", "--all")
        if git.commit("MERGE_HEAD"):
            git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--no-edit")
        self.commit()
        work = str(self._work)
        changed = bool(git("diff-tree", "--name-only", str(self._base), work))
        return Collected(work, changed, [], work == self._given)

    def diff(self, base: str) -> tuple[list[tuple[str, int | None, int | None]], str]:
        """Each file of the task's own work, with its lines added and removed, and the patch."""
        span = (self._git("merge-base", base, "HEAD"), "HEAD")
        rows = self._git("diff-tree", "-r", "-z", "--numstat", *span).split("\0")[:-1]
        files: list[tuple[str, int | None, int | None]] = [
            (path, None, None) if added == "-" else (path, int(added), int(removed))
            for added, removed, path in (row.split("\t", 2) for row in rows)
        ]
        return files, self._git.output("diff-tree", "--patch", *span).decode(errors="replace")

    def remove(self) -> None:
        """Remove the worktree and its branch, once the collected work has been delivered."""
        shared = self._worktrees
        with shared.lock, suppress(GitError):
            shared.git("worktree", "remove", "--force", str(self.root))
            shared.git("update-ref", "-d", f"refs/heads/{self.branch}")

    def _unmerged(self) -> list[str]:
        rows = self._git("ls-files", "--unmerged", "-z").split("\0")[:-1]
        return sorted({row.partition("\t")[2] for row in rows})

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
