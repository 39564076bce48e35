"""Which changes are news, and that each is told once."""

import time

import pytest

import graphstore
from graphstore.notices import NoticeCursor, read_notices
from tests.support.clock import WallClock
from tests.support.folders import write_claude_task
from tests.support.stores import finish, plan

pytestmark = pytest.mark.parametrize("kind", ["taskweb", "postgresql"])

RUNNER = {"id": "r1", "host": "build", "started_at": 1, "job_count": 2, "max_job_count": 2}
RUNNER |= {"jobs": [], "merge_queue": []}


class Listener:
    def __init__(self, store):
        self.store, self.cursor = store, NoticeCursor(store.engine.backend.now())
        time.sleep(0.002)  # What follows must come in a later millisecond.

    def read(self):
        self.store.engine.refresh()
        notices, self.cursor = read_notices(self.store, self.cursor)
        return notices

    def news(self):
        return [(notice.word, notice.task_id) for notice in self.read()]


def fail(store, task_id, reason="It broke."):
    store.claim_task(task_id)
    store.fail_task(task_id, reason)


def test_requests_failures_and_stuck_work_are_each_told_once(store, other):
    plan(store, a="", b="a", c="", d="")
    listener = Listener(store)
    fail(store, 1)
    store.ask_question(store.claim_task(3).id, "Which port?")
    run = store.start_run(60)
    store.finish_run(4, run.attempt, run.task.claim, "review")
    notices = listener.read()
    assert [(n.kind, n.word, n.task_id) for n in notices] == [
        ("failure", "Failed", "1"),
        ("request", "Question", "3"),
        ("request", "Review", "4"),
        ("stuck", "Stuck", "2"),
    ]
    assert [notice.text for notice in notices[:2]] == ["It broke.", "Which port?"]
    store.update_task(1, subject="Renamed")
    other.answer_request(3, "8080")
    assert listener.news() == []

    store.retry_task(1)
    assert listener.news() == []
    fail(store, 1)
    assert listener.news() == [("Failed", "1"), ("Stuck", "2")]


def test_work_that_is_freed_and_stuck_again_between_two_readings_is_told_again(store):
    plan(store, a="", b="", behind_a="a", behind_both="a b")
    listener = Listener(store)
    fail(store, 1)
    fail(store, 2)
    assert listener.news()[2:] == [("Stuck", "3"), ("Stuck", "4")]
    store.retry_task(1)
    fail(store, 1)
    store.abandon_task(2)
    assert listener.news() == [("Failed", "1"), ("Stuck", "3")]


def test_a_cursor_that_stays_gives_the_same_keys_and_says_what_was_dealt_with(store, other):
    plan(store, a="", b="", c="b")
    cursor = Listener(store).cursor
    store.ask_question(store.claim_task(1).id, "Which port?")
    fail(store, 2)
    first, _ = read_notices(store, cursor)
    other.answer_request(1, "8080")
    store.engine.refresh()
    again, _ = read_notices(store, cursor)
    assert [notice.key for notice in again] == [notice.key for notice in first]
    assert [notice.resolved for notice in again] == [True, False, False]


def test_a_new_listener_hears_nothing_of_the_past(store, monkeypatch):
    monkeypatch.setenv("TASKWEB_STALE_MINUTES", "0")
    plan(store, a="", b="a", c="", d="", e="d")
    fail(store, 1)
    store.claim_task(3)
    store.report_runner(RUNNER | {"state": "paused", "cause": "failures", "why": "Quota."})
    listener = Listener(store)
    fail(store, 4)
    assert listener.news() == [("Failed", "4"), ("Stuck", "5")]
    assert listener.news() == []


def test_each_silence_is_told_once_even_if_a_restart_grants_more_time(
    store, kind, tmp_path, monkeypatch
):
    clock = WallClock(tmp_path / "clock", monkeypatch)
    if kind == "postgresql":
        clock.also_in(type(store.engine.backend))
    plan(store, a="")
    listener = Listener(store)
    stale_at = store.claim_task(1).started_at + 30 * 60_000
    assert (listener.news(), listener.cursor.next_stale_at) == ([], stale_at)
    monkeypatch.setenv("TASKWEB_STALE_MINUTES", "0")
    assert (listener.news(), listener.cursor.next_stale_at) == ([("Stale", "1")], None)
    assert listener.news() == []

    monkeypatch.setenv("TASKWEB_STALE_MINUTES", "30")
    assert listener.news() == []
    monkeypatch.setenv("TASKWEB_STALE_MINUTES", "0")
    assert listener.news() == []

    clock.jump(1)
    store.heartbeat(1)
    assert listener.news() == [("Stale", "1")]


def test_a_plan_ends_once_for_each_time_that_it_goes_on(store):
    plan(store, a="", b="")
    listener = Listener(store)
    finish(store, 1)
    assert listener.news() == []
    store.abandon_task(2)
    assert [(n.kind, n.text) for n in listener.read()] == [
        ("finished", "1 completed, 1 abandoned.")
    ]
    store.update_task(1, subject="Renamed")
    assert listener.news() == []
    finish(store, store.create_task("One more").id)
    assert listener.news() == [("Finished", None)]


def test_undoing_and_importing_are_no_news(store):
    listener = Listener(store)
    store.import_tasks("- [x] Done long ago\n", format="markdown")
    assert listener.news() == []
    fail(store, store.create_task("Flaky").id)
    assert listener.news() == [("Failed", "2")]
    store.retry_task(2)
    store.undo()
    assert (store.get_task(2).status, listener.news()) == ("failed", [])


def test_a_pause_is_told_once(store):
    listener = Listener(store)
    assert listener.news() == []
    paused = RUNNER | {"state": "paused", "cause": "failures", "why": "Three tasks failed."}
    store.report_runner(paused)
    store.report_runner(paused)
    [notice] = listener.read()
    assert (notice.kind, notice.resolved) == ("paused", False)
    assert notice.text == "Three tasks failed. It is alice's run on build."
    assert listener.news() == []


def test_a_reader_that_is_behind_the_cursor_leaves_it_alone(store, other):
    plan(store, a="")
    behind = Listener(other)
    behind.read()
    ahead = Listener(store)
    fail(store, 1)
    assert ahead.news() == [("Failed", "1")]
    assert read_notices(other, ahead.cursor) == ([], ahead.cursor)


def test_a_store_that_is_made_anew_is_read_from_its_start(store, fresh_store):
    listener = Listener(store)
    for number in range(3):
        store.create_task(f"Old {number}")
    listener.read()
    with fresh_store() as opener:
        listener.store = new = opener("alice")
        for subject in ("First", "Second"):
            fail(new, new.create_task(subject).id)
        assert listener.news() == [("Failed", "1"), ("Failed", "2")]


def test_what_history_has_dropped_is_told_if_it_still_holds(store, monkeypatch):
    monkeypatch.setenv("TASKWEB_HISTORY_MB", "0.001")
    plan(store, a="", b="")
    listener = Listener(store)
    listener.read()
    fail(store, 1)
    failed_at = store.get_summary().position
    while store.get_history(limit=1).begins <= failed_at:
        store.update_task(2, description=f"{time.time_ns()}" * 200)
    assert listener.news() == [("Failed", "1")]
    assert listener.news() == []


@pytest.mark.parametrize("markers", [True, False])
def test_a_list_that_another_program_finishes_and_clears(kind, tmp_path, markers):
    files = [write_claude_task(tmp_path / "list", number) for number in (1, 2)]
    if markers:
        (tmp_path / "list/.lock").touch()
        (tmp_path / "list/.highwatermark").write_text("2")
    with graphstore.open(tmp_path / "list") as store:
        store.doctor(fix=True)
        listener = Listener(store)
        for number in (1, 2):
            write_claude_task(tmp_path / "list", number, status="completed")
        store.doctor(fix=True)
        assert listener.news() == [("Finished", None)]
        for file in files:
            file.unlink()
        store.doctor(fix=True)
        assert store.get_graph().counts.cleared == 2
        assert listener.news() == []
