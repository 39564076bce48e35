from types import SimpleNamespace

import pytest

from taskweb.live.feed import FRAME_SECONDS, FREE_ROUNDS, Pace


def test_only_a_lasting_burst_is_slowed(monkeypatch):
    slept = []
    clock = SimpleNamespace(monotonic=lambda: 1000 + sum(slept), sleep=slept.append)
    monkeypatch.setattr("taskweb.live.feed.time", clock)
    pace = Pace()
    for _ in range(FREE_ROUNDS):
        pace.rest()
    assert sum(slept) == pytest.approx(0, abs=1e-9)
    for _ in range(50):
        pace.rest()
    assert sum(slept) == pytest.approx(50 * FRAME_SECONDS)
