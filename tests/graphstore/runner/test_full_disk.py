"""Logs and results give way, and the outcome is recorded."""

import errno
import os
from unittest.mock import Mock

import pytest

from graphstore import limits
from graphstore.records.attempts import RESERVE_BYTES
from graphstore.runner.worktrees import committing
from tests.support.running import git, ids
from tests.support.server import wait_for


@pytest.fixture
def disk(project, monkeypatch):
    """Limits the store's folder to what it holds now and so many bytes more."""
    write = os.write

    def files():
        return [os.lstat(file) for file in project.folder.rglob("*") if file.is_file()]

    def limit(room):
        size = sum(file.st_size for file in files()) + room

        def limited(descriptor, data):
            found = files()
            if not any(os.path.samestat(os.fstat(descriptor), file) for file in found):
                return write(descriptor, data)
            if (free := size - sum(file.st_size for file in found)) <= 0:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return write(descriptor, data[:free])

        monkeypatch.setattr(os, "write", limited)

    return limit


def test_a_log_that_fills_the_disk_costs_no_outcome(project, disk):
    project.plan([], [1])
    disk(RESERVE_BYTES + 100_000)
    report = project.run("log $id; seq 200000; echo Done", retries=2)
    assert (project.log(), project.states()) == (["1"], ["completed", "ready"])
    assert project.store.get_task(1).result.endswith("Done")
    assert "No space left on device" in report.error
    disk(10 * RESERVE_BYTES)
    assert ids(project.run("true").completed) == ["2"]


def test_outcomes_are_recorded_when_something_else_fills_the_disk(project, disk):
    project.plan([], [], [1])
    with project.running("log $id; await full; [ $id = 1 ]") as (_, report):
        wait_for(lambda: len(project.log()) == 2)
        disk(0)
        project.mark("full")
        assert "No space left on device" in report().error
    assert (len(project.log()), project.states()) == (2, ["completed", "failed", "ready"])


def test_no_command_starts_without_room_for_its_outcome(project, disk):
    project.plan([])
    disk(RESERVE_BYTES // 2)
    assert "No space left on device" in project.run("log $id").error
    assert (project.log(), project.states()) == ([], ["ready"])


def test_a_command_is_not_run_again_because_its_work_could_not_be_committed(project, monkeypatch):
    project.plan([], [])
    project.commit()
    options = {"isolation": project.isolation(), "retries": 2, "jobs": 1}
    with monkeypatch.context() as full:
        full.setattr(committing, "commit_files", Mock(side_effect=OSError(errno.ENOSPC, "Full")))
        assert ids(project.run("log $id; touch $id; echo Made it", **options).aborted) == ["1"]
    assert project.run("log $id; touch $id", **options).ok
    assert (project.log(), project.store.get_task(1).result) == (["1", "2"], "Made it")
    assert git("ls-tree", "--name-only", "taskweb/integration").split() == ["1", "2"]


@pytest.mark.parametrize(
    ("ending", "options", "state"),
    [
        ("true", {}, "completed"),
        ("false", {"retries": 1}, "failed"),
        ("true", {"review": True}, "held"),
    ],
)
def test_output_is_cut_to_fit_a_task_that_is_nearly_1_mib(project, opener, ending, options, state):
    store = opener("person")
    task = store.create_task("Large", "x" * (limits.TASK_BYTES - 5_000))
    text = f"log $id; yes 'é\"' | head -2000; {ending}"
    assert not project.run(text, store=opener("runner"), **options).error
    ended, attempt = store.get_task(task.id), store.list_attempts(task.id).attempts[0]
    assert (ended.state, project.log()) == (state, [task.id] * (1 + options.get("retries", 0)))
    assert (ended.result or ended.reason).endswith("…")
    assert state != "completed" or "at most 1 MiB" in attempt.reason
