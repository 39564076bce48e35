"""What the first page offers: a dropped plan, a new store and the demo."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.folders import own_store, write_claude_task
from tests.support.server import serve

PLAN = "# Launch / day one\n\n- [x] Design\n- [ ] Build\n- [ ] Ship\n"
WAYS = ["/home/plan", "/home/store", "/home/demo"]


def boot(server, path, **login):
    page = server.session(**login).get(server.url + path).text
    return json.loads(re.search(r'id="boot" type="application/json">(.*?)</script>', page)[1])


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    """No test leaves a store on this server."""
    project = tmp_path_factory.mktemp("shop")
    with serve(cwd=project, env={"PATH": "/usr/bin:/bin"}) as server:
        yield server
        assert (server.stores(), list(project.iterdir())) == ({}, [])


def test_each_way_is_safe_to_take_twice_and_lasts_as_it_should(tmp_path, project):
    with serve(home=tmp_path / "home", cwd=project) as server, ThreadPoolExecutor(6) as pool:

        def take(way):
            return server.post(way, json={"content": PLAN}).json()["store"]

        assert list(pool.map(take, WAYS * 2)) == ["Launch-day-one", "shop", "demo"] * 2
        totals = {name: store["counts"]["total"] for name, store in server.stores().items()}
        assert totals == {"Launch-day-one": 3, "shop": 0, "demo": 40}
        assert [path.name for path in project.iterdir()] == [".tasks"]
        assert server.get("/home").json()["offers"]["store_in"] is None

        assert server.call("Launch-day-one", "claim_next")["task"]["subject"] == "Build"
        assert take("/home/plan") == "Launch-day-one"
        server.restart()
        assert set(server.stores()) == {"Launch-day-one", "shop"}
        assert server.stores()["Launch-day-one"]["counts"]["in_progress"] == 1
        assert take("/home/demo") == "demo"
    with serve(own_store(tmp_path / "blog").parent, home=tmp_path / "home") as server:
        assert set(server.stores()) == {"blog"}


def test_a_dropped_file_s_name_is_only_a_title(tmp_path, project):
    with serve(home=tmp_path / "home", cwd=project) as server:
        made = server.post("/home/plan", json={"content": "- [ ] a\n", "name": "../../up.md"})
        assert made.json() == {"store": "up"}
        [folder] = tmp_path.rglob(".tasks")
        assert folder.is_relative_to(server.home / "taskweb" / "stores")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"content": "Only prose.", "name": "notes.md"}, "notes.md"),
        ({"content": "{", "name": "tasks.json"}, "tasks.json"),
        ({"content": ""}, "Pasted plan"),
        ({"content": 1}, "content"),
        ({"content": PLAN, "path": "/etc"}, "path"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause_and_leaves_nothing(empty, body, cause):
    response = empty.post("/home/plan", json=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]
    assert not list(empty.home.glob("taskweb/stores/*/*"))


def test_only_an_administrator_of_every_store_is_offered_or_allowed_any(empty):
    tokens = empty.add_users(("eve", "editor", "", None), ("al", "administrator", "sh*", None))
    for token in tokens.values():
        assert [empty.post(way, token=token).status_code for way in WAYS] == [403] * 3
        seen = boot(empty, "/", token=token)
        assert (any(seen["home"]["offers"].values()), seen["command"]) == (False, "taskweb")
    assert [empty.post(way, token=None).status_code for way in WAYS] == [401] * 3
    assert [empty.get(way).status_code for way in WAYS] == [405] * 3
    browser = empty.session()
    del browser.headers["X-CSRFToken"]
    assert [browser.post(empty.url + way).status_code for way in WAYS] == [403] * 3


def test_a_read_only_server_makes_no_store(project):
    with serve(cwd=project, args=["--read-only"]) as server:
        assert {server.post(way).json()["error"]["code"] for way in WAYS} == {"read_only"}
        assert not any(server.get("/home").json()["offers"].values())


def test_the_advice_names_a_command_that_runs_without_being_on_the_path(empty):
    command = boot(empty, "/")["command"]
    done = subprocess.run(f"{command} --version", shell=True, env=empty.env, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_a_store_made_later_in_a_named_project_appears(project):
    with serve(project) as server:
        assert server.stores() == {}
        assert server.run("--store", project, "init").returncode == 0
        assert set(server.stores()) == {"shop"}
        command = boot(server, "/s/shop")["command"]
        subprocess.run(f"{command} add First", shell=True, env=server.env, check=True)
        assert server.stores()["shop"]["counts"]["total"] == 1


def test_claude_s_folder_can_be_named_before_it_exists(tmp_path):
    with serve("~/.claude", home=tmp_path) as server:
        assert server.get("/home").json()["watches_lists"]
        write_claude_task(tmp_path / ".claude" / "tasks" / "later", 1)
        assert set(server.stores()) == {"later"}


def test_no_page_grows_with_the_number_of_lists(tmp_path):
    for number in range(100):
        write_claude_task(tmp_path / "claude" / "tasks" / f"list-{number}", 1)
    with serve(home=tmp_path) as server:
        assert [store["name"] for store in boot(server, "/s/list-7")["stores"]] == ["list-7"]
        [lists] = boot(server, "/")["home"]["sections"]
        assert (len(lists["stores"]), lists["total"]) == (12, 100)
        [lists] = server.get("/home", params={lists["id"]: 60}).json()["sections"]
        assert len(lists["stores"]) == 60
        assert server.get("/home", params={lists["id"]: "many"}).status_code == 400
        assert len(server.stores()) == 100
