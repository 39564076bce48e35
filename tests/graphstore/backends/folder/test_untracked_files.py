"""`git clean -fd` and `git stash -u` take the uncommitted tasks, and leave the side folder."""

from pathlib import Path

import pytest

import graphstore
from tests.support.repositories import Repository
from tests.support.stores import finish, ids, plan, refused

COMMANDS = [("clean", "-fd"), ("stash", "-u")]


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "shop", track=True)


def states(store):
    return {task.subject: task.state for task in store.list_tasks().tasks}


def problems(store):
    return [problem.kind for problem in store.doctor().problems]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize("layout", ["taskweb", "learn", "tutorial", "claude"])
def test_uncommitted_work_is_reported_lost_and_comes_back(tmp_path, layout, committed, command):
    repository = Repository(tmp_path / "shop", layout, track=True)
    with repository.open() as store:
        old, first = plan(store, old="", first="")
        store.snapshot()
        if committed:
            repository.commit()
        finish(store, old)
        store.archive(days=0)
        plan(store, second="", third="second")
        store.claim_task(first)
        before = states(store)
        repository.git(*command)
        assert "wiped" in problems(store)
    with repository.open() as store:
        assert "wiped" in problems(store)
        store.create_task("since")
        store.restore("latest")
        assert states(store) == before | {"since": "ready"}
        assert (ids(store.list_archived().tasks), problems(store)) == ([old], [])


def test_an_uncommitted_archive_alone_comes_back(repository):
    with repository.open() as store:
        repository.commit()
        finish(store, *plan(store, old=""))
        store.archive(days=0)
    repository.git("clean", "-fd")
    with repository.open() as store:
        assert problems(store) == ["wiped"]
        store.restore("latest")
        assert (ids(store.list_archived().tasks), problems(store)) == (["1"], [])


def test_nothing_is_handed_out_until_the_stash_is_popped(repository):
    with repository.open() as store:
        store.create_task("committed")
        repository.commit()
        store.create_task("uncommitted")
        repository.git("stash", "-u")
        assert problems(store) == ["wiped"]
        repository.git("stash", "pop")
        assert (problems(store), store.claim_next().task.id) == ([], "1")
        repository.git("clean", "-fd")
        with refused("task_storage_error"):
            store.claim_next()


def test_a_clean_that_took_nothing_and_other_removals_are_no_wipe(repository):
    with repository.open() as store:
        plan(store, a="", b="")
        repository.commit()
        repository.git("clean", "-fd")
        repository.git("rm", ".tasks/task_2.json")
        assert problems(store) == []
        Path(store.location, f"task_{store.create_task('by hand').id}.json").unlink()
        assert (problems(store), store.claim_next().task.id) == ([], "1")


def test_a_fresh_start_gives_the_cleaned_tasks_up(repository):
    with repository.open() as store:
        store.create_task("committed")
        repository.commit()
        store.create_task("unwanted")
    repository.git("clean", "-fd")
    graphstore.init(repository.root, fresh=True, track=True)
    with repository.open() as store:
        assert (problems(store), store.claim_next().task.id) == ([], "1")
