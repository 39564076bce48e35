"""The inbox's order, and what counts as having happened since a time."""

import time

from hypothesis import given
from hypothesis import strategies as st

from graphstore.graph import walks
from graphstore.records.usage import Spend
from tests.support.requests import ask, start
from tests.support.server import wait_for


def subjects(sample):
    return [task.subject for task in sample.tasks]


def next_moment(store):
    """A time that is after all that has happened, and before all that will."""
    latest = max(store.get_history().changes[-1].time, time.time_ns() // 10**6)
    wait_for(lambda: time.time() * 1000 > latest + 20)  # A file's time may lag by a tick.
    return latest + 1


def test_what_holds_up_the_most_comes_first_and_what_is_stuck_behind_it_last(store):
    after, made = {"c": "b", "e": "d", "f": "e", "g": "e", "h": "fg"}, {}
    for name in "abcdefghijk":
        blockers = [made[other] for other in after.get(name, "")]
        made[name] = store.create_task(name, blocked_by=blockers, priority=int(name not in "fi")).id
    ask(store, made["a"], "Long? " * 100)
    ask(store, made["b"], "Which?")
    for name in "dj":
        store.claim_task(made[name])
    store.fail_task(made["d"], "Broke")
    store.hold_task(made["i"], "Legal")

    status = store.get_status()

    listed = [(item.task.subject, item.holds_up, item.knock_on) for item in status.inbox.items]
    assert listed[:4] == [("d", 4, False), ("b", 1, False), ("i", 0, False), ("a", 0, False)]
    assert listed[4:] == [("e", 3, True), ("f", 1, True), ("g", 1, True), ("h", 0, True)]
    assert status.inbox.items[3].task.request == store.get_task(made["a"]).request
    assert subjects(status.running) == ["j"]
    bottlenecks = {one.subject: one.holds_up for one in store.get_plan().bottlenecks}
    assert bottlenecks == {"d": 4, "b": 1}
    short = store.get_status(limit=1).inbox
    assert (short.items, short.total) == (status.inbox.items[:1], 8)


def test_only_what_ended_since_then_is_listed(store):
    a, b, c, d, e = (store.claim_task(store.create_task(name).id).id for name in "abcde")
    store.complete_task(a)
    store.fail_task(b, "Old")
    since = next_moment(store)
    for task_id in (a, b):
        store.update_task(task_id, note="This makes neither of them new.")
    store.complete_task(c)
    next_moment(store)
    store.complete_task(d)
    store.fail_task(e, "New")

    status = store.get_status(since=since)

    assert (subjects(status.completed), subjects(status.failed)) == (["d", "c"], ["e"])
    assert (store.get_status().completed.total, store.get_status().failed.total) == (3, 2)
    events = store.get_history(since_time=since).changes
    assert [event.changes[0].id for event in events] == [a, b, c, d, e]


def test_a_cost_that_nobody_reported_is_not_zero(store):
    totals = []
    for usage in ({}, {"cost_usd": 1.5}):
        start(store, store.create_task("Task").id, **usage)
        totals.append(store.get_status().cost)
    assert totals == [Spend(None, None, 1, 1), Spend(1.5, None, 2, 1)]
    assert store.get_status(since=next_moment(store)).cost.attempts == 0


NODES = st.sampled_from("abcdefgh")


@given(st.dictionaries(NODES, st.lists(NODES, max_size=3)), st.sets(NODES))
def test_counting_for_many_tasks_at_once_agrees_with_a_walk_from_each(edges, starts):
    def step(node):
        return edges.get(node, [])

    assert walks.count_beyond(starts, step) == {s: len(walks.beyond(s, step)) for s in starts}
