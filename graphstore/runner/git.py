"""A git repository, driven without a checkout wherever git allows it."""

import re
import subprocess
from pathlib import Path

from graphstore.runner.prompt import inherited_environment

OLDEST = (2, 38)  # the first that can merge without a worktree
SECONDS = 600
_STAND_IN = {"NAME": "Taskweb", "EMAIL": "taskweb@localhost"}


class GitError(Exception):
    """The message is fit to show."""


class Conflict(GitError):
    pass


class Git:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder = folder
        self._environment = environment

    @classmethod
    def here(cls) -> "Git":
        git = cls(Path.cwd(), inherited_environment() | {"GIT_TERMINAL_PROMPT": "0"})
        version = git("version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST:
            raise GitError(f"Worktrees need git {OLDEST[0]}.{OLDEST[1]} or later, not {version}.")
        if not git.commit("HEAD"):
            raise GitError(f"Worktrees need a git repository with a commit at {git.folder}.")
        for role in ("AUTHOR", "COMMITTER"):
            if git.run("var", f"GIT_{role}_IDENT").returncode:
                git._environment |= {f"GIT_{role}_{key}": value for key, value in _STAND_IN.items()}
        return git

    def at(self, folder: Path) -> "Git":
        """With a ceiling, since a broken worktree would pass for part of any repository above."""
        return Git(folder, self._environment | {"GIT_CEILING_DIRECTORIES": str(folder.parent)})

    def __call__(self, *arguments: str, stdin: str = "") -> str:
        return self.output(*arguments, stdin=stdin).decode(errors="replace").strip()

    def output(self, *arguments: str, stdin: str = "") -> bytes:
        done = self.run(*arguments, stdin=stdin)
        if done.returncode:
            raise _failure(done)
        return done.stdout

    def run(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
        try:
            # In its own session, so that Ctrl-C cannot cut a merge in half.
            return subprocess.run(
                ["git", *arguments],
                input=stdin.encode(errors="replace"),
                capture_output=True,
                cwd=self.folder,
                env=self._environment,
                start_new_session=True,
                timeout=SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git {arguments[0]} could not be run: {error}") from None

    def commit(self, name: str) -> str | None:
        done = self.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        return done.stdout.decode().strip() or None

    def contains(self, commit: str, ancestor: str) -> bool:
        same = commit == ancestor
        return same or not self.run("merge-base", "--is-ancestor", ancestor, commit).returncode

    def merge(self, ours: str, theirs: str, message: str) -> str:
        """A commit that has the work of both. No branch moves, and no file is touched."""
        if self.contains(ours, theirs):
            return ours
        if self.contains(theirs, ours):
            return theirs
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        done = self.run("merge-tree", *options, ours, theirs)
        tree, *files = done.stdout.decode(errors="replace").rstrip("\0").split("\0")
        if done.returncode == 1 and tree:
            raise Conflict(some(files))
        if done.returncode:
            raise _failure(done)
        return self("commit-tree", "-p", ours, "-p", theirs, tree, stdin=message)

    def checkout_of(self, branch: str) -> str | None:
        """The worktree, if any, that has the branch checked out."""
        return self("for-each-ref", "--format=%(worktreepath)", f"refs/heads/{branch}") or None


def some(files: list[str]) -> str:
    return ", ".join(files[:20]) + (", …" if files[20:] else "")


def _failure(done: subprocess.CompletedProcess[bytes]) -> GitError:
    said = (done.stderr or done.stdout).decode(errors="replace").strip()[-1000:]
    said = re.sub(r"://[^/@\s]+@", "://", said)  # a remote's URL may hold a password
    return GitError(f"git {done.args[1]} failed: {said}")
