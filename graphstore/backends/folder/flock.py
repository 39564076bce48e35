"""An OS file lock whose waiters queue in the kernel.

Polling, as `filelock` does, starves waiters: a p99 of 200 ms with 16 writers, against 12 ms.
"""

import _thread
import fcntl
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import msgspec

from graphstore.backends.folder import disk
from graphstore.backends.folder.blobs import SIDE
from graphstore.backends.folder.locking import FolderLock
from graphstore.backends.locking import timed_out
from graphstore.results import LockHolder

_NOTE_BYTES = 256
_USUAL_WAIT = 0.2
_GLANCES = 30  # at a lock that is about to be freed, which is quicker than a thread's wake-up


class Flock(FolderLock):
    """With `create`, the file is made if need be, and carries a note of who holds it.

    Waiters queue at a second lock, the gate. The one who holds that is next, and catches up
    while the holder writes. The gate only saves time: nobody waits long for it.
    """

    def __init__(self, path: str, *, create: bool = True) -> None:
        self._path = path
        self._create = create
        self._turn = threading.Lock()  # so that one process takes one place in the queue
        self._lock = _LockFile(path, create)
        self._gate = _LockFile(os.path.join(os.path.dirname(path), SIDE, "gate"), create)
        self._held_gate: int | None = None
        self._stranger: tuple[int, float] | None = None  # a holder's pid, and when first seen

    @contextmanager
    def hold(self, actor: str, timeout: float, when_next: Callable[[], None]) -> Iterator[None]:
        deadline = time.monotonic() + timeout
        if not self._turn.acquire(timeout=timeout):
            raise timed_out(self._path, timeout, self.holder())
        try:
            descriptor = self._acquire(deadline, when_next)
            if descriptor is None:
                raise timed_out(self._path, timeout, self.holder())
            try:
                self._note(descriptor, msgspec.json.encode([os.getpid(), time.time(), actor[:50]]))
                yield
            finally:
                self._note(descriptor, b"")
                _release(descriptor)
        finally:
            self.call_next()
            self._turn.release()

    def call_next(self) -> None:
        """Not as the lock changes hands: the process that wakes would take the holder's core."""
        gate, self._held_gate = self._held_gate, None
        if gate is not None:
            _release(gate)

    def holder(self) -> LockHolder | None:
        pid, since, actor = self._noted()
        if os.path.exists("/proc/locks"):
            holding = _kernel_holder(self._path)
            if holding != pid:
                return self._seen(holding)
        if pid is None or not _alive(pid):
            return self._seen(None)
        return LockHolder(max(time.time() - since, 0), f"{actor} (process {pid})")

    def _acquire(self, deadline: float, when_next: Callable[[], None]) -> int | None:
        if (descriptor := self._lock.take()) is not None:
            return descriptor
        soon = min(deadline, time.monotonic() + _USUAL_WAIT)
        with suppress(OSError):  # there may be no side folder yet
            self._held_gate = self._gate.take(soon)
        when_next()
        if (descriptor := self._lock.take(soon, _GLANCES)) is not None:
            return descriptor
        self.call_next()
        self.holder()  # starts the clock on a holder that left no note
        return self._lock.take(deadline)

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


class _LockFile:
    def __init__(self, path: str, create: bool) -> None:
        self._path = path
        self._flags = os.O_RDWR | disk.SAFE | (os.O_CREAT if create else 0)
        self._place: _Place | None = None

    def take(self, deadline: float = 0, glances: int = 0) -> int | None:
        """The locked file's descriptor, or None at the deadline. By default it does not wait."""
        while (descriptor := self._queue(deadline, glances)) is not None:
            status = disk.look(self._path)
            if status and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
            _release(descriptor)  # the file was replaced while we waited
        return None

    def _queue(self, deadline: float, glances: int) -> int | None:
        if self._place and self._place.resume():
            return self._place.wait(deadline)
        descriptor = os.open(self._path, self._flags, 0o666)
        with ExitStack() as stack:
            stack.callback(os.close, descriptor)
            granted = _glance(descriptor, glances)
            if not granted and deadline <= time.monotonic():
                return None
            stack.pop_all()
        if granted:
            return descriptor
        self._place = _Place(descriptor)
        return self._place.wait(deadline)


class _Place:
    """A blocking flock in a thread, since the call itself has no timeout.

    A place that its caller gave up on can be resumed, so retries add no threads.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._guard = threading.Lock()
        self._granted = threading.Lock()
        self._granted.acquire()
        self._wanted = self._queued = True
        _thread.start_new_thread(self._block, ())  # `Thread.start` would wait for it to run

    def resume(self) -> bool:
        with self._guard:
            self._wanted = self._queued
            return self._wanted

    def wait(self, deadline: float) -> int | None:
        granted = False
        try:
            granted = self._granted.acquire(timeout=max(deadline - time.monotonic(), 0))
        finally:
            if not granted:
                self._give_up()
        return self._descriptor if granted else None

    def _give_up(self) -> None:
        with self._guard:
            self._wanted = False
            if not self._queued:
                _release(self._descriptor)

    def _block(self) -> None:
        fcntl.flock(self._descriptor, fcntl.LOCK_EX)
        with self._guard:
            self._queued = False
            if self._wanted:
                self._granted.release()
            else:
                _release(self._descriptor)


def _glance(descriptor: int, retries: int) -> bool:
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if (retries := retries - 1) < 0:
                return False
        time.sleep(1e-6)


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
