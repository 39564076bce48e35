"""Replies, the journal and memory stay small when tasks are heavy."""

import json
import tracemalloc

import msgspec
import pytest

import graphstore
from benchmarks.sizes import heavy_tasks
from graphstore.history.changes import BRIEF_LENGTH
from graphstore.operations import undo


@pytest.fixture(scope="module")
def heavy(tmp_path_factory):
    """A store of 200 imported heavy tasks, and the bytes of their files."""
    folder = graphstore.init(tmp_path_factory.mktemp("heavy"))
    with graphstore.open(folder) as store:
        store.import_tasks(json.dumps({"tasks": list(heavy_tasks(200, 1))}), name="plan.json")
        store.update_task("200", note="This starts a new segment.")
        yield store, sum(path.stat().st_size for path in folder.glob("*.json"))


def size(result):
    return len(msgspec.json.encode(result))


@pytest.mark.parametrize(
    ("read", "copies"),
    [
        (lambda store: store.get_history(brief=True), 1.4),
        (lambda store: store.get_graph(1), 1.4),
        (lambda store: store.task_at("7", 1), 1.4),
        (lambda store: store.get_history("200"), 1.4),
        (lambda store: store.snapshot(), 0.5),
        (lambda store: store.doctor(), 2.2),
    ],
    ids=["history", "replay", "past task", "one task's history", "recovery point", "doctor"],
)
def test_looking_back_holds_the_journal_once_and_no_second_copy_of_the_text(heavy, read, copies):
    store, files = heavy
    read(store)
    tracemalloc.start()
    try:
        read(store)
        assert tracemalloc.get_traced_memory()[1] < copies * files
    finally:
        tracemalloc.stop()


def test_sealing_a_segment_holds_its_baseline_once(heavy):
    store, files = heavy
    tracemalloc.start()
    try:
        backend = store.engine.backend
        segments = len(backend.segments())
        for number in range(1000):
            store.update_task("199", description=f"{number} {'d' * 50_000}")
            if len(backend.segments()) > segments:
                break
        assert len(backend.segments()) > segments
        assert tracemalloc.get_traced_memory()[1] < 2 * files
    finally:
        tracemalloc.stop()


def test_the_past_is_the_same_without_the_long_text(heavy):
    store, _ = heavy
    now = store.get_graph()
    assert store.get_graph(now.position) == now
    assert store.task_at("200", now.position) == store.get_task("200")
    assert store.task_at("7", 1) == store.get_task("7")


def test_brief_history_cuts_long_text(store):
    task = store.create_task("s" * 500, description="d" * 5000)
    for note in ("a" * 5000, "b" * 5000):
        store.update_task(task.id, note=note)
    store.update_task(task.id, description="e" * 5000)
    created, _, noted, edited = (e.changes[0] for e in store.get_history(brief=True).changes)
    assert (created.subject, created.after.get("description")) == (task.subject, None)
    assert edited.after["description"] == "e" * BRIEF_LENGTH
    assert [note["text"] for note in noted.after["notes"]] == ["b" * BRIEF_LENGTH]


def test_undoing_an_archive_answers_briefly_and_history_has_the_rest(heavy):
    store, _ = heavy
    archived = store.archive(days=0).tasks
    reply = store.send("undo")
    assert size(reply.result) < 100_000
    assert (reply.result.clipped, reply.result.total) == (True, len(archived))
    assert [event.operation for event in reply.result.undone] == ["archive"]
    [event] = store.get_history(since=reply.position - 1).changes
    assert [len(change.after["description"]) for change in event.changes] == [4000] * len(archived)


def test_a_clipped_undo_still_gives_a_claim_back(tmp_path, monkeypatch):
    monkeypatch.setattr(undo, "REPLY_BYTES", 1000)
    with graphstore.open(graphstore.init(tmp_path)) as store:
        ids = [task.id for task in store.create_tasks([{"subject": "a"}] * 20).tasks]
        token = store.claim_task(ids[-1]).claim
        store.complete_tasks(ids, claim_first=True)
        reply = store.undo()
        assert 0 < len(reply.changes) < reply.total == 20
        assert store.claims == {ids[-1]: token}


def test_the_journal_grows_by_a_note_and_not_by_its_task(tmp_path):
    folder = graphstore.init(tmp_path)
    journal = folder / ".taskweb/journal/current.jsonl"
    with graphstore.open(folder) as store:
        store.claim_task(store.create_task("a", description="d" * 4000).id)
        for number in range(30):
            store.update_task("1", note=f"{number} {'n' * 2000}")
        writes = [("update_task", {"note": "n" * 2000}, 2000), ("heartbeat", {}, 0)]
        for operation, arguments, text in writes:
            before = journal.stat().st_size
            store.call(operation, {"task_id": "1", **arguments}, key=operation)
            assert 0 < journal.stat().st_size - before < text + 2000
