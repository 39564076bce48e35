"""What the archive keeps for the tasks around it."""

from itertools import permutations

import pytest

from tests.support.stores import finish, plan


def inputs(task):
    return [(given.subject, given.result) for given in task.inputs]


def test_tasks_that_come_and_go_one_by_one_in_any_order_keep_their_edge(store):
    a, b = plan(store, a="", b="a")
    finish(store, a, b)
    for going in permutations((a, b)):
        for coming in permutations((a, b)):
            for task_id in going:
                store.archive(task_ids=[task_id])
            for task_id in coming:
                store.unarchive([task_id])
            assert store.get_task(b).blocked_by == (a,)


def test_an_edge_that_was_removed_between_two_stays_in_the_archive_is_not_revived(store):
    a, b = plan(store, a="", b="a")
    finish(store, a, b)
    store.archive(days=0)
    store.unarchive([a, b])
    store.update_task(b, remove_blocked_by=[a])
    store.archive(task_ids=[b])
    store.unarchive([b])
    assert store.get_task(b).blocked_by == ()


def test_undo_leaves_a_task_in_the_archive_as_it_was_there(store):
    (a,) = plan(store, a="")
    finish(store, a)
    store.archive(days=0)
    store.unarchive([a])
    store.update_task(a, subject="Renamed")
    store.archive(days=0)
    store.undo(3)
    assert (store.get_task(a).archived, store.get_task(a).subject) == (True, "a")


@pytest.mark.parametrize("parent_first", [True, False])
def test_a_child_that_was_archived_by_itself_finds_its_parent(store, parent_first):
    (parent,) = plan(store, parent="")
    child = store.create_task("child", parent=parent).id
    finish(store, child, parent)
    store.archive(task_ids=[child])
    store.archive(task_ids=[parent])
    if parent_first:
        store.unarchive([parent])
    store.unarchive([child])
    assert store.get_task(child).parent == parent


def test_a_claim_has_the_results_of_archived_blockers_and_children(store, other):
    design, unrelated, epic = plan(store, design="", unrelated="", epic="design")
    part = store.create_task("part", parent=epic).id
    for task_id in (design, unrelated):
        store.complete_task(task_id, "Use UUIDs", claim_first=True)
    store.archive(days=0)
    assert inputs(other.claim_task(part)) == [("design", "Use UUIDs")]
    other.complete_task(part, "Built")
    store.archive(days=0)
    assert sorted(inputs(other.claim_task(epic))) == [("design", "Use UUIDs"), ("part", "Built")]


def test_a_claim_has_no_result_of_a_task_that_it_no_longer_waits_for(store):
    a, b = plan(store, a="", b="a")
    store.complete_task(a, "Old news", claim_first=True)
    store.archive(days=0)
    store.unarchive([a])
    store.update_task(b, remove_blocked_by=[a])
    for _ in range(2):
        assert inputs(store.claim_task(b)) == []
        store.release_task(b)
        store.archive(days=0)
