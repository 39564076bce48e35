"""Each of the soak's checks finds the fault that it is there for."""

import json

import pytest

import graphstore
from benchmarks import soak_checks as checks
from benchmarks.soak_actors import Write


@pytest.fixture
def tasks(tmp_path):
    return graphstore.init(tmp_path / "project")


@pytest.fixture
def agent(tasks):
    with graphstore.open(tasks, agent="remote-1") as store:
        store.create_task("Work")
        store.claim_task("1")
        yield store


@pytest.fixture
def person(tasks):
    with graphstore.open(tasks, agent="person") as store:
        yield store


def events(store):
    return store.get_history(partial=True).changes


def test_a_write_that_is_not_on_the_disk_is_lost(tasks, agent):
    path = tasks / "task_1.json"
    before = json.loads(path.read_text())
    write = Write("update_task", "1", agent.update_task("1", note="Mine").version, "Mine")
    history = events(agent)
    assert checks.losses(tasks, history, [write]) == []
    assert "history lacks" in checks.losses(tasks, history[:-1], [write])[0]
    path.write_text(json.dumps(before | {"version": write.version}))
    assert "lacks the note" in checks.losses(tasks, history, [write])[0]
    path.write_text(json.dumps(before))
    assert "is older" in checks.losses(tasks, history, [write])[0]
    path.unlink()
    assert checks.losses(tasks, history, [write]) == ["task 1 has no file"]


def test_a_task_that_is_back_or_completed_twice_is_a_fault(tasks, agent):
    write = Write("complete_task", "1", agent.complete_task("1").task.version)
    assert checks.losses(tasks, events(agent), [write, write]) == ["task 1 was completed twice"]
    agent.delete_task("1")
    agent.undo()
    faults = checks.losses(tasks, events(agent), [Write("delete_task", "1", 0)])
    assert faults == ["task 1 is back after delete_task"]


def test_a_claim_may_be_taken_only_from_an_agent_that_is_dead_or_cut_off(agent, person):
    person.release_task("1", force=True)
    history = events(person)
    for killed_at in ({}, {"remote-1": history[-1].time + 1}):
        [fault] = checks.taken_claims(history, killed_at)
        assert fault.startswith("remote-1 was alive when person made its task 1 pending")
    assert checks.taken_claims(history, {"remote-1": history[-1].time}) == []


@pytest.mark.parametrize(("ending", "faults"), [("complete_task", 0), ("fail_task", 1)])
def test_a_live_agent_does_not_give_up_its_claim(agent, ending, faults):
    agent.call(ending, {"task_id": "1"} | ({"reason": "Lost"} if faults else {}))
    assert len(checks.taken_claims(events(agent), {})) == faults


def test_work_that_no_person_approved_is_a_fault(agent, person):
    agent.ask_question("1", "May I?")
    person.answer_request("1", "Yes")
    agent.claim_task("1")
    agent.complete_task("1")
    assert len(checks.skipped_requests(events(agent))) == 1
