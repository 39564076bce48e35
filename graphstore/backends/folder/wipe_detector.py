"""Noticing that a store's folder has gone, or has lost history that its copy still has."""

import os
import time

from graphstore import disk
from graphstore.backends import wipes
from graphstore.backends.folder.backup import Backup
from graphstore.backends.folder.backup_reader import WIPE_MILLISECONDS, SavedStore
from graphstore.results import Problem

QUIET_SECONDS = 0.1


class WipeDetector:
    def __init__(self, folder: str, backup: Backup) -> None:
        self._folder = folder
        self._backup = backup
        self._existed = False
        self._saved: SavedStore | None = None
        self.missing: Problem | None = None  # The folder itself is gone.
        self.wiped: Problem | None = None  # It is there, and the copy is ahead of it.

    def check_folder(self) -> None:
        """A folder that neither we nor the copy have known is not missing, only yet to be made."""
        if disk.lstat(self._folder):
            self._existed, self.missing = True, None
            return
        message = f"The store's folder, {self._folder}, has been moved or deleted"
        if saved := self.saved():
            remedy = f"Put it back, or get {_contents(saved)} with `taskweb restore latest`."
            message = f"{message}, perhaps by {wipes.SUSPECTS}."
            self.missing = Problem("missing", None, None, message, remedy, (), restorable=True)
        elif self._existed:
            remedy = "Put it back, and the store goes on where it was."
            self.missing = Problem("missing", None, None, f"{message}.", remedy, ())
        else:
            self.missing = None

    def check_history(self) -> None:
        saved = self.saved()
        self.wiped = wipes.problem(_contents(saved)) if saved else None

    def saved(self) -> SavedStore | None:
        """What the copy holds, if that is more than the folder does."""
        ahead = self._backup.is_ahead()
        if not (self._backup.path and (ahead or self._backup.was_cleaned())):
            self._saved = None
        elif not (self._saved and self._saved.is_current()):
            self._saved = SavedStore(self._backup.path)
        if self._saved and not ahead:
            return self._saved if self._saved.has_more_than_git(self._folder) else None
        return self._saved

    def wait_until_quiet(self) -> None:
        """Let git finish, or it would remove what we put back, or stumble over it."""
        deadline, stamps = time.monotonic() + WIPE_MILLISECONDS / 1000, None
        while (latest := self._stamps()) != stamps and time.monotonic() < deadline:
            stamps = latest
            time.sleep(QUIET_SECONDS)

    def _stamps(self) -> list[int]:
        return [disk.stamp_at(path) for path, _, _ in os.walk(self._folder)]


def _contents(saved: SavedStore) -> str:
    count = sum(not task.gone for task in saved.state.tasks.values())
    return f"its history and {wipes.tasks_in_words(count)}"
