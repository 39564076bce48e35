import pytest

from graphstore.plan_store import backend, saves
from tests.support import in_place


@pytest.fixture
def plan(tmp_path):
    return in_place.feature(tmp_path)


@pytest.fixture
def checklist(tmp_path):
    return in_place.PlanFile(tmp_path, "TODO.md", in_place.CHECKLIST)


@pytest.fixture
def settle(monkeypatch):
    """Sets how long a doubtful save is waited for."""

    def set_to(seconds):
        for module in (backend, saves):
            monkeypatch.setattr(module, "SETTLE_SECONDS", seconds)

    return set_to


@pytest.fixture(autouse=True)
def _settle_quickly(settle):
    settle(0.01)
