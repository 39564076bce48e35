"""The lock of npm's proper-lockfile: an empty directory whose holder keeps its mtime fresh."""

import logging
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from itertools import filterfalse

from graphstore import disk
from graphstore.backends import lock_timeout_error
from graphstore.backends.folder.lock import Flock, FolderLock
from graphstore.errors import TaskError, logged
from graphstore.results import LockHolder

_FILE_TIMEOUT = 2.5  # Claude Code itself gives up on the locks that we hold after 2.7 s
_POLL_SECONDS = 0.002

logger = logging.getLogger(__name__)


class _Directories:
    """Takes all of its directories or none."""

    def __init__(self, paths: Sequence[str], stale: float) -> None:
        self._paths = paths
        self._stale = stale
        self._mtimes: dict[str, int] = {}  # We set these, so they tell our locks from later ones.
        self._mutex = threading.Lock()

    def acquire(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while busy := next(filterfalse(self._take, self._paths), None):
            self.release()
            if time.monotonic() >= deadline:
                advice = f"Try again: a dead holder's lock is freed after {self._stale:g} s."
                raise lock_timeout_error(busy, timeout, _holder(busy), advice)
            time.sleep(_POLL_SECONDS)

    def release(self) -> None:
        with self._mutex:
            for path in filter(self._is_ours, self._mtimes):
                with logged(logger, f"The lock {path} stays until it is stale", OSError):
                    disk.retrying(os.rmdir, path)
            self._mtimes.clear()

    def refresh_until(self, released: threading.Event) -> None:
        while not released.wait(self._stale / 3):
            with self._mutex, logged(logger, "A held lock may go stale", OSError):
                for path in filter(self._is_ours, self._mtimes):
                    self._touch(path)

    def lost(self) -> list[str]:
        with self._mutex:
            return [path for path in self._mtimes if not self._is_ours(path)]

    def _take(self, path: str) -> bool:
        try:
            disk.retrying(os.mkdir, path)
        except FileExistsError:
            with suppress(OSError):  # Its holder, or another waiter, may remove it first.
                if time.time() - os.stat(path).st_mtime > self._stale:
                    os.rmdir(path)
                    logger.warning("Removed the stale lock %s", path)
            return False
        try:
            self._touch(path)
        except FileNotFoundError:  # Another waiter took it for the stale lock that was here before.
            return False
        return True

    def _touch(self, path: str) -> None:
        now = time.time_ns()
        os.utime(path, ns=(now, now))
        self._mtimes[path] = os.stat(path).st_mtime_ns

    def _is_ours(self, path: str) -> bool:
        status = disk.lstat(path)
        return status is not None and status.st_mtime_ns == self._mtimes[path]


class DirectoryLock(FolderLock):
    def __init__(self, path: str, stale: float, *, per_file: bool = False) -> None:
        self._path = path
        self._stale = stale
        self._per_file = per_file
        self._held: list[_Directories] = []
        self._flock = Flock(path, create=False)  # One port puts a file at this path.

    def hold(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        if os.path.isfile(self._path):
            return self._flock.hold(actor, timeout)
        return self._holding([self._path], timeout)

    def guard(self, paths: Sequence[str]) -> AbstractContextManager[None]:
        if not (self._per_file and paths):
            return nullcontext()
        return self._holding([f"{path}.lock" for path in sorted(paths)], _FILE_TIMEOUT)

    def confirm(self) -> None:
        for path in (path for lock in self._held for path in lock.lost()):
            message = f"Another program took the lock {path}. Nothing was changed. Try again."
            raise TaskError("task_lock_timeout", message)

    def holder(self) -> LockHolder | None:
        return self._flock.holder() if os.path.isfile(self._path) else _holder(self._path)

    @contextmanager
    def _holding(self, paths: Sequence[str], timeout: float) -> Iterator[None]:
        lock, released = _Directories(paths, self._stale), threading.Event()
        with ExitStack() as on_exit:
            on_exit.callback(lock.release)
            lock.acquire(timeout)
            self._held.append(lock)
            on_exit.callback(self._held.remove, lock)
            on_exit.callback(released.set)
            threading.Thread(target=lock.refresh_until, args=(released,), daemon=True).start()
            yield


def _holder(path: str) -> LockHolder | None:
    """The directory says only when it was taken, or last refreshed."""
    status = disk.lstat(path)
    return LockHolder(max(time.time() - status.st_ctime, 0), None) if status else None
