"""An attempt in a worktree, whose work is either delivered or kept where its task says."""

import fcntl
import os
import shutil
import time
from contextlib import ExitStack, suppress
from itertools import count

from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.records.attempts import RESERVE_BYTES, Assignment, Attempt
from graphstore.results import TaskView
from graphstore.runner.execution import AttemptEnded, paragraphs
from graphstore.runner.git import Conflict, GitError, join_paths
from graphstore.runner.job import INTERRUPTED, Job, RunContext
from graphstore.runner.process import TICK
from graphstore.runner.worktrees.checking import Checker
from graphstore.runner.worktrees.delivery import Patches
from graphstore.runner.worktrees.merge_queue import Candidate
from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.work_record import KeptWork
from graphstore.runner.worktrees.worktree import Collected, Worktree
from graphstore.task import Note


class WorktreeJob(Job):
    def __init__(self, worktrees: Worktrees, context: RunContext, assignment: Assignment) -> None:
        super().__init__(context, assignment, worktrees.copied.secrets)
        task = self.task
        assert task.work
        self._approved = task.work.approved
        self._resuming = task.work.attempt != self.attempt
        self._worktrees = worktrees
        self._queue = worktrees.queue
        self._target = self._queue.branch.name if self._queue else "the work that it builds on"
        self._worktree = worktree = Worktree(worktrees, task, task.work.attempt, self._remark)
        self._kept = KeptWork(assignment, worktrees, worktree, self.reporter)
        verify = context.settings.verify
        self._checker = Checker(worktrees, worktree, verify, self._run_line, self._remark)
        self._locks = ExitStack()
        self._base = ""
        self._opened = False
        self._collected: Collected | None = None

    def run(self) -> Attempt:
        with self._locks:
            self._locks.callback(self._worktree.release)
            return super().run()

    def _work(self) -> None:
        finished = self._kept.finished_result()
        conflicts = self._open()
        if not self._approved and (conflicts or finished is None):
            work = self._run_agent(conflicts)
        elif conflicts:
            raise self._conflict(join_paths(conflicts))
        else:
            self._remark("The work is done, so the command is not run again.")
            self._result, work = finished, self._collect()
        if work.concerns:
            raise AttemptEnded("review")
        self._finished = True
        try:
            self._kept.publish(work.commit, self._result or "")
            if self.context.settings.review and not self._approved:
                self._raise_if_rejected(self._check_alone(work.commit))
                raise self._for_review()
            self._deliver(work.commit)
        except GitError as error:
            raise self._postpone(f"its work could not be merged. {error}") from None

    def _open(self) -> list[str]:
        """Bring the worktree and any kept work up to date, and return the files in conflict."""
        worktree, kept = self._worktree, self._kept
        locked = self._lock_folder()
        commit = kept.find()
        with self._worktrees.lock:
            self._base = self._worktrees.delivery.base(self._upstream)
        if self._checker.reclaim(spare := f"{worktree.branch}-{self.attempt}-after-check"):
            self._remark(f"What changed during or after the last check is on the branch {spare}.")
        # A branch here stands, with whatever a person did to it, unless the work has moved on.
        absent = commit and (kept.is_from_elsewhere(commit) or not worktree.tip())
        fresh = worktree.open(self._base).fresh
        if not locked:
            self._lock_folder()
        conflicts = worktree.merge(commit) if commit and absent else []
        self._opened = True
        kept.record(commit)
        if fresh and (setup := self._worktrees.isolation.setup):
            self._remark("Setting up")
            if failure := self._run_line("The setup", setup, worktree.folder):
                self.got_nowhere = True
                raise AttemptEnded("failed", failure)
            worktree.prepared()
        return conflicts or (worktree.update(self._base) if self._resuming else [])

    def _lock_folder(self) -> bool:
        """Wait for an earlier attempt, which may still be ending, to leave the folder."""
        try:
            folder = os.open(self._worktree.root, os.O_RDONLY)
        except FileNotFoundError:
            return False
        self._locks.callback(os.close, folder)
        for tries in count():
            with suppress(BlockingIOError):
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if not tries:
                self._remark("Waiting for an earlier attempt to leave the worktree.")
            self._raise_if_stopped()
            time.sleep(TICK)
        return self._worktree.intact

    def _upstream(self) -> list[TaskView]:
        store = self.context.store
        ids, view = set(store.explain_task(self.task.id).upstream), store.get_graph()
        return [task for task in (*view.tasks, *view.gone) if task.id in ids]

    def _run_agent(self, conflicts: list[str]) -> Collected:
        worktree = self._worktree
        if self._resuming:
            self._briefing = self._resumed(conflicts)
        self._run_driver(worktree.root, worktree.folder, worktree.environment)
        self._raise_if_stopped()
        attempt = self._read_report()
        if attempt.outcome != "running":  # An agent that gave its task back has not finished it.
            self._confirm()
        reported = attempt.reported
        try:
            work = self._collect()
        except (GitError, OSError):  # On a full disk, git can still say what has changed.
            loose = set(self._worktrees.git.at(worktree.root).status().dirty)
            made = loose.difference(worktree.record.provided, worktree.record.copied)
            self._finished = reported or bool(made)
            raise
        # Resolving a conflict in its own favour changes no file, and is a decision all the same.
        if work.idle and not (reported or conflicts or work.concerns):
            self.got_nowhere = not self.past_startup
            words = f"Its last words: {self._result}" if self._result else "It printed nothing."
            nothing = "nothing in its kept work" if work.changed else "nothing"
            raise AttemptEnded("question", f"It changed {nothing} and did not report done. {words}")
        return work

    def _resumed(self, conflicts: list[str]) -> TaskView:
        """The task as the agent is told of it, when its folder has been worked in."""
        task, failure = self.task, self.task.failure
        note = Note("Whatever earlier attempts made is in this folder. Go on from it.", "Taskweb")
        if conflicts:
            advice = (
                "Newer work has been merged into this folder, with conflicts in "
                f"{join_paths(conflicts)}. Resolve them, and keep what both sides meant."
            )
            failure = paragraphs(failure, advice)
        return replace(task, notes=(*task.notes, note), failure=failure)

    def _collect(self) -> Collected:
        self._collected = work = self._worktree.collect()
        if work.changed:
            try:
                self._kept.record_diff(work.commit, self._secrets)
            except TaskError as error:
                self._remark(f"The diff could not be stored. {error}")
        return work

    def _deliver(self, work: str) -> None:
        self.activity.begin("merging")
        if self._queue:
            candidate = self._queue.merge(
                self.task.id, work, self._checker.check, self._raise_if_stopped, self._confirm
            )
            self._raise_if_rejected(candidate)
            return
        self._raise_if_rejected(candidate := self._check_alone(work))
        self._confirm()
        patches = self._worktrees.delivery
        assert isinstance(patches, Patches)
        with self._worktrees.lock:
            self.patch = patches.deliver(self.task, self._base, candidate.commit)
        if self.patch:
            self._remark(f"The patch is at {self.patch}")

    def _check_alone(self, work: str) -> Candidate:
        """Check work outside the queue, so that nothing is put on top of what may never land."""
        with self._worktrees.lock:
            onto = self._queue.branch.tip() if self._queue else self._base
        candidate = Candidate.of(self._worktrees.git, self.task.id, work, onto)
        candidate.failure = None if candidate.conflicts else self._checker.check(candidate)
        return candidate

    def _raise_if_rejected(self, candidate: Candidate) -> None:
        """End the attempt if the candidate was rejected, and say whose fault that is."""
        if candidate.conflicts:
            raise self._conflict(candidate.conflicts)
        if not candidate.failure:
            return
        base = candidate.onto
        with suppress(Conflict):  # The user's commits come with the work, and are not its fault.
            base = self._worktrees.git.merge(base, self._worktree.record.start or base, "Base")
        if failure := self._checker.check_base(base):
            why = f"the check already fails on the base ({base[:12]}), without this task's work."
            why += " If the task is meant to make it pass, send the work back."
            own = None if failure == candidate.failure else f"With the work: {candidate.failure}"
            raise self._postpone(paragraphs(why, failure, own))
        merged = self._collected and candidate.commit != self._collected.commit
        why = f"The check fails on this work merged with the newer work on {self._target}."
        raise AttemptEnded("failed", paragraphs(why if merged else None, candidate.failure))

    def _postpone(self, why: str) -> AttemptEnded:
        self.got_nowhere = self.postponed = True
        return AttemptEnded("aborted", INTERRUPTED + why)

    def _conflict(self, files: str) -> AttemptEnded:
        return AttemptEnded("failed", f"It conflicts with {self._target} in {files}.")

    def _confirm(self) -> None:
        """Work must not be merged once its task has passed to someone else, or has a question."""
        self._renewer.confirm()
        self._raise_if_stopped()
        self._read_report()

    def _put_away(self, ending: AttemptEnded) -> AttemptEnded:
        try:
            if ending.outcome == "completed" and self._collected:
                self._worktree.remove()
                self._kept.unpublish(self._collected.commit)
                return ending
            if self._opened:
                self._keep(ending)
            elif not self._resuming and not self._worktree.tidy():
                self._kept.clear()
        except (GitError, OSError, TaskError) as error:
            self._remark(f"The worktree {self._worktree.root} could not be put away. {error}")
        if not (self._collected and self._collected.concerns):
            return ending
        for concern in self._collected.concerns:
            self.context.observer.remarked(f"Task {self.task.id}: {concern}")
        self.got_nowhere = self.postponed = False
        return AttemptEnded("review", paragraphs(*self._collected.concerns, ending.reason))

    def _keep(self, ending: AttemptEnded) -> None:
        worktree, work = self._worktree, self._collected
        published = work is not None and self._finished and ending.outcome == "aborted"
        if work is None and not worktree.vanished:
            with suppress(Conflict):  # A conflict stays in the worktree for the next attempt.
                work = self._collect()
        if work and not work.idle and not self.postponed:
            self.got_nowhere = False
        # A conversation names files by their full paths, so it can only go on in the same folder.
        usage = self.activity.usage
        resumes = ending.outcome == "question" and usage and usage.conversation_id
        needed = work and (work.changed or work.concerns or published or resumes)
        if not needed and not worktree.tidy() and not worktree.tip():
            self._kept.clear()
            return
        self._remark(f"The work is kept at {worktree.root}")
        if work and not published:
            self._kept.publish(work.commit)

    def _ending_for(self, error: Exception) -> AttemptEnded:
        with suppress(OSError):  # Git says only in words that the disk is full.
            free = shutil.disk_usage(self._worktrees.folder).free
            self.reporter.disk_full |= free < RESERVE_BYTES
        ending = super()._ending_for(error)
        self.got_nowhere &= not isinstance(error, Conflict)
        return ending

    def _stop_reason(self) -> AttemptEnded | None:
        if self._opened and self._worktree.vanished and not self._stopped:
            gone = f"Its worktree vanished from {self._worktree.root}."
            self._stopped = AttemptEnded("failed", gone)
        return super()._stop_reason()
