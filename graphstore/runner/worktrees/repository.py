"""The user's repository, and what all of its worktrees share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from graphstore.history.entry import digest
from graphstore.runner.git import Git, GitError
from graphstore.runner.settings import Isolation
from graphstore.runner.worktrees import submodules
from graphstore.runner.worktrees.delivery import Integration, Patches
from graphstore.runner.worktrees.files import CopiedFiles, SavedFiles, delete
from graphstore.runner.worktrees.merge_queue import MergeQueue
from graphstore.runner.worktrees.starting_point import StartingPoint


class GitRepository:
    """`store` is the store's location, which keeps the worktrees of two stores apart."""

    def __init__(self, home: Path, warn: Callable[[str], None], store: str) -> None:
        here = Git.here()
        asked = ("--path-format=absolute", "--show-toplevel", "--show-prefix", "--git-common-dir")
        root, self.prefix, common = here("rev-parse", *asked).split("\n")
        self.root, self.common = Path(root), Path(common)
        self.git = here.at(self.root)
        self.project = project = self.common.parent if self.common.name == ".git" else self.common
        name = re.sub(r"[^\w.-]", "_", project.name)
        self.folder = home.resolve() / f"{name}-{digest(str(self.common))[:8]}"
        self.folder.mkdir(parents=True, exist_ok=True)
        # Git fails on a worktree that another process is halfway through adding or removing.
        self.lock = FileLock(self.folder / "lock", poll_interval=0.005)
        self.saved = SavedFiles(self.folder / "saved")
        # A store in the project goes by its place there, so that the project can be moved.
        self.store = store.removeprefix(f"{project}/")
        self.own_folders = [home.resolve(), project / self.store]
        self.warn = warn
        self._warned: set[str] = set()

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warn(message)

    def add_worktree(self, root: Path, *arguments: str) -> None:
        """Register an empty worktree. Filling it is the slow part, so that takes no lock."""
        # The reflog is how commits are found that the agent has left behind.
        git = self.git.configured("core.logAllRefUpdates=true")
        with self.lock:
            options = ("--quiet", "--force", "--force", "--no-checkout")
            git("worktree", "add", *options, str(root), *arguments)

    def fill_submodules(self, root: Path, *, force: bool = False) -> None:
        """Bring them to the commits that the checkout names. `force` drops changes in them."""
        submodules.fill(self.git.at(root), self.root, self.warn_once, force=force)

    def remove_worktree(self, root: Path) -> None:
        delete(root)
        with self.lock:  # This fails only if git has already forgotten the worktree.
            self.git.run("worktree", "remove", "--force", "--force", str(root))

    def remove_checkouts(self) -> None:
        """Remove the scratch checkouts that no check is using."""
        for root in self.folder.glob("check-*[0-9]"):
            with suppress(Timeout), FileLock(f"{root}.lock").acquire(blocking=False):
                self.remove_worktree(root)


class Worktrees(GitRepository):
    """A repository, with the settings of one run."""

    def __init__(self, isolation: Isolation, warn: Callable[[str], None], store: str) -> None:
        super().__init__(isolation.home, warn, store)
        self.isolation = isolation
        if remote := isolation.remote:
            if remote not in self.git("remote").split():
                raise GitError(f"This repository has no remote {remote!r}. See `git remote`.")
            self.git = self.git.configured(f"remote.{remote}.mirror=false")
        self.copied = CopiedFiles(self.git, self.prefix, isolation.copy, warn)
        self.starting_point = StartingPoint(self.git, isolation, self.warn_once)
        self._usable: set[Path] = set()
        self.passed: set[str] = set()  # the commits that have been seen to pass the check
        self.queue: MergeQueue | None = None  # patches are not merged
        self.delivery: Integration | Patches
        with self.lock:
            if isolation.merge == "patch":
                self.delivery = Patches(self.git, self.folder / "patches", isolation.remote)
            else:
                self.delivery = branch = Integration(self.git, isolation.branch, isolation.remote)
                self.queue = MergeQueue(self.git, branch, self.lock)

    @contextmanager
    def checkout(self, commit: str) -> Iterator[tuple[Path, bool]]:
        """A scratch checkout of that commit: where a check starts, and whether it is new.

        It is used again with its ignored files, unless the block ends in an exception.
        """
        for number in count(1):
            root = self.folder / f"check-{number}"
            with suppress(Timeout):
                held = FileLock(f"{root}.lock").acquire(blocking=False)
                break
        with held:
            # A checkout that another run left may have had another setup, or half of one.
            if fresh := root not in self._usable or not (root / ".git").is_file():
                delete(root)
                self.add_worktree(root, "--detach", commit)
            self._usable.discard(root)
            git = self.git.at(root)
            git("checkout", "--quiet", "--force", "--detach", commit)
            if not fresh:
                git("clean", "--quiet", "--force", "--force", "-d")
            self.fill_submodules(root, force=True)
            self.copied.copy_to(root)
            (root / self.prefix).mkdir(parents=True, exist_ok=True)
            yield root / self.prefix, fresh
            self._usable.add(root)
