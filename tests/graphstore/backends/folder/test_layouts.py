"""The bytes that we write for each program, and the files that we read from it."""

import json

import pytest

import graphstore
from tests.support.stores import LAYOUTS, finish, ids, plan, refused, states

FOREIGN = LAYOUTS[1:]


@pytest.mark.parametrize("kind", ["taskweb"])
def test_our_own_files(store, folder):
    a, b = plan(store, a="", b="a")
    document = folder.read(b)
    assert folder.file(b).read_text() == json.dumps(document, indent=2) + "\n"
    assert document.pop("createdAt") == document.pop("updatedAt")
    plain = {"description": "", "status": "pending", "owner": "", "version": 1}
    assert document == {"id": 2, "subject": "b", "blockedBy": [1], **plain}
    before = folder.file(b).read_bytes()
    finish(store, a)
    assert folder.file(b).read_bytes() == before
    store.delete_task(b)
    assert (folder.path / ".highwatermark").read_text() == "2"


@pytest.mark.parametrize("kind", ["tutorial"])
def test_tutorial_files_have_exactly_six_sorted_keys_on_one_line(store, folder):
    task = store.create_task("a", "text", priority=0, labels=["x"])
    assert folder.file(task.id).read_text() == (
        f'{{"blocked_by":[],"description":"text","id":"{task.id}",'
        '"owner":null,"status":"pending","subject":"a"}\n'
    )


@pytest.mark.parametrize("kind", ["claude"])
def test_claude_files_name_edges_on_both_sides_and_hold_no_null(store, folder):
    a, b = plan(store, a="", b="a")
    keys = {"id": "1", "subject": "a", "description": "", "status": "pending"}
    expected = json.dumps({**keys, "blocks": ["2"], "blockedBy": []}, indent=2)
    assert folder.file(a).read_text() == expected
    store.delete_task(b)
    assert folder.read(a)["blocks"] == []
    assert (folder.path / ".highwatermark").read_text() == "2"
    assert (folder.path / ".lock").read_bytes() == b""


@pytest.mark.parametrize("kind", ["claude"])
def test_claude_codes_habits(store, folder):
    base = {"subject": "s", "description": "", "blocks": [], "blockedBy": []}
    folder.write({**base, "id": "1", "status": "in_progress", "activeForm": "Doing"})
    folder.write({**base, "id": "2", "status": "pending", "owner": "carol"})
    folder.write({**base, "id": "3", "status": "pending", "metadata": {"_internal": True}})
    folder.write({**base, "id": "4", "status": "done"})
    assert ids(store.list_tasks().tasks) == ["1", "2", "4"]
    assert store.claim_next().task is None
    assert store.acting_as("carol").claim_next().task.id == "2"
    store.complete_task("1")
    assert folder.read("1")["activeForm"] == "Doing"
    (folder.path / ".highwatermark").write_text("9")
    assert store.create_task("next").id == "10"


@pytest.mark.parametrize("kind", ["learn"])
def test_learn_with_numbers_clears_a_completed_blocker_but_we_keep_the_edge(store, opener, folder):
    a, b = plan(store, a="", b="a")
    finish(store, a)
    assert (folder.read(b)["blockedBy"], folder.read(a)["blocks"]) == ([], [2])
    assert opener().get_task(b).blocked_by == (a,)
    store.undo()
    assert folder.read(b)["blockedBy"] == [1]


@pytest.mark.parametrize("kind", ["learn"])
def test_an_edge_that_learn_itself_clears_stays_in_the_picture(store, opener, folder):
    a, b = plan(store, a="", b="a")
    folder.edit(a, status="completed", blocks=[])
    folder.edit(b, blockedBy=[])
    task = opener().get_task(b)
    assert (task.state, task.blocked_by) == ("ready", (a,))


@pytest.mark.parametrize("kind", ["learn"])
@pytest.mark.parametrize("first", ["task_1781339988_2367", "task_0a1b2c3d"])
def test_learn_with_string_ids_gets_no_key_that_it_does_not_know(opener, folder, first):
    keys = {"subject": "a", "description": "", "status": "open", "owner": None, "blocked_by": []}
    folder.write({"id": first, **keys})
    (folder.path / "task_index.json").write_text('{"next": 2}')
    store = opener()
    new = store.create_task("b", blocked_by=[first], priority=0).id
    assert (len(new), new.count("_")) == (len(first), first.count("_"))
    assert folder.read(new) == {"id": new, **keys, "subject": "b", "blocked_by": [first]}
    finish(store, first)
    assert folder.read(new)["blocked_by"] == [first]
    assert store.list_tasks().problems == []


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_failure_is_filed_as_in_progress_until_their_program_says_otherwise(store, folder):
    (a,) = plan(store, a="")
    store.abandon_task(a, reason="no")
    assert folder.read(a)["status"] == "in_progress"
    assert folder.read(a)["owner"]
    folder.edit(a, subject="renamed")
    assert (store.get_task(a).subject, store.get_task(a).status) == ("renamed", "abandoned")
    folder.edit(a, owner="stranger")
    assert (store.get_task(a).status, store.get_task(a).reason) == ("in_progress", None)


@pytest.mark.parametrize("kind", FOREIGN)
def test_side_data_leaves_their_file_alone_and_the_reply_says_whom_it_binds(store, folder):
    (a,) = plan(store, a="")
    folder.edit(a)
    before = folder.files()
    assert "only Taskweb" in store.update_task(a, hold="wait", note="n").notice
    assert folder.files() == before


@pytest.mark.parametrize("kind", ["taskweb", "claude", "learn"])
def test_unknown_keys_survive_a_rewrite(store, folder):
    (a,) = plan(store, a="")
    folder.edit(a, theirs={"kept": [1, None]})
    finish(store, a)
    assert folder.read(a)["theirs"] == {"kept": [1, None]}


@pytest.mark.parametrize("kind", ["taskweb"])
@pytest.mark.parametrize(
    "keys",
    [
        '"status": "pending", "blockedBy": [1]',
        '"status": "waiting", "blocked_by": ["1", 1]',
        '"status": "pending", "blockedBy": [], "depends_on": [1]',
        '"Status": "Pending", "blockedBy": "1", "owner": null, "priority": "high"',
        '"status": "pending", "blockedBy": 1.0, "createdAt": "2030-01-01"',
    ],
)
def test_a_hand_written_file(store, folder, keys):
    folder.write({"id": 1, "subject": "a", "status": "pending", "reportsTo": [3]})
    folder.file(2).write_text(f'\ufeff{{\r\n"id": "2", "subject": "b", {keys}}}', "utf-8")
    folder.write({"id": 3, "subject": "c", "status": "pending"})
    assert [store.get_task(i).waiting_on for i in "23"] == [("1",), ("1",)]
    store.update_task("3", remove_blocked_by=["1"])
    assert states(store, "2", "3") == ["blocked", "ready"]


@pytest.mark.parametrize("kind", ["tutorial"])
@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ({"priority": 1}, "task_storage_error"),
        ({"owner": "carol"}, "task_storage_error"),
        ({"status": "completed"}, "task_storage_error"),
        ({"blocked_by": ["00000000-0000-4000-8000-000000000000"]}, "task_graph_error"),
    ],
)
def test_any_problem_stops_the_tutorial_layout_but_not_its_doctor(store, folder, edit, code):
    a, b = plan(store, a="", b="")
    good = folder.read(a)
    folder.edit(a, **edit)
    folder.age(a)
    for name in ("get_task", "claim_task"):
        with refused(code, folder.file(a).name):
            store.call(name, {"task_id": b})
    assert store.doctor().problems == store.get_graph().problems != []
    folder.write(good)
    store.claim_task(b)


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_newer_format_is_refused(opener, folder):
    (folder.path / ".format").write_text("3\n")
    with pytest.raises(graphstore.TaskError, match="Upgrade"):
        opener()
