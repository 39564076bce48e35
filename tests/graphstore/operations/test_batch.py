"""A change to many tasks is one commit."""

import pytest

from graphstore import TaskError


def create(store, count):
    return [task.id for task in store.create_tasks([{"subject": "Task"}] * count).tasks]


def steps(operation, ids, **arguments):
    return [{"operation": operation, "task_id": i, "arguments": arguments} for i in ids]


def states(store):
    return [task.state for task in store.list_tasks().tasks]


def test_a_batch_is_one_event_that_happens_once_and_is_undone_as_one(store):
    ids = create(store, 3)
    batch = {"steps": steps("hold_task", ids, reason="Legal")}
    first, again = (store.send("run_batch", batch, key="once") for _ in range(2))
    assert first == again
    assert [(task.id, task.state) for task in first.result.tasks] == [(i, "held") for i in ids]
    event = store.get_history().changes[-1]
    assert (event.position, event.operation, len(event.changes)) == (first.position, "hold_task", 3)
    store.undo(position=first.position)
    assert states(store) == ["ready"] * 3


def test_one_refused_step_leaves_every_task_as_it_was(store):
    a, b = create(store, 2)
    position = store.get_summary().position
    with pytest.raises(TaskError) as refusal:
        store.run_batch([*steps("delete_task", [a]), *steps("retry_task", [b])])
    assert refusal.value.details["task_id"] == b
    assert (states(store), store.get_summary().position) == (["ready"] * 2, position)


def test_an_undo_that_later_work_forbids_takes_back_no_part(store, other):
    ids = create(store, 3)
    done = store.send("run_batch", {"steps": steps("update_task", ids, priority=0)})
    other.update_task(ids[1], priority=4)
    with pytest.raises(TaskError, match="cannot be undone"):
        store.undo(position=done.position)
    assert [store.get_task(i).priority for i in ids] == [0, 4, 0]


def test_only_the_owners_that_a_refusal_named_are_overridden(store, other):
    a, b, c = ids = create(store, 3)
    other.claim_task(a)
    other.acting_as("carol").claim_task(b, lease_seconds=600)
    completing = steps("complete_task", ids, claim_first=True)
    with pytest.raises(TaskError) as refusal:
        store.run_batch(completing)
    named = refusal.value.details["owners"]
    assert named == {i: store.get_task(i).owner for i in (a, b)}

    other.claim_task(c)
    with pytest.raises(TaskError) as refusal:
        store.run_batch(completing, take_from=named)
    assert states(store) == ["in_progress"] * 3

    store.run_batch(completing, take_from=refusal.value.details["owners"])
    assert states(store) == ["completed"] * 3
    assert store.get_history().changes[-1].forced


def test_steps_may_differ_and_name_what_has_built_on_a_reopened_task(store):
    [a] = create(store, 1)
    b, c = (store.create_task("Next", blocked_by=[a]).id for _ in range(2))
    store.complete_task(a, claim_first=True)
    store.claim_task(b)
    store.claim_task(c)
    done = store.run_batch([*steps("reopen_task", [a]), *steps("release_task", [b])])
    assert [task.id for task in done.started] == [c]
    assert store.get_history().changes[-1].operation == "run_batch"


@pytest.mark.parametrize("step", [steps("restore", ["1"]), steps("update_task", ["1"], colour=1)])
def test_a_step_is_checked_as_its_own_call_would_be(store, step):
    with pytest.raises(TaskError) as refusal:
        store.run_batch(step)
    assert refusal.value.code == "invalid_arguments"


def test_a_batch_lets_no_model_decide_for_a_person(store, other):
    [a] = create(store, 1)
    other.claim_task(a)
    other.ask_question(a, "Which?")
    store.is_person = False
    with pytest.raises(TaskError) as refusal:
        store.run_batch(steps("answer_request", [a], text="This"))
    assert refusal.value.code == "forbidden"
