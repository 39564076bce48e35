"""A permission request: the claim stays, a person picks a choice, and it ends with the attempt."""

import pytest

from graphstore.display.events import describe
from graphstore.task import Decision
from tests.support.server import wait_for
from tests.support.stores import ids, plan, refused

TEXT = "Run: make deploy"


@pytest.fixture
def person(opener):
    return opener("bob")


def ask(store, lease=60):
    """A runner takes a new task, and its agent asks."""
    (task_id,) = plan(store, a="")
    claim = store.start_run(lease).task.claim
    store.ask_permission(task_id, TEXT, claim)
    return task_id, claim


def test_the_agent_keeps_its_claim_and_hears_the_choice(store, person):
    a, claim = ask(store)
    task, counts = person.get_task(a), person.get_summary().counts
    assert (task.status, task.look, task.owner) == ("in_progress", "permission", store.agent)
    assert task.request.choices == ("Allow once", "Allow for the run", "Refuse")
    assert (counts.permissions, counts.in_progress, counts.questions) == (1, 0, 0)
    assert ids(person.list_tasks("requests").tasks) == [a]
    [cause] = store.explain_task(store.create_task("Later", blocked_by=[a]).id).root_causes
    assert cause.message.endswith("Waits for a permission from a person.")
    assert store.read_permission(a, claim).waiting
    with refused("task_owner_mismatch", "own request"):
        store.answer_request(a, "Allow once")
    with refused("invalid_arguments", "one of"):
        person.answer_request(a, "yes")
    with refused("task_invalid_state", "still with"):
        person.approve_work(a)

    assert person.answer_request(a, "allow once").look == "in_progress"
    state = store.read_permission(a, claim)
    assert (state.waiting, state.decision) == (False, Decision("Allow once", person.agent))
    event = max(person.get_history(a).changes, key=lambda event: event.position)
    assert describe(event.changes[0], event) == ("answered", f"Allow once: {TEXT}")
    with refused("task_invalid_state", "acts on a permission at once"):
        person.undo()

    store.ask_permission(a, "Run: make clean", claim)
    store.withdraw_permission(a, claim)
    state = store.read_permission(a, claim)
    assert (state.waiting, state.decision) == (False, None)


@pytest.mark.parametrize(
    ("end", "state"),
    [
        (lambda store, a, claim: store.finish_run(a, 1, claim, "failed"), "failed"),
        (lambda store, a, claim: store.finish_run(a, 1, claim, "completed"), "completed"),
        (lambda store, a, claim: store.stop_run(a), "aborted"),
        (lambda store, a, claim: store.release_task(a, claim), "ready"),
        (lambda store, a, claim: store.hold_task(a, "Later", claim), "held"),
    ],
)
def test_it_ends_with_its_attempt(store, end, state):
    a, claim = ask(store)
    end(store, a, claim)
    assert (store.get_task(a).look, store.get_summary().counts.permissions) == (state, 0)


def test_it_lapses_with_the_lease_of_a_runner_that_was_killed(store, person):
    a, _ = ask(store, lease=0.2)
    wait_for(lambda: person.get_task(a).look == "stale")
    counts = person.get_summary().counts
    assert (counts.permissions, counts.in_progress, counts.stale) == (0, 1, 1)
    assert person.list_tasks("requests").tasks == []
    with refused("task_invalid_state", "no open question or permission"):
        person.answer_request(a, "Allow once")
    assert person.start_run(60).attempt == 2
    assert person.get_task(a).look == "in_progress"


def test_only_a_runner_asks(store):
    (a,) = plan(store, a="")
    with refused("task_invalid_state", "not held by a runner"):
        store.ask_permission(a, TEXT, store.claim_task(a).claim)
