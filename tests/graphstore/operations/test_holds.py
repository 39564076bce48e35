"""A task that is said to be held is held."""

import pytest

from graphstore import TaskError


def code_of(call, *arguments, **named):
    with pytest.raises(TaskError) as refusal:
        call(*arguments, **named)
    return refusal.value.code


def test_holding_a_running_task_takes_it_back_from_its_agent(store, other):
    task = store.create_task("Deploy").id
    other.claim_task(task)
    assert code_of(store.update_task, task, hold="Freeze") == "task_invalid_state"
    assert code_of(store.hold_task, task, "Freeze") == "task_owner_mismatch"
    held = store.hold_task(task, "Freeze", force=True)
    assert (held.state, held.owner, held.hold) == ("held", None, "Freeze")
    assert code_of(other.heartbeat, task) == "task_invalid_state"


def test_a_held_failure_is_kept_for_the_next_attempt(store):
    task = store.create_task("Deploy").id
    store.claim_task(task)
    store.fail_task(task, "No disk")
    assert code_of(store.update_task, task, hold="Freeze") == "task_invalid_state"
    held = store.hold_task(task, "Freeze")
    assert (held.state, held.failure) == ("held", "No disk")


def test_a_finished_task_cannot_be_held(store):
    task = store.create_task("Deploy").id
    store.complete_task(task, claim_first=True)
    assert code_of(store.hold_task, task, "Freeze") == "task_invalid_state"
    assert code_of(store.update_task, task, hold="Freeze") == "task_invalid_state"


def test_an_agent_may_set_a_hold_before_it_lets_go(store):
    task = store.create_task("Deploy").id
    store.claim_task(task)
    assert "still in progress" in store.update_task(task, hold="Freeze").notice
    assert store.release_task(task).state == "held"


def test_holding_a_parent_names_the_subtasks_that_carry_on(store, other):
    parent = store.create_task("Release").id
    child = other.claim_task(store.create_task("Build", parent=parent).id).id
    assert store.hold_task(parent, "Freeze").notice.endswith(f"carry on: {child}.")
