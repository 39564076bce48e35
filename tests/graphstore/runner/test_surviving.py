"""Signals, deaths, lost claims and other runners."""

import json
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from tests.support.running import REGROUPED, alive, git, ids
from tests.support.server import PATIENCE, wait_for

HANGING = "log $id; [ $id = 1 ] || { sleep 600 & mark child $!; wait; }"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_whole_group_and_the_next_run_resumes(project, how):
    project.plan([], [1], [2])
    runner = project.spawn(HANGING)
    child = project.awaited("child")
    runner.send_signal(how)
    summary, _ = runner.communicate(timeout=PATIENCE)
    assert runner.returncode == 130
    assert "1 task completed, 1 aborted, 1 not started" in summary
    wait_for(lambda: not alive(child))
    assert project.states() == ["completed", "aborted", "blocked"]
    assert project.run("log $id").ok
    assert project.log() == ["1", "2", "2", "3"]


def test_a_second_interrupt_kills_a_command_that_ignores_the_first(project, monkeypatch):
    monkeypatch.setattr("graphstore.runner.process.GRACE", 600)
    project.plan([])
    with project.running("trap 'mark termed' TERM; mark 1; while :; do sleep 1; done") as run:
        runner, report = run
        project.awaited("1")
        runner.interrupt()
        project.awaited("termed")
        runner.interrupt()
        assert ids(report().aborted) == ["1"]


def test_after_kill_9_the_old_command_is_dead_before_its_replacement_starts(project):
    project.plan([], [1], [2])
    project.commit()
    options = ("--worktree", "--lease", "1h")
    runner = project.spawn(f"trap '' TERM; touch $id; {HANGING}", *options)
    child = project.awaited("child")
    runner.kill()
    text = f"echo done > $id; log $id $(ps -o stat= -p {child} | grep -v Z)"
    second = project.spawn(text, *options)
    second.communicate(timeout=PATIENCE)
    assert second.returncode == 0
    assert project.log() == ["1", "2", "2", "3"]
    assert project.outcomes(2) == ["aborted", "completed"]
    assert len(git("worktree", "list").splitlines()) == 1
    assert git("branch", "--format=%(refname:short)").split() == ["main", "taskweb/integration"]


def test_a_dead_runners_task_is_taken_when_its_lease_ends(project):
    project.plan([])
    project.store.start_run(lease_seconds=0.5, runner="on another machine")
    assert project.run("true").ok
    assert project.outcomes(1) == ["lost", "completed"]


def test_a_command_may_outlast_many_leases(project):
    project.plan([])
    with project.running("mark 1; await go", lease=3) as (_, report):
        project.awaited("1")
        first = project.store.get_task(1).lease_expires_at
        wait_for(lambda: time.time() * 1000 > first)
        assert project.store.claim_next().task is None
        project.mark("go")
        assert report().ok


@pytest.mark.parametrize(
    ("take", "outcome"),
    [
        (lambda store: store.claim_task(1, force=True) and store.complete_task(1), "lost"),
        (lambda store: store.complete_task(1, force=True), "lost"),
        (lambda store: store.abandon_task(1, force=True), "lost"),
        (lambda store: store.fail_task(1, force=True), "failed"),
        (lambda store: store.stop_run(1, force=True), "aborted"),
    ],
)
def test_losing_the_claim_stops_the_command_for_good(project, take, outcome):
    project.plan([])
    with project.running("mark pid $$; sleep 600", retries=2) as (_, report):
        pid = project.awaited("pid")
        take(project.store)
        assert not report().completed
    assert not alive(pid)
    assert not project.run("true").completed
    assert project.outcomes(1) == [outcome]


def test_deleting_a_task_stops_its_command(project):
    project.plan([])
    with project.running("mark pid $$; sleep 600") as (_, report):
        pid = project.awaited("pid")
        project.store.delete_task(1, force=True)
        assert report().ok
    assert not alive(pid)


def test_two_runners_run_each_of_500_tasks_exactly_once(project):
    project.plan(*([n - 50] if n > 50 else [] for n in range(1, 501)))
    # The gate makes sure that both take part, however late the second starts.
    text = "log $id; : > $MARKS/$TASKWEB_AGENT; await ada; await bob"
    runners = [project.spawn(text, "--json", "--as", name, stderr=None) for name in ("ada", "bob")]
    reports = [json.loads(runner.communicate(timeout=3 * PATIENCE)[0]) for runner in runners]
    assert [runner.returncode for runner in runners] == [0, 0]
    assert sorted(map(int, project.log())) == list(range(1, 501))
    assert sum(len(report["completed"]) for report in reports) == 500


def test_a_runner_does_not_take_anothers_retry_for_the_end(project, monkeypatch):
    project.plan([])
    first = project.store.start_run(lease_seconds=600)

    def retry_within_the_gap(seconds):
        second = project.store.start_run(lease_seconds=600, retry="1")
        project.store.finish_run(1, 2, second.task.claim, "completed")

    clock = SimpleNamespace(monotonic=time.monotonic, sleep=retry_within_the_gap)
    monkeypatch.setattr("graphstore.runner.scheduler.time", clock)
    project.store.create_task("Shows that the runner has started")
    with project.running("mark $id") as (_, report):
        project.awaited("2")
        project.store.finish_run(1, 1, first.task.claim, "failed")
        assert report().ok


def test_a_runner_takes_over_what_another_claimed_after_it_had_started(project):
    project.plan([], [1], [])
    text = "mark $id; await go-$id"
    first = project.spawn(text, "--jobs", 1, "--lease", 600)
    project.awaited("1")
    with project.running(text, jobs=1) as (_, report):
        project.awaited("3")
        project.mark("go-1")
        project.awaited("2")
        first.kill()
        wait_for(lambda: project.store.get_task(2).state == "ready")
        project.mark("go-2")
        project.mark("go-3")
        assert report().ok


def test_after_kill_9_a_child_in_a_group_of_its_own_ends_too(project):
    project.plan([])
    runner = project.spawn(f"{REGROUPED}; wait")
    child = project.awaited("child")
    runner.kill()
    wait_for(lambda: not alive(child))


def test_ctrl_z_does_not_leave_commands_running_without_their_runner(project):
    project.plan([])
    runner = project.spawn("mark began; await go", process_group=0)
    project.awaited("began")
    runner.send_signal(signal.SIGTSTP)
    project.mark("go")
    assert "cannot be suspended" in str(runner.communicate(timeout=PATIENCE))
    assert runner.returncode == 0


def test_a_killed_runner_is_still_known_after_its_successor_has_been_killed_too(project):
    project.plan([])
    runner = project.spawn("mark 1; sleep 600", "--lease", "1h")
    project.awaited("1")
    runner.kill()
    name = project.store.list_attempts(1).attempts[0].runner
    successor = (
        f"from graphstore.runner.watchdog import wait_for_exit; assert wait_for_exit({name!r})"
    )
    subprocess.run([sys.executable, "-c", successor], check=True)
    assert project.run("true").ok
    assert not list((project.scratch / "tmp").iterdir())
