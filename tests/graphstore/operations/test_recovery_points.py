"""Which recovery points are kept, and which of them is the latest."""

from collections import Counter

from tests.support.stores import plan


def test_automatic_points_never_evict_one_that_a_person_took(store):
    (a,) = plan(store, a="")
    mine = store.snapshot()
    for number in range(12):
        store.update_task(a, subject=str(number))
        store.restore(mine.name)
    points = store.list_snapshots().snapshots
    assert Counter(point.reason for point in points) == {"restore": 10, "manual": 1}
