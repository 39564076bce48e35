"""Stores that release 0.1.0 wrote open whole. `tests/fixtures/write_stores.py` made them."""

import json
import shutil
import tarfile
from contextlib import closing
from pathlib import Path

import msgspec
import psycopg
import pytest

import graphstore
from graphstore import disk
from tests.support import postgres
from tests.support.history import stored_history
from tests.support.server import serve
from tests.support.stores import LAYOUTS, LOCAL, Folder, Opener

ARCHIVE = Path(__file__).parents[2] / "fixtures" / "format-1.tar.gz"
CLAIM_KEY = "the claim's key"


@pytest.fixture
def old(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old"


@pytest.fixture(params=LOCAL)
def kind(request):
    return request.param


@pytest.fixture
def opener(kind, old):
    if kind == "postgresql":
        database = postgres.shared().new_database()
        postgres.shared().sql((old / "postgresql.sql").read_text(), database)
        location = postgres.shared().url(database)
    else:
        location = next((old / kind).rglob(".taskweb")).parent
    with closing(Opener(kind, location)) as opener:
        yield opener


@pytest.fixture
def expected(kind, old):
    return json.loads((old / f"{kind}.json").read_text())


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def as_then(found, expected):
    """Later releases may say more of a task, and the clock may have made it stale."""
    return [{key: now.get(key) for key in then} for now, then in zip(found, expected, strict=True)]


def assert_whole(store, expected):
    tasks = [store.get_task(task.id) for task in store.list_tasks().tasks]
    (run,) = [task.id for task in tasks if task.subject == "schema"]
    found = {
        "tasks": tasks,
        "archived": store.list_archived().tasks,
        "history": store.get_history(before=expected["history"][-1]["position"] + 1).changes,
        "snapshots": store.list_snapshots().snapshots,
        "attempts": store.list_attempts(run).attempts,
    }
    for name, values in found.items():
        assert as_then(plain(values), expected[name]) == expected[name], name
    for position, states in expected["states"].items():
        assert {task.id: task.state for task in store.get_graph(position).tasks} == states
    assert store.read_log(run).text == expected["log"]
    assert store.doctor().problems == []


def first_write(store):
    store.delete_task(store.create_task("Only to upgrade the store").id)


def test_it_opens_whole_before_and_after_the_first_write(opener, expected):
    assert_whole(opener(read_only=True), expected)
    running = opener()
    first_write(opener("bob"))
    assert_whole(opener(), expected)
    assert_whole(running, expected)


def test_all_of_its_events_can_be_undone(opener, expected):
    store = opener()
    for states in [*reversed(expected["states"].values()), {}]:
        running = (i for i in states if states[i] == "in_progress")
        if any(store.list_attempts(task_id).attempts for task_id in running):
            continue  # Undoing the end of a run has taken back its start too.
        assert {task.id: task.state for task in store.list_tasks().tasks} == states
        if states:
            store.undo()


def test_its_recovery_points_and_archive_bring_tasks_back(opener, expected):
    store, archived = opener(), expected["archived"][0]["id"]
    store.restore(expected["snapshots"][0]["name"], force=True)
    states = {task.subject: task.state for task in store.list_tasks().tasks}
    assert states == {"schema": "completed", "api": "ready", "docs": "ready", "ship": "blocked"}
    store.unarchive([archived])
    assert store.get_task(archived).result == "Long done"


def test_its_tokens_leave_the_storage_and_a_retry_still_gets_them(opener, expected):
    claim, token = expected["claim"], expected["token"]
    assert opener().call("claim_task", claim, CLAIM_KEY).claim == token
    first_write(opener("bob"))
    assert token.encode() not in stored_history(opener.location)
    store = opener()
    assert store.call("claim_task", claim, CLAIM_KEY).claim == token
    assert store.complete_task(claim["task_id"]).task.state == "completed"


@pytest.mark.parametrize("kind", LAYOUTS)
def test_reading_leaves_the_format_and_the_first_write_raises_it(opener, expected, kind):
    folder = Folder(opener.location, kind)
    before = folder.everything()
    opener().doctor()
    assert folder.everything() == before
    opener().heartbeat(expected["claim"]["task_id"], expected["token"])
    # Release 0.1.0 refuses a segment or a folder that names any format but its own.
    headers = [path.read_bytes().splitlines()[0] for path in folder.journal.parent.iterdir()]
    assert {json.loads(header)["format"] for header in headers} == {2}
    assert folder.everything().get(".format") == (b"2\n" if kind == "taskweb" else None)


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_clone_without_the_journal_is_marked_too(opener):
    shutil.rmtree(opener.location / ".taskweb")
    opener().create_task("In a clone")
    assert (opener.location / ".format").read_text() == "2\n"


@pytest.mark.parametrize("kind", ["claude"])
@pytest.mark.parametrize("files_done", range(5))
def test_an_upgrade_that_is_cut_short_is_made_again(opener, expected, monkeypatch, files_done):
    replace, done = disk.replace, []

    def fail_later(path, *arguments):
        if len(done) == files_done:
            raise OSError(28, "No space left on device")
        done.append(replace(path, *arguments))

    with monkeypatch.context() as patch:
        patch.setattr(disk, "replace", fail_later)
        with pytest.raises(graphstore.TaskError, match="ENOSPC"):
            first_write(opener("bob"))
    assert_whole(opener(), expected)
    first_write(opener("bob"))
    assert_whole(opener(), expected)
    assert expected["token"].encode() not in stored_history(opener.location)


@pytest.mark.parametrize("kind", ["postgresql"])
def test_a_running_process_of_format_1_can_no_longer_read_the_entries(opener):
    with psycopg.connect(opener.location, autocommit=True) as running:
        running.execute("SELECT body FROM taskweb.entries")
        opener()
        assert running.execute("SELECT max(number) FROM taskweb.version").fetchone() == (2,)
        with pytest.raises(psycopg.errors.UndefinedColumn):
            running.execute("SELECT body FROM taskweb.entries")


def test_its_export_moves_in_whole(old, tmp_path):
    expected = json.loads((old / "taskweb.json").read_text())
    with graphstore.open(graphstore.init(tmp_path / "new"), agent="alice") as store:
        store.import_tasks((old / "export.json").read_text())
        assert_whole(store, expected)
        store.undo(position=expected["history"][-1]["position"])
        assert store.get_task("4").subject == "docs"
        assert json.loads(store.export_tasks().content)["taskweb"] == 2


def test_its_accounts_keep_their_tokens_and_rights(old, tmp_path):
    (tmp_path / "home" / "taskweb").mkdir(parents=True)
    (old / "accounts.sqlite3").rename(tmp_path / "home" / "taskweb" / "db.sqlite3")
    token, shop = (old / "accounts.token").read_text(), (old / "taskweb").rename(old / "shop")
    with serve(shop, old / "learn", home=tmp_path / "home") as server:
        stores = server.get("/api/v1/stores", token=token).json()["stores"]
        assert [store["name"] for store in stores] == ["shop"]
        with graphstore.open(f"{server.url}/s/shop", agent="builder", token=token) as store:
            assert store.update_task(4, note="Still an editor").notes[-1].author == "builder"
            with pytest.raises(graphstore.TaskError, match="administrator"):
                store.snapshot()
