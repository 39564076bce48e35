import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.stores import LOCAL, finish, ids, picture, plan, refused, states


def lapse(store, task_id):
    """Claim a task with a lease, and let the lease run out."""
    task = store.claim_task(task_id, lease_seconds=0.001)
    time.sleep(0.005)
    return task


def test_completing_returns_exactly_what_it_made_ready(store, other):
    a, b, c, d, held = plan(store, a="", b="", c="a", d="a b", held="a")
    store.update_task(held, hold="review")
    version = store.get_task(c).version
    store.claim_task(a)
    done = store.complete_task(a, result="see the branch")
    assert (done.task.status, done.task.owner, ids(done.unblocked)) == (
        "completed",
        store.agent,
        [c],
    )
    freed = other.get_task(c)
    assert (freed.state, freed.blocked_by, freed.waiting_on) == ("ready", (a,), ())
    assert freed.version == version
    assert other.get_task(d).waiting_on == (b,)
    assert [(i.id, i.result) for i in other.claim_task(c).inputs] == [(a, "see the branch")]


def test_a_claim_checks_existence_then_status_then_blockers(store, other):
    a, b = plan(store, a="", b="a")
    with refused("task_not_found"):
        store.claim_task("99")
    with refused("task_blocked") as caught:
        store.claim_task(b)
    assert caught.value.details["waiting_on"] == [a]
    store.claim_task(a)
    for rival in (other, store):
        with refused("task_invalid_state", f"held by {store.agent}"):
            rival.claim_task(a)


@pytest.mark.parametrize("name", ["complete_task", "fail_task", "release_task", "heartbeat"])
def test_only_the_owner_acts_on_a_claim(store, opener, name):
    (a,) = plan(store, a="")
    with refused("task_invalid_state", "Claim it first"):
        store.call(name, {"task_id": a})
    opener("agent one").claim_task(a)
    with refused("task_owner_mismatch", "--as '.*agent one'"):
        store.call(name, {"task_id": a})
    opener("agent one").call(name, {"task_id": a})


def test_nothing_takes_a_task_out_of_completed(store):
    (a,) = plan(store, a="")
    finish(store, a)
    for name in ("claim_task", "complete_task", "fail_task", "release_task", "abandon_task"):
        with refused("task_invalid_state"):
            store.call(name, {"task_id": a, "force": True})
    with refused("task_invalid_state"):
        store.retry_task(a)


@pytest.mark.parametrize("status", ["failed", "aborted", "abandoned"])
def test_a_dead_end_leaves_dependants_stuck_until_a_retry(store, opener, status):
    a, b, c = plan(store, a="", b="a", c="b")
    store.claim_task(a)
    if status == "abandoned":
        store.abandon_task(a, reason="why")
    else:
        store.fail_task(a, reason="why", aborted=status == "aborted")
    fresh = opener("bob")
    assert (fresh.get_task(a).status, fresh.get_task(a).reason) == (status, "why")
    assert set(ids(fresh.list_tasks(state="stuck").tasks)) == {b, c}
    assert fresh.claim_next().reason == "stuck"
    retried = fresh.retry_task(a)
    assert (retried.state, retried.owner, retried.reason) == ("ready", None, None)
    assert store.get_summary().counts.stuck == 0


def test_force_acts_on_another_claim_and_history_says_so(store, other):
    (a,) = plan(store, a="")
    other.claim_task(a, lease_seconds=600)
    assert store.release_task(a, force=True).state == "ready"
    event = other.get_history(task_id=a).changes[-1]
    assert (event.actor, event.operation, event.forced) == (store.agent, "release_task", True)


def test_force_does_not_start_a_blocked_task(store):
    _, b = plan(store, a="", b="a")
    with refused("task_blocked"):
        store.complete_task(b, claim_first=True, force=True)


def test_a_batch_completes_in_any_order_or_not_at_all(store, other):
    a, b, c, d, e = plan(store, a="", b="a", c="b", d="c", e="")
    other.claim_task(e)
    before = picture(store)
    with refused("task_owner_mismatch"):
        store.complete_tasks([a, e], claim_first=True)
    assert picture(store) == before
    done = store.complete_tasks([c, a, b, a], claim_first=True)
    assert (ids(done.tasks), ids(done.unblocked)) == ([c, a, b], [d])


def test_a_batch_sends_the_tokens_that_the_client_holds(store):
    a, b = plan(store, a="", b="")
    store.claim_task(a, lease_seconds=600)
    store.claim_task(b, lease_seconds=600)
    store.complete_tasks([a, b])
    assert states(store, a, b) == ["completed", "completed"]


def test_next_goes_by_priority_then_chain_then_age(store):
    old = store.create_task("old").id
    time.sleep(0.002)
    head, tail = plan(store, head="", tail="head")
    time.sleep(0.002)
    young, urgent = store.create_task("young").id, store.create_task("urgent", priority=0).id
    order = []
    while task := store.claim_next().task:
        order.append(store.complete_task(task.id).task.id)
    assert order == [urgent, head, old, tail, young]


def test_next_says_why_it_has_nothing(store, other):
    assert store.claim_next().reason == "finished"
    a, b = plan(store, a="", b="a")
    store.update_task(b, labels=["ui"])
    assert store.claim_next(label="docs").reason == "finished"
    assert store.claim_next(label="ui").reason == "waiting"
    other.claim_task(a)
    assert store.claim_next().reason == "waiting"
    other.complete_task(a)
    other.update_task(b, hold="review")
    assert store.claim_next().reason == "stuck"
    other.update_task(b, hold="")
    assert store.claim_next(label="ui").task.id == b


def test_children_wait_with_their_parent_and_it_waits_for_them(store):
    gate, parent = plan(store, gate="", parent="gate")
    child = store.create_task("child", parent=parent).id
    leaf, dropped = (store.create_task(name, parent=child).id for name in ("leaf", "dropped"))
    assert states(store, parent, child, leaf) == ["blocked"] * 3
    assert store.get_task(leaf).why == f"Its ancestor {parent} waits for {gate}."
    assert set(ids(store.complete_task(gate, claim_first=True).unblocked)) == {leaf, dropped}
    store.update_task(parent, hold="needs review")
    assert states(store, parent, child, leaf) == ["held"] * 3
    with refused("task_blocked", "needs review"):
        store.claim_task(leaf)
    store.update_task(parent, hold=None)
    store.abandon_task(dropped)
    with refused("task_blocked", "1 unfinished child"):
        store.claim_task(child)
    assert ids(store.complete_task(leaf, claim_first=True).unblocked) == [child]
    assert states(store, parent, child) == ["blocked", "ready"]


def test_a_leased_claim_needs_its_token(store, opener):
    (a,) = plan(store, a="")
    token = store.claim_task(a, lease_seconds=600).claim
    twin = opener("alice")
    assert twin.get_task(a).claim is None
    assert token not in repr(twin.get_history())
    for wrong in (None, "guess"):
        with refused("task_claim_mismatch", "--claim"):
            twin.complete_task(a, claim=wrong)
    twin.complete_task(a, claim=token)


def test_a_client_keeps_its_token_through_other_calls(store):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=600)
    store.update_task(a, note="halfway")
    store.heartbeat(a)
    store.call("complete_task", {"task_id": a}, key="k")
    assert store.claims == {}


@pytest.mark.parametrize("successor", ["alice", "bob"])
def test_an_expired_claim_is_taken_over_and_its_holder_refused(store, opener, successor):
    (a,) = plan(store, a="")
    lapse(store, a)
    taker = opener(successor)
    assert taker.get_task(a).stale
    assert taker.claim_next().task.id == a
    for act in (store.heartbeat, store.complete_task, store.fail_task, store.release_task):
        with refused("task_lease_expired"):
            act(a)
    takeover = taker.get_history(task_id=a).changes[-1].changes[0]
    assert takeover.before["claim"]["owner"] == store.agent
    assert takeover.after["claim"]["owner"] == taker.agent
    taker.complete_task(a)


@pytest.mark.parametrize("between", ["takeover", "release"])
def test_a_former_holder_stays_refused_however_the_task_moved_on(store, opener, between):
    (a,) = plan(store, a="")
    lapse(store, a)
    if between == "takeover":
        lapse(opener("bob"), a)
    else:
        opener("bob").release_task(a, force=True)
    opener("alice").claim_task(a)
    with refused("task_lease_expired"):
        store.complete_task(a)


def test_an_expired_claim_that_nobody_took_can_still_be_finished(store):
    (a,) = plan(store, a="")
    lapse(store, a)
    assert store.complete_task(a).task.status == "completed"


def test_heartbeats_keep_a_lease_for_five_lengths(store, other):
    (a,) = plan(store, a="")
    task = store.claim_task(a, lease_seconds=0.1)
    version = task.version
    while task.lease_expires_at <= task.started_at + 500:
        if taken := other.claim_next().task:
            assert taken.started_at >= task.lease_expires_at  # this machine stalled us
            return
        task = store.heartbeat(a)
        time.sleep(0.02)
    assert (task.owner, task.version) == (store.agent, version)


@pytest.mark.parametrize("kind", LOCAL)
def test_a_silent_claim_shows_as_stale_but_is_not_handed_out(store, other, monkeypatch):
    (a,) = plan(store, a="")
    assert not store.claim_task(a).stale
    monkeypatch.setenv("TASKWEB_STALE_MINUTES", "0")
    assert ids(other.list_tasks(state="stale").tasks) == [a]
    assert other.claim_next().reason == "waiting"
    assert other.release_task(a, force=True).state == "ready"


def test_a_claim_sent_again_with_its_key_gives_the_same_task(store, opener):
    plan(store, a="", b="")
    offer = store.call("claim_next", {"lease_seconds": 600}, key="k")
    again = opener("alice")
    assert again.call("claim_next", {"lease_seconds": 600}, key="k") == offer
    done = again.call("complete_task", {"task_id": offer.task.id}, key="done")
    assert opener("alice").call("complete_task", {"task_id": offer.task.id}, key="done") == done
    assert store.get_summary().counts.ready == 1


def test_a_wait_ends_with_the_task_that_a_completion_frees(store, other):
    a, b = plan(store, a="", b="a")
    store.claim_task(a)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(other.claim_next, wait_seconds=120)
        for _ in range(5):
            store.list_tasks()
            time.sleep(0.01)
        assert not waiting.done()
        store.complete_task(a)
        assert waiting.result(60).task.id == b


def test_a_wait_ends_with_the_last_task_unless_it_stays(store, other, opener):
    (a,) = plan(store, a="")
    store.claim_task(a)
    with ThreadPoolExecutor() as pool:
        leaving = pool.submit(other.claim_next, wait_seconds=120)
        staying = pool.submit(opener("carol").claim_next, wait_seconds=120, stay=True)
        store.complete_task(a)
        assert leaving.result(60).reason == "finished"
        late = store.create_task("late")
        assert staying.result(60).task.id == late.id


def test_a_wait_takes_over_a_lease_when_it_runs_out(store, other):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=0.1)
    assert other.claim_next(wait_seconds=60).task.id == a


def test_a_wait_that_runs_out_says_why(store, other):
    store.claim_task(*plan(store, a=""))
    assert other.claim_next(wait_seconds=0.02).reason == "waiting"


def test_waiting_threads_share_out_new_tasks(store, other):
    agents = [store.acting_as(f"agent-{number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        waits = [pool.submit(a.claim_next, wait_seconds=120, stay=True) for a in agents]
        made = plan(other, a="", b="", c="") + plan(other, d="") + plan(other, e="", f="")
        assert {wait.result(60).task.id for wait in waits} == set(made)


def test_forcing_a_live_lease_is_recorded_even_under_the_same_name(store, opener):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=600)
    opener("alice").claim_task(a, force=True)
    assert store.get_history().changes[-1].forced


def test_deleting_a_leased_task_needs_its_token_even_under_the_same_name(store, opener):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=0.0001)
    successor = opener("alice")
    successor.claim_task(a, lease_seconds=600)
    with refused("task_lease_expired"):
        store.delete_task(a)
    with refused("task_claim_mismatch"):
        opener("alice").delete_task(a)
    assert successor.delete_task(a).id == a


def test_claim_first_takes_over_a_lapsed_claim_but_not_for_its_former_holder(store, opener):
    (a,) = plan(store, a="")
    lapse(store, a)
    lapse(opener("bob"), a)
    with refused("task_lease_expired"):
        store.complete_task(a, claim_first=True)
    carol = opener("carol")
    assert carol.complete_task(a, claim_first=True).task.owner == carol.agent
