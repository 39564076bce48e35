"""Processes that leave their command's session, as daemons and some agents' shells do."""

import pytest

from tests.support.programs import require
from tests.support.running import alive
from tests.support.server import wait_for

DETACH = """
detach() {
  setsid sh -c 'trap "" TERM; : > "$MARKS/left"; exec sleep 600' >/dev/null 2>&1 &
  await left; mark child $!
}
"""


@pytest.fixture(autouse=True)
def _linux():
    require("setsid", "util-linux")


def test_one_is_gone_before_its_task_is_tried_again(project):
    project.plan([])
    again = "log $(ps -o stat= -p $(cat $MARKS/child) | grep -v Z) again"
    text = f"if [ $TASKWEB_ATTEMPT = 1 ]; then detach; exit 1; else {again}; fi"
    with project.running(DETACH + text, retries=1) as (_, report):
        assert report().ok
    assert project.log() == ["again"]


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_one_ends_with_its_runner(project, ending):
    project.plan([])
    runner = project.spawn(DETACH + "detach; sleep 600")
    child = project.awaited("child")
    getattr(runner, ending)()
    wait_for(lambda: not alive(child))


def test_a_daemon_serves_the_other_commands_until_none_is_running(project):
    project.plan([], [])
    with project.running(DETACH + "if [ $id = 1 ]; then detach; else await go; fi") as (_, report):
        child = project.awaited("child")
        wait_for(lambda: project.states() == ["completed", "in_progress"])
        assert alive(child)
        project.mark("go")
        assert report().ok
    wait_for(lambda: not alive(child))


def test_another_runs_processes_are_left_alone(project):
    project.plan([], labels=["first"])
    with project.running(DETACH + "detach; await go", label="first") as (_, report):
        child = project.awaited("child")
        project.store.create_task("Fails", labels=["second"])
        assert project.run("false", label="second").failed
        assert alive(child)
        project.mark("go")
        assert report().ok


def test_one_that_holds_the_commands_output_does_not_delay_a_stop(project, monkeypatch):
    monkeypatch.setattr("graphstore.runner.process.GRACE", 600)
    project.plan([])
    with project.running("setsid sh -c ': > $MARKS/left; exec sleep 600' & wait") as run:
        runner, report = run
        project.awaited("left")
        runner.interrupt()
        assert report().aborted
