"""File operations that are durable, and that follow no symbolic link."""

import errno
import fcntl
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

RETRIES = 3
PAUSE = 0.005  # The first retry comes after so many seconds.
_TRANSIENT = {errno.EIO, errno.EAGAIN, errno.EBUSY, errno.ESTALE, errno.ETIMEDOUT}
_NO_HARD_LINKS = {errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS}
# Network and FUSE file systems refuse F_FULLFSYNC, and fsync is then the most that they offer.
_NO_FULL_SYNC = {errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL}
_WRITE_BYTES = 256 * 1024
_OVERLAP = 256  # So many equal bytes at its end show that one file is the start of another.

# Files are opened without blocking, so that a pipe with one of our names cannot hang us.
SAFE = os.O_NOFOLLOW | os.O_NONBLOCK
# It yields bytes that are too many to hold at once, and starts afresh for each attempt.
Parts = Callable[[], Iterable[bytes]]


def retrying(action: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    for attempt in range(RETRIES):
        try:
            return action(*args, **kwargs)
        except OSError as error:
            if error.errno not in _TRANSIENT:
                raise
            time.sleep(PAUSE * 2**attempt)
    return action(*args, **kwargs)


def stamp(status: os.stat_result) -> int:
    """A number that changes whenever the file does, even if its size and mtime are put back."""
    return hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def stamp_at(path: str) -> int:
    """The stamp of what is at a path, or 0 if nothing is."""
    status = lstat(path)
    return stamp(status) if status else 0


def lstat(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def read(path: str, offset: int = 0) -> bytes | None:
    try:
        descriptor = os.open(path, os.O_RDONLY | SAFE)
    except (FileNotFoundError, NotADirectoryError):
        return None
    with open(descriptor, "rb", buffering=0) as file:
        file.seek(offset)
        return file.readall()


def write_new(path: str, data: bytes | Parts, mode: int | None = None, sync: bool = True) -> None:
    """Write a temporary file, or leave none."""
    # Never truncate: after a crash, a leftover may be a second name for a task's file.
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | SAFE
    try:
        descriptor = os.open(path, flags, 0o666)
    except FileExistsError:
        remove(path)
        descriptor = os.open(path, flags, 0o666)
    try:
        if mode is not None:
            os.fchmod(descriptor, stat.S_IMODE(mode))
        _write(descriptor, data)
        if sync:
            flush(descriptor)
    except BaseException:
        remove(path)
        raise
    finally:
        os.close(descriptor)


def replace(
    path: str, data: bytes | Parts, temporary: str | None = None, mode: int | None = None
) -> None:
    """Put a whole file in place, durably."""
    temporary = temporary or f"{path}.{os.urandom(4).hex()}.tmp"
    retrying(write_new, temporary, data, mode)
    try:
        retrying(os.replace, temporary, path)
    except BaseException:
        remove(temporary)
        raise
    sync(os.path.dirname(path))


def name_new(temporary: str, path: str) -> None:
    """Give a file its name, raising FileExistsError rather than overwriting."""
    try:
        retrying(os.link, temporary, path)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        os.close(os.open(path, os.O_CREAT | os.O_EXCL))
        os.replace(temporary, path)
    with suppress(OSError):
        remove(temporary)


def duplicate(path: str, copy: str) -> None:
    """Keep a file's bytes under another name, before the file is replaced."""
    remove(copy)
    try:
        os.link(path, copy, follow_symlinks=False)
    except OSError:
        replace(copy, read(path) or b"")
    sync(os.path.dirname(copy))


def append(path: str, data: bytes | Parts, *, create: bool = False, sync: bool = False) -> int:
    """Return the new size."""
    flags = os.O_WRONLY | os.O_APPEND | SAFE | (os.O_CREAT if create else 0)
    descriptor = os.open(path, flags, 0o666)
    try:
        _write(descriptor, data)
        if sync:
            flush(descriptor)
        return os.lseek(descriptor, 0, os.SEEK_CUR)
    finally:
        os.close(descriptor)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        retrying(os.unlink, path)


def make_folder(path: str) -> bool:
    """Create one level, and say whether it is new. A link in its place is refused."""
    if lstat(path) is None:
        with suppress(FileExistsError):
            retrying(os.mkdir, path)
            sync(os.path.dirname(path))
            return True
    refuse_link(path)
    return False


def refuse_link(path: str) -> None:
    if os.path.islink(path):
        raise OSError(errno.ELOOP, "It is a symbolic link", path)


def flush(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache, where a power cut loses it."""
    if sys.platform == "darwin":
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in _NO_FULL_SYNC:
                raise
    os.fsync(descriptor)


def sync(path: str) -> None:
    """Flush a file, or the names in a folder."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        retrying(flush, descriptor)
    finally:
        os.close(descriptor)


def sync_many(paths: Sequence[str]) -> None:
    """One syncfs flushes 1,000 new files in a twentieth of the time of an fsync for each."""
    if sys.platform != "linux":
        # The last one empties the drive's cache for all, which is the slow part on macOS.
        for path in paths[:-1]:
            with open(path, "rb") as file:
                retrying(os.fsync, file.fileno())
        sync(paths[-1])
        return
    import ctypes

    descriptor = os.open(paths[0], os.O_RDONLY)
    try:
        if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), paths[0])
    finally:
        os.close(descriptor)


def same_file(one: str, other: str) -> bool:
    first, second = lstat(one), lstat(other)
    return first is not None and second is not None and os.path.samestat(first, second)


def same_size_and_time(source: str, target: str) -> bool:
    one, other = os.lstat(source), lstat(target)
    if other is None:
        return False
    return (one.st_size, one.st_mtime_ns) == (other.st_size, other.st_mtime_ns)


def link_over(source: str, target: str) -> bool:
    """Say whether it worked. It cannot across file systems, or on one without hard links."""
    if not same_file(source, target):
        try:
            with _replacing(target) as temporary:
                os.link(source, temporary, follow_symlinks=False)
        except OSError:
            return False
    return True


def copy_over(source: str, target: str) -> None:
    import shutil  # It is slow to import, and not needed where links work.

    with _replacing(target) as temporary:
        shutil.copy2(source, temporary, follow_symlinks=False)


@contextmanager
def _replacing(target: str) -> Iterator[str]:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    temporary = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        yield temporary
        os.replace(temporary, target)
    finally:
        remove(temporary)


def extend(target: str, source: str) -> bool:
    """Add what the source has gained, if the target is how it begins. Say whether it was."""
    status = lstat(target)
    if status is None:
        return False
    start = max(status.st_size - _OVERLAP, 0)
    end, grown = read(target, start) or b"", read(source, start) or b""
    if not grown.startswith(end):
        return False
    if len(grown) > len(end):
        # This is no append, so that two processes that both do this write the same bytes.
        with open(os.open(target, os.O_WRONLY | SAFE), "wb") as file:
            file.seek(start)
            file.write(grown)
    return True


def _write(descriptor: int, data: bytes | Parts) -> None:
    for block in gathered(data()) if callable(data) else [data]:
        _write_all(descriptor, block)


def gathered(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Short parts are joined, so that they do not cost a system call each."""
    block = bytearray()
    for part in parts:
        if len(block) >= _WRITE_BYTES:
            yield bytes(block)
            block.clear()
        block += part
    yield bytes(block)


def _write_all(descriptor: int, data: bytes) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])
