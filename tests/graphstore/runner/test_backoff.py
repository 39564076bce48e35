"""Pausing when task after task fails at once, and waiting before a retry."""

import pytest

from graphstore.runner.backoff import LONGEST_PAUSE, LONGEST_RETRY, STREAK, TRIALS, Backoff
from tests.support.cli import taskweb
from tests.support.running import ids, script
from tests.support.server import wait_for

SPENT = "log $id; echo Usage limit reached; exit 1"


def test_a_spent_quota_ends_the_run_with_the_rest_pending(project):
    project.plan(*[[]] * 30)
    done = taskweb("run", "--retries", "2", "--backoff", "0.2", "-j", "1", "--", *script(SPENT))
    assert done.exit_code == 1
    assert "Pausing for 0.2 s: 3 tasks in a row got nowhere." in done.stderr
    assert "The run was cut short." in done.stdout
    assert "Usage limit reached" in done.stdout
    assert len(set(project.log())) == STREAK + TRIALS
    assert set(project.states()[STREAK:]) == {"ready"}


def test_an_agent_that_exits_0_on_a_spent_quota_is_not_started_on_every_task(project):
    project.plan(*[[]] * 12)
    project.commit()
    report = project.run("echo Limit", isolation=project.isolation(), backoff=0.01, jobs=1)
    assert (len(report.waiting), len(report.not_started)) == (STREAK + TRIALS, 5)


def test_a_watching_runner_goes_on_once_a_task_works_again(project):
    project.plan(*[[]] * 40)
    text = 'log $id; test -e "$MARKS/paid"'
    with project.running(text, watch=True, retries=5, backoff=0.01):
        wait_for(lambda: len(set(project.log())) > 4 + STREAK + TRIALS)
        project.mark("paid")
        wait_for(lambda: project.states() == ["completed"] * 40)


def test_tasks_that_are_simply_broken_do_not_keep_the_others_from_running(project):
    project.plan(*[[]] * 8)
    report = project.run("[ $id -gt 4 ]", backoff=0.01, jobs=1)
    assert (ids(report.failed), ids(report.completed)) == (list("1234"), list("5678"))


def test_a_trial_that_lasts_ends_the_pause(project, monkeypatch):
    monkeypatch.setattr("graphstore.runner.job.QUICK", 2)
    project.plan(*[[]] * 9)
    text = "[ $id -gt 5 ] || exit 1; mark $id; await 8; await 9"
    assert len(project.run(text, backoff=0.01).completed) == 4


def test_a_task_is_pending_while_it_waits_for_its_retry(project):
    project.plan([], [])
    with project.running("log $id; exit 1", retries=1, backoff=600, jobs=1) as (runner, report):
        wait_for(lambda: project.store.get_task(1).failure)
        runner.interrupt()
        assert ids(report().not_started) == ["1", "2"]
    assert project.log() == ["1"]


def test_a_back_off_of_0_runs_every_task(project):
    project.plan(*[[]] * 12)
    assert len(project.run(SPENT, retries=1, backoff=0).failed) == 12


def test_the_delays_double_up_to_a_limit():
    backoff = Backoff(1)
    assert [backoff.before_retry(n) for n in (1, 2, 3, 1000)] == [1, 2, 4, LONGEST_RETRY]
    assert [backoff.failed(task_id, trial=False) for task_id in "11234"] == [None] * 3 + [1, None]
    pauses = [backoff.failed("5", trial=True) for _ in range(20)]
    assert (pauses[:3], pauses[-1]) == ([2, 4, 8], LONGEST_PAUSE)


@pytest.mark.parametrize(("options", "at_once"), [({}, 1), ({"jobs": 2}, 2)])
def test_tasks_that_share_a_git_checkout_run_one_at_a_time_by_default(project, options, at_once):
    project.plan([], [], [])
    project.commit()
    with project.running("mark $id; await go", **options) as (_, report):
        project.awaited(str(at_once))
        wait_for(lambda: project.store.read_log(1).running)
        assert project.states().count("in_progress") == at_once
        project.mark("go")
        assert report().ok
