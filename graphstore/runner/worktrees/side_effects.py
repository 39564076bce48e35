"""What an agent did outside its own branch: other branches, the stash, and the user's checkout.

Git logs each command that the agent runs to a trace file, so those are known to be the agent's.
Nothing tells who wrote a file in the user's checkout, and what is said about one admits that.
"""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec import Struct

from graphstore.runner.git import Git, join_paths, readable
from graphstore.runner.worktrees.files import Stamp, stamp
from graphstore.runner.worktrees.repository import GitRepository

TASK_BRANCHES = "taskweb/task-"

_CHANGED = "These files changed in your own checkout while the agent ran"
_WRITES_FILES = {"add", "am", "apply", "checkout", "cherry-pick", "clean", "commit", "merge", "mv"}
_WRITES_FILES |= {"pull", "rebase", "reset", "restore", "revert", "rm", "stash", "switch"}
_MOVES_BRANCHES = {"branch", "update-ref", "worktree"}
_ONLY_LOOKS = {"list", "show", "--dry-run", "--check"}
_MADE_COMMIT = re.compile(r"commit|cherry-pick|revert|am\b|rebase \((pick|continue)")
_LEFT_DETACHED = re.compile(r"checkout: moving from [0-9a-f]{40,} ")
_STASH = re.compile(r"\w+ (WIP on|On) [^:]+: ")
_EDITOR_FILE = re.compile(r"(^|/)(\..*\.sw[a-p]|\.#.*|#.*#|.*~|\.DS_Store)$")


class Snapshot(Struct):
    """The repository as it was before the agent ran."""

    branches: dict[str, str]
    stashes: dict[str, str]  # each entry's commit and message, oldest first
    head: str  # of the user's checkout
    edited: dict[str, Stamp]  # its uncommitted files
    staged: list[str]
    worktrees: list[str]
    taken_at: int  # in nanoseconds
    reflog_length: int = 0  # of the task's worktree

    @classmethod
    def take(cls, repository: GitRepository) -> "Snapshot":
        began = time.time_ns()
        git, root, status = repository.git, repository.root, repository.git.status()
        edited = {
            path: stamp(root / path)
            for path in status.dirty
            if not _EDITOR_FILE.search(path)
            and not _is_our_output(root / path)
            and not any((root / path).is_relative_to(own) for own in repository.own_folders)
        }
        stashes = dict(git.reflog("refs/stash")) if status.stashes else {}
        worktrees = [entry.name for entry in repository.common.glob("worktrees/*")]
        staged = [*set(status.staged).difference(status.modified), *status.unmerged]
        return cls(git.branches(), stashes, status.head, edited, staged, worktrees, began)


class _TraceEvent(Struct):
    """The parts that we read of git's trace2 events: `start`, `def_repo` and `cmd_name`."""

    sid: str
    argv: list[str] = []
    worktree: str = ""
    hierarchy: str = ""  # such as "worktree/reset" for a command that another one ran


class _GitCommand(Struct):
    name: str = ""
    words: list[str] = []
    folder: str = ""


class Inspection:
    """Compares the repository with a snapshot, once the agent has ended."""

    def __init__(
        self, repository: GitRepository, git: Git, branch: str, before: Snapshot, trace: Path
    ) -> None:
        self._repository = repository
        self._git = git
        self._branch = branch
        self._before = before
        self._commands = _commands(trace)
        self._entries = git.reflog("HEAD")[before.reflog_length :]
        self._now = Snapshot.take(repository)
        self.remarks: list[str] = []

    def concerns(self, start: str, work: str, *, idle: bool) -> list[str]:
        """This also gives a name to work that has none, and puts back what the agent removed."""
        found = (
            *self._other_branches(work),
            *self._borrowed_commits(start, work),
            *self._stash(start, work),
            *self._other_worktrees(),
            *self._checkout(idle=idle),
        )
        return [readable(sentence) for sentence in found]

    def _other_branches(self, work: str) -> Iterator[str]:
        git, before, now = self._git, self._before.branches, self._now.branches
        made = [commit for commit, message in self._entries if _MADE_COMMIT.match(message)]
        for (commit, _), (_, message) in pairwise(self._entries):
            left = commit in made and _LEFT_DETACHED.match(message)
            if left and not git.branches("--contains", commit):
                now[f"{self._branch}-{commit[:7]}"] = commit
                git("update-ref", f"refs/heads/{self._branch}-{commit[:7]}", commit)
        named = {word for c in self._ran(_MOVES_BRANCHES) for word in c.words}
        named |= {Path(word).name for word in named}  # `git worktree add` names one for its folder
        moved = [
            name
            for name in sorted(before.keys() | now.keys())
            if before.get(name) != now.get(name)
            and (not name.startswith(TASK_BRANCHES) or name.startswith(f"{self._branch}-"))
        ]
        holding = git.branches(*(f"--contains={c}" for c in made)) if moved and made else {}
        for name in moved:
            own = name in holding or name.startswith(f"{self._branch}-")
            if not own and not named & {name, f"refs/heads/{name}"}:
                continue
            if name not in now:
                git("update-ref", f"refs/heads/{name}", before[name], "")
                now[name] = before[name]
                yield f"The agent deleted the branch {name}, which has been put back."
            elif name in before and (own or not git.contains(now[name], before[name])):
                yield f"The agent moved the branch {name}, which was at {before[name][:12]}."
            elif name not in before and not git.has_changes_of(work, now[name]):
                yield f"The agent left commits on the branch {name}, which are not in its work."

    def _borrowed_commits(self, start: str, work: str) -> Iterator[str]:
        """Delivering the work would deliver these commits too, which the user did not ask for."""
        git, before = self._git, self._before.branches
        if all(commit == start or text.startswith("commit:") for commit, text in self._entries):
            return
        theirs = {name: tip for name, tip in before.items() if not name.startswith("taskweb/")}
        span = (work, f"^{start}", f"^{before.get(self._branch, start)}")
        own = git("rev-list", *span, "--stdin", stdin="".join(f"^{c}\n" for c in theirs.values()))
        if borrowed := [commit for commit in git("rev-list", *span).split() if commit not in own]:
            names = sorted(theirs.keys() & git.branches("--contains", borrowed[0]))
            yield f"The agent took commits from your branch {join_paths(names[:1])} into its work."

    def _stash(self, start: str, work: str) -> Iterator[str]:
        git, before, now = self._git, self._before.stashes, self._now.stashes
        words = {word for command in self._ran({"stash"}) for word in command.words}
        visits = (text for _, text in self._entries if text.startswith("checkout:"))
        places = {"(no branch)", *(text.split()[-1] for text in visits)}
        removes = words & {"pop", "drop", "clear", "branch"}
        missed = self._missed_stashes({self._branch, *places}) if removes else {}
        for commit, message in (before | missed).items():
            gone = commit not in now
            if f" {self._branch}:" in message or not (gone or words & {"pop", "apply"}):
                continue
            used = git.has_changes_of(work, commit) and not git.has_changes_of(start, commit)
            if _stashed_on(message).startswith(TASK_BRANCHES):
                if used:
                    yield f"The work has the changes of another task's stash entry “{message}”."
                continue
            if used:
                yield f"The work has the changes of your stash entry “{message}”."
            if gone and (used or (removes and (commit in before or not self._is_popped(commit)))):
                with self._repository.lock:
                    git("stash", "store", "--quiet", "--message", message, commit)
                now[commit] = message
                yield f"The agent removed your stash entry “{message}”, which has been put back."
        for commit, message in now.items():
            place = _stashed_on(message)
            own = place == self._branch or (words and place in places)
            if own and commit not in before and not git.has_changes_of(work, commit):
                yield f"The agent left changes in the stash entry “{message}” ({commit[:12]})."

    def _missed_stashes(self, own: set[str]) -> dict[str, str]:
        """Others' entries that came and went meanwhile. Only git's new objects remember them."""
        files = self._repository.common.glob("objects/??/*")
        new = (f.parent.name + f.name for f in files if stamp(f)[0] >= self._before.taken_at)
        options = ("--no-walk", "--ignore-missing", "--merges", "--format=%H %s", "--stdin")
        rows = self._git("rev-list", "--no-commit-header", *options, stdin="\n".join(new))
        found = (row.split(" ", 1) for row in rows.split("\n") if _STASH.match(row))
        return {commit: message for commit, message in found if _stashed_on(message) not in own}

    def _is_popped(self, stash: str) -> bool:
        """Whether the user has popped the entry themselves."""
        git, options = self._repository.git, ("--name-only", "--no-renames", "-z", stash)
        differing = git.rows("diff", "--no-relative", *options)
        missing = (
            path
            for path in git.rows("stash", "show", "--include-untracked", *options)
            if path in differing or not os.path.lexists(self._repository.root / path)
        )
        return not any(missing)

    def _other_worktrees(self) -> Iterator[str]:
        writes = [c for c in self._ran(_WRITES_FILES) if c.folder != str(self._git.folder)]
        for folder in sorted({command.folder for command in writes}):
            names = sorted({f"`git {c.name}`" for c in writes if c.folder == folder})
            yield f"The agent ran {join_paths(names)} in {folder}, outside its own worktree."
        added = {Path(word).name for c in self._ran({"worktree"}) for word in c.words}
        for name in added.intersection(self._now.worktrees).difference(self._before.worktrees):
            folder = _worktree_folder(self._repository.common / "worktrees" / name)
            yield f"The agent made a worktree of its own at {folder}, which is not in its work."

    def _checkout(self, *, idle: bool) -> Iterator[str]:
        """A file is taken for the user's if they had already changed it, or have it open."""
        root, before, now = self._repository.root, self._before, self._now
        changed = {path for path, mark in now.edited.items() if before.edited.get(path) != mark}
        if now.head == before.head and now.stashes.keys() <= before.stashes.keys():
            changed |= before.edited.keys() - now.edited.keys()
        for popped in before.stashes.keys() - now.stashes.keys():  # The user popped these.
            options = ("--include-untracked", "--name-only", "--no-renames", "-z")
            changed -= set(self._git.rows("stash", "show", *options, popped))
        changed -= set(now.staged)  # If the agent had staged them, the trace would show it.
        theirs = {path for path in changed if path in before.edited or _is_open(root / path)}
        if doubtful := sorted(changed if idle else changed - theirs):
            yield (
                f"{_CHANGED}: {join_paths(doubtful)}. "
                "Taskweb cannot tell who changed them. If the agent did, its work lacks them."
            )
        elif theirs:
            self.remarks.append(
                f"{_CHANGED}: {join_paths(sorted(theirs))}. "
                "They are taken for your edits, as you were at work on them."
            )

    def _ran(self, names: set[str]) -> list[_GitCommand]:
        """The agent's commands on this repository. Its tests may run git on others."""
        ran = [c for c in self._commands if c.name in names and not _ONLY_LOOKS & set(c.words)]
        entries = self._repository.common.glob("worktrees/*") if ran else ()
        ours = {str(self._repository.root), *map(_worktree_folder, entries)}
        return [command for command in ran if command.folder in ours]


def _commands(trace: Path) -> list[_GitCommand]:
    commands: dict[str, _GitCommand] = defaultdict(_GitCommand)
    decode = msgspec.json.Decoder(_TraceEvent).decode
    wanted = tuple(b'{"event":"%s"' % name for name in (b"start", b"def_repo", b"cmd_name"))
    with suppress(FileNotFoundError), trace.open("rb") as stream:
        for line in (line for line in stream if line.startswith(wanted)):
            with suppress(msgspec.DecodeError):  # A full disk can cut a line short.
                event = decode(line.decode(errors="replace"))
                command = commands[event.sid]
                # The outermost command counts, except for an alias, whose name starts with "_".
                names = (name for name in event.hierarchy.split("/") if not name.startswith("_"))
                command.name = command.name or next(names, "")
                command.words = command.words or event.argv
                command.folder = command.folder or event.worktree
    return list(commands.values())


def _stashed_on(message: str) -> str:
    return message.partition(":")[0].split("n ", 1)[-1]  # from "On" or "WIP on"


def _worktree_folder(entry: Path) -> str:
    with suppress(FileNotFoundError):  # Another job may be adding or removing the worktree.
        return str((entry / (entry / "gitdir").read_text().strip()).resolve().parent)
    return str(entry)


def _is_our_output(file: Path) -> bool:
    """Whether the runner itself prints to this file, as it does to `nohup.out`."""
    with suppress(OSError):
        status = file.lstat()
        return any(os.path.samestat(status, os.fstat(stream)) for stream in (1, 2))
    return False


def _is_open(file: Path) -> bool:
    """Vim and Emacs each keep a file beside the one that they are editing."""
    beside = (f".{file.name}.swp", f".#{file.name}")
    return any(stamp(file.parent / name)[0] for name in beside)
