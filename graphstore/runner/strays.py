"""Finding a command's processes outside its own group. Only Linux's /proc lists them cheaply."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

GRACE = 1  # between SIGTERM and SIGKILL


def groups_in(session: int) -> set[int]:
    """Programs such as `timeout` move to a group of their own."""
    found = set()
    for pid in _processes():
        with suppress(OSError):  # it has just ended
            if os.getsid(pid) == session:
                found.add(os.getpgid(pid))
    return found


def end(mark: str, hurry: Callable[[], object]) -> None:
    deadline = time.monotonic() + GRACE
    found = send(signal.SIGTERM, mark)
    while found and time.monotonic() < deadline and not hurry():
        time.sleep(0.02)
        found = send(0, mark)
    if found:
        send(signal.SIGKILL, mark)


def send(number: int, mark: str, outside: int | None = None) -> bool:
    """Signal the processes that inherited this mark, which `setsid` does not shake off."""
    found = False
    for pid in _processes():
        # One that has just ended cannot be read, and nor can another user's.
        with suppress(OSError), open(f"/proc/{pid}/environ", "rb", buffering=0) as environment:
            if mark.encode() in environment.read() and os.getsid(pid) != outside:
                os.kill(pid, number)
                found = True
    return found


def _processes() -> Iterator[int]:
    return map(int, filter(str.isdecimal, os.listdir("/proc") if os.path.isdir("/proc") else ()))
