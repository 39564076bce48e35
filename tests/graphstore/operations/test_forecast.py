"""The forecast gives a time only for work that agents can finish by themselves."""

import json
import time

import pytest

import graphstore
from tests.support.clock import WallClock

MINUTE = 60_000


@pytest.fixture
def plan(tmp_path):
    """A store whose tasks take ten minutes. The function writes a task's file."""
    folder, now = graphstore.init(tmp_path), int(time.time() * 1000)

    def write(number, status="pending", began=None, **fields):
        fields |= {"startedAt": now - began * MINUTE} if began else {}
        task = {"id": number, "subject": f"Task {number}", "status": status, **fields}
        (tmp_path / folder / f"task_{number}.json").write_text(json.dumps(task))

    write(1, "completed", began=10, completedAt=now)
    return write, lambda: graphstore.open(folder)


@pytest.mark.parametrize(
    "stopped",
    [{"status": "failed"}, {"status": "aborted"}, {"hold": "Legal"}, {"blockedBy": [99]}],
    ids=["failed", "aborted", "held", "stuck"],
)
def test_work_that_cannot_go_on_is_left_out_with_all_behind_it(plan, stopped):
    write, opener = plan
    write(2, **stopped)
    write(3, blockedBy=[2])
    with opener() as store:
        forecast = store.get_plan().forecast
        assert (forecast.seconds, forecast.left_out) == (None, 2)
        store.create_task("Free")
        forecast = store.get_plan().forecast
        assert (forecast.seconds, forecast.left_out) == (600, 2)


def test_an_overdue_task_is_not_about_to_end(plan):
    write, opener = plan
    write(2, "in_progress", began=45)
    with opener() as store:
        forecast = store.get_plan().forecast
    assert (forecast.seconds, forecast.overdue) == (600, 1)


def test_a_plan_can_be_of_some_goals_or_of_the_past(plan):
    write, opener = plan
    write(2)
    write(3, blockedBy=[2])
    write(4, blockedBy=[2])
    with opener() as store:
        position = store.send("create_task", {"subject": "Other"}).position
        some = store.get_plan(goals=[1, 3])
        assert (some.order, some.forecast.seconds) == (["2", "3"], 1200)
        assert [(neck.id, neck.holds_up) for neck in some.bottlenecks] == [("2", 1)]
        store.complete_task(2, claim_first=True)
        assert not store.get_plan().bottlenecks
        assert store.get_plan(position=position).bottlenecks[0].holds_up == 2


def test_reviewed_work_counts_with_its_merge_and_without_the_wait(tmp_path, monkeypatch):
    clock = WallClock(tmp_path / "clock", monkeypatch)
    with graphstore.open(graphstore.init(tmp_path / "project")) as store:
        store.create_task("Reviewed")
        for minutes, outcome in ((10, "review"), (2, "completed")):
            run = store.start_run(lease_seconds=3600, worktrees=True)
            own = {"task_id": 1, "attempt": run.attempt, "claim": run.task.claim}
            store.record_work(**own, place="/worktree", commit="c" * 40)
            clock.jump(minutes * 60)
            store.finish_run(**own, outcome=outcome)
            if outcome == "review":
                clock.jump(3600)
                store.acting_as("reviewer").approve_work(1)
        assert store.get_plan().forecast.typical_seconds // 60 == 12
