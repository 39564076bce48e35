"""A wall clock that a test can set forward, as a laptop's sleep does, in all of its processes."""

import time
from pathlib import Path
from types import SimpleNamespace

from graphstore.backends.folder import directory_lock

_SITECUSTOMIZE = """
import time
real = time.time_ns
def time_ns():
    with open({file!r}) as ahead:
        return real() + int(ahead.read())
time.time_ns, time.time = time_ns, lambda: time_ns() / 1e9
"""


class WallClock:
    def __init__(self, folder, monkeypatch):
        self._file, self._ahead = Path(folder, "ahead"), 0
        self._file.parent.mkdir()
        self.jump(0)
        Path(folder, "sitecustomize.py").write_text(_SITECUSTOMIZE.format(file=str(self._file)))
        monkeypatch.setenv("PYTHONPATH", str(folder))
        # The kernel stamps a new lock with its own clock, which the jump cannot move.
        monkeypatch.setattr(directory_lock, "time", SimpleNamespace(**vars(time)))
        real = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: real() + self._ahead)
        monkeypatch.setattr(time, "time", lambda: time.time_ns() / 1e9)
        self._monkeypatch = monkeypatch

    def also_in(self, backend):
        """For a kind of backend that reads another clock, as PostgreSQL's does."""
        real = backend.now
        self._monkeypatch.setattr(backend, "now", lambda one: real(one) + self._ahead // 10**6)

    def jump(self, seconds):
        self._ahead += seconds * 10**9
        draft = self._file.with_suffix(".new")
        draft.write_text(str(self._ahead))
        draft.replace(self._file)
