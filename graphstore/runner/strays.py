"""Finding a command's processes outside its own group. Only Linux's /proc lists them cheaply."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

GRACE = 1  # between SIGTERM and SIGKILL


def groups_in(session: int) -> set[int]:
    """Programs such as `timeout` move to a group of their own."""
    found = set()
    for pid in _processes():
        with suppress(OSError):  # it has just ended
            if os.getsid(pid) == session:
                found.add(os.getpgid(pid))
    return found


def end(mark: str, hurry: Callable[[], object] = bool) -> None:
    """End the processes that inherited this mark, which `setsid` does not shake off."""
    deadline = time.monotonic() + GRACE
    found = _signal(mark, signal.SIGTERM)
    while found and time.monotonic() < deadline and not hurry():
        time.sleep(0.02)
        found = _signal(mark, 0)
    if found:
        _signal(mark, signal.SIGKILL)


def _signal(mark: str, number: int) -> bool:
    found = False
    for pid in _processes():
        with suppress(OSError):  # it has just ended, or is another user's
            if mark.encode() in Path(f"/proc/{pid}/environ").read_bytes():
                os.kill(pid, number)
                found = True
    return found


def _processes() -> Iterator[int]:
    return map(int, filter(str.isdecimal, os.listdir("/proc") if os.path.isdir("/proc") else ()))
