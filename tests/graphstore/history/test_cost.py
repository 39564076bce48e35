"""An entry costs what changed, heartbeats cost history nothing, and no token is stored."""

import json
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphstore
from graphstore.backends.folder.writer import Writer
from graphstore.history.changes import apply_change, diff, is_well_formed, revert_change
from graphstore.results import Change
from graphstore.task import Note, Task
from tests.support.history import stored_history
from tests.support.stores import ids, picture, plan, refused

both_backends = pytest.mark.parametrize("kind", ["taskweb", "claude", "postgresql"])

words = st.integers(0, 12).map(lambda number: f"{number:060}")
mappings = st.none() | st.dictionaries(words, st.sampled_from([1, 1.0, True, None, [1], "a"]))
tasks = st.builds(
    Task,
    st.just("1"),
    st.just("a"),
    labels=st.lists(words).map(tuple),
    blocks=st.sets(words).map(sorted).map(tuple),
    notes=st.lists(words.map(Note)).map(tuple),
    metadata=mappings,
    extra=mappings.map(lambda extra: extra and dict(sorted(extra.items()))),
)


def as_json(task):
    return json.dumps(msgspec.to_builtins(task), sort_keys=True)


@given(tasks, tasks)
def test_a_stored_change_leads_from_either_task_to_the_other(before, after):
    if change := diff(before, after):
        stored = msgspec.json.decode(msgspec.json.encode(change), type=Change)
        assert is_well_formed(stored)
        assert as_json(apply_change(before, stored)) == as_json(after)
        assert as_json(revert_change(after, stored)) == as_json(before)


@pytest.fixture
def crowded(store):
    """A task whose every collection is long, and its blockers."""
    blockers = ids(store.create_tasks([{"subject": "blocker"}] * 120).tasks)
    labels = [f"label-{number:030}" for number in range(50)]
    metadata = dict.fromkeys(labels, "x" * 100)
    hub = store.create_task("Hub", "d" * 9000, blockers, labels=labels, metadata=metadata)
    for number in range(8):
        store.update_task(hub.id, note=f"{number}" * 1000)
    return store.get_task(hub.id)


def edits(hub):
    return [
        {"note": "n" * 100},
        {"remove_blocked_by": [hub.blocked_by[0], hub.blocked_by[60]]},
        {"add_blocked_by": [hub.blocked_by[0]]},
        {"labels": [*hub.labels[1:], "new"]},
        {"metadata": {hub.labels[3]: None, hub.labels[7]: 1.0, "new": True}},
    ]


@both_backends
def test_an_edit_and_its_undo_cost_what_changed_even_with_a_key(store, other, opener, crowded):
    calls = [("update_task", {"task_id": crowded.id, **edit}) for edit in edits(crowded)]
    replies = []
    for number, call in enumerate(calls + [("undo", {})] * len(calls)):
        size = len(stored_history(opener.location))
        replies.append((call, store.call(*call, f"key {number}")))
        assert len(stored_history(opener.location)) - size < 2500, call
        assert other.get_task(crowded.id) == store.get_task(crowded.id)
    undone = msgspec.structs.replace(store.get_task(crowded.id), version=0, updated_at=0)
    assert undone == msgspec.structs.replace(crowded, version=0, updated_at=0)
    restarted = opener()
    for number, (call, reply) in enumerate(replies):
        again = restarted.call(*call, f"key {number}")
        assert msgspec.json.encode(again) == msgspec.json.encode(reply)


@both_backends
def test_a_reply_is_stored_with_its_entry_and_in_one_checkpoint(store, opener, monkeypatch):
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1)
    (a,) = plan(store, a="")
    calls = [("update_task", {"task_id": a, "subject": str(n)}, f"key {n}") for n in range(40)]
    replies = [store.call(*call) for call in calls]
    assert stored_history(opener.location).count(b'"request":') <= 2 * len(calls)
    assert opener().call(*calls[0]) == replies[0]


@pytest.mark.parametrize("kind", ["claude"])
def test_another_programs_key_costs_what_changed(store, opener, folder):
    (a,) = plan(store, a="")
    folder.edit(a, transcript="t" * 20_000, turn=1)
    store.update_task(a, priority=1)
    size = len(stored_history(opener.location))
    folder.edit(a, turn=2)
    store.update_task(a, priority=2)
    assert len(stored_history(opener.location)) - size < 1500
    assert opener().get_history().changes[-2].changes[0].after["extra"]["transcript"]


@pytest.mark.parametrize("kind", ["taskweb", "postgresql", "remote"])
def test_history_gives_lists_whole_unless_asked_not_to(store, other, crowded, monkeypatch):
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1)
    views = [crowded] + [store.update_task(crowded.id, **edit) for edit in edits(crowded)]
    for selection in ({}, {"task_id": crowded.id}):
        events = other.get_history(limit=len(views) - 1, **selection).changes
        names = ["notes", "blocked_by", "blocked_by", "labels", "metadata"]
        for event, name, *sides in zip(events, names, views, views[1:], strict=False):
            (change,) = event.changes
            found = [change.before[name], change.after[name]]
            assert as_json(found) == as_json([getattr(side, name) for side in sides])
            assert change.partial is None
    (change,) = other.get_history(limit=2, partial=True).changes[0].changes
    assert (change.before["labels"], change.after["labels"]) == ([crowded.labels[0]], ["new"])
    assert change.partial == {"labels": ([0], [49])}


@pytest.mark.parametrize("kind", ["taskweb", "postgresql"])
def test_partial_changes_move_with_the_store_and_can_be_undone_there(store, crowded, tmp_path):
    store.update_task(crowded.id, labels=crowded.labels[1:])
    with graphstore.open(graphstore.init(tmp_path / "new"), agent="alice") as moved:
        export = store.export_tasks(history=True).content
        assert len(export) < 100_000
        moved.import_tasks(export)
        last = store.get_history(limit=2)
        assert as_json(moved.get_history(before=last.position + 1, limit=2).changes) == as_json(
            last.changes
        )
        moved.undo(position=last.position)
        assert moved.get_task(crowded.id).labels == crowded.labels


@both_backends
@pytest.mark.parametrize("beats_per_edit", [0, 12])
def test_heartbeats_push_no_event_out(store, other, opener, monkeypatch, beats_per_edit):
    monkeypatch.setenv("TASKWEB_HISTORY_MB", "0.02")
    a, b = plan(store, a="", b="")
    store.claim_task(a, lease_seconds=600)
    with other.follow() as follower:
        for number in range(30):
            store.update_task(b, subject=str(number))
            for beat in range(beats_per_edit):
                store.call("heartbeat", {"task_id": a}, f"{number} {beat}")
                other.get_summary()
        heard = []
        while len(heard) < 30:
            heard += [e for e in follower.next(30).events if e.operation == "update_task"]
    history = opener().get_history()
    assert (history.begins, len(history.changes)) == (0, 32)
    assert [event.position for event in heard] == [e.position for e in history.changes[2:]]
    assert len(stored_history(opener.location)) < 30_000
    assert picture(opener()) == picture(store)
    assert other.get_graph(history.changes[10].position).tasks[1].subject == "8"
    store.undo(steps=30)
    assert other.get_task(b).subject == "b"


@both_backends
def test_a_claim_is_not_stale_in_a_past_whose_heartbeats_are_gone(store, monkeypatch):
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1)
    a, b = plan(store, a="", b="")
    clock = [store.engine.backend.now()]
    monkeypatch.setattr(store.engine.backend, "now", lambda: clock[0])
    store.claim_task(a, lease_seconds=60)
    for number in range(12):
        clock[0] += 40_000
        store.heartbeat(a)
        store.update_task(b, subject=str(number))
    assert not any(store.get_graph(e.position).counts.stale for e in store.get_history().changes)


@both_backends
@pytest.mark.parametrize("operation", ["claim_next", "start_run"])
def test_no_token_is_stored_and_a_retry_gets_the_same(store, opener, monkeypatch, operation):
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1)
    a, b = plan(store, a="", b="a")
    store.complete_task(a, "r" * 20_000, claim_first=True)
    call = operation, {"lease_seconds": 600}, "the key"
    reply = store.call(*call)
    for number in range(40):  # so that a checkpoint has the reply too
        store.update_task(b, subject=f"{number:0500}")
    assert reply.task.claim.encode() not in stored_history(opener.location)
    assert opener().call(*call) == reply
    assert reply.task.inputs[0].result == "r" * 20_000
    with refused("task_conflict", "different request"):
        store.call(operation, {"lease_seconds": 5}, "the key")


@pytest.mark.parametrize("kind", ["taskweb"])
def test_no_token_is_in_the_intent_that_a_crash_leaves(store, opener, folder, monkeypatch):
    plan(store, a="")
    call = "claim_next", {"lease_seconds": 600}, "the key"
    with monkeypatch.context() as crash:
        crash.setattr(Writer, "apply_intent", lambda *arguments: sys.exit())
        with pytest.raises(SystemExit):
            store.call(*call)
    intent = (folder.side / "intent.json").read_bytes()
    restarted = opener()
    task = restarted.call(*call).task
    assert task.claim.encode() not in intent
    assert restarted.complete_task(task.id).task.state == "completed"
