"""What is on disk for one piece of work: a worktree, its branch, and a record of both."""

import fcntl
import json
import os
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from graphstore.history.entry import digest
from graphstore.results import TaskView
from graphstore.runner.git import CheckoutStatus, Git
from graphstore.runner.worktrees import committing, submodules
from graphstore.runner.worktrees.delivery import ref_name
from graphstore.runner.worktrees.files import Stamp, stamp, write_json
from graphstore.runner.worktrees.repository import GitRepository
from graphstore.runner.worktrees.side_effects import Snapshot


class WorktreeRecord(Struct, omit_defaults=True):
    """What a later attempt needs to know. Without it, the work on the branch is still found."""

    store: str | None = None
    task: str = ""
    message: str = "Work that was left uncommitted\n"
    target: str = "taskweb/integration"
    start: str | None = None  # a commit with everything that is not the task's own work
    creating: bool = False  # it lacks files, which must not be taken for deletions
    updating: bool = False  # its submodules may lag behind, which must not be taken for changes
    needs_setup: bool = False
    ready_at: int = 0  # files that are older came from the checkout or from the setup line
    provided: dict[str, Stamp] = {}  # those of them that git would commit
    copied: dict[str, Stamp] = {}
    before: Snapshot | None = None  # set while there is an agent's run to inspect
    events: list[str] = []  # concerns about what happened, which cannot be found out again
    needs_folder: bool = False  # it holds work that no commit in the user's repository does
    start_concern: str | None = None
    raised: list[str] = []
    accepted: list[str] = []  # the concerns that stood when a person approved the work


class Committed(NamedTuple):
    """A commit of what was in a worktree, and the work that the commit cannot hold."""

    commit: str
    nested: list[str]  # repositories that are not submodules
    in_submodules: list[submodules.SubmoduleWork]

    @property
    def needs_folder(self) -> bool:
        return bool(self.nested) or not all(work.saved for work in self.in_submodules)


def worktree_name(store: str, task: TaskView, attempt: int) -> str:
    """The name depends on the store and the creation time, as the next plan has a task 1 too."""
    return f"task-{task.id}-{attempt}-{digest(f'{store} {task.created_at}')[:6]}"


class KeptWorktree:
    def __init__(self, repository: GitRepository, name: str, remark: Callable[[str], None]) -> None:
        self.root = repository.folder / name
        self.branch = f"taskweb/{ref_name(name)}"
        self._repository = repository
        self._git = repository.git.at(self.root)
        self._remark = remark
        self._record_file = repository.folder / "records" / f"{name}.json"
        self._trace = self._record_file.with_suffix(".trace")
        self._unlock: Callable[[], object] = lambda: None
        self.record = self._read_record()

    @property
    def vanished(self) -> bool:
        return not (self.root / ".git").is_file()

    @property
    def intact(self) -> bool:
        """Whether git can work in the folder, and it has all of its files."""
        known = not self.vanished and committing.private_folder(self.root).is_dir()
        return known and not self.record.creating

    def tip(self) -> str | None:
        return self._repository.git.commit(f"refs/heads/{self.branch}")

    def acquire(self, *, alone: bool) -> bool:
        """Jobs share this lock, and cleaning up takes it alone, or not at all."""
        self.release()
        self._trace.parent.mkdir(parents=True, exist_ok=True)
        while True:
            # Only the user may read it, since the agent's git commands may hold passwords.
            held = os.open(self._trace, os.O_WRONLY | os.O_CREAT, 0o600)
            self._unlock = weakref.finalize(self, os.close, held)
            try:
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
            except BlockingIOError:
                self.release()
                return False
            if os.fstat(held).st_nlink:
                self.record = self._read_record()
                return True
            self.release()  # The file was removed during the wait.

    def release(self) -> None:
        self._unlock()

    def commit_leftovers(self) -> Committed:
        """Commit everything to the task's branch. Raises `Conflict` if a merge is unfinished."""
        git, record, source = self._git, self.record, self._repository.root
        nested: list[str] = []

        def commit(inner: Git, status: CheckoutStatus | None = None) -> str:
            status = status or inner.status()
            within = os.path.relpath(inner.folder, self.root).removesuffix(".")
            new = [p for p in status.untracked if os.path.join(within, p) not in record.copied]
            loose = status.modified + new
            paths = [path for path in loose if not self._is_provided(os.path.join(within, path))]
            made, repositories = committing.commit_files(inner, status, paths, record.message)
            nested.extend(os.path.join(within, path) for path in repositories)
            return made

        beside = list(submodules.commit(git, source, record.start, self.branch, commit))
        status = git.status()
        if status.branch != self.branch:
            committing.refuse_unfinished(git, status)
            self._return_to_branch(status)
        return Committed(commit(git, status), nested, beside)

    def reset_submodules(self) -> None:
        """Bring the submodules to the commit that is checked out, without a check's leftovers."""
        for git in submodules.walk(self._git):
            within = git.folder.relative_to(self.root)
            loose = (path for path in git.status().dirty if not (git.folder / path).is_dir())
            if leftovers := [path for path in loose if not self._is_provided(str(within / path))]:
                # After a runner was killed, some of it may be a person's.
                paths = [str(within / path) for path in leftovers]
                self._repository.saved.save(self.root, paths, self._is_new)
                git("reset", "--quiet")
                git.restore(leftovers)
        self._repository.fill_submodules(self.root)

    def remove_folder(self) -> None:
        """Save the files that git does not have, and remove the rest."""
        if self.intact:
            paths = self._loose_files(ignored=True)
            if said := self._repository.saved.save(self.root, paths, self._is_new):
                self._remark(said)
        self._repository.remove_worktree(self.root)

    def remove_branch(self) -> None:
        with self._repository.lock:  # Git refuses if a person has the branch checked out.
            self._repository.git.run("branch", "--delete", "--force", self.branch)
        self._record_file.unlink(missing_ok=True)
        self._trace.unlink(missing_ok=True)

    def _return_to_branch(self, status: CheckoutStatus) -> None:
        """The work is wherever the agent left off. No other branch may get our commit."""
        git, ref, tip = self._git, f"refs/heads/{self.branch}", self.tip()
        start = self.record.start
        if status.head == "(initial)":  # The agent ran `git checkout --orphan`.
            status.head = tip or str(start)
        if tip and tip != start and not git.has_changes_of(status.head, tip):
            if start and git.contains(start, status.head) and not status.dirty:
                git("checkout", "--quiet", self.branch)  # The agent only looked at older code.
                status.head = tip
                return
            git("update-ref", f"{ref}-{tip[:7]}", tip)
        git("update-ref", ref, status.head)
        git("symbolic-ref", "HEAD", ref)

    def _loose_files(self, *, ignored: bool) -> list[str]:
        """The paths that differ from what is committed, also within submodules."""
        paths: list[str] = []
        for git in (self._git, *submodules.walk(self._git)):
            within, status = git.folder.relative_to(self.root), git.status(ignored=ignored)
            paths += [str(within / path) for path in status.ignored + status.dirty]
        return paths

    def _is_provided(self, path: str) -> bool:
        return self.record.provided.get(path.rstrip("/")) == stamp(self.root / path)

    def _is_new(self, file: Path) -> bool:
        if self.record.copied.get(str(file.relative_to(self.root))) == stamp(file):
            return False
        return file.lstat().st_ctime_ns >= self.record.ready_at

    def _read_record(self) -> WorktreeRecord:
        with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
            return msgspec.convert(json.loads(self._record_file.read_text()), WorktreeRecord)
        return WorktreeRecord()

    def _save_record(self) -> None:
        write_json(self._record_file, msgspec.to_builtins(self.record))
