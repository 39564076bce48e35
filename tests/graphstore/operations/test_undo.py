import time

import pytest
from msgspec.structs import replace

from tests.support.stores import LAYOUTS, finish, picture, plan, refused, states


def content(store):
    moving = {"version": 0, "updated_at": None, "lease_expires_at": None}
    return {task_id: replace(task, **moving) for task_id, task in picture(store).items()}


OPERATIONS = {
    "create": lambda store, a, b: store.create_task("c", blocked_by=[a], reports_to=[b]),
    "edit": lambda store, a, b: store.update_task(a, subject="x", note="n", labels=["l"], hold="h"),
    "unlink": lambda store, a, b: store.update_task(b, remove_blocked_by=[a]),
    "delete a blocker": lambda store, a, b: store.delete_task(a),
    "delete a dependant": lambda store, a, b: store.delete_task(b),
    "claim": lambda store, a, b: store.claim_task(a, lease_seconds=600),
    "complete": lambda store, a, b: store.complete_tasks([a, b], claim_first=True),
    "abandon": lambda store, a, b: store.abandon_task(a, reason="no"),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_undo_puts_everything_back_and_can_itself_be_undone(store, opener, name):
    a, b = plan(store, a="", b="a")
    before = content(store)
    OPERATIONS[name](store, a, b)
    after = content(store)
    undone = opener("alice").undo().undone
    assert content(store) == before
    event = store.get_history().changes[-1]
    assert (event.operation, event.undoes) == ("undo", (undone[0].position,))
    store.undo(position=event.position)
    assert content(opener()) == after


def test_undo_goes_a_hundred_deep_across_restarts(store, opener):
    task = store.create_task("0")
    for number in range(1, 101):
        store.update_task(task.id, subject=str(number))
    for remaining in (99, 98, 97):
        opener("alice").undo()
        assert store.get_task(task.id).subject == str(remaining)
    opener("alice").undo(steps=97)
    assert store.get_task(task.id).subject == "0"
    with refused("task_invalid_state", "only 1 left"):
        store.undo(steps=2)


def test_undo_takes_back_only_the_callers_own_work(store, other):
    (a,) = plan(store, a="")
    store.update_task(a, subject="mine", note="mine")
    other.update_task(a, priority=0, note="theirs")
    store.undo()
    task = store.get_task(a)
    assert (task.subject, task.priority, [n.text for n in task.notes]) == ("a", 0, ["theirs"])


def test_undo_is_refused_when_the_field_has_changed_since(store, other):
    (a,) = plan(store, a="")
    store.update_task(a, subject="mine")
    other.update_task(a, subject="theirs")
    with refused("task_conflict", "subject"):
        store.undo()


def test_a_completion_cannot_be_undone_once_a_dependant_has_started(store, other):
    a, b = plan(store, a="", b="a")
    finish(store, a)
    other.claim_task(b)
    with refused("task_conflict", f"task {b} has been started"):
        store.undo()
    other.release_task(b)
    store.undo()
    assert states(other, a, b) == ["ready", "blocked"]


def test_work_that_began_before_a_change_does_not_rest_on_it(store, other):
    a, b = plan(store, a="", b="")
    other.claim_task(b)
    store.update_task(b, add_blocked_by=[a])
    store.delete_task(a)
    other.complete_task(b)
    store.undo()
    assert store.get_task(b).blocked_by == (a,)


def test_a_creation_cannot_be_undone_once_a_task_is_linked_to_it(store, other):
    (a,) = plan(store, a="")
    other.create_task("b", blocked_by=[a])
    with refused("task_conflict", "linked"):
        store.undo()


def test_undo_never_closes_a_cycle(store, other):
    a, b = plan(store, a="", b="a")
    store.update_task(b, remove_blocked_by=[a])
    other.update_task(a, add_blocked_by=[b])
    with refused("task_graph_error"):
        store.undo()


def test_a_named_event_is_undone_once(store, other):
    (a,) = plan(store, a="")
    store.update_task(a, hold="wait")
    other.undo(position=2)
    assert states(store, a) == ["ready"]
    with refused("task_invalid_state", "already undone"):
        store.undo(position=2)


def latest(store):
    return store.get_history().changes[-1]


@pytest.mark.parametrize("taken_over", [False, True])
def test_undoing_someone_elses_claim_needs_force_and_is_recorded(store, other, taken_over):
    (a,) = plan(store, a="")
    if taken_over:
        store.claim_task(a)
    other.claim_task(a, force=taken_over)
    position = latest(store).position
    with refused("task_owner_mismatch", "bob"):
        store.undo(position=position)
    assert store.get_task(a).owner == other.agent
    store.undo(position=position, force=True)
    assert store.get_task(a).owner == (store.agent if taken_over else None)
    assert latest(store).forced


def test_an_undo_overrides_only_the_owners_that_were_named(store, other):
    a, b = plan(store, a="", b="")
    other.run_batch([{"operation": "claim_task", "task_id": task_id} for task_id in (a, b)])
    position = latest(store).position
    for named in ({a: other.agent}, {a: other.agent, b: "someone else"}):
        with refused("task_owner_mismatch"):
            store.undo(position=position, take_from=named)
    store.undo(position=position, take_from={a: other.agent, b: other.agent})
    assert states(store, a, b) == ["ready", "ready"]
    assert latest(store).forced


def test_a_claim_that_was_given_back_is_not_taken_again_without_force(store, other):
    (a,) = plan(store, a="")
    other.claim_task(a)
    store.delete_task(a, force=True)
    store.undo()
    with refused("task_owner_mismatch"):
        store.undo(position=latest(store).position)


def test_undoing_a_lapsed_claim_needs_no_force(store, other):
    (a,) = plan(store, a="")
    other.claim_task(a, lease_seconds=0.0001)
    store.undo(position=2)
    assert states(store, a) == ["ready"]
    assert not latest(store).forced


def test_a_claim_that_ones_own_restore_brought_back_needs_no_force(store, other):
    (a,) = plan(store, a="")
    other.claim_task(a)
    point = store.snapshot()
    other.release_task(a)
    store.restore(point.name)
    store.undo()
    assert states(store, a) == ["ready"]


def test_undoing_an_owners_edit_leaves_its_lease_alone(store, other):
    (a,) = plan(store, a="")
    other.claim_task(a, lease_seconds=600)
    time.sleep(0.002)
    expiry = other.update_task(a, subject="edited").lease_expires_at
    store.undo(position=3)
    time.sleep(0.002)
    task = store.get_task(a)
    assert (task.subject, task.lease_expires_at) == ("a", expiry)
    other.heartbeat(a)
    with refused("task_invalid_state", "heartbeat"):
        store.undo(position=store.get_summary().position)


def test_a_leased_task_can_be_completed_again_after_an_undo(store):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=600)
    store.complete_task(a, "too soon")
    store.undo()
    assert store.complete_task(a, "done").task.status == "completed"


@pytest.mark.parametrize("kind", ["taskweb"])
def test_only_an_administrator_undoes_or_redoes_an_administrators_work(store):
    editor = store.acting_as("ed", administrator=False)
    a, b = plan(store, a="", b="")
    finish(store, a)
    store.archive(task_ids=[a])
    for _ in range(3):
        position = latest(store).position
        with refused("forbidden", "archive"):
            editor.undo(position=position)
        store.acting_as("ada").undo(position=position)
    store.update_task(b, subject="edited")
    for _ in range(2):
        editor.undo(position=latest(store).position)


@pytest.mark.parametrize("kind", ["taskweb"])
@pytest.mark.parametrize("keys", [{"blockedBy": [99]}, {"parent": 99}, {"blocks": [99]}])
def test_a_deleted_task_comes_back_with_its_dangling_reference(store, folder, opener, keys):
    (a,) = plan(store, a="")
    folder.edit(a, **keys)
    opener().delete_task(a)
    opener().undo()
    assert keys.items() <= folder.read(a).items()


@pytest.mark.parametrize("kind", ["taskweb"])
def test_undo_makes_no_new_dangling_edge(store, other):
    a, b = plan(store, a="", b="a")
    store.delete_task(b)
    other.delete_task(a)
    with refused("task_not_found", a):
        store.undo()


@pytest.mark.parametrize("kind", LAYOUTS)
def test_a_completion_is_undone_only_once_its_removed_file_is_back(store, folder, opener):
    a, _ = plan(store, a="", b="")
    finish(store, a)
    folder.file(a).unlink()
    with refused("task_conflict", "file of task .* has been removed"):
        opener().undo()
    store.undo(position=latest(store).position)
    store.undo()
    assert folder.read(a)["status"] == "pending"


def test_an_undone_creation_does_not_free_its_id(store, opener):
    (a,) = plan(store, a="")
    store.undo()
    assert opener().create_task("b").id != a
