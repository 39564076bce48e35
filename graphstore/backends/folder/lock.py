"""A folder's lock. The usual kind is an flock, whose waiters queue in the kernel.

Polling, as `filelock` does, starves waiters: a p99 of 200 ms with 16 writers, against 12 ms.
"""

import fcntl
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import msgspec

from graphstore import disk
from graphstore.backends import lock_timeout_error
from graphstore.results import LockHolder

_NOTE_BYTES = 256
_USUAL_WAIT = 0.2  # Asking the kernel who holds a lock is slow, so only a longer wait does.


class FolderLock:
    """What the folder needs of a lock, whichever kind its program uses."""

    def hold(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        raise NotImplementedError

    def holder(self) -> LockHolder | None:
        """Who has the lock, found without taking it."""
        raise NotImplementedError

    def may_be_held_by_taskweb(self) -> bool:
        """A quicker question than `holder`, to which only the answer no is certain."""
        return True

    def guard(self, paths: Sequence[str]) -> AbstractContextManager[None]:
        """While holding the lock, also exclude programs that lock single files."""
        return nullcontext()

    def confirm(self) -> None:
        """Raise if a lock that we hold has been taken from us."""


class Flock(FolderLock):
    """With `create`, the file is made if need be, and carries a note of who holds it."""

    def __init__(self, path: str, *, create: bool = True) -> None:
        self._path = path
        self._create = create
        self._thread_lock = threading.Lock()  # One process takes one place in the kernel's queue.
        self._queued: _QueuedFlock | None = None
        self._other_program: tuple[int, float] | None = None  # Its pid, and when we saw it.

    @contextmanager
    def hold(self, actor: str, timeout: float) -> Iterator[None]:
        deadline = time.monotonic() + timeout
        if not self._thread_lock.acquire(timeout=timeout):
            raise lock_timeout_error(self._path, timeout, self.holder())
        try:
            descriptor = self._acquire(deadline)
            if descriptor is None:
                raise lock_timeout_error(self._path, timeout, self.holder())
            try:
                note = msgspec.json.encode([os.getpid(), time.time(), actor[:50]])
                self._write_note(descriptor, note)
                yield
            finally:
                self._write_note(descriptor, b"")
                _release(descriptor)
        finally:
            self._thread_lock.release()

    def holder(self) -> LockHolder | None:
        pid, since, actor = self._read_note()
        if os.path.exists("/proc/locks"):
            holding = _kernel_holder(self._path)
            if holding != pid:
                return self._holder_without_note(holding)
        if pid is None or not _alive(pid):
            return self._holder_without_note(None)
        return LockHolder(max(time.time() - since, 0), f"{actor} (process {pid})")

    def may_be_held_by_taskweb(self) -> bool:
        return not self._create or self._read_note()[0] is not None

    def _acquire(self, deadline: float) -> int | None:
        """The locked file's descriptor, or None at the deadline."""
        descriptor = self._lock_file(min(deadline, time.monotonic() + _USUAL_WAIT))
        if descriptor is None:
            self.holder()  # This starts the clock on a holder that left no note.
            descriptor = self._lock_file(deadline)
        return descriptor

    def _lock_file(self, deadline: float) -> int | None:
        while (descriptor := self._queue(deadline)) is not None:
            status = disk.lstat(self._path)
            if status and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
            _release(descriptor)  # The file was replaced while we waited.
        return None

    def _queue(self, deadline: float) -> int | None:
        if self._queued and self._queued.resume():
            return self._queued.wait(deadline)
        flags = os.O_RDWR | disk.SAFE | (os.O_CREAT if self._create else 0)
        descriptor = os.open(self._path, flags, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._queued = _QueuedFlock(descriptor)
            return self._queued.wait(deadline)
        except OSError:
            os.close(descriptor)
            raise
        return descriptor

    def _write_note(self, descriptor: int, note: bytes) -> None:
        if self._create:
            with suppress(OSError):  # A full disk must not keep anyone from deleting a task.
                os.pwrite(descriptor, note.ljust(_NOTE_BYTES), 0)

    def _read_note(self) -> tuple[int | None, float, str]:
        try:
            note = (disk.read(self._path) or b"")[:_NOTE_BYTES]
            return msgspec.json.decode(note, type=tuple[int, float, str])
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return None, 0, ""

    def _holder_without_note(self, pid: int | None) -> LockHolder | None:
        """Another program leaves no note, so its time counts from when we first saw it."""
        if pid is None:
            self._other_program = None
            return None
        if not self._other_program or self._other_program[0] != pid:
            self._other_program = pid, time.monotonic()
        return LockHolder(time.monotonic() - self._other_program[1], f"process {pid}")


class _QueuedFlock:
    """A blocking flock in a thread, since the call itself has no timeout.

    A caller that gave up can resume the same wait, so retries add no threads.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._mutex = threading.Lock()
        self._answered = threading.Event()
        self._wanted = True
        self._error: OSError | None = None
        threading.Thread(target=self._block, name="flock", daemon=True).start()

    def resume(self) -> bool:
        with self._mutex:
            self._wanted = not self._answered.is_set()
            return self._wanted

    def wait(self, deadline: float) -> int | None:
        granted = False
        try:
            if self._answered.wait(deadline - time.monotonic()):
                if self._error:
                    raise self._error
                granted = True
        finally:
            if not granted:
                self._give_up()
        return self._descriptor if granted else None

    def _give_up(self) -> None:
        with self._mutex:
            self._wanted = False
            if self._answered.is_set():
                _release(self._descriptor)

    def _block(self) -> None:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)
        except OSError as error:
            self._error = error
        with self._mutex:
            self._answered.set()
            if not self._wanted:
                _release(self._descriptor)


def _release(descriptor: int) -> None:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # Closing is not enough if we have forked since.
    finally:
        os.close(descriptor)


def _kernel_holder(path: str) -> int | None:
    status = disk.lstat(path)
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
