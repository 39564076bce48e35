"""Runners' records, and what people ask of runners, on every kind of store."""

import threading

import pytest

from graphstore.live import run_changes
from graphstore.records import runners
from tests.support.attempts import Run, entry, record
from tests.support.server import PATIENCE, wait_for
from tests.support.stores import LOCAL, refused


def test_a_runner_is_listed_until_it_ends(store, other):
    store.report_runner(record("one"))
    store.report_runner(record("two", started_at=2))
    listed = other.list_runners().runners
    assert [(found.id, found.agent) for found in listed] == [
        ("one", store.agent),
        ("two", store.agent),
    ]
    with refused("task_owner_mismatch"):
        other.report_runner(record("one"))
    store.report_runner(record("one"), ended=True)
    assert [found.id for found in other.list_runners().runners] == ["two"]


@pytest.mark.parametrize("kind", LOCAL)
def test_a_silent_runner_is_dropped_and_later_forgotten(store, monkeypatch):
    store.report_runner(record("dead"))
    store.control_runner("dead", "pause")
    monkeypatch.setattr(runners, "SILENT_MS", 50)
    wait_for(lambda: not store.list_runners().runners)
    with refused("task_invalid_state", "no runner dead"):
        store.control_runner("dead", "resume")
    monkeypatch.setattr(runners, "FORGOTTEN_MS", 10)
    store.report_runner(record("next"))
    assert store.engine.backend.blobs.names(runners.FOLDER) == ["runners/next.json"]


def test_instructions_arrive_once_and_in_order_and_leave_no_history(store, other):
    run = Run(store, runner="one")
    own, position = record(jobs=[run.job(takes_messages=True)]), store.get_graph().position
    store.report_runner(own)
    pause, say = {"runner": "one", "action": "pause"}, {"task_id": run.id, "text": "Hello"}
    first = other.call("control_runner", pause, key="a")
    other.control_runner("one", "resume")
    assert other.call("control_runner", pause, key="a") == first
    assert other.call("send_message", say, key="b") == other.call("send_message", say, key="b")
    with refused("task_conflict"):
        other.call("send_message", say | {"text": "Another"}, key="b")

    heard = store.report_runner(own)
    assert [one.action for one in heard.instructions] == ["pause", "resume", "message"]
    assert {one.by for one in heard.instructions} == {other.agent}
    assert store.report_runner(own, heard.offset).instructions == []
    assert store.get_graph().position == position


def test_what_a_runner_cannot_do_is_refused(store):
    run = Run(store, runner="one")
    spent = {"state": "paused", "cause": "budget", "why": "The budget is spent."}
    store.report_runner(record(jobs=[run.job()], **spent))
    with refused("invalid_arguments", "started with a job count of 2"):
        store.control_runner("one", "jobs", 3)
    with refused("invalid_arguments", "Give `jobs`"):
        store.control_runner("one", "jobs")
    with refused("invalid_arguments"):
        store.control_runner("../one", "pause")
    with refused("invalid_arguments"):
        store.report_runner(record("../one"))
    with refused("task_invalid_state", "budget is spent"):
        store.control_runner("one", "resume")
    with refused("task_invalid_state", "reads messages"):
        store.send_message(run.id, "Hello")
    store.finish_run(**run.own, outcome="completed")
    with refused("task_invalid_state", "no agent at work"):
        store.send_message(run.id, "Hello")


def test_only_a_person_instructs_a_runner(store):
    run = Run(store, runner="one")
    store.report_runner(record(jobs=[run.job(takes_messages=True)]))
    store.is_person = False
    with refused("forbidden"):
        store.control_runner("one", "pause")
    with refused("forbidden"):
        store.send_message(run.id, "Hello")


def test_each_pause_is_kept_after_its_runner_has_gone(store):
    paused = record(state="paused", cause="failures", why="3 tasks in a row got nowhere.")
    for own in (record(), paused, paused, record(), record(state="finishing", cause="person")):
        store.report_runner(own)
    first = store.list_run_pauses()
    store.report_runner(record(state="finishing", cause="budget", why="Spent."), ended=True)

    assert [(one.cause, one.why) for one in first.pauses] == [("failures", paused["why"])]
    assert [one.cause for one in store.list_run_pauses(first.offset).pauses] == ["budget"]


@pytest.mark.parametrize("kind", ["taskweb", "postgresql"])
def test_reports_take_no_lock_and_are_heard_without_waking_the_graphs_watch(store, other):
    run, heard, woken = Run(store), threading.Event(), []
    run.add(entry("1"))
    store.report_runner(record())

    def notify(changes):
        if changes.of_task(run.id) and not changes.of_task("999"):
            heard.set()

    backend = other.engine.backend
    with run_changes.watch(other.engine, notify), backend.lock("someone", PATIENCE):
        with backend.watch(lambda: woken.append(1)):
            wait_for(lambda: woken)  # It wakes once, when it is in place.
            wait_for(lambda: run.add(entry("1", text="x")) or heard.is_set())
            woken.clear()
            for number in range(5):
                heard.clear()
                store.report_runner(record(started_at=number))
                run.add(entry("1", text="x"))
                assert heard.wait(PATIENCE)
        assert not woken
