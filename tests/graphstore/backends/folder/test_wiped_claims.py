"""What is left of a wiped store is not handed out as if it were the plan."""

import pytest

import graphstore
from tests.support.repositories import Repository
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
