"""A store's name is its address and what grants go by, so it never passes to another store."""

import json

import pytest

import graphstore
from graphstore import TaskError
from taskweb.stores.names import StoreNames
from tests.support import postgres
from tests.support.folders import own_store, write_claude_task
from tests.support.server import Server, replica_env, serve


def totals(server):
    return {name: store["counts"]["total"] for name, store in server.stores().items()}


@pytest.fixture
def names_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKWEB_HOME", str(tmp_path))
    return tmp_path / "store-names.json"


def test_namesakes_are_told_apart_and_keep_their_addresses_and_grants(tmp_path):
    work, play = own_store(tmp_path / "work" / "shop", 1), own_store(tmp_path / "play" / "shop", 2)
    home = tmp_path / "home"
    with serve(work.parent, play.parent, home=home) as server:
        token = server.add_user("vera", "viewer", "shop")
        assert totals(server) == {"shop": 1, "shop-2": 2}
        titles = {name: store["title"] for name, store in server.stores().items()}
        assert titles == {"shop": "work/shop", "shop-2": "play/shop"}
    with serve(play, work, home=home) as server:
        assert totals(server) == {"shop": 1, "shop-2": 2}
    write_claude_task(home / "claude" / "tasks" / "shop", 1)
    with serve(home=home, cwd=play.parent) as server:
        assert totals(server) == {"shop-2": 2, "shop-3": 1}
        assert server.get("/api/v1/stores", token=token).json() == {"stores": [], "total": 0}


def test_servers_that_share_a_home_share_its_names(names_file):
    one, other = StoreNames(), StoreNames()
    assert one.assign({"/a/shop": "shop"}, {}) == {"/a/shop": "shop"}
    assert other.assign({"/b/shop": "shop"}, {}) == {"/b/shop": "shop-2"}
    assert one.assign({"/c/shop": "shop"}, {"/a/shop": "shop"}) == {"/c/shop": "shop-3"}
    assert json.loads(names_file.read_text())["shop-2"] == "/b/shop"


def test_a_person_can_give_a_moved_store_its_name_but_not_one_that_is_in_use(names_file):
    names_file.write_text(json.dumps({"shop": "/moved/shop"}))
    assert StoreNames().assign({"/moved/shop": "shop"}, {}) == {"/moved/shop": "shop"}
    given = StoreNames().assign({"/moved/shop": "shop"}, {"/old/shop": "shop"})
    assert given == {"/moved/shop": "shop-2"}


def test_a_database_keeps_its_names_on_a_new_host(names_file):
    first, second, third = (f"postgresql://{host}/tasks?store=shop" for host in "abc")
    assert StoreNames().assign({first: "shop"}, {}) == {first: "shop"}
    assert StoreNames().assign({second: "shop"}, {}) == {second: "shop"}
    both = StoreNames().assign({third: "shop", second: "shop"}, {})
    assert both == {second: "shop", third: "shop-2"}
    another = "postgresql://b/other?store=shop"
    assert StoreNames().assign({another: "shop"}, {}) == {another: "shop-3"}


@pytest.mark.parametrize("damage", ["{", "[1]", '{"shop": []}', '{"shop": 1}', '{"a/b": "/shop"}'])
def test_a_damaged_file_is_named_and_never_overwritten(names_file, damage):
    names_file.write_text(damage)
    with pytest.raises(TaskError, match=r"store-names\.json"):
        StoreNames().check()
    assert StoreNames().assign({"/shop": "shop"}, {}) == {"/shop": "shop"}
    assert names_file.read_text() == damage


def test_a_server_does_not_start_without_its_names(tmp_path):
    server = Server([], tmp_path)
    (tmp_path / "taskweb").mkdir()
    (tmp_path / "taskweb" / "store-names.json").write_text("{")
    done = server.run("serve", "--no-open", "--port", 0)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "store-names.json" in done.stderr


def test_replicas_agree_on_names_whichever_store_each_meets_first():
    database = postgres.shared()
    first, second = (database.url(database.new_database()) for _ in range(2))
    with graphstore.open(graphstore.init(f"{second}?store=shop")) as store:
        store.create_task("Only those who are granted shop may read this")
    graphstore.init(f"{first}?store=blog")
    with serve(first, second, env=replica_env(first)) as replica:
        assert totals(replica) == {"blog": 0, "shop": 1}
    graphstore.init(f"{first}?store=shop")
    with serve(first, second, env=replica_env(first)) as replica:
        assert totals(replica) == {"blog": 0, "shop": 1, "shop-2": 0}
