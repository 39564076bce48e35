"""A served project, whose plans come and go. It is polled, for one `stat` a file or folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import graphstore
from graphstore import TaskError
from graphstore.plan_files import (
    FoundPlan,
    Watched,
    find_plans,
    watched_for_plan,
    watched_for_project,
)
from taskweb.stores.places import FileState


class Poller:
    """Looks at some files, and asks which they are only after a change to their folders."""

    def __init__(self, ask: Callable[[], Watched]) -> None:
        self._ask = ask
        self._watched = Watched(frozenset(), frozenset())
        self._folders: FileState | None = None
        self.state = FileState(0)

    def poll(self) -> bool:
        """Update `state`, and return whether anything may have changed."""
        folders, former = _state_of(self._watched.folders), self.state
        if relisted := folders != self._folders:
            watched = self._ask()
            # A folder that is new to us may have changed since it was listed, so it is asked again.
            self._folders = folders if watched.folders == self._watched.folders else None
            self._watched = watched
        self.state = _state_of(self._watched.files)
        return relisted or self.state != former


class Project:
    def __init__(self, folder: Path, *, only_in: Path | None = None, nearest: bool = False) -> None:
        """With `only_in`, just the plans at or below that path count, and the store does not.

        With `nearest`, the store is the one at or above the working directory.
        """
        self.folder = folder
        self.only_in = only_in
        self.store: Path | None = None
        self._nearest = nearest
        self._places = Poller(partial(watched_for_project, folder))
        self._plans: dict[FoundPlan, Poller] = {}

    @classmethod
    def named(cls, folder: Path) -> "Project":
        """A folder such as `specs/` stands for its part of the project around it."""
        root, whole = root_around(folder), cls(folder)
        if root == folder or whole.find_store():
            return whole
        has_plans = any(plan.path.is_relative_to(folder) for plan in find_plans(root))
        return cls(root, only_in=folder) if has_plans else whole

    @property
    def known_plans(self) -> list[FoundPlan]:
        """The plans at the last look."""
        return list(self._plans)

    def find_store(self) -> Path | None:
        if self.store is None and self.only_in is None:
            with suppress(TaskError):
                found = graphstore.locate(None if self._nearest else self.folder)
                # The list that Claude Code has been told to use is not the project's own store.
                if found == self.folder or found.parent != graphstore.claude_lists().resolve():
                    self.store = found
        return self.store

    def plans(self) -> dict[FoundPlan, FileState]:
        if self._places.poll():
            self._plans = {
                plan: self._plans.get(plan) or Poller(partial(watched_for_plan, plan))
                for plan in find_plans(self.folder, known=self._plans)
                if plan.path.is_relative_to(self.only_in or self.folder)
            }
        for poller in self._plans.values():
            poller.poll()
        return {plan: poller.state for plan, poller in self._plans.items()}


def root_around(start: Path) -> Path:
    """The nearest folder that has plans or is a repository, short of the user's home."""
    for folder in (start, *start.parents):
        if folder == Path.home().resolve():
            break
        if os.path.exists(folder / ".git") or find_plans(folder):
            return folder
    return start


def _state_of(paths: frozenset[Path]) -> FileState:
    found = {}
    for path in paths:
        try:
            found[path] = os.stat(path)
        except OSError:
            continue
    stamp = hash(frozenset((path, at.st_ctime_ns, at.st_size) for path, at in found.items()))
    return FileState(max((at.st_mtime_ns for at in found.values()), default=0), stamp)
