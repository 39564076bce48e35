"""An undo never leaves a task in the hands of a runner that has let go of it."""

import pytest

from tests.support.running import git

BRANCH = "taskweb/integration"


@pytest.mark.parametrize(
    "end",
    [
        lambda store: store.stop_run(1, force=True),
        lambda store: store.delete_task(1, force=True),
        lambda store: store.complete_task(1, force=True, without_work=True),
    ],
    ids=["stop", "delete", "complete"],
)
def test_undoing_the_end_of_a_run_goes_on_from_its_work(project, end):
    project.plan([])
    project.commit()
    with project.running("touch made; mark 1; sleep 600", isolation=project.isolation()) as run:
        project.awaited("1")
        end(project.store)
        run[1]()
    project.store.undo()
    assert project.states() == ["ready"]
    assert project.run("touch more", isolation=project.isolation()).ok
    assert git("ls-tree", "--name-only", BRANCH).split() == ["made", "more"]


def test_undoing_a_runners_completion_has_the_task_run_again(project):
    project.plan([], [1])
    project.commit()
    assert project.run("touch made", isolation=project.isolation(), until=["1"]).ok
    events = project.store.get_history(1).changes
    project.store.undo(position=max(event.position for event in events))
    assert project.states() == ["ready", "blocked"]
    assert project.run("touch $id", isolation=project.isolation()).ok
    assert git("ls-tree", "--name-only", BRANCH).split() == ["1", "2", "made"]
