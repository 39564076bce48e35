"""A line that holds many tasks is written and read in pieces, and is as safe as a short one."""

import gc
import json
import sys
import tracemalloc

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphstore.backends.folder.writer import Writer
from graphstore.history import Checkpoint, Entry, StoredReply, diff, lines, spans
from graphstore.history.batched_json import BatchedJson
from graphstore.task import Task
from tests.support.stores import ids, picture

AWKWARD = ["", "\t", "]", '\t],"answers":[\t', "\n", "é" * 40]


def small_pieces(patch):
    patch.setattr("graphstore.history.spans.BLOCK_BYTES", 48)
    patch.setattr("graphstore.history.batched_json.BATCH_BYTES", 40)


def as_span(data):
    return spans.span(lambda length, offset: data[offset : offset + length], range(len(data)))


def create(store, count, length=100):
    drafts = [{"subject": str(n), "description": f"{n:{length}}"} for n in range(count)]
    return ids(store.create_tasks(drafts).tasks)


@given(st.lists(st.integers(1, 150), max_size=12), st.integers(0, 100))
def test_lines_are_found_wherever_the_blocks_end(lengths, torn):
    written = [(b"%d " % number * length)[:length] for number, length in enumerate(lengths)]
    data = b"".join(line + b"\n" for line in written) + b"x" * torn
    with pytest.MonkeyPatch.context() as patch:
        small_pieces(patch)
        found, end = spans.whole_lines(as_span(data))
        assert ([*map(bytes, found)], end) == (written, len(data) - torn)
        assert [*map(bytes, spans.last_first(as_span(data), b""))] == written[::-1]
        some = [line for line in map(bytes, spans.last_first(as_span(data), b"1")) if b"1" in line]
        assert some == [line for line in written[::-1] if b"1" in line]


@given(st.lists(st.sampled_from(AWKWARD)), st.lists(st.sampled_from(AWKWARD)))
def test_batches_are_plain_json_and_read_back_the_same(subjects, results):
    tasks = [Task(str(number), subject) for number, subject in enumerate(subjects)]
    checkpoint = Checkpoint(1, tasks, 2, [StoredReply("k", "r", text, 0) for text in results])
    entry = Entry(1, 2, "ada", "import_tasks", [diff(None, task) for task in tasks])
    with pytest.MonkeyPatch.context() as patch:
        small_pieces(patch)
        stored, line = b"".join(lines.encode_checkpoint(checkpoint)), b"".join(lines.encode(entry))
        assert json.loads(stored) == json.loads(msgspec.json.encode(checkpoint))
        assert lines.decode_checkpoint(as_span(stored)) == checkpoint
        assert lines.decode(as_span(line)) == entry
        assert lines.decode(as_span(line), "1").changes == entry.changes[1:2]
        text = BatchedJson(stored)
        bare = lines.without_replies(msgspec.json.decode(text.outline, type=Checkpoint), text)
        assert lines.decode_checkpoint(b"".join(bare)) == Checkpoint(1, tasks, 2)


@pytest.mark.parametrize("kind", ["taskweb", "claude", "postgresql"])
def test_history_in_many_pieces_is_whole(store, other, opener, monkeypatch):
    small_pieces(monkeypatch)
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1)
    first, *_ = create(store, 5)
    for number in range(6):
        store.call("update_task", {"task_id": first, "note": "n" * 200}, f"key {number}")
        create(store, 3)
        assert picture(other) == picture(store)
    reopened = opener()
    assert picture(reopened) == picture(store)
    assert [len(event.changes) for event in reopened.get_history().changes] == [5, *[1, 3] * 6]
    assert len(reopened.get_history(task_id=first).changes) == 7
    assert len(reopened.task_at(first, 4).notes) == 2
    reopened.undo(steps=13)
    assert reopened.doctor().problems == reopened.list_tasks().tasks == []


@pytest.mark.parametrize("kind", ["claude"])
def test_a_long_line_is_torn_or_damaged_as_a_short_one_is(store, opener, folder, monkeypatch):
    small_pieces(monkeypatch)
    create(store, 3, length=10)
    sound = folder.journal.read_bytes()
    for offset in range(sound.rindex(b"\n", 0, -1) + 1, len(sound) - 2, 7):
        for data, kinds in (
            (sound[:offset], []),
            (sound[:offset] + b"\t\t" + sound[offset + 2 :], ["damaged_history"]),
        ):
            folder.journal.write_bytes(data)
            page = opener(read_only=True).list_tasks()
            opener.close()
            assert (page.total, [problem.kind for problem in page.problems]) == (3, kinds), offset


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_long_intent_is_finished(store, opener, monkeypatch):
    small_pieces(monkeypatch)
    created = create(store, 4)
    step = {"operation": "update_task", "arguments": {"priority": 0}}
    with monkeypatch.context() as crash:
        crash.setattr(Writer, "apply_intent", lambda *arguments: sys.exit())
        with pytest.raises(SystemExit):
            store.run_batch([step | {"task_id": task_id} for task_id in created])
    opener().create_task("Another", priority=0)
    assert [task.priority for task in opener().list_tasks().tasks] == [0] * 5


@pytest.mark.parametrize("kind", ["taskweb"])
def test_archiving_frees_the_text_without_a_collection(opener):
    count, length, store = 40, 100_000, opener()
    gc.disable()
    tracemalloc.start()
    try:
        for task_id in create(store, count, length):
            store.complete_task(task_id, claim_first=True)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
        store.archive(days=0)
        left, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held - left > count * length / 2


@pytest.mark.parametrize("kind", ["taskweb"])
def test_opening_and_looking_back_hold_the_text_once(store, opener, folder):
    count, length = 200, 50_000
    create(store, count, length)
    opener().get_graph(1)  # This does the imports.
    for path in folder.path.glob("*.json"):
        path.touch()  # As after a checkout, each file has to be read again.
    tracemalloc.start()
    try:
        reopened = opener()
        reopened.get_history(brief=True)
        reopened.get_graph(1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1.5 * count * length
