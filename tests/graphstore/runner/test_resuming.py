"""Which aborted tasks a run takes up again, and how a run ends on an error that nobody expected."""

import json
import os
import threading
from itertools import count
from pathlib import Path

import pytest

import graphstore
from graphstore.runner import Runner, Settings
from graphstore.runner.job_pool import JobPool
from graphstore.runner.lease_renewer import LeaseRenewer
from tests.support.running import ids


def test_the_attempt_says_whether_a_task_is_resumed_and_its_reason_does_not(project):
    project.plan([], [])
    store = project.store
    first, _ = (store.start_run(lease_seconds=600).task for _ in range(2))
    store.finish_run(1, 1, first.claim, "aborted", reason="Out of power.", interrupted=True)
    store.stop_run(2, "Interrupted: by me, for good.")
    assert [ids(wave) for wave in Runner(store, Settings(["true"])).preview().waves] == [["1"]]
    report = project.run("true")
    assert ids(report.completed) == ["1"]
    assert [(line.id, line.resumes) for line in report.aborted] == [("2", False)]


def test_a_task_that_an_earlier_release_interrupted_is_resumed(project):
    project.plan([])
    task = project.store.start_run(lease_seconds=600).task
    project.store.stop_run(1, "Interrupted: the runner was stopped.")
    line = {"number": 1, "agent": "person", "started_at": task.started_at, "outcome": "aborted"}
    [file] = Path(project.folder).glob("**/runs/1.jsonl")
    file.write_text(json.dumps(line | {"ended_at": task.started_at + 1}))
    assert project.run("true").ok


def test_the_report_says_that_an_interrupted_task_resumes(project):
    project.plan([])
    with project.running("mark began; sleep 600") as (runner, report):
        project.awaited("began")
        runner.interrupt()
        assert [line.resumes for line in report().aborted] == [True]


@pytest.mark.parametrize(("operation", "calls_that_work"), [("list_attempts", 1), ("stop_run", 0)])
def test_a_dead_runners_lock_stays_until_all_its_tasks_are_free(
    project, monkeypatch, operation, calls_that_work
):
    (lock := Path(os.environ["TMPDIR"], "taskweb-run-dead")).touch()
    project.plan([])
    project.store.start_run(lease_seconds=600, runner=lock.name)
    store = graphstore.open(project.folder, agent="runner")
    real, calls, refused = getattr(store, operation), count(), threading.Event()

    def busy(*arguments, **named):
        if next(calls) != calls_that_work:
            return real(*arguments, **named)
        refused.set()
        raise graphstore.TaskError("task_lock_timeout", "The store is busy.")

    monkeypatch.setattr(store, operation, busy)
    with project.running("true", store, watch=True) as (runner, report):
        assert refused.wait(60)
        runner.interrupt()
        report()
    assert lock.exists()
    assert ids(project.run("true").completed) == ["1"]
    assert not lock.exists()


@pytest.mark.parametrize(
    ("owner", "thread"),
    [(Runner, "_forward_updates"), (LeaseRenewer, "_renew"), (JobPool, "_run")],
)
def test_a_thread_that_crashes_ends_the_run(project, monkeypatch, caplog, owner, thread):
    def crash(*arguments):
        raise ZeroDivisionError

    project.plan([])
    monkeypatch.setattr(owner, thread, crash)
    with pytest.raises(ZeroDivisionError):
        project.run("sleep 600", watch=True)
    assert "unexpected error" in caplog.text
