"""The words for an event, and which events are undone."""

import pytest

import graphstore
from graphstore.display.events import describe
from graphstore.history import undone_positions


@pytest.fixture
def store(tmp_path):
    with graphstore.open(graphstore.init(tmp_path), agent="ada") as store:
        store.create_tasks([{"subject": "Design"}, {"subject": "Build"}])
        yield store


def latest(store):
    [event] = store.get_history(task_id=2, limit=1, partial=True).changes
    return describe(event.changes[0], event)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"priority": 0}, ("edited", "priority 2 → 0")),
        ({"labels": ["api", "ui"]}, ("edited", "labels none → api, ui")),
        ({"add_blocked_by": [1]}, ("rewired", "waits for #1")),
        ({"hold": "Legal", "phase": "beta"}, ("held", "Legal, phase beta")),
        ({"note": "x" * 500}, ("left a note on", "x" * 139 + "…")),
    ],
)
def test_an_edit_is_described_in_full(store, arguments, words):
    store.update_task(2, **arguments)
    assert latest(store) == words


def test_each_step_of_the_work_has_its_verb(store):
    bob = store.acting_as("bob")
    answer = "note Question from bob: Which?\n\nAnswer: This"
    steps = [
        (lambda: bob.claim_task(2), ("claimed", "")),
        (lambda: bob.ask_question(2, "Which?"), ("asked about", "Which?")),
        (
            lambda: store.answer_request(2, "This"),
            ("answered", answer),
        ),
        (lambda: bob.claim_task(2), ("claimed", "")),
        (lambda: bob.fail_task(2, "No bricks"), ("failed", "No bricks")),
        (lambda: store.retry_task(2), ("reopened", "owner bob → none")),
        (lambda: store.delete_task(2), ("removed", "")),
        (store.undo, ("undid a change to", "created")),
    ]
    for step, words in steps:
        step()
        assert latest(store) == words


def test_undoing_an_undo_lets_the_first_event_stand_again(store):
    def undone():
        return undone_positions(reversed(store.get_history().changes))

    _, edit = store.send("update_task", {"task_id": 2, "priority": 0})
    _, undo = store.send("undo", {"position": edit})
    assert undone() == {edit}
    store.undo(position=undo)
    assert undone() == {undo}


def test_a_moment_is_worded_as_a_date(store):
    store.update_task(2, not_before="2040-06-15T12:00Z")
    assert latest(store).detail.startswith("not before 2040-06-1")


def test_a_runners_steps_never_show_the_bare_name_of_its_work(store):
    started = store.start_run(lease_seconds=600, among=[2], worktrees=True)
    attempt = {"task_id": 2, "attempt": 1, "claim": started.task.claim}
    assert latest(store) == ("claimed", "")
    store.record_work(**attempt, place="/a/worktree", commit="a" * 40)
    assert latest(store) == ("recorded work on", "")
    store.record_work(**attempt, place=None)
    assert latest(store) == ("cleared the work on", "")
