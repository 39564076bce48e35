"""One command in a session of its own, which ends when the command does."""

import os
import selectors
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from graphstore.runner import strays
from graphstore.runner.watchdog import Watchdog

Stream = Literal["out", "err"]

TICK = 0.1  # how soon a reason to stop is noticed
GRACE = 5  # between SIGTERM and SIGKILL
DRAIN = 0.2  # for output still on its way through a `tee` when the command exits


class Process:
    def __init__(
        self,
        watchdog: Watchdog,
        command: Sequence[str],
        mark: str,
        prompt: str,
        folder: Path | None,
        environment: Mapping[str, str],
        hear: Callable[[Stream, bytes], None],
    ) -> None:
        self._hear = hear
        self._mark = mark
        # A file, unlike a pipe, takes a prompt of any size whether or not the command reads it.
        with tempfile.TemporaryFile() as source:
            source.write(prompt.encode(errors="replace"))
            source.seek(0)
            self._child = subprocess.Popen(
                watchdog.watched(command, mark),
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                pass_fds=watchdog.descriptors,
                start_new_session=True,
            )
        assert self._child.stdout
        assert self._child.stderr
        self._exited, announce = os.pipe()
        self._open = selectors.PollSelector()
        self._open.register(self._child.stdout, selectors.EVENT_READ, "out")
        self._open.register(self._child.stderr, selectors.EVENT_READ, "err")
        self._open.register(self._exited, selectors.EVENT_READ)
        threading.Thread(target=self._reap, args=[announce], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._signal(signal.SIGKILL)
        os.close(self._exited)
        with self._child:  # closes its pipes
            pass

    def wait(self, should_stop: Callable[[], object], hurry: Callable[[], object]) -> int | None:
        """The exit status, or None if the command had to be stopped."""
        while self._child.returncode is None and not should_stop():
            self._listen(TICK)
        status = self._child.returncode
        if status is not None:
            self._drain(DRAIN, hurry)
        else:
            strays.send(signal.SIGTERM, self._mark, outside=self._child.pid)
        self._signal(signal.SIGTERM)
        self._drain(GRACE if status is None else 1, hurry)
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
                self._hear(key.data, data)
            else:
                self._open.unregister(key.fileobj)

    def _signal(self, number: signal.Signals) -> None:
        session = self._child.pid
        for group in (*strays.groups_in(session) - {session}, session):
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
                os.killpg(group, number)


def describe(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
