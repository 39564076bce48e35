"""One command in a session of its own, and the processes that it leaves behind."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, Self

from graphstore.runner.watchdog import Watchdog

Stream = Literal["out", "err"]

TICK = 0.1  # how soon a reason to stop is noticed
GRACE = 5  # between SIGTERM and SIGKILL, for a command that is stopped
LEFTOVER_GRACE = 1  # the same, for the processes that a command has left behind
DRAIN = 0.2  # for output still on its way through a `tee` when the command exits


class Process:
    """Its standard output goes to `on_output`, unless `stdout` takes it."""

    def __init__(
        self,
        watchdog: Watchdog,
        command: Sequence[str],
        mark: str,
        folder: Path | None,
        environment: Mapping[str, str],
        on_output: Callable[[Stream, bytes], None],
        stdin: IO[bytes],
        stdout: IO[bytes] | None = None,
    ) -> None:
        self._on_output = on_output
        self._mark = mark
        self._child = subprocess.Popen(
            watchdog.watched(command, mark),
            stdin=stdin,
            stdout=stdout or subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
            pass_fds=watchdog.descriptors,
            start_new_session=True,
        )
        assert self._child.stderr
        self._exited, announce = os.pipe()
        self._open = selectors.PollSelector()
        if self._child.stdout:
            self._open.register(self._child.stdout, selectors.EVENT_READ, "out")
        self._open.register(self._child.stderr, selectors.EVENT_READ, "err")
        self._open.register(self._exited, selectors.EVENT_READ)
        threading.Thread(target=self._reap, args=[announce], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._signal(signal.SIGKILL)
        os.close(self._exited)
        with self._child:  # Leaving this block closes its pipes.
            pass

    def wait(self, should_stop: Callable[[], object], hurry: Callable[[], object]) -> int | None:
        """The exit status, or None if the command had to be stopped."""
        while self._child.returncode is None and not should_stop():
            self._listen(TICK)
        status = self._child.returncode
        if status is not None:
            self._drain(DRAIN, hurry)
        else:
            _signal_marked(signal.SIGTERM, self._mark, outside=self._child.pid)
        self._signal(signal.SIGTERM)
        self._drain(GRACE if status is None else LEFTOVER_GRACE, hurry)
        return status

    def _reap(self, announce: int) -> None:
        """Its pipes cannot tell that it has exited: a child in the background keeps them open."""
        self._child.wait()
        os.close(announce)

    def _drain(self, seconds: float, hurry: Callable[[], object]) -> None:
        deadline = time.monotonic() + seconds
        while self._open.get_map() and time.monotonic() < deadline and not hurry():
            self._listen(TICK)

    def _listen(self, seconds: float) -> None:
        for key, _ in self._open.select(seconds):
            if data := os.read(key.fd, 1 << 16):
                self._on_output(key.data, data)
            else:
                self._open.unregister(key.fileobj)

    def _signal(self, number: signal.Signals) -> None:
        session = self._child.pid
        for group in (*_groups_in(session) - {session}, session):
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
                os.killpg(group, number)


def describe(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def end_marked(mark: str, hurry: Callable[[], object]) -> None:
    """End every process that inherited this mark, which `setsid` does not shake off."""
    deadline = time.monotonic() + LEFTOVER_GRACE
    found = _signal_marked(signal.SIGTERM, mark)
    while found and time.monotonic() < deadline and not hurry():
        time.sleep(0.02)
        found = _signal_marked(0, mark)
    if found:
        _signal_marked(signal.SIGKILL, mark)


def _signal_marked(number: int, mark: str, outside: int | None = None) -> bool:
    found = False
    for pid in _processes():
        # A process that has just ended cannot be read, and nor can another user's.
        with suppress(OSError), open(f"/proc/{pid}/environ", "rb", buffering=0) as environment:
            if mark.encode() in environment.read() and os.getsid(pid) != outside:
                os.kill(pid, number)
                found = True
    return found


def _groups_in(session: int) -> set[int]:
    """Programs such as `timeout` move to a group of their own."""
    found = set()
    for pid in _processes():
        with suppress(OSError):  # The process may have just ended.
            if os.getsid(pid) == session:
                found.add(os.getpgid(pid))
    return found


def _processes() -> Iterator[int]:
    """Only Linux's /proc lists processes cheaply, so this finds none on other systems."""
    return map(int, filter(str.isdecimal, os.listdir("/proc") if os.path.isdir("/proc") else ()))
