"""Where work starts: the integration branch, together with the user's own commits."""

import threading
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from graphstore.runner.git import Conflict, Git
from graphstore.runner.settings import Isolation

MOST_COMPARISONS = 200  # of two commits, in search of work that the user has squashed


class Start(NamedTuple):
    commit: str
    concern: str | None = None  # why it lacks the user's commits, if it should have them


class StartingPoint:
    """It follows the branch that the run began on, whatever the user checks out meanwhile."""

    def __init__(self, git: Git, isolation: Isolation, warn: Callable[[str], None]) -> None:
        self._git = git
        self._isolation = isolation
        self._warn = warn
        self._first, ref = git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD").split("\n")
        self._branch = ref.removeprefix("refs/heads/")
        self._known: dict[tuple[str, str], Start] = {}
        self._lock = threading.Lock()  # Tasks that start together share one merge.

    def find(self, base: str, branches: dict[str, str]) -> Start:
        if self._isolation.merge == "patch":  # A patch must hold the task's work and no more.
            return Start(base)
        head = self._shareable(branches.get(self._branch, self._first), base)
        with self._lock:
            if (base, head) not in self._known:
                self._known[base, head] = self._merge(base, head)
            return self._known[base, head]

    def _shareable(self, head: str, base: str) -> str:
        """A branch that others share gets only the commits that the remote's own line has."""
        git, remote = self._git, self._isolation.remote
        if not remote or git.contains(base, head):
            return head
        shareable = pushed_part(git, remote, self._branch, head)
        if shareable != head:
            self._warn(
                f"Tasks start without the commits of your {self._branch} that are not on the main "
                f"branch of {remote}, because others share {self._isolation.branch}."
            )
        return shareable or base

    def _merge(self, base: str, head: str) -> Start:
        git, ours, theirs = self._git, self._isolation.branch, self._branch
        fork = base if base == head else git.merge_base(base, head)
        if fork in (base, head):
            return Start(head if fork == base else base)
        try:
            if fork:
                tree = git.merge_tree(base, as_if_merged(git, head, base))
                message = f"Merge {theirs} into {ours}"
                return Start(git("commit-tree", "-p", base, "-p", head, tree, stdin=message))
            obstacle = f"has no history in common with {ours} in this clone"
        except Conflict as files:
            obstacle = f"conflicts with {ours} in {files}"
        concern = (
            f"Your {theirs} {obstacle}, so work starts without your latest commits and waits for "
            f"a review. Merge {ours} into {theirs}, or choose a new branch with --branch."
        )
        self._warn(concern)
        return Start(base, concern)


def pushed_part(git: Git, remote: str, branch: str, head: str) -> str | None:
    """The newest commit of `head` that the remote's default branch has."""
    tips = (git.commit(f"refs/remotes/{remote}/{name}") for name in ("HEAD", branch))
    published = next(filter(None, tips), None)
    return published and git.merge_base(head, published)


def as_if_merged(git: Git, head: str, work: str) -> str:
    """`head`, with one more parent: the newest commit of `work` whose changes it has taken.

    Without that parent, a merge takes each of the user's later edits for a conflict, and brings
    back each file that they have since deleted.
    """
    copies = _commits(git, head, work)
    pairs = (
        (original, copy)
        for original, files in (_commits(git, work, head) if copies else ())
        for copy, touched in copies
        if files & touched
    )
    for original, copy in islice(pairs, MOST_COMPARISONS):
        if git.has_changes_of(copy, original):
            parents = ("-p", head, "-p", original)
            return git("commit-tree", *parents, f"{head}^{{tree}}", stdin="Merge squashed work")
    return head


def _commits(git: Git, tip: str, other: str) -> list[tuple[str, set[str]]]:
    """The commits on the line of `tip` that `other` lacks, newest first, with their files."""
    options = ("--first-parent", "--diff-merges=first-parent", "--no-renames", "--name-only")
    listing = git("log", *options, "--format=%x00%H", f"{other}..{tip}", "--")
    entries = (entry.split("\n") for entry in listing.split("\0")[1:])
    return [(commit, set(files) - {""}) for commit, *files in entries]
