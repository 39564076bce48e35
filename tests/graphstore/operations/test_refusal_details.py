"""A refusal's details are enough for an interface to word it in its own way."""

import pytest

from graphstore import TaskError


def refusal_of(call, *arguments, **named):
    with pytest.raises(TaskError) as refusal:
        call(*arguments, **named)
    return refusal.value


def test_a_bad_argument_is_named_with_its_limit(store):
    details = refusal_of(store.create_task, "x" * 1001).details
    assert details == {"argument": "subject", "max_length": 1000}


def test_an_edge_between_a_task_and_its_ancestor_is_refused_by_name(store):
    epic = store.create_task("Epic").id
    step = store.create_task("Step", parent=store.create_task("Story", parent=epic).id).id
    for dependant, blocker in [(epic, step), (step, epic)]:
        refusal = refusal_of(store.update_task, dependant, add_blocked_by=[blocker])
        assert f"Task {step} “Step” is part of task {epic} “Epic”" in refusal.message
        assert (refusal.details["ancestor"], refusal.details["descendant"]) == (epic, step)


def test_an_undo_names_every_owner_that_force_would_override(store, other):
    ids = [store.create_task(subject).id for subject in "ab"]
    claiming = [{"operation": "claim_task", "task_id": task_id} for task_id in ids]
    done = other.send("run_batch", {"steps": claiming})
    owners = refusal_of(store.undo, position=done.position).details["owners"]
    assert owners == {task.id: task.owner for task in done.result.tasks}


def test_a_question_with_choices_has_not_changed_by_being_stored(store, other):
    task = other.claim_task(store.create_task("Design").id).id
    asked = other.send("ask_question", {"task_id": task, "text": "Which?", "choices": ["This"]})
    store.undo(position=asked.position)
    assert store.get_task(task).request is None
