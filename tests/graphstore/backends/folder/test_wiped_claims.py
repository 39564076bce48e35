"""What is left of a wiped store is not handed out as if it were the plan."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphstore
from graphstore.runner import Runner, Settings
from tests.support.repositories import Repository
from tests.support.server import PATIENCE, wait_for
from tests.support.stores import finish, plan, refused


@pytest.mark.parametrize("track", [False, True])
def test_no_work_is_offered_until_the_store_is_restored(tmp_path, track):
    repository = Repository(tmp_path / "shop", "learn", track)
    with repository.open() as store:
        a, b = plan(store, a="", b="a")
        if track:
            repository.commit()
        finish(store, a)
        repository.wipe("stash")
        graphstore.init(repository.place)
        for take in (store.claim_next, lambda: store.start_run(60)):
            with refused("task_storage_error", "restore latest"):
                take()
        store.restore("latest")
        assert store.claim_next().task.id == b


@pytest.mark.parametrize(("track", "options"), [(False, "-fdx"), (True, "-fd")])
@pytest.mark.parametrize("ends_first", [False, True])
def test_a_command_outlasts_a_wipe_that_is_restored(tmp_path, track, options, ends_first):
    repository = Repository(tmp_path / "shop", track=track)
    began, go = tmp_path / "began", tmp_path / "go"
    command = ["sh", "-c", f"touch {began}; until [ -e {go} ]; do sleep 0.05; done"]
    with repository.open() as store, repository.open() as own, ThreadPoolExecutor() as pool:
        (a,) = plan(store, a="")
        report = pool.submit(Runner(own, Settings(command, lease=1)).run)
        try:
            wait_for(began.exists)
            repository.git("clean", options)
            if ends_first:
                go.touch()
            until = time.monotonic() + 1.5
            wait_for(lambda: time.monotonic() > until)  # The lease runs out meanwhile.
            with refused("task_storage_error", "restore latest"):
                store.get_task(a)
            store.restore("latest")
        finally:
            go.touch()
        assert report.result(PATIENCE).ok
        assert [attempt.outcome for attempt in store.list_attempts(a).attempts] == ["completed"]


def test_a_run_that_starts_on_a_wiped_store_ends_at_once(tmp_path):
    repository = Repository(tmp_path / "shop", track=True)
    with repository.open() as store:
        plan(store, a="")
        repository.git("clean", "-fd")
        assert "restore latest" in Runner(store, Settings(["true"])).run().error
