"""Ties commands to their runner's life, and tells a later runner when both have ended."""

import fcntl
import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress

_PREFIX = "taskweb-run-"

# Before it becomes the command, the shell leaves a watchdog in the new process group. The
# watchdog reads a pipe that only the runner can write, so it wakes however the runner dies.
# It outlasts SIGTERM, which also keeps the group's id from being reused before SIGKILL.
# `signal` reaches the session's other groups first. In a stat line, the group and the session
# are the third and fourth words after the name.
_WATCHED = """
signal() {
  for stat in /proc/[0-9]*/stat; do
    read -r line <"$stat" && set -- "$1" ${line##*") "} &&
      [ "$5" = $$ ] && [ "$4" != $$ ] && kill -s "$1" "${line%% *}"
  done
  kill -s "$1" 0
}
( trap '' TERM INT HUP
  ( read _ <"/dev/fd/$1"; signal TERM; sleep 1; signal KILL ) >/dev/null 2>&1 & )
shift
exec "$@"
"""


class Lifeline:
    """Every command inherits the lock, so it is free only once all of them are gone."""

    def __init__(self) -> None:
        self._lock, self._path = tempfile.mkstemp(prefix=_PREFIX)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._read, self._write = os.pipe()
        self.name = os.path.basename(self._path)
        self.descriptors = (self._read, self._lock)

    def watched(self, command: Sequence[str]) -> list[str]:
        """The command's words pass through the shell unread."""
        return ["/bin/sh", "-c", _WATCHED, "sh", str(self._read), *command]

    def close(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path)
        for descriptor in (self._write, *self.descriptors):
            os.close(descriptor)


def outlive(name: str) -> bool:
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
    with suppress(OSError):
        os.unlink(path)
    return True
