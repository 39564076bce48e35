"""Which recovery points are kept, and which of them is the latest."""

from collections import Counter

from tests.support.stores import plan, refused


def test_automatic_points_never_evict_one_that_a_person_took(store):
    (a,) = plan(store, a="")
    mine = store.snapshot()
    for number in range(12):
        store.update_task(a, subject=str(number))
        store.restore(mine.name)
    points = store.list_snapshots().snapshots
    assert Counter(point.reason for point in points) == {"restore": 10, "manual": 1}


def test_latest_means_the_newest_point_however_often_it_is_restored(store):
    with refused("invalid_arguments", "None has been taken yet"):
        store.restore("latest")
    store.snapshot()
    (a,) = plan(store, a="")
    newest = store.snapshot()
    store.delete_task(a)
    first, second = store.restore("latest"), store.restore("latest")
    assert (first.restored, first.added) == (newest, [a])
    assert (second.restored, second.removed) == (newest, [])
