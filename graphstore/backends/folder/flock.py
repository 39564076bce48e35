"""An OS file lock whose waiters queue in the kernel.

Polling, as `filelock` does, starves waiters: a p99 of 200 ms with 16 writers, against 12 ms.
"""

import _thread
import fcntl
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from graphstore.backends.folder import disk
from graphstore.backends.folder.locking import FolderLock
from graphstore.backends.locking import timed_out
from graphstore.results import LockHolder

_NOTE_BYTES = 256
_USUAL_WAIT = 0.1


class Flock(FolderLock):
    """With `create`, the file is made if need be, and carries a note of who holds it."""

    def __init__(self, path: str, *, create: bool = True) -> None:
        self._path = path
        self._create = create
        self._turn = threading.Lock()  # so that one process takes one place in the queue
        self._place: _Place | None = None
        self._stranger: tuple[int, float] | None = None  # a holder's pid, and when first seen

    @contextmanager
    def hold(self, actor: str, timeout: float) -> Iterator[None]:
        deadline = time.monotonic() + timeout
        if not self._turn.acquire(timeout=timeout):
            raise timed_out(self._path, timeout, self.holder())
        try:
            descriptor = self._acquire(deadline, timeout)
            try:
                self._note(descriptor, msgspec.json.encode([os.getpid(), time.time(), actor[:50]]))
                yield
            finally:
                self._note(descriptor, b"")
                _release(descriptor)
        finally:
            self._turn.release()

    def holder(self) -> LockHolder | None:
        pid, since, actor = self._noted()
        if os.path.exists("/proc/locks"):
            holding = _kernel_holder(self._path)
            if holding != pid:
                return self._seen(holding)
        if pid is None or not _alive(pid):
            return self._seen(None)
        return LockHolder(max(time.time() - since, 0), f"{actor} (process {pid})")

    def _acquire(self, deadline: float, timeout: float) -> int:
        while True:
            descriptor = self._queue(deadline)
            if descriptor is None:
                raise timed_out(self._path, timeout, self.holder())
            status = disk.look(self._path)
            if status and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
            _release(descriptor)  # the file was replaced while we waited

    def _queue(self, deadline: float) -> int | None:
        if not (self._place and self._place.resume()):
            flags = os.O_RDWR | disk.SAFE | (os.O_CREAT if self._create else 0)
            descriptor = os.open(self._path, flags, 0o666)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return descriptor
            except BlockingIOError:
                self._place = _Place(descriptor)
            except BaseException:
                os.close(descriptor)
                raise
        return self._wait(self._place, deadline)

    def _wait(self, place: "_Place", deadline: float) -> int | None:
        granted = False
        try:
            granted = place.wait(min(deadline, time.monotonic() + _USUAL_WAIT))
            if not granted:
                self.holder()  # starts the clock on a holder that left no note
                granted = place.wait(deadline)
        finally:
            if not granted:
                place.give_up()
        return place.descriptor if granted else None

    def _note(self, descriptor: int, note: bytes) -> None:
        if self._create:
            with suppress(OSError):  # a full disk must not keep anyone from deleting a task
                os.pwrite(descriptor, note.ljust(_NOTE_BYTES), 0)

    def _noted(self) -> tuple[int | None, float, str]:
        try:
            note = (disk.read(self._path) or b"")[:_NOTE_BYTES]
            return msgspec.json.decode(note, type=tuple[int, float, str])
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return None, 0, ""

    def _seen(self, pid: int | None) -> LockHolder | None:
        """Another program leaves no note, so its time counts from when we first saw it."""
        if pid is None:
            self._stranger = None
            return None
        if not self._stranger or self._stranger[0] != pid:
            self._stranger = pid, time.monotonic()
        return LockHolder(time.monotonic() - self._stranger[1], f"process {pid}")


class _Place:
    """A blocking flock in a thread, since the call itself has no timeout.

    A place that its caller gave up on can be resumed, so retries add no threads.
    """

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._guard = threading.Lock()
        self._granted = threading.Lock()
        self._granted.acquire()
        self._wanted = self._queued = True
        _thread.start_new_thread(self._block, ())  # `Thread.start` would wait for it to run

    def resume(self) -> bool:
        with self._guard:
            self._wanted = self._queued
            return self._wanted

    def wait(self, deadline: float) -> bool:
        return self._granted.acquire(timeout=max(deadline - time.monotonic(), 0))

    def give_up(self) -> None:
        with self._guard:
            self._wanted = False
            if not self._queued:
                _release(self.descriptor)

    def _block(self) -> None:
        fcntl.flock(self.descriptor, fcntl.LOCK_EX)
        with self._guard:
            self._queued = False
            if self._wanted:
                self._granted.release()
            else:
                _release(self.descriptor)


def _release(descriptor: int) -> None:
    fcntl.flock(descriptor, fcntl.LOCK_UN)  # closing is not enough if we have forked since
    os.close(descriptor)


def _kernel_holder(path: str) -> int | None:
    status = disk.look(path)
    with open("/proc/locks") as table:
        rows = [line.split() for line in table] if status else []
    for row in rows:
        if status and row[1] == "FLOCK" and row[5].endswith(f":{status.st_ino}"):
            return int(row[4])
    return None


def _alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
