"""Where a task's work starts from and where it ends up: one branch, or a patch for each task.

Callers hold the repository's lock while they use `Integration` or `Patches`.
"""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from graphstore.results import TaskView
from graphstore.runner.git import Conflict, Git, GitError, join_paths
from graphstore.runner.worktrees.starting_point import as_if_merged, pushed_part

logger = logging.getLogger(__name__)

R = TypeVar("R")

Upstream = Callable[[], Sequence[TaskView]]

TRIES = 8  # about half a minute in all, for a remote that is away or a race that is lost


class Integration:
    """With a remote, its branch is the truth, and the local one follows it where it can."""

    def __init__(self, git: Git, branch: str, remote: str | None) -> None:
        self.name = branch
        self._git = git
        self._ref = f"refs/heads/{branch}"
        self._remote = remote
        if branch.startswith("-") or git.run("check-ref-format", self._ref).returncode:
            raise GitError(f"{branch!r} cannot be the name of a branch.")
        self._refuse_checkout()
        tip, local = _retrying(self._find_tip, remote), self._local()
        if tip:
            self._follow(tip)
        else:
            _retrying(lambda: self._move("", self._first_commit(local)), remote)

    def base(self, upstream: Upstream) -> str:
        """Local work that the remote lacks reaches it with the next task, and so is checked."""
        tip, local = self.tip(), self._remote and self._local()
        try:
            return self._git.merge(tip, local, f"Merge {self.name}") if local else tip
        except Conflict as files:
            message = f"{self.name} here conflicts with that of {self._remote} in {files}."
            raise GitError(f"{message} Merge the two, or delete the one here.") from None

    def tip(self) -> str:
        tip = _retrying(self._find_tip, self._remote)
        if tip is None:
            raise GitError(f"The branch {self.name} has been deleted.")
        return tip

    def land(self, onto: str, commit: str) -> bool:
        """Move the branch to exactly that commit. False if it is no longer at `onto`."""
        self._refuse_checkout()
        return _retrying(lambda: self._move(onto, commit), self._remote)

    def _local(self) -> str | None:
        local = self._git.commit(self._ref)
        if local and self._remote:
            refuse_unpushed(self._git, self._remote, local, self.name)
        return local

    def _first_commit(self, local: str | None) -> str:
        """A remote's branch, new or merged and deleted, starts from what the user has pushed."""
        git, remote, head = self._git, self._remote, self._git("rev-parse", "HEAD")
        if remote and (tips := git("rev-parse", f"--remotes={remote}").split()):
            shared = pushed_part(git, remote, git("branch", "--show-current"), head)
            head = shared or git.merge_base(head, *tips) or head
        return local if local and not git.contains(head, local) else head

    def _find_tip(self) -> str | None:
        if not self._remote:
            return self._git.commit(self._ref)
        tracking = f"refs/remotes/{self._remote}/{self.name}"
        # With a pattern, a branch that the remote lacks is no error.
        self._git.fetch("--prune", self._remote, f"+{self._ref}*:{tracking}*")
        return self._git.commit(tracking)

    def _move(self, former: str, commit: str) -> bool:
        git, ref = self._git, self._ref
        try:
            if self._remote:
                lease = f"--force-with-lease={ref}:{former}"
                git("push", "--quiet", lease, self._remote, f"{commit}:{ref}")
            else:
                git("update-ref", "-m", "taskweb run", ref, commit, former)
        except GitError:
            tip = self._find_tip() or ""
            if tip == former:
                raise
            if not (tip and git.contains(tip, commit)):  # A push can succeed and lose its reply.
                return False
        if self._remote:
            self._follow(commit)
        return True

    def _follow(self, tip: str) -> None:
        local = self._git.commit(self._ref)
        if local != tip and (not local or self._git.contains(tip, local)):
            self._git.run("update-ref", "-m", "taskweb run", self._ref, tip, local or "")

    def _refuse_checkout(self) -> None:
        if folder := self._git.checkout_of(self.name):
            raise GitError(
                f"{self.name} is checked out in {folder}, which a merge would disturb. "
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
        """A commit with the work of the tasks that come before."""
        _retrying(self._refresh, self._remote)
        listing = self._git("for-each-ref", "--format=%(refname) %(objectname)", self.REFS)
        known = dict(line.split() for line in listing.splitlines())
        commits = [known[ref] for ref in map(self._ref, upstream()) if ref in known]
        base = self._head
        try:
            for commit in self._git("merge-base", "--independent", base, *commits).split():
                base = as_if_merged(self._git, base, commit)
                base = self._git.merge(base, commit, "Merge the work of earlier tasks")
        except Conflict as files:
            raise Conflict(f"The work that it builds on conflicts in {files}.") from None
        return base

    def deliver(self, task: TaskView, base: str, commit: str) -> Path | None:
        """Make the work available to later tasks, and return its file if it changes anything."""
        git, ref, file = self._git, self._ref(task), self._folder / f"{_name(task)}.patch"
        if self._remote:
            _push(git, self._remote, f"+{commit}:{ref}")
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
            self._git.fetch(self._remote, f"+{self.REFS}*:{self.REFS}*")


class RemoteWork:
    """A task's unmerged work on the remote, so that any machine can go on from it.

    Each commit has a ref of its own, so a runner that is late overwrites nothing.
    """

    def __init__(self, git: Git, remote: str, task: TaskView) -> None:
        self._git = git
        self._remote = remote
        self._refs = f"refs/taskweb/work/{ref_name(_name(task))}/"

    def push(self, commit: str) -> None:
        if not self.was_pushed(commit):
            ref = self._refs + commit
            _push(self._git, self._remote, f"{commit}:{ref}")
            self._git("update-ref", ref, commit)

    def was_pushed(self, commit: str) -> bool:
        return self._git.commit(self._refs + commit) is not None

    def fetch(self) -> None:
        refspec = f"+{self._refs}*:{self._refs}fetched/*"
        _retrying(lambda: self._git.fetch(self._remote, refspec), self._remote)

    def delete(self, delivered: str) -> None:
        """Delete the refs whose work that commit has."""
        git = self._git
        refs = git("for-each-ref", "--format=%(refname)", "--merged", delivered, self._refs).split()
        if commits := {ref.rpartition("/")[2] for ref in refs}:
            git.run("push", "--quiet", self._remote, *(f":{self._refs}{c}" for c in commits))
            git("update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in refs))


def refuse_unpushed(git: Git, remote: str, commit: str, ours: str) -> None:
    """A run without the remote mixes in the user's commits, which only they may publish."""
    if not git("rev-parse", f"--remotes={remote}"):
        return  # A remote without branches has nothing else to start from.
    unpushed = git("rev-list", commit, "--not", f"--remotes={remote}", "--glob=refs/taskweb/work")
    holders = git.branches(*(f"--contains={c}" for c in unpushed.split())) if unpushed else {}
    if theirs := [name for name in holders if name != ours and not name.startswith("taskweb/")]:
        raise GitError(
            f"{ours} has commits of your {join_paths(theirs)} that are not on {remote}, and "
            "this run would publish them. Push them, run without --remote, or delete the branch "
            "that you no longer need."
        )


def ref_name(task_id: str) -> str:
    """Dots are the only part of an id that git can object to."""
    return task_id.replace(".", "%2E")


def _name(task: TaskView) -> str:
    """The name has the creation time, since the next plan in this repository has a task 1 too."""
    return f"task-{task.id}-{(task.created_at or 0) % 16**6:06x}"


def _push(git: Git, remote: str, refspec: str) -> None:
    _retrying(lambda: git("push", "--quiet", remote, refspec), remote)


def _retrying(action: Callable[[], R], remote: str | None) -> R:
    for attempt in range(TRIES if remote else 1):
        try:
            return action()
        except GitError as error:
            logger.info("Git is tried again. %s", error)
            time.sleep(0.1 * 2**attempt)
    return action()
