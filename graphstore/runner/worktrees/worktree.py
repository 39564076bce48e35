"""A task's worktree, as one attempt after another works in it."""

import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from graphstore.results import TaskView
from graphstore.runner.git import (
    Conflict,
    Git,
    GitError,
    error_from,
    join_paths,
    readable,
)
from graphstore.runner.worktrees import committing, submodules
from graphstore.runner.worktrees.files import delete, stamp
from graphstore.runner.worktrees.kept_worktree import Committed, KeptWorktree, worktree_name
from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.side_effects import Inspection, Snapshot

logger = logging.getLogger(__name__)

FileDiff = tuple[str, int | None, int | None]  # a binary file has no lines to add or remove
# The row of a renamed file has an empty path, and then the old and the new one.
_NUMSTAT_ROW = re.compile(r"([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?([^\0]+)")


class Opened(Struct, frozen=True):
    fresh: bool  # the setup line has yet to succeed in this folder


class Collected(Struct, frozen=True):
    commit: str
    changed: bool  # the task has work of its own, from this attempt or an earlier one
    concerns: list[str]  # sentences for a person, who must review the work
    idle: bool  # this attempt added nothing to what it was given


class Worktree(KeptWorktree):
    """`number` is the attempt that began the work, and `remark` writes to the attempt's log."""

    def __init__(
        self,
        worktrees: Worktrees,
        task: TaskView,
        number: int,
        remark: Callable[[str], None] | None = None,
    ) -> None:
        name = worktree_name(worktrees.store, task, number)
        super().__init__(worktrees, name, remark or worktrees.warn)
        self.folder = self.root / worktrees.prefix  # where the command starts
        # Only the agent's git commands are traced, and not those of the check.
        self.environment = {"GIT_TRACE2_EVENT": str(self._trace), "GIT_TRACE2_EVENT_NESTING": "1"}
        self._worktrees = worktrees
        self._task = task
        self._given = ""  # the commit that this attempt's agent began with
        self._starts: list[str] = []  # commits without any of the task's own work
        self._work: str | None = None

    def open(self, base: str) -> Opened:
        """Create the worktree, or go on with the work that is kept in it or on its branch."""
        self.acquire(alone=False)
        shared, task, record = self._worktrees, self._task, self.record
        record.store, record.task = shared.store, task.id
        record.message = f"{task.subject}\n\nTask: {task.id}\n".replace("\0", "")
        record.target = shared.isolation.branch
        if task.work and task.work.approved:
            record.accepted = record.accepted + record.raised
        before = Snapshot.take(shared)
        start = shared.starting_point.find(base, before.branches)
        self._starts = [start.commit, *filter(None, [record.start])]
        if fresh := not self.intact:
            if self.branch not in before.branches:
                record.start, record.start_concern = start
            self._create(before.branches.get(self.branch), start.commit)
        else:
            self._follow_submodules()
            self._given = self._git.commit("HEAD") or start.commit
            before.reflog_length = len(self._git.reflog("HEAD"))
        self._copy_files()
        self.folder.mkdir(parents=True, exist_ok=True)
        # If a runner was killed before it could look at what its agent did, we look later.
        if fresh or record.needs_setup or not record.before:
            record.before = before
        self._save_record()
        return Opened(fresh or record.needs_setup)

    def prepared(self) -> None:
        """Note that the setup line has succeeded. What it made is not the agent's work."""
        self.record.needs_setup = False
        self._note_provided(self._loose_files(ignored=False))
        self.record.before = Snapshot.take(self._worktrees)
        self.record.before.reflog_length = len(self._git.reflog("HEAD"))
        self._save_record()

    def update(self, base: str) -> list[str]:
        """Merge newer work into the kept work, and return the files left in conflict."""
        start = self._worktrees.starting_point.find(base, self._git.branches())
        self._starts.insert(0, start.commit)
        self.record.start_concern = start.concern
        return self.merge(start.commit)

    def merge(self, commit: str) -> list[str]:
        """Merge a commit, such as the task's own work from another machine, as `update` does."""
        git = self._git
        try:
            self._given = self._commit()[0].commit
        except Conflict as conflict:  # The agent must finish the earlier merge first.
            return conflict.files
        if git.contains(self._given, commit):
            return []
        self._undo_setup(commit)
        former = submodules.paths(git)
        self.record.updating = True
        self._save_record()
        done = git.run("merge", "--quiet", "--ff", "--no-edit", "--strategy=ort", commit)
        for path in set(former) - set(submodules.paths(git)):
            if (self.root / path / ".git").exists() and not self.record.needs_folder:
                delete(self.root / path)  # Git leaves the folder of a submodule that is gone.
        self._follow_submodules()
        status = git.status()
        if done.returncode and not (status.unmerged or git.commit("MERGE_HEAD")):
            raise error_from("merge", done)
        self._given = status.head
        return status.unmerged

    def collect(self) -> Collected:
        """Commit what the agent left. Raises `Conflict` if it left one unresolved."""
        record = self.record
        try:
            committed, files = self._commit()
        except Conflict:
            for concern in self._inspect(self._git("rev-parse", "HEAD"), idle=False):
                self._remark(concern)
                self._worktrees.warn(f"Task {self._task.id}: {concern}")
            raise
        self._work = work = committed.commit
        from_start = self._given in (record.start, "")
        since = files if from_start else self._git.changed_files(self._given, work)
        found = self._inspect(work, idle=not since)
        concerns = [*record.events, *(each.concern for each in committed.in_submodules)]
        concerns += [
            f"{readable(path)} is a git repository of its own, so its files are not in the work. "
            f"To include them, delete {readable(self.root / path)}/.git."
            for path in committed.nested
        ]
        if leaked := [path for path in files if path in record.copied]:
            concerns.append(f"The agent committed {join_paths(leaked)}, copied from your checkout.")
        concerns += filter(None, [record.start_concern])
        record.raised = [concern for concern in concerns if concern not in record.accepted]
        self._save_record()
        earlier = set(record.events).difference(found)
        said = [f"From an earlier attempt: {c}" if c in earlier else c for c in record.raised]
        return Collected(work, bool(files), said, not since)

    def diff(self) -> tuple[list[FileDiff], str]:
        """Each file of the collected work, with its lines added and removed, and the patch."""
        assert self.record.start
        assert self._work
        return _diff(self._git, self.record.start, self._work)

    def remove(self) -> None:
        """Remove the worktree and its branch, once the collected work has been delivered."""
        try:
            if self.record.needs_folder or self.tip() not in (self._work or self._given, None):
                self._remark(f"The worktree has work that was not delivered: {self.root}")
            else:
                self.remove_folder()
                self.remove_branch()
        finally:
            self.release()

    def tidy(self) -> Path | None:
        """Remove the worktree and its branch if that loses nothing. Return what is kept."""
        try:
            self.acquire(alone=False)
            if not self.root.exists() or self.record.creating:
                self.remove_folder()
                if self.tip() in (None, self.record.start):
                    self.remove_branch()
            elif self.intact and not self._holds_work():
                self.remove()
        except (GitError, OSError) as error:
            logger.info("The worktree %s is kept. %s", self.root, error)
        self.release()
        return self.root if self.root.exists() else None

    def _holds_work(self) -> bool:
        work = self.collect()
        return work.changed or bool(work.concerns) or self.record.needs_folder

    def _create(self, kept: str | None, start: str) -> None:
        shared, record = self._worktrees, self.record
        if self.root.exists() and not record.creating:
            found = self.root.with_name(f"{self.root.name}-{os.urandom(2).hex()}")
            self.root.rename(found)
            self._remark(f"The worktree had lost its link to git. Its files are now in {found}")
        if kept and (other := shared.git.checkout_of(self.branch)) not in (None, str(self.root)):
            raise GitError(f"{self.branch} is checked out in {other}. Switch to another there.")
        record.creating, record.needs_setup = True, bool(shared.isolation.setup)
        self._save_record()
        delete(self.root)
        shared.add_worktree(self.root, *([self.branch] if kept else ["-b", self.branch, start]))
        self._git("reset", "--quiet", "--hard")
        shared.fill_submodules(self.root)
        self._given, record.creating, record.updating = kept or start, False, False
        # A filter or a rule for line endings can make a file look changed from the start.
        filtered = (self.root / ".gitattributes").exists()
        self._note_provided(self._loose_files(ignored=False) if filtered else [])

    def _copy_files(self) -> None:
        """A copy that nobody has touched is made again, as the user may have changed their file."""
        copied = self.record.copied
        for path in [path for path in copied if copied[path] == stamp(self.root / path)]:
            if not path.endswith("/"):
                (self.root / path).unlink()
        copied |= self._worktrees.copied.copy_to(self.root)

    def _note_provided(self, paths: list[str]) -> None:
        self.record.provided = {path: stamp(self.root / path) for path in paths}
        os.utime(self._trace)  # This reads the file system's clock, which lags the real one.
        self.record.ready_at = stamp(self._trace)[0]

    def _commit(self) -> tuple[Committed, list[str]]:
        """Commit what is left, and also return the files that the task's own work changes."""
        git, record = self._git, self.record
        committed = self.commit_leftovers()
        start = record.start = self._find_start(committed.commit)
        files = git.changed_files(start, committed.commit)
        if committing.unlink_nested(git, files, record.message):
            return self._commit()
        record.needs_folder = committed.needs_folder
        committing.refuse_markers(git, start, files)
        return committed, files

    def _find_start(self, work: str) -> str:
        starts = dict.fromkeys(filter(None, [*self._starts, self.record.start]))
        if not starts:
            raise GitError(f"Nothing says where the work in {self.root} began.")
        return work if work in starts else self._git.merge_base(work, *starts) or next(iter(starts))

    def _inspect(self, work: str, *, idle: bool) -> list[str]:
        record = self.record
        if record.before is None:
            return []
        inspection = Inspection(self._worktrees, self._git, self.branch, record.before, self._trace)
        found = inspection.concerns(record.start or work, work, idle=idle)
        for remark in inspection.remarks:
            self._remark(readable(remark))
            self._worktrees.warn_once(readable(remark))
        record.events, record.before = list(dict.fromkeys(record.events + found)), None
        record.accepted = [concern for concern in record.accepted if concern not in found]
        self._save_record()
        os.truncate(self._trace, 0)
        return found

    def _undo_setup(self, commit: str) -> None:
        """Undo what the setup line did to files that the merge will write, or git would refuse."""
        if provided := [path for path in self.record.provided if self._is_provided(path)]:
            self._git.restore(set(provided) & set(self._git.changed_files(self._given, commit)))

    def _follow_submodules(self) -> None:
        if self.record.updating:
            self._worktrees.fill_submodules(self.root)
            self.record.updating = False
            self._save_record()


def _diff(git: Git, old: str, new: str, prefix: str = "") -> tuple[list[FileDiff], str]:
    """Git's own `--submodule=diff` would start the user's external diff program."""
    options = ["-r", "-z", "--numstat", "--patch", "--find-renames", "--ignore-submodules=none"]
    options += [f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}"]
    output = git.configured("core.quotePath=false").output("diff-tree", *options, old, new)
    counts, _, patch = output.decode(errors="replace").partition("\0\0")
    files: list[FileDiff] = [
        (prefix + path, None, None) if added == "-" else (prefix + path, int(added), int(removed))
        for added, removed, path in _NUMSTAT_ROW.findall(counts)
    ]
    changed = {path.removeprefix(prefix) for path, _, _ in files}
    for path in changed.intersection(submodules.paths(git)):
        with suppress(GitError):  # A submodule that was added or removed has only one side.
            was, now = git("rev-parse", f"{old}:{path}", f"{new}:{path}").split()
            inner_files, inner_patch = _diff(
                git.at(git.folder / path), was, now, f"{prefix}{path}/"
            )
            files, patch = files + inner_files, patch + inner_patch
    return files, patch
