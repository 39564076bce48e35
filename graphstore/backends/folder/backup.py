"""A store's copy in git's folder, which `git clean` and `git stash` leave alone.

The copy holds the side folder and the archive. It needs no task files, because the journal adds
up to them. Each file is a hard link where that is possible, so an append to the journal or to a
log is in the copy at no cost, even one by a writer that may not touch git's folder.
"""

import logging
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress

from graphstore import disk
from graphstore.backends import PROGRESS, fault_log, wipes
from graphstore.backends.folder.blobs import ARCHIVE, DAMAGED, SIDE, FolderBlobStore
from graphstore.backends.folder.intent import INTENT
from graphstore.backends.folder.layouts.base import HIGHWATERMARK
from graphstore.backends.folder.layouts.native import FORMAT_FILE
from graphstore.backends.folder.sealed_segments import CURRENT
from graphstore.backends.folder.segment import SegmentFile
from graphstore.errors import logged

BACKUPS = "taskweb-backups"  # Below this in git's folder, a store has its path in the project.

_JOURNAL = f"{SIDE}/{CURRENT}"
_MARKERS = (FORMAT_FILE, ".gitignore", ".lock", HIGHWATERMARK)  # These make a folder a store.
# This file is empty while the copy is caught up, and a writer that cannot keep up removes it.
_COMPLETE = f"{SIDE}/backed-up"
# Git never lists an empty folder, but `git clean -d` and `git stash -u` remove one that is not
# ignored. So its absence tells them from a person or a program that has deleted a task's file.
_CANARY = f"{SIDE}/canary"
_IGNORE_FILE, _ALL_BUT_CANARY = f"{SIDE}/.gitignore", b"*\n!/canary/\n"
_TRANSIENT = {_COMPLETE, *(f"{SIDE}/{name}" for name in (INTENT, PROGRESS, fault_log.LOG))}
_TEMPORARY = re.compile(r"\.tmp$|/staged-\d+$")
_REWRITE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | disk.SAFE

logger = logging.getLogger(__name__)


def backup_path(folder: str) -> str | None:
    """Where the copy belongs, or None outside a repository. It starts no git process."""
    root = folder
    while root != (root := os.path.dirname(root)):
        if os.path.exists(git := os.path.join(root, ".git")):
            with suppress(OSError):
                if not os.path.isdir(git):  # This is a linked worktree or a submodule.
                    pointer = os.fsdecode(disk.read(git) or b"").removeprefix("gitdir:")
                    git = os.path.normpath(os.path.join(root, pointer.strip()))
                if os.path.isfile(os.path.join(git, "HEAD")):
                    return os.path.join(git, BACKUPS, folder[len(root) :].lstrip("/"))
    return None


class Backup:
    """A copy that cannot be reached counts as none, and never makes a write fail."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._warned = False
        self.path = backup_path(folder)

    def locate_again(self) -> None:
        """A project may become a repository while its store is open."""
        self.path = self.path or backup_path(self._folder)

    @property
    def exists(self) -> bool:
        return self.path is not None and os.path.isfile(self._in_copy(_JOURNAL))

    def is_ahead(self) -> bool:
        """Whether the copy has history that the folder has lost. Nothing may then overwrite it."""
        if not self.exists:
            return False
        here, there = self._in_folder(_JOURNAL), self._in_copy(_JOURNAL)
        try:
            return not disk.same_file(here, there) and _has_more(there, here)
        except OSError:
            return False

    def was_cleaned(self) -> bool:
        """Whether git has removed the folder's untracked files, and left the ignored ones."""
        if self.path is None or os.path.isdir(self._in_folder(_CANARY)):
            return False
        return disk.read(self._in_folder(_IGNORE_FILE)) == _ALL_BUT_CANARY and self.exists

    def set_canary(self) -> None:
        with (
            logged(logger, "A `git clean` may go unnoticed", OSError),
            suppress(FileExistsError),
        ):
            os.mkdir(self._in_folder(_CANARY))
            disk.replace(self._in_folder(_IGNORE_FILE), _ALL_BUT_CANARY)

    def can_catch_up(self) -> bool:
        """Whether the copy lacks something, and this process may write to it."""
        with suppress(OSError):
            here = disk.lstat(self._in_folder(_JOURNAL))
            if self.path and here and not self.is_ahead():
                there = disk.lstat(self._in_copy(_JOURNAL))
                if not (there and there.st_size == here.st_size and self._is_complete()):
                    self._create_and_probe()
                    return True
        return False

    def update(self) -> None:
        """Call this under the lock after any write, unless the copy is ahead."""
        if self.path is None:
            return
        here, there = self._in_folder(_JOURNAL), self._in_copy(_JOURNAL)
        try:
            if not self._is_complete():
                self._catch_up()
            elif disk.same_file(here, there):
                return
            elif disk.extend(there, here):
                disk.link_over(here, there)  # A stash or a copy of the project has broken the link.
            else:
                self._catch_up()
        except OSError as error:
            self._fall_behind(error)

    def update_file(self, path: str, appended: bool) -> None:
        """Keep up with one file that has been written or removed. This needs no lock."""
        name = path[len(self._folder) + 1 :]
        if name in _TRANSIENT or name == _JOURNAL:
            return
        try:
            if not self.exists or self.is_ahead():
                self._mark_incomplete()
            elif not os.path.exists(path):
                disk.remove(self._in_copy(name))
            else:
                there = self._in_copy(name)
                if not (disk.link_over(path, there) or (appended and disk.extend(there, path))):
                    disk.copy_over(path, there)
        except OSError as error:
            self._fall_behind(error)

    def recreate_folder(self) -> None:
        """Make the folder again, in its former layout and with no task."""
        mode = stat.S_IMODE(os.stat(self._in_copy("")).st_mode)
        os.makedirs(self._folder, mode, exist_ok=True)
        for name in _MARKERS:
            data = disk.read(self._in_copy(name))
            if data is not None and disk.lstat(self._in_folder(name)) is None:
                disk.append(self._in_folder(name), data, create=True, sync=True)

    def copy_back(self) -> None:
        """Under the lock, give the folder the copy's history, recovery points, archive and logs.

        These are real copies: if the folder was only moved, links would tie two stores together.
        """
        if not self.is_ahead():  # Git has left the side folder alone.
            for name in _files(self._in_copy("")):
                if name.startswith(ARCHIVE) and disk.lstat(self._in_folder(name)) is None:
                    disk.copy_over(self._in_copy(name), self._in_folder(name))
            return
        self._set_aside_history()
        names = [name for name in _files(self._in_copy("")) if name != _JOURNAL]
        for name in names:
            disk.copy_over(self._in_copy(name), self._in_folder(name))
        # The journal goes last, because with it the folder counts as whole again.
        paths = [self._in_folder(name) for name in names]
        disk.sync_many([*paths, *{os.path.dirname(path) for path in paths}, self._folder])
        journal = FolderBlobStore(self._folder).path(CURRENT, prepare=True)
        disk.replace(journal, disk.read(self._in_copy(_JOURNAL)) or b"")

    def discard(self) -> None:
        """The journal goes first, so that what is left at any moment counts as no copy."""
        import shutil

        if self.exists:
            disk.remove(self._in_copy(_JOURNAL))
            shutil.rmtree(self._in_copy(""))

    def _in_folder(self, name: str) -> str:
        return f"{self._folder}/{name}"

    def _in_copy(self, name: str) -> str:
        return f"{self.path}/{name}"

    def _is_complete(self) -> bool:
        status = disk.lstat(self._in_folder(_COMPLETE))
        return status is not None and status.st_size > 0

    def _fall_behind(self, error: OSError) -> None:
        """A sandbox refuses every write to the copy, so only the first is worth a warning."""
        level, self._warned = logging.DEBUG if self._warned else logging.WARNING, True
        logger.log(
            level, "The copy at %s is behind until a writer can reach it: %s", self.path, error
        )
        self._mark_incomplete()

    def _mark_incomplete(self) -> None:
        with suppress(OSError):
            disk.remove(self._in_folder(_COMPLETE))

    def _create_and_probe(self) -> None:
        """Only a write shows what a sandbox allows. The copy is as private as the folder."""
        os.makedirs(self._in_copy(""), stat.S_IMODE(os.stat(self._folder).st_mode), exist_ok=True)
        probe = self._in_copy(f"{os.urandom(4).hex()}.tmp")
        disk.write_new(probe, b"", sync=False)
        disk.remove(probe)

    def _catch_up(self) -> None:
        if disk.lstat(self._in_folder(_JOURNAL)) is None:
            return
        self._create_and_probe()
        if not self.was_cleaned():
            self.set_canary()
        # If a writer removes this meanwhile, the write below goes to a file that nobody finds.
        with open(os.open(self._in_folder(_COMPLETE), _REWRITE, 0o666), "wb") as complete:
            markers = [name for name in _MARKERS if os.path.isfile(self._in_folder(name))]
            for name in dict.fromkeys((*markers, _JOURNAL, *_files(self._folder))):
                here, there = self._in_folder(name), self._in_copy(name)
                with suppress(FileNotFoundError):
                    if not (disk.link_over(here, there) or disk.same_size_and_time(here, there)):
                        disk.copy_over(here, there)
            for name in _files(self._in_copy("")):
                if self._was_dropped(name):
                    disk.remove(self._in_copy(name))
            complete.write(b"1\n")

    def _was_dropped(self, name: str) -> bool:
        """The store drops old files one by one, but never an archived task or a whole folder."""
        path = self._in_folder(name)
        if not name.startswith(SIDE) or name == _JOURNAL or disk.lstat(path):
            return False
        return os.path.isdir(os.path.dirname(path)) and os.path.exists(self._in_folder(_JOURNAL))

    def _set_aside_history(self) -> None:
        """Keep the side files of a store that was begun without the copy, out of the way."""
        self._mark_incomplete()
        if disk.lstat(self._in_folder(_JOURNAL)):
            blobs, label = FolderBlobStore(self._folder), os.urandom(4).hex()
            for entry in list(os.scandir(self._in_folder(SIDE))):
                if entry.is_dir() and entry.name not in (DAMAGED, wipes.FOLDER):
                    aside = blobs.path(f"{DAMAGED}/{entry.name}-{label}", prepare=True)
                    os.rename(entry.path, aside)


def _files(folder: str) -> Iterator[str]:
    """The names, from the folder down, of the side files and the archive."""
    for top in (SIDE, ARCHIVE):
        for parent, _, found in os.walk(os.path.join(folder, top)):
            above = os.path.relpath(parent, folder)
            for name in (f"{above}/{last}" for last in found):
                if name not in _TRANSIENT and not _TEMPORARY.search(name):
                    yield name


def _has_more(kept_path: str, path: str) -> bool:
    """Whether the folder's journal is neither the copy's nor its sequel."""
    kept = SegmentFile(kept_path)  # The copy is read first, because a writer changes it last.
    try:
        found = SegmentFile(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    if kept.header is None:  # The repair of that damage gave the journal a new identity.
        return False
    if found.header is None or found.header.journal != kept.header.journal:
        return True
    if found.start != kept.start:
        return found.start < kept.start
    return os.stat(path).st_size < os.stat(kept_path).st_size and _end(found) < _end(kept)


def _end(segment: SegmentFile) -> int:
    return next((entry.position for entry in segment.backwards()), segment.start)
