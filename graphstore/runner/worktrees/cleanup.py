"""Removing the worktrees and branches that no task will go on from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from graphstore.client import Client
from graphstore.errors import TaskError
from graphstore.runner.git import GitError, readable
from graphstore.runner.worktrees.files import delete
from graphstore.runner.worktrees.kept import KeptWorktree, worktree_name
from graphstore.runner.worktrees.repository import GitRepository
from graphstore.runner.worktrees.stray_work import TASK_BRANCHES

State = Literal["removed", "discarded", "unmerged", "needed", "in_use"]


class Leftover(Struct, frozen=True, omit_defaults=True):
    """A worktree or a branch, and what became of it. Only unmerged work is `discarded`."""

    name: str
    state: State
    task: str | None = None
    folder: str | None = None  # if it is still there
    branch: str | None = None
    commit: str | None = None


class Cleaning(Struct, frozen=True):
    leftovers: list[Leftover]
    saved: list[str]  # the folders of saved files that are still there


def sweep(repository: GitRepository, store: Client) -> None:
    """Remove the worktrees of this store's finished tasks. Unmerged work stays on its branch."""
    for name in _names(repository):
        kept = KeptWorktree(repository, name, repository.warn)
        if kept.record.store == repository.store and kept.root.exists():
            with suppress(GitError, OSError, TaskError):  # `clean` says what is in the way
                found = _settle(repository, store, kept, discard=False)
                if found.state == "unmerged" and not found.folder:
                    repository.warn(f"Unmerged work on task {found.task} stays on {kept.branch}.")
    with suppress(GitError, OSError):
        repository.remove_checkouts()
        repository.saved.expire()


def clean(repository: GitRepository, store: Client, *, discard: bool = False) -> Cleaning:
    """Remove all that is merged or empty. With `discard`, also remove what no open task needs."""
    branches = [name for name in repository.git.branches() if name.startswith(TASK_BRANCHES)]
    named = (name.removeprefix("taskweb/").replace("%2E", ".") for name in branches)
    names = sorted({*_names(repository), *named}, key=lambda name: list(_natural(name)))
    leftovers = [
        _settle(repository, store, KeptWorktree(repository, name, repository.warn), discard=discard)
        for name in names
        if "/" not in name
    ]
    repository.remove_checkouts()
    repository.saved.expire()
    if discard:
        delete(repository.saved.folder)
    return Cleaning(leftovers, [readable(place) for place in repository.saved.places()])


def _names(repository: GitRepository) -> set[str]:
    records = {file.stem for file in repository.folder.glob("records/*.json")}
    return records | {folder.name for folder in repository.folder.glob("task-*")}


def _natural(name: str) -> Iterator[str]:
    return (part.zfill(20) for part in re.split(r"(\d+)", name))


def _settle(
    repository: GitRepository, store: Client, kept: KeptWorktree, *, discard: bool
) -> Leftover:
    state: State = "in_use"
    commit = None
    if kept.acquire(alone=True):
        try:
            if _is_needed(repository, store, kept):
                state = "needed"
            else:
                state, commit = _remove(repository, kept, discard=discard)
        finally:
            kept.release()
    folder = readable(kept.root) if kept.root.exists() else None
    return Leftover(kept.root.name, state, kept.record.task or None, folder, kept.branch, commit)


def _is_needed(repository: GitRepository, store: Client, kept: KeptWorktree) -> bool:
    record = kept.record
    if record.store != repository.store:
        return False
    try:
        task = store.get_task(record.task)
    except TaskError as error:
        if error.code != "task_not_found":
            raise
        return False
    own = task.work and worktree_name(repository.store, task, task.work.attempt) == kept.root.name
    return bool(own) and task.status not in ("completed", "abandoned")


def _remove(
    repository: GitRepository, kept: KeptWorktree, *, discard: bool
) -> tuple[State, str | None]:
    needs_folder = kept.root.exists() and not kept.record.creating
    if kept.intact:
        with suppress(GitError):  # such as an unfinished merge, which only the folder holds
            needs_folder = kept.commit_leftovers().needs_folder
    tip = kept.tip()
    merged = not needs_folder and (tip is None or _is_merged(repository, kept, tip))
    # A folder with no record is from an older release or another program, and may be in use.
    foreign = kept.record.store != repository.store
    if not (discard or merged) and (needs_folder or foreign):
        return "unmerged", tip
    kept.remove_folder(repository.git.at(kept.root).status(ignored=True) if kept.intact else None)
    if not (discard or merged):
        return "unmerged", tip
    kept.remove_branch()
    if kept.tip():  # a person has it checked out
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
