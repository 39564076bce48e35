import os
from pathlib import Path

import graphstore
from tests.support.stores import finish, ids, plan, refused, states


def reasons(store):
    return [point.reason for point in store.list_snapshots().snapshots]


def test_a_restore_puts_every_task_back_and_can_be_undone(store, opener):
    a, b, c = plan(store, a="", b="a", c="b")
    point = store.snapshot()
    finish(store, a)
    store.delete_task(b)
    d = store.create_task("d", blocked_by=[a]).id
    restored = opener("alice").restore(point.name)
    assert (point.tasks, restored.added, restored.removed) == (3, [b], [d])
    assert states(opener(), a, b, c) == ["ready", "blocked", "blocked"]
    assert reasons(store) == ["restore", "manual"]
    assert store.doctor().problems == []
    store.undo()
    assert states(store, a, c, d) == ["completed", "ready", "ready"]


def test_a_restore_changes_a_claimed_task_only_with_force(store, other):
    (a,) = plan(store, a="")
    point = store.snapshot()
    other.claim_task(a)
    with refused("task_conflict", "force"):
        store.restore(point.name)
    assert reasons(store) == ["manual"]
    store.restore(point.name, force=True)
    assert states(other, a) == ["ready"]


def test_a_restore_leaves_alone_a_claim_that_only_sent_heartbeats(store, other):
    a, b = plan(store, a="", b="")
    other.claim_task(a, lease_seconds=600)
    point = store.snapshot()
    store.delete_task(b)
    beat = other.heartbeat(a)
    assert store.restore(point.name).changed == []
    assert store.get_task(a).lease_expires_at == beat.lease_expires_at


def test_the_last_ten_points_are_kept(store):
    names = [store.snapshot().name for _ in range(12)]
    assert [point.name for point in store.list_snapshots().snapshots] == names[:1:-1]
    with refused("invalid_arguments", "Choose one of 12, 11"):
        store.restore(names[0])


def test_a_daily_point_is_not_taken_twice_in_a_day(store):
    plan(store, a="")
    point = store.snapshot(daily=True)
    plan(store, b="")
    assert store.snapshot(daily=True) == point


def test_archived_tasks_can_be_read_and_brought_back(store, opener):
    a, b, c = plan(store, a="", b="a", c="b")
    finish(store, a, b)
    assert store.archive(days=1).tasks == []
    assert set(ids(store.archive(days=0).tasks)) == {a, b}
    fresh = opener()
    page = fresh.list_tasks()
    assert (ids(page.tasks), page.tasks[0].state, page.problems) == ([c], "ready", [])
    assert (fresh.get_task(b).archived, fresh.get_task(b).blocked_by) == (True, (a,))
    assert (fresh.list_archived().total, reasons(fresh)) == (2, ["archive"])
    assert fresh.create_task("d").id not in (a, b)
    fresh.unarchive([b])
    assert (store.get_task(b).blocked_by, store.get_task(c).blocked_by) == ((), (b,))
    fresh.unarchive([a])
    assert (store.get_task(b).blocked_by, store.list_archived().total) == ((a,), 0)


def test_a_task_that_others_need_stays_out_of_the_archive(store):
    dropped, _, parent = plan(store, dropped="", waiting="dropped", parent="")
    store.create_task("child", parent=parent)
    store.abandon_task(dropped)
    store.abandon_task(parent)
    assert store.archive(days=0).tasks == []
    with refused("task_invalid_state", "still need it"):
        store.archive(task_ids=[dropped])
    with refused("task_not_found", "not in the archive"):
        store.unarchive([dropped])


def archived(store):
    return ids(store.list_archived().tasks)


def test_a_task_deleted_after_its_return_is_no_longer_archived(store, other):
    (a,) = plan(store, a="")
    finish(store, a)
    store.archive(days=0)
    store.unarchive([a])
    store.delete_task(a)
    assert archived(other) == []
    with refused("task_not_found"):
        other.get_task(a)
    store.undo()
    store.undo()
    assert archived(other) == [a]


def test_a_task_whose_archiving_and_creation_are_undone_is_not_archived(store):
    (a,) = plan(store, a="")
    finish(store, a)
    store.archive(days=0)
    store.undo()
    store.undo(2)
    assert (store.list_tasks().total, archived(store)) == (0, [])


def delete_and_restore_beside_an_archive(store):
    a, b = plan(store, a="", b="")
    finish(store, a, b)
    store.archive(task_ids=[a, b])
    store.unarchive([a])
    point = store.snapshot()
    store.delete_task(a)
    store.restore(point.name)
    return a, b


def test_a_task_that_was_deleted_and_restored_can_be_archived(store):
    a, b = delete_and_restore_beside_an_archive(store)
    store.archive(days=0)
    assert set(archived(store)) == {a, b}


def test_what_the_archive_holds_is_on_disk_before_its_tasks_go(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    with graphstore.open(graphstore.init(tmp_path)) as store:
        delete_and_restore_beside_an_archive(store)
        folder = Path(store.location, ".archive")
        before = {path: path.read_bytes() for path in folder.iterdir()}
        synced.clear()
        store.archive(days=0)
    written = [path for path in folder.iterdir() if path.read_bytes() != before.get(path)]
    assert len(written) == 2
    assert {path.stat().st_ino for path in written} <= synced
