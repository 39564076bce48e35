"""Taskweb's commits and other programs' edits are told apart, so that each counts once."""

from pathlib import Path

import pytest
from msgspec.structs import replace

import graphstore
from taskweb.metrics import series
from taskweb.metrics.counters import StoreCounters
from tests.support.folders import write_claude_task


class Counted:
    """A followed store whose updates are counted only when the test says so."""

    def __init__(self, store, follower, name):
        self.store, self.follower, self.name = store, follower, name
        self.counters = StoreCounters(name)
        self.counters.resume(store, follower.snapshot())

    def next_update(self):
        self.store.get_summary()  # This makes the store catch up with its files.
        return self.follower.next(timeout=0)

    def totals(self):
        names = ("persistence_writes", "execution", "execution_success")
        labels = {"store": self.name}
        return [series.REGISTRY.get_sample_value(f"task_{n}_total", labels) or 0 for n in names]


@pytest.fixture(params=["taskweb", "claude"])
def counted(request, tmp_path):
    folder = graphstore.init(tmp_path, layout=request.param)
    with graphstore.open(folder, agent="ada") as store, store.follow() as follower:
        yield Counted(store, follower, str(tmp_path))


only_claude = pytest.mark.parametrize("counted", ["claude"], indirect=True)


def test_no_commit_passes_for_an_outside_edit(counted):
    calls = [
        ("create_task", {"subject": "a"}),
        ("create_task", {"subject": "b", "blocked_by": [1]}),
        ("create_task", {"subject": "c", "parent": "2"}),
        ("claim_task", {"task_id": 1}),
        ("heartbeat", {"task_id": 1}),
        ("update_task", {"task_id": 1, "note": "Half way."}),
        ("complete_task", {"task_id": 1}),
        ("archive", {"task_ids": [1]}),
        ("delete_task", {"task_id": 3}),
        ("undo", {}),
    ]
    commits = 0
    for name, arguments in calls:
        counted.store.call(name, arguments)
        counted.counters.count(update := counted.next_update())
        commits += len(update.events)
    assert counted.totals() == [commits, 1, 1]


@only_claude
def test_a_commit_and_an_outside_edit_in_one_update_both_count(counted):
    counted.store.create_task("a")
    counted.store.claim_task(1)
    write_claude_task(Path(counted.store.location), 1, "a", "completed")
    counted.counters.count(counted.next_update())
    assert counted.totals() == [3, 1, 1]


def test_a_commit_whose_entry_comes_after_its_file_counts_once(counted):
    counted.store.create_task("a")
    counted.counters.count(counted.next_update())
    counted.store.complete_task(1, claim_first=True)
    update = counted.next_update()
    counted.counters.count(replace(update, events=[]))
    counted.counters.count(replace(update, tasks=[]))
    assert counted.totals() == [2, 1, 1]


def test_a_takeover_in_the_millisecond_of_the_claim_is_an_execution(counted, monkeypatch):
    counted.store.create_task("a")
    now = counted.store.engine.backend.now()
    monkeypatch.setattr(type(counted.store.engine.backend), "now", lambda _: now)
    counted.store.claim_task(1)
    counted.store.acting_as("bob").claim_task(1, force=True)
    counted.counters.count(counted.next_update())
    assert counted.totals() == [3, 2, 0]
