import time

import graphstore
from graphstore.records.recovery_points import DAY
from tests.support.folders import contents, own_store
from tests.support.server import serve, wait_for

OFTEN = {"TASKWEB_RECOVERY_CHECK_SECONDS": "0.1"}


def store_with_a_point(project, monkeypatch, *, age, changed):
    store, now = graphstore.open(own_store(project)), time.time_ns()
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: now - age * 1_000_000)
        store.create_task("Before")
        store.snapshot()
    if changed:
        store.create_task("After")
    return store


def reasons(store):
    return [point.reason for point in store.list_snapshots().snapshots]


def test_a_point_is_taken_only_after_a_day_and_a_change(tmp_path, monkeypatch):
    untouched = own_store(tmp_path / "untouched", tasks=2)
    before = contents(untouched)
    with (
        store_with_a_point(tmp_path / "due", monkeypatch, age=DAY, changed=True) as due,
        store_with_a_point(tmp_path / "recent", monkeypatch, age=0, changed=True) as recent,
        store_with_a_point(tmp_path / "idle", monkeypatch, age=DAY, changed=False) as idle,
        graphstore.open(own_store(tmp_path / "new")) as new,
        serve(*tmp_path.iterdir(), env=OFTEN),
    ):
        wait_for(lambda: reasons(due) == ["daily", "manual"])
        new.create_task("First")
        wait_for(lambda: reasons(new) == ["daily"])
        assert reasons(recent) == reasons(idle) == ["manual"]
        assert due.list_snapshots().snapshots[0].tasks == 2
    assert contents(untouched) == before


def test_a_read_only_server_takes_none(tmp_path, monkeypatch):
    with store_with_a_point(tmp_path / "due", monkeypatch, age=DAY, changed=True) as due:
        before = contents(tmp_path)
        with serve(tmp_path / "due", args=["--read-only"], env=OFTEN) as server:
            server.stores()
            time.sleep(1)  # Ten rounds of checking.
            assert "recovery point" not in server.output
        assert (reasons(due), contents(tmp_path)) == (["manual"], before)
