"""A git repository, driven without a checkout wherever git allows it."""

import os
import re
import subprocess
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from msgspec import Struct

OLDEST = (2, 38)  # the first that can merge without a worktree
SECONDS = 600
_DEFAULT_AUTHOR = {"NAME": "Taskweb", "EMAIL": "taskweb@localhost"}
# These settings would prompt, change what we parse, or reach beyond the work at hand.
_OVERRIDES = (
    "commit.gpgSign=false",
    "core.fsmonitor=false",
    "core.ignoreStat=false",
    "core.safecrlf=false",
    "fetch.recurseSubmodules=no",
    "gc.auto=0",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "maintenance.auto=false",
    "merge.autoStash=false",
    "merge.verifySignatures=false",
    "push.followTags=false",
    "push.recurseSubmodules=no",
    "rerere.enabled=false",
    "submodule.recurse=false",
)
_NO_HOOKS = f"core.hooksPath={os.devnull}"
_HEADS = "refs/heads/"
# Set inside a git hook, these would point every worktree's git at the user's own checkout.
_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(Exception):
    """The message is fit to show."""


class Conflict(GitError):
    def __init__(self, message: str, files: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.files = list(files)


class CheckoutStatus(Struct):
    """What `git status` says. The path of a folder ends in a slash."""

    head: str = ""
    branch: str | None = None
    stashes: int = 0
    staged: list[str] = []
    modified: list[str] = []  # these differ from the index
    unmerged: list[str] = []
    untracked: list[str] = []  # a folder is listed only if it is a repository of its own
    ignored: list[str] = []

    @property
    def dirty(self) -> list[str]:
        return list(dict.fromkeys(self.staged + self.modified + self.unmerged + self.untracked))


class Git:
    def __init__(
        self, folder: Path, environment: dict[str, str], overrides: Sequence[str] = _OVERRIDES
    ) -> None:
        self.folder = folder
        self._environment = environment
        self._overrides = overrides

    @classmethod
    def here(cls) -> "Git":
        # Without optional locks, a look at the user's checkout never gets in their own git's way.
        quiet = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
        git = cls(Path.cwd(), inherited_environment() | quiet)
        version = git("version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST:
            raise GitError(f"Worktrees need git {OLDEST[0]}.{OLDEST[1]} or later, not {version}.")
        if not git.commit("HEAD"):
            raise GitError(f"Worktrees need a git repository with a commit at {git.folder}.")
        for role in ("AUTHOR", "COMMITTER"):
            if git.run("var", f"GIT_{role}_IDENT").returncode:
                git._environment |= {
                    f"GIT_{role}_{key}": value for key, value in _DEFAULT_AUTHOR.items()
                }
        return git

    def at(self, folder: Path) -> "Git":
        """The ceiling keeps a broken worktree from passing for part of a repository above it."""
        ceiling = {"GIT_CEILING_DIRECTORIES": str(folder.parent)}
        return Git(folder, self._environment | ceiling, self._overrides)

    def configured(self, *settings: str) -> "Git":
        return Git(self.folder, self._environment, (*self._overrides, *settings))

    def __call__(self, *arguments: str, stdin: str | bytes = "") -> str:
        return os.fsdecode(self.output(*arguments, stdin=stdin)).strip()

    def rows(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.output(*arguments)).split("\0")[:-1]

    def output(self, *arguments: str, stdin: str | bytes = "") -> bytes:
        done = self.run(*arguments, stdin=stdin)
        if done.returncode:
            raise error_from(arguments[0], done)
        return done.stdout

    def run(self, *arguments: str, stdin: str | bytes = "") -> subprocess.CompletedProcess[bytes]:
        # A push keeps its hooks, which upload large files and guard what leaves the machine.
        settings = self._overrides if arguments[0] == "push" else (*self._overrides, _NO_HOOKS)
        try:
            # Git gets a session of its own, so that Ctrl-C cannot cut a merge in half.
            return subprocess.run(
                ["git", *(word for setting in settings for word in ("-c", setting)), *arguments],
                input=stdin.encode(errors="replace") if isinstance(stdin, str) else stdin,
                capture_output=True,
                cwd=self.folder,
                env=self._environment,
                start_new_session=True,
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} timed out after {SECONDS} s.") from None
        except OSError as error:
            raise GitError(f"git {arguments[0]} could not be run: {error}") from None

    def query(self, *arguments: str) -> str | None:
        """The output of a command that prints nothing, and may fail, when there is no answer."""
        return os.fsdecode(self.run(*arguments).stdout).strip() or None

    def commit(self, name: str) -> str | None:
        return self.query("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")

    def contains(self, commit: str, ancestor: str) -> bool:
        same = commit == ancestor
        return same or not self.run("merge-base", "--is-ancestor", ancestor, commit).returncode

    def merge_base(self, *commits: str) -> str | None:
        return self.query("merge-base", *commits)

    def has_changes_of(self, commit: str, other: str) -> bool:
        """Whether merging `other` would change nothing, as after a squash or a cherry-pick."""
        if self.contains(commit, other):
            return True
        done = self.run("merge-tree", "--write-tree", "--no-messages", commit, other)
        tree = done.stdout.decode(errors="replace").strip()
        return not done.returncode and tree == self("rev-parse", f"{commit}^{{tree}}")

    def merge(self, ours: str, theirs: str, message: str) -> str:
        """A commit that has the work of both. No branch moves, and no file is touched."""
        shared = self.merge_base(ours, theirs)
        if shared == theirs:
            return ours
        if shared == ours:
            return theirs
        tree = self.merge_tree(ours, theirs)
        return self("commit-tree", "-p", ours, "-p", theirs, tree, stdin=message)

    def merge_tree(self, ours: str, theirs: str) -> str:
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        done = self.run("merge-tree", *options, ours, theirs)
        tree, *files = done.stdout.decode(errors="replace").rstrip("\0").split("\0")
        if done.returncode == 1 and tree:
            # Git names no file if it cannot tell where a renamed folder has gone.
            raise Conflict(join_paths(files) or "a folder that was renamed", files)
        if done.returncode:
            raise error_from("merge-tree", done)
        return tree

    def changed_files(self, old: str, new: str) -> list[str]:
        options = ("-r", "-z", "--name-only", "--ignore-submodules=none")
        return [] if old == new else self.rows("diff-tree", *options, old, new)

    def status(self, *, ignored: bool = False) -> CheckoutStatus:
        """Every choice is spelled out, because configuration can hide files from `git status`."""
        options = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--show-stash"]
        options += ["--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"]
        status = CheckoutStatus()
        for row in self.rows("status", *options, f"--ignored={'matching' if ignored else 'no'}"):
            kind, rest = row[0], row[2:]
            match kind, rest.split(" ", {"1": 7, "u": 9}.get(kind, 1)):
                case "#", ["branch.oid", commit]:
                    status.head = commit
                case "#", ["branch.head", branch] if branch != "(detached)":
                    status.branch = branch
                case "#", ["stash", number]:
                    status.stashes = int(number)
                case "1", [sides, *_, path]:
                    status.staged += [path] * (sides[0] != ".")
                    status.modified += [path] * (sides[1] != ".")
                case "u", [*_, path]:
                    status.unmerged.append(path)
                case "?", _:
                    status.untracked.append(rest)
                case "!", _:
                    status.ignored.append(rest)
        return status

    def branches(self, *filters: str) -> dict[str, str]:
        """Each local branch, with its commit."""
        rows = self("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", *filters, _HEADS)
        return dict(row.split(" ") for row in rows.split("\n") if row)

    def reflog(self, ref: str) -> list[tuple[str, str]]:
        """Each entry's commit and message, oldest first."""
        options = ("--walk-reflogs", "--ignore-missing", "-z", "--format=%H %gs")
        rows = self.rows("log", *options, ref, "--")
        return [(commit, text) for commit, _, text in (r.partition(" ") for r in reversed(rows))]

    def checkout_of(self, branch: str) -> str | None:
        """The worktree, if any, that has the branch checked out."""
        return self("for-each-ref", "--format=%(worktreepath)", _HEADS + branch) or None

    def fetch(self, *arguments: str) -> None:
        self("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", *arguments)

    def restore(self, paths: Collection[str]) -> None:
        """Put these files back as the index has them, and delete those that it lacks."""
        for file in (self.folder / path for path in paths):
            if file.is_symlink() or not file.is_dir():  # A folder is a submodule.
                file.unlink(missing_ok=True)
        if paths:
            self.run("checkout-index", "--quiet", "-z", "--stdin", stdin=nul_separated(paths))


def inherited_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _PLACES}


def nul_separated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def readable(name: str | Path) -> str:
    """A file's name need not be UTF-8, and what goes into the store must be."""
    return os.fsencode(name).decode(errors="replace")


def join_paths(files: Sequence[str]) -> str:
    return readable(", ".join(files[:20])) + (", …" if files[20:] else "")


def error_from(command: str, done: subprocess.CompletedProcess[bytes]) -> GitError:
    said = (done.stderr or done.stdout).decode(errors="replace").strip()[-1000:]
    said = re.sub(r"://[^/@\s]+@", "://", said)  # A remote's URL may hold a password.
    return GitError(f"git {command} failed: {said}")
