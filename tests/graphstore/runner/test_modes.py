"""Which tasks run, and when."""

import random

import pytest

from graphstore.runner import Runner, Settings
from tests.support.running import ids
from tests.support.server import wait_for

TRACED = "log +$id; log -$id"


def test_parallel_starts_a_task_without_waiting_for_the_rest_of_its_wave(project):
    project.plan([], [], [2])
    assert project.run("case $id in 1) await 3;; *) mark $id;; esac").ok


def test_parallel_takes_the_longest_chain_first(project):
    project.plan([], [], [2], [3])
    project.run("log $id", jobs=1)
    assert project.log() == ["2", "3", "1", "4"]


def test_four_run_at_once_by_default(project):
    project.plan(*[[]] * 6)
    with project.running("mark $id; await go") as (_, report):
        for task_id in "1234":
            project.awaited(task_id)
        assert project.states() == ["in_progress"] * 4 + ["ready"] * 2
        project.mark("go")
        assert report().ok


def test_waves_waits_for_the_whole_wave(project):
    project.plan([], [], [2])
    assert project.run(
        "[ $id != 1 ] || { await 2; sleep 0.4; }; mark $id; log $id", mode="waves"
    ).ok
    assert project.log()[-1] == "3"


def test_sequential_goes_by_age_alone(project):
    project.plan([], [1], [4], [], [])
    project.store.update_task(5, priority=0)
    project.run(TRACED, mode="sequential")
    assert project.log() == [f"{sign}{task_id}" for task_id in "12435" for sign in "+-"]


def test_a_pipeline_runs_each_round_as_fresh_tasks_after_the_last(project):
    project.plan([], [1], [1])
    assert project.run("log $(cat)", mode="pipeline", iterations=3, template="{{subject}}").ok
    log = project.log()
    for number, suffix in enumerate(["", " (round 2)", " (round 3)"]):
        first, *rest = log[3 * number : 3 * number + 3]
        assert (first, sorted(rest)) == (f"Task 1{suffix}", [f"Task 2{suffix}", f"Task 3{suffix}"])
    assert project.states() == ["completed"] * 9


def test_a_pipeline_resumes_without_new_copies_and_leaves_old_work_out(project):
    project.plan([], [], [2], [])
    project.store.complete_task(1, claim_first=True)
    options = {"mode": "pipeline", "iterations": 2, "until": ["3"]}
    assert ids(project.run("[ $id != 5 ]", **options).failed) == ["5"]
    project.store.retry_task(5)
    assert ids(project.run("true", **options).completed) == ["5", "6"]
    assert ids(project.run("true", **options).completed) == []
    assert project.states() == ["completed"] * 3 + ["ready"] + ["completed"] * 2


def test_a_label_chooses_a_part_and_names_what_it_lacks(project):
    project.plan([], [], [2], labels=["web"])
    project.store.update_task(2, labels=[])
    report = project.run("true", label="web")
    assert project.states() == ["completed", "ready", "blocked"]
    assert [line.why for line in report.not_started] == ["It waits for 2 (ready, not chosen)."]


@pytest.mark.parametrize("mode", ["parallel", "waves", "sequential"])
def test_until_runs_a_task_with_its_blockers_and_children(project, mode):
    project.plan([], [1], [2], [], [])
    project.store.update_task(5, parent=2)
    report = project.run("true", until=["2"], mode=mode)
    assert (report.ok, ids(report.completed)) == (True, ["1", "5", "2"])


def test_a_preview_changes_nothing_and_sets_apart_what_cannot_start(project):
    project.plan([], [1], [1], [2, 3], [], [5])
    project.store.update_task(5, hold="Needs review")
    before = project.store.get_summary().position
    preview = Runner(project.store, Settings([], mode="pipeline", iterations=2)).preview()
    assert [ids(wave) for wave in preview.waves] == [["1"], ["2", "3"], ["4"]]
    assert (ids(preview.not_started), preview.copies) == (["5", "6"], 6)
    assert project.store.get_summary().position == before


def test_watching_picks_up_new_work(project):
    with project.running("mark $id", watch=True) as (runner, report):
        for count in (1, 2):
            project.store.create_task("New")
            wait_for(lambda n=count: project.states() == ["completed"] * n)
        runner.interrupt()
        assert report().ok


def test_it_waits_for_a_blocker_that_an_independent_agent_holds(project):
    project.plan([], [1], [], labels=["ours"])
    project.store.update_task(1, labels=[])
    project.store.claim_task(1)
    with project.running("true", label="ours") as (_, report):
        wait_for(lambda: project.states()[2] == "completed")
        project.store.complete_task(1)
        assert ids(report().completed) == ["3", "2"]


def test_it_does_not_wait_for_an_agent_that_has_gone_silent(project, monkeypatch):
    monkeypatch.setenv("TASKWEB_STALE_MINUTES", "0.005")
    project.plan([])
    project.store.claim_task(1)
    assert [line.why for line in project.run("true").elsewhere] == [
        "Held by person, who has gone silent."
    ]


@pytest.mark.parametrize("seed", range(6))
def test_a_random_graph_runs_as_a_simple_model_says(project, seed):
    dice = random.Random(seed)
    blockers = {n: dice.sample(range(1, n), min(n - 1, dice.randrange(3))) for n in range(1, 21)}
    failing, expected = dice.sample(range(1, 21), 2), {}
    for n, before in blockers.items():
        free = all(expected[b] == "completed" for b in before)
        expected[n] = "blocked" if not free else "failed" if n in failing else "completed"
    project.plan(*blockers.values())
    mode = ["parallel", "waves", "sequential"][seed % 3]
    project.run(f"{TRACED}; [ $id != {failing[0]} -a $id != {failing[1]} ]", mode=mode)
    assert project.states() == list(expected.values())
    log, ran = project.log(), [n for n in blockers if expected[n] != "blocked"]
    assert len(log) == 2 * len(ran)
    assert all(log.index(f"-{b}") < log.index(f"+{n}") for n in ran for b in blockers[n])
