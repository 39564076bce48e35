"""The lock of npm's proper-lockfile: an empty directory whose holder keeps its mtime fresh."""

import errno
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import filelock

from graphstore.backends.folder import disk
from graphstore.backends.folder.flock import Flock
from graphstore.backends.folder.locking import FolderLock
from graphstore.backends.locking import timed_out
from graphstore.errors import TaskError
from graphstore.results import LockHolder

_FILE_TIMEOUT = 2.5  # Claude Code itself gives up on the locks that we hold after 2.7 s


class Directories(filelock.BaseFileLock):
    """Takes all of its directories or none."""

    paths: Sequence[str]
    stale: float
    contended: str

    @classmethod
    def of(cls, paths: Sequence[str], stale: float) -> "Directories":
        lock = cls(paths[0], poll_interval=0.002)
        lock.paths, lock.stale, lock.contended = paths, stale, paths[0]
        lock._stamps, lock._stamping = {}, threading.Lock()
        return lock

    _stamps: dict[str, int]  # the mtimes that we set, which tell our locks from a successor's
    _stamping: threading.Lock

    def refresh(self) -> None:
        with self._stamping, suppress(OSError):
            for path in filter(self._is_ours, self._stamps):
                self._stamp(path)

    def lost(self) -> list[str]:
        with self._stamping:
            return [path for path in self._stamps if not self._is_ours(path)]

    def _acquire(self) -> None:
        try:
            if all(map(self._take, self.paths)):
                self._context.lock_file_fd = os.open(self.paths[0], os.O_RDONLY)
        finally:
            if self._context.lock_file_fd is None:
                self._drop()

    def _release(self) -> None:
        descriptor = self._context.lock_file_fd
        self._mark_descriptor_released()
        if descriptor is not None:
            os.close(descriptor)
        self._drop()

    def _take(self, path: str) -> bool:
        try:
            disk.retrying(os.mkdir, path)
        except FileExistsError:
            self.contended = path
            with suppress(OSError):
                if time.time() - os.stat(path).st_mtime > self.stale:
                    os.rmdir(path)
            return False
        self._stamp(path)
        return True

    def _stamp(self, path: str) -> None:
        now = time.time_ns()
        os.utime(path, ns=(now, now))
        self._stamps[path] = os.stat(path).st_mtime_ns

    def _is_ours(self, path: str) -> bool:
        status = disk.look(path)
        return status is not None and status.st_mtime_ns == self._stamps[path]

    def _drop(self) -> None:
        with self._stamping:
            for path in filter(self._is_ours, self._stamps):
                with suppress(OSError):
                    disk.retrying(os.rmdir, path)
            self._stamps.clear()


class DirectoryLock(FolderLock):
    def __init__(self, path: str, stale: float, *, per_file: bool = False) -> None:
        self._path = path
        self._stale = stale
        self._per_file = per_file
        self._held: list[Directories] = []
        self._flock = Flock(path, create=False)  # for a port that leaves a file at this path

    def hold(
        self, actor: str, timeout: float, when_next: Callable[[], None]
    ) -> AbstractContextManager[None]:
        if os.path.isfile(self._path):
            return self._flock.hold(actor, timeout, when_next)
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
        if not os.path.isdir(folder := os.path.dirname(paths[0])):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), folder)
        lock, released = Directories.of(paths, self._stale), threading.Event()
        try:
            lock.acquire(timeout=timeout)
        except filelock.Timeout:
            advice = f"Try again: a dead holder's lock is freed after {self._stale:g} s."
            raise timed_out(lock.contended, timeout, _holder(lock.contended), advice) from None
        self._held.append(lock)
        try:
            threading.Thread(target=self._keep_fresh, args=(lock, released), daemon=True).start()
            yield
        finally:
            released.set()
            self._held.remove(lock)
            lock.release()

    def _keep_fresh(self, lock: Directories, released: threading.Event) -> None:
        while not released.wait(self._stale / 3):
            lock.refresh()


def _holder(path: str) -> LockHolder | None:
    """The directory says only when it was taken, or last refreshed."""
    status = disk.look(path)
    return LockHolder(max(time.time() - status.st_ctime, 0), None) if status else None
