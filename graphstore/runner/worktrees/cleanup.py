"""Removing the worktrees and branches that no task will go on from."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.runner.git import GitError, readable
from graphstore.runner.worktrees.files import delete
from graphstore.runner.worktrees.kept_worktree import KeptWorktree, worktree_name
from graphstore.runner.worktrees.repository import GitRepository
from graphstore.runner.worktrees.side_effects import TASK_BRANCHES
from graphstore.task import FINISHED

logger = logging.getLogger(__name__)

State = Literal["removed", "discarded", "unmerged", "needed", "in_use", "other_store", "failed"]


class Leftover(Struct, frozen=True, omit_defaults=True):
    """A worktree or a branch, and what became of it. Only unmerged work is `discarded`."""

    name: str
    state: State
    store: str | None = None
    task: str | None = None
    folder: str | None = None  # if it is still there
    branch: str | None = None
    commit: str | None = None


class Cleaning(Struct, frozen=True):
    leftovers: list[Leftover]
    saved: list[str]  # the folders of saved files that are still there


def sweep(repository: GitRepository, store: Client) -> None:
    """Remove the worktrees of this store's finished tasks. Unmerged work stays on its branch."""
    folders = sorted(repository.folder.glob("task-*"))
    found = (KeptWorktree(repository, folder.name, repository.warn) for folder in folders)
    try:
        repository.remove_checkouts()
        repository.saved.expire()
        ours = [kept for kept in found if kept.record.store == repository.store]
        for left in _settle_all(repository, store, ours, discard=False):
            if left.state == "unmerged" and not left.folder:
                repository.warn(f"Unmerged work on task {left.task} stays on {left.branch}.")
    except (GitError, OSError, TaskError) as error:
        logger.warning("Old worktrees are left for the next run to remove. %s", error)


def clean(repository: GitRepository, store: Client, *, discard: bool = False) -> Cleaning:
    """Remove all that is merged or empty. With `discard`, also the rest that no task needs."""
    branches = (name for name in repository.git.branches() if name.startswith(TASK_BRANCHES))
    names = {name.removeprefix("taskweb/").replace("%2E", ".") for name in branches}
    names |= {file.stem for file in repository.folder.glob("records/*.json")}
    names |= {folder.name for folder in repository.folder.glob("task-*")}
    ordered = sorted((name for name in names if "/" not in name), key=_natural)
    # Where files are saved is in the result, unless they are discarded too.
    found = [KeptWorktree(repository, name, lambda _: None) for name in ordered]
    leftovers = list(_settle_all(repository, store, found, discard=discard))
    repository.remove_checkouts()
    repository.saved.expire()
    if discard:
        delete(repository.saved.folder)
    return Cleaning(leftovers, [readable(place) for place in repository.saved.places()])


def _natural(name: str) -> list[str]:
    return [part.zfill(20) for part in re.split(r"(\d+)", name)]


def _settle_all(
    repository: GitRepository, store: Client, found: list[KeptWorktree], *, discard: bool
) -> Iterator[Leftover]:
    """The tasks are read after the worktrees were listed, so none of those is newer than that."""
    needed = {
        worktree_name(repository.store, task, task.work.attempt): task.id
        for task in (store.get_graph().tasks if found else ())
        if task.work and task.status not in FINISHED
    }
    for kept in found:
        state: State = "in_use"
        name, record, commit = kept.root.name, kept.record, None
        # What was set aside from a worktree has that worktree's name, and more.
        task = next((needed[each] for each in needed if name.startswith(each)), None)
        if task:
            state = "needed"
        elif _is_of_another_store(repository, record.store):
            state = "other_store"
        elif kept.acquire(alone=True):
            try:
                state, commit = _remove(repository, kept, discard=discard)
            except (GitError, OSError) as error:
                state = "failed"
                repository.warn(readable(f"{kept.root} could not be removed. {error}"))
            finally:
                kept.release()
        folder = readable(kept.root) if kept.root.exists() else None
        yield Leftover(
            name, state, record.store, task or record.task or None, folder, kept.branch, commit
        )


def _is_of_another_store(repository: GitRepository, store: str | None) -> bool:
    if not store or store == repository.store:
        return False
    return "://" in store or (repository.project / store).exists()


def _remove(
    repository: GitRepository, kept: KeptWorktree, *, discard: bool
) -> tuple[State, str | None]:
    needs_folder = kept.root.exists() and not kept.record.creating
    if kept.intact:
        with suppress(GitError):  # An unfinished merge is held only by the folder.
            needs_folder = kept.commit_leftovers().needs_folder
    tip = kept.tip()
    merged = not needs_folder and (tip is None or _is_merged(repository, kept, tip))
    if needs_folder and not discard:
        return "unmerged", tip
    if discard:
        repository.remove_worktree(kept.root)
    else:
        kept.remove_folder()
    if not (discard or merged):
        return "unmerged", tip
    kept.remove_branch()
    if kept.tip():  # A person has the branch checked out.
        return "in_use", tip
    return "removed" if merged else "discarded", tip


def _is_merged(repository: GitRepository, kept: KeptWorktree, tip: str) -> bool:
    git, record = repository.git, kept.record
    if record.start and not git.changed_files(record.start, tip):
        return True
    # The user's HEAD counts only if it will stay: they may be looking at this very branch.
    current = git("branch", "--show-current")
    lines = [line for line in (record.target, current) if line and line != kept.branch]
    return any(git.has_changes_of(f"refs/heads/{line}", tip) for line in lines)
