"""Moving a store whole: tasks, archive, history, recovery points and run logs."""

import base64
import gzip
import json
from itertools import product

import pytest

import graphstore
from graphstore import limits
from graphstore.exchange import files
from tests.support.plans import beads, issue
from tests.support.stores import Folder, finish, ids, plan, refused

targets = pytest.mark.parametrize("kind", ["taskweb", "postgresql", "remote"])
local = pytest.mark.parametrize("kind", ["taskweb", "postgresql"])
ours = pytest.mark.parametrize("kind", ["taskweb"])

PLAN = beads(issue("x"), issue("y", "x"))


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Several segments, with every kind of event: 1 is archived, 3 has run, 4 is claimed."""
    monkeypatch.setattr("graphstore.history.retention.SEGMENT_BYTES", 1000)
    with graphstore.open(graphstore.init(tmp_path / "source"), agent="ada") as store:
        a, b, c, d = plan(store, a="", b="", c="", d="b")
        finish(store, a, b)
        store.archive(task_ids=[a])
        store.import_tasks(PLAN, "issues.jsonl")
        run = {"task_id": c, "attempt": 1, "claim": store.start_run(600, among=[c]).task.claim}
        store.append_log(**run, text="built é\n", tail="the end")
        store.finish_run(**run, outcome="failed", reason="Broke")
        Folder(store.location, "taskweb").edit(d, colour="red")
        store.delete_task(store.create_task("deleted").id)
        store.undo(2)
        store.call("claim_task", {"task_id": d, "lease_seconds": 600}, key="once")
        store.acting_as("bob").update_task(b, subject="b, by Bob")
        assert len(store.engine.backend.segments()) > 2
        yield store


def whole(store):
    return store.export_tasks(history=True).content


def memory(store, position):
    graphs = [store.get_graph(n) for n in range(position + 1)]
    return (
        store.get_history(before=position + 1, limit=1000).changes,
        [[(task.id, task.subject, task.status) for task in graph.tasks] for graph in graphs],
        store.list_snapshots(),
        store.list_attempts("3"),
        store.read_log("3"),
        json.loads(store.export_tasks().content) | {"layout": None},
    )


@targets
def test_a_store_moves_whole_and_back(source, opener, store, other, tmp_path):
    position = source.get_history().position
    expected = memory(source, position)
    report = store.import_tasks(*files.read(source.location, history=True))
    past = report.inherited
    assert (past.events, past.recovery_points, past.run_logs) == (position, 2, 1)
    assert memory(store, position) == memory(other, position) == expected
    assert store.read_log("3").text == "built é\n"

    store.update_task("2", note="moved")
    with graphstore.open(graphstore.init(tmp_path / "back"), agent="ada") as back:
        back.import_tasks(*files.read(opener.location, history=True))
        later = store.get_history().position
        assert back.get_history(before=later + 1).changes == store.get_history().changes
        assert memory(back, position) == memory(store, position)
        assert back.complete_task("4", claim=source.claims["4"]).task.status == "completed"
        assert back.create_task("next").id == "8"


@local
def test_undo_restore_and_imports_reach_back_past_a_move(source, store, other):
    store.import_tasks(whole(source))
    other.undo()
    assert store.get_task("2").subject == "b"
    assert store.import_tasks(PLAN, "issues.jsonl").rows.unchanged == 2
    store.restore("1", force=True)
    assert ids(store.list_tasks().tasks) == ["1", "2", "3", "4"]


@local
def test_a_moved_store_goes_on_to_new_segments(source, store, opener):
    store.import_tasks(whole(source))
    for number in range(20):
        store.update_task("2", description=str(number) * 200)
    assert len(opener().engine.backend.segments()) > len(source.engine.backend.segments()) + 1
    assert opener().get_history(limit=1000).changes[0].position == 1


@targets
def test_a_follower_of_the_new_store_hears_of_the_move(source, store, other):
    with other.follow() as updates:
        store.import_tasks(whole(source))
        while updates.snapshot().counts.total != 5:
            assert updates.next(30)


@local
@pytest.mark.parametrize("history", [True, False])
def test_undoing_a_move_takes_the_archive_too(source, store, history):
    content = source.export_tasks(history=history).content
    store.import_tasks(content)
    store.undo()
    assert (store.list_tasks().total, store.list_archived().total) == (0, 0)
    store.undo(position=store.get_history().position)
    assert (store.list_tasks().total, ids(store.list_archived().tasks)) == (5, ["1"])
    store.undo(position=store.get_history().position, force=True)
    assert store.import_tasks(content).rows.added == 5
    assert ids(store.list_archived().tasks) == ["1"]


@local
def test_an_undone_move_forgets_the_moves_before_it(source, store, tmp_path):
    with graphstore.open(graphstore.init(tmp_path / "between")) as between:
        between.import_tasks(whole(source))
        content = whole(between)
    store.import_tasks(content)
    store.undo()
    assert store.import_tasks(content).rows.added == 5


@local
@pytest.mark.parametrize("emptied", [True, False])
def test_a_store_that_has_been_used_keeps_its_own_history(source, store, emptied):
    task = store.create_task("mine")
    if emptied:
        store.delete_task(task.id)
    report = store.import_tasks(whole(source))
    assert (report.rows.added, report.inherited) == (5, None)
    assert "history of its own" in report.left_behind
    assert {event.actor for event in store.get_history().changes} == {"alice"}


@pytest.mark.parametrize("kind", ["claude"])
def test_a_conversion_says_that_history_stays_behind(source, store):
    assert "layout" in store.import_tasks(whole(source)).left_behind
    assert store.get_history().position == 1


@local
def test_a_dry_run_moves_nothing(source, store):
    assert store.import_tasks(whole(source), dry_run=True).inherited.run_logs == 1
    assert (store.get_history().position, store.list_snapshots().snapshots) == (0, [])


@pytest.mark.parametrize(
    ("kind", "step"),
    [("taskweb", "journal/current"), *product(["taskweb", "postgresql"], ["runs/", "commit"])],
)
def test_a_move_that_is_cut_short_shows_no_task_and_can_be_made_again(source, opener, step):
    def crash(*arguments):
        raise KeyboardInterrupt

    dying = opener()
    backend = dying.engine.backend
    write, backend.commit = backend.blobs.write, crash
    backend.blobs.write = lambda name, data: (crash if name.startswith(step) else write)(name, data)
    with pytest.raises(KeyboardInterrupt):
        dying.import_tasks(whole(source))
    store = opener()
    assert store.list_tasks().total == 0
    source.snapshot()
    source.create_task("late")
    position = source.get_history().position
    store.import_tasks(whole(source))
    assert memory(opener(), position) == memory(source, position)


@local
@pytest.mark.parametrize("history", [True, False])
def test_a_store_with_only_an_archive_keeps_its_ids_used(store, opener, tmp_path, history):
    with graphstore.open(graphstore.init(tmp_path / "done")) as source:
        finish(source, *plan(source, a="", b=""))
        source.archive(days=0)
        store.import_tasks(source.export_tasks(history=history).content)
    assert (store.list_archived().total, opener().create_task("next").id) == (2, "3")


@local
def test_a_moved_store_with_no_task_keeps_its_history_from_a_second_move(source, store, tmp_path):
    with graphstore.open(graphstore.init(tmp_path / "emptied"), agent="eve") as emptied:
        task = emptied.create_task("deleted")
        emptied.snapshot()
        emptied.delete_task(task.id)
        store.import_tasks(whole(emptied))
        history, [point] = emptied.get_history(), emptied.list_snapshots().snapshots
    assert store.get_history() == history
    assert store.import_tasks(whole(source)).inherited is None
    assert store.get_history(before=history.position + 1).changes == history.changes
    assert point in store.list_snapshots().snapshots


@local
@pytest.mark.parametrize("history", [True, False])
def test_an_archive_is_not_replaced_by_another_with_the_same_ids(source, store, history):
    finish(store, *plan(store, mine=""))
    store.archive(days=0)
    report = store.import_tasks(source.export_tasks(history=history).content)
    assert [(task.id, task.subject) for task in store.list_archived().tasks] == [("1", "mine")]
    assert (report.rows.added, report.archived) == (5, 0)
    assert any("It is archived" in remark.reason for remark in report.remarks)


@ours
def test_a_damaged_recovery_point_does_not_stop_a_move(source, store):
    min(Folder(source.location, "taskweb").side.glob("snapshots/*")).write_bytes(b"lost")
    assert store.import_tasks(whole(source)).inherited.recovery_points == 2
    with refused("task_storage_error", "cannot be read"):
        store.restore("1")


def test_an_export_holds_no_claim_token(source):
    segments = json.loads(whole(source))["annals"]["chapters"]
    text = b"".join(gzip.decompress(base64.b64decode(segment)) for segment in segments)
    assert b"claim_task" in text
    assert source.claims["4"].encode() not in text


@ours
def test_history_moves_only_for_an_administrator(source, store):
    with refused("forbidden", "administrator"):
        source.acting_as("eve", administrator=False).export_tasks(history=True)
    with refused("forbidden", "administrator"):
        store.acting_as("eve", administrator=False).import_tasks(whole(source))
    assert store.get_history().position == 0


def test_history_goes_only_with_every_task_and_within_the_limit(source, monkeypatch):
    with refused("invalid_arguments", "every task"):
        source.export_tasks(state="ready", history=True)
    monkeypatch.setattr(limits, "IMPORT_BYTES", 1000)
    with refused("request_too_large", "history"):
        whole(source)


def packed(value):
    data = value if isinstance(value, bytes) else json.dumps(value).encode()
    return base64.b64encode(gzip.compress(data)).decode()


def segment(*events, start=0):
    usual = {"position": 1, "time": 1, "actor": "a", "operation": "x", "changes": []}
    return packed({"checkpoint": {"position": start}, "events": [usual | e for e in events]})


def change(before, after):
    return {"changes": [{"id": "1", "subject": "a", "before": before, "after": after}]}


NAMES = ["../x.log", "/runs/x.log", "runs/../x.log", "runs/a/x.log", "runs/.x.log", "runs/x.log\n"]
NAMES += ["runs\\x.log", "journal/current.jsonl", "intent.json", "archive/1-1.jsonl.gz"]
BAD = [({"shelf": {name: packed(b"x")}}, "is not a recovery point") for name in NAMES] + [
    ({"shelf": {"runs/1.1.log": "AAAA"}}, "damaged"),
    ({"shelf": {"runs/1.1.log": packed(bytes(200_000))}}, "expands"),
    ({"shelf": {"imports/1.json.gz": packed(gzip.compress(bytes(200_000)))}}, "expands"),
    ({"shelf": {f"runs/{n}.1.log": packed(bytes(90_000)) for n in range(5)}}, "limit of 1 GiB"),
    ({"chapters": "none"}, "Expected `array`"),
    ({"chapters": [packed(b"{")]}, "cannot be read"),
    ({"chapters": [segment()]}, "out of order"),
    ({"chapters": [segment({}, {})]}, "out of order"),
    ({"chapters": [segment({}), segment({})]}, "out of order"),
    ({"chapters": [segment({}, start=-1)]}, "out of order"),
    ({"chapters": [segment({"position": 2**60})]}, "out of order"),
    ({"chapters": [segment({"time": 2**60})]}, "Event 1"),
    ({"chapters": [segment({"undoes": [1]})]}, "Event 1"),
    ({"chapters": [segment(change(None, None))]}, "Event 1"),
    ({"chapters": [segment(change({"id": "../2", "subject": "a"}, None))]}, "Event 1"),
    ({"chapters": [segment(change({"status": "odd"}, {"status": "pending"}))]}, "Event 1"),
    ({"chapters": [segment(change({"odd": 1}, {"odd": 2}))]}, "Event 1"),
]


@ours
@pytest.mark.parametrize(("history", "cause"), BAD, ids=range(len(BAD)))
def test_invalid_history_is_refused_before_anything_is_written(
    store, folder, monkeypatch, history, cause
):
    monkeypatch.setattr(limits, "IMPORT_BYTES", 100_000)
    monkeypatch.setattr("graphstore.store_copy.history_export.EXPANDED_BYTES", 400_000)
    export = {"taskweb": 1, "layout": "taskweb", "tasks": [{"id": "1", "subject": "a"}]}
    before = folder.everything()
    with refused("invalid_arguments", f"its history: .*{cause}"):
        store.import_tasks(json.dumps(export | {"annals": {"chapters": [], "shelf": {}} | history}))
    assert folder.everything() == before
