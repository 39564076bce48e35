"""A store whose folder goes away under an open process."""

import shutil

import pytest

from tests.support.stores import LAYOUTS, finish, ids, plan, refused

pytestmark = pytest.mark.parametrize("kind", LAYOUTS)


def kinds(view):
    return [problem.kind for problem in view.problems]


def events_until(follower, condition):
    events = []
    while not condition(follower.snapshot()):
        events += follower.next(60).events
    return [event.operation for event in events]


def test_a_missing_folder_is_a_problem_and_takes_no_write(store, folder, tmp_path):
    (a,) = plan(store, a="")
    folder.path.rename(tmp_path / "away")
    assert kinds(store.get_summary()) == kinds(store.doctor()) == ["missing"]
    assert store.vitals().unreadable
    assert ids(store.get_graph().tasks) == [a]
    with refused("task_storage_error", "moved or deleted"):
        store.create_task("b")
    with refused("task_storage_error", "moved or deleted"):
        store.get_task(a)
    assert not folder.path.exists()


def test_a_folder_that_is_moved_back_resumes(store, other, folder, tmp_path):
    a, _ = plan(store, a="", b="a")
    with store.follow(record=True) as follower:
        folder.path.rename(tmp_path / "away")
        events = events_until(follower, lambda view: kinds(view) == ["missing"])
        (tmp_path / "away").rename(folder.path)
        other.claim_task(a)
        events += events_until(follower, lambda view: view.counts.in_progress)
        assert (events, kinds(follower.snapshot())) == (["claim_task"], [])
    assert not store.vitals().unreadable


def test_a_journal_that_comes_back_is_not_news(store, other, folder, tmp_path):
    a, b = plan(store, a="", b="a")
    finish(store, a)
    with store.follow() as follower:
        folder.side.rename(tmp_path / "away")
        assert store.get_summary().position == 0
        shutil.copytree(tmp_path / "away", tmp_path / "copy").rename(folder.side)
        other.claim_task(b)
        assert events_until(follower, lambda view: view.counts.in_progress) == ["claim_task"]
