"""Ties commands to their runner's life, and tells a later runner when both have ended."""

import fcntl
import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path
from typing import IO

_PREFIX = "taskweb-run-"

# Before it becomes the command, the shell leaves a watchdog in the new process group. The
# watchdog reads a pipe that only the runner can write, so it wakes however the runner dies.
# It outlasts SIGTERM, which also keeps the group's id from being reused before SIGKILL.
# `signal` reaches the session's other groups first. In a stat line, the group and the session
# are the third and fourth words after the name. What has left the session is known by the mark in
# its environment, which no watchdog has, so that they cannot kill each other.
_WATCHED = """
signal() {
  for stat in /proc/[0-9]*/stat; do
    read -r line <"$stat" && set -- "$1" ${line##*") "} &&
      [ "$5" = $$ ] && [ "$4" != $$ ] && kill -s "$1" "${line%% *}"
  done
  for file in $(grep -lF "$run" /proc/[0-9]*/environ); do
    file=${file%/*} && kill -s "$1" "${file##*/}"
  done
  kill -s "$1" 0
}
( trap '' TERM INT HUP
  ( run=${2%%:*}:; read _ <"/dev/fd/$1"; signal TERM; sleep 1; signal KILL ) >/dev/null 2>&1 & )
export TASKWEB_RUN="$TASKWEB_RUN$2"
shift 2
exec "$@"
"""


class Watchdog:
    """Every command inherits the lock, so it is free only once all of them are gone."""

    def __init__(self) -> None:
        self._lock, self._path = tempfile.mkstemp(prefix=_PREFIX)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._read, self._write = os.pipe()
        self.name = os.path.basename(self._path)
        self.descriptors = (self._read, self._lock)
        self.mark = f"{self.name}:"  # begins the mark of each of its attempts
        self._attempts = count()

    def new_mark(self) -> str:
        return f"{self.mark}{next(self._attempts)}:"

    def watched(self, command: Sequence[str], mark: str) -> list[str]:
        """The command's words pass through the shell unread."""
        return ["/bin/sh", "-c", _WATCHED, "sh", str(self._read), mark, *command]

    def private_file(self) -> AbstractContextManager[IO[str]]:
        """A temporary file. If this runner is killed, the one that takes over removes it."""
        return tempfile.NamedTemporaryFile("w", prefix=f"{self.name}.")

    def close(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path)
        for descriptor in (self._write, *self.descriptors):
            os.close(descriptor)


def wait_for_exit(name: str) -> bool:
    """Block until that runner and its commands are gone. False if it did not run here."""
    if not re.fullmatch(rf"{_PREFIX}\w+", name):
        return False
    path = os.path.join(tempfile.gettempdir(), name)
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            if os.fstat(file.fileno()).st_uid != os.getuid():
                return False
            fcntl.flock(file, fcntl.LOCK_SH)
    except OSError:
        return False
    return True


def remove_lock(name: str) -> None:
    """Remove the lock of a runner that `wait_for_exit` has seen die, once its tasks are free."""
    with suppress(OSError):
        folder = Path(tempfile.gettempdir())
        for path in (*folder.glob(f"{name}.*"), folder / name):
            path.unlink()
