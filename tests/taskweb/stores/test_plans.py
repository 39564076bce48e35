"""A project's plans, each served as a read-only store."""

import os
from pathlib import Path

import pytest

from tests.support.folders import contents, own_store
from tests.support.metrics import settled
from tests.support.projects import archive_change, openspec, spec_kit, task_master, tick, write
from tests.support.server import serve, wait_for

CHECKOUT = "shop.001-checkout"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


def opens_on(server):
    return server.get(f"/login?token={server.token}").headers["Location"]


def sections(server, token=None, **wanted):
    found = server.get("/home", params=wanted, token=token or server.token).json()["sections"]
    return {s["id"]: (sorted(store["title"] for store in s["stores"]), s["total"]) for s in found}


def test_plans_come_and_go_and_the_login_opens_on_the_only_live_one(project):
    spec_kit(project, "000-start", finished=True)
    (project / "src").mkdir()
    with serve(cwd=project / "src") as server:
        assert opens_on(server) == "/s/shop.000-start"
        spec_kit(project)
        assert opens_on(server) == f"/s/{CHECKOUT}"

        change = openspec(project, "add-search")
        task_master(project, "master", "next")
        assert opens_on(server) == "/"
        assert sections(server) == {
            "project:shop": (["001-checkout", "add-search", "master", "next"], 4),
            "finished:shop": ([], 1),
        }

        archive_change(change)
        task_master(project, "master")
        assert sections(server, **{"finished:shop": 9}) == {
            "project:shop": (["001-checkout", "master"], 2),
            "finished:shop": (["000-start", "2026-01-31-add-search"], 2),
        }


def test_a_plan_s_file_or_folder_can_be_named(project, tmp_path):
    file = spec_kit(project)
    spec_kit(project, "002-search")
    openspec(project, "not-named")
    tags = task_master(project, "master", "next")
    notes = write(tmp_path / "notes" / "todo.md", "- [ ] Call the bank\n")
    named = [file, project / "specs" / "002-search", tags, notes]
    with serve(*named) as server:
        expected = {CHECKOUT, "shop.002-search", "shop.master", "shop.next", "notes.todo"}
        assert set(server.stores()) == expected
        source = {"tool": "spec-kit", "file": "specs/001-checkout/tasks.md", "archived": False}
        assert server.stores()[CHECKOUT]["plan"] == source


def test_plans_of_namesake_projects_are_told_apart_and_stay_out_of_each_other_s_grants(tmp_path):
    work, play = (spec_kit(tmp_path / owner / "shop").parents[2] for owner in ("work", "play"))
    with serve(work, play, home=tmp_path / "home") as server:
        assert set(server.stores()) == {CHECKOUT, "shop-2.001-checkout"}
        assert list(sections(server)) == ["project:play/shop", "project:work/shop"]
        token = server.add_user("vera", "viewer", "shop.*")
        assert list(sections(server, token)) == ["project:work/shop"]
    spec_kit(play, "002-search")
    with serve(play, home=tmp_path / "home") as server:
        own_store(play)
        assert set(server.stores()) == {"shop-2", "shop-2.001-checkout", "shop-2.002-search"}
        assert sections(server, token) == {}


def test_every_interface_reads_a_plan_and_none_writes_to_its_project(project):
    file = spec_kit(project)
    with serve(cwd=project) as server:
        with server.socket(CHECKOUT) as feed:
            assert feed.until().tasks["T003"]["state"] == "blocked"
            tick(file, "T002")
            feed.until(lambda: feed.tasks["T003"]["state"] == "ready")
        before = contents(project)

        api = f"/api/v1/stores/{CHECKOUT}"
        assert server.get(f"{api}/tasks?state=ready").json()["tasks"][0]["id"] == "T003"
        assert server.get(f"{api}/health").status_code == 200
        assert server.get(f"/s/{CHECKOUT}/tasks/T003/detail").json()["task"]["source"]["line"] == 10
        settled(server, CHECKOUT, task_graph_tasks_completed=2, taskweb_store_up=1)
        browser = server.session()
        assert "Charge the card" in browser.get(f"{server.url}/admin/tasks/task/").text
        for page in ("", "stores/", f"stores/{CHECKOUT}/", "history/"):
            assert browser.get(f"{server.url}/admin/{page}").status_code == 200, page

        refused = server.post(f"{api}/ops/claim_next")
        assert (refused.status_code, refused.json()["error"]["code"]) == (403, "read_only")
        entry = server.stores()[CHECKOUT]
        assert (entry["can_edit"], entry["can_administer"]) == (False, False)

        server.restart()
        [event] = server.call(CHECKOUT, "get_history")["changes"]
        assert [change["id"] for change in event["changes"]] == ["T002"]
        assert "Traceback" not in server.output
    assert contents(project) == before


def test_a_plan_that_cannot_be_read_says_so_and_is_not_put_away(project):
    file = task_master(project, "master")
    with serve(cwd=project) as server:
        assert server.stores()["shop.master"]["counts"]["total"] == 2
        file.write_text('{"master": {')
        assert "tasks.json" in wait_for(lambda: server.stores()["shop.master"]["unreadable"])
        assert sections(server) == {"project:shop": (["master"], 1)}
        assert server.post("/s/shop.master/plan/copy").status_code == 409
        assert not (project / ".tasks").exists()


def test_copying_makes_the_project_s_store_once_and_needs_the_right_to_write_it(project):
    spec_kit(project)
    spec_kit(project, "002-search")
    task_master(project, "master", "next")
    with serve(cwd=project) as server:
        tokens = server.add_users(("eve", "editor", "", None), ("vera", "viewer", "", None))

        def copy(plan, user=None):
            token = tokens.get(user, server.token)
            offered = server.get(f"/s/{plan}/plan", token=token).json()["copy_to"]
            response = server.post(f"/s/{plan}/plan/copy", token=token)
            assert bool(offered) == response.ok, response.text
            return response.json().get("store")

        assert copy(CHECKOUT, "eve") is None
        assert not (project / ".tasks").exists()
        assert [copy(CHECKOUT), copy(CHECKOUT)] == ["shop", "shop"]
        counts = server.stores()["shop"]["counts"]
        assert (counts["total"], counts["ready"], counts["completed"]) == (4, 1, 1)
        assert server.call("shop", "claim_next")["task"]["subject"] == "Add the cart model"

        assert [copy("shop.002-search", "vera"), copy("shop.002-search", "eve")] == [None, "shop"]
        assert [copy("shop.next"), copy("shop.master"), copy("shop.next")] == ["shop"] * 3
        assert server.stores()["shop"]["counts"]["total"] == 12
        assert server.post("/s/shop/plan/copy").status_code == 404


def test_a_project_s_store_leads_its_plans_and_is_opened_once_they_are_finished(project):
    own_store(project, tasks=1)
    file = spec_kit(project)
    with serve(cwd=project) as server:
        [section] = server.get("/home").json()["sections"]
        assert [store["name"] for store in section["stores"]] == ["shop", CHECKOUT]
        assert opens_on(server) == "/"
        file.write_text(file.read_text().replace("[ ]", "[x]"))
        wait_for(lambda: opens_on(server) == "/s/shop")


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads in /proc")
def test_many_plans_cost_few_threads_and_one_file_watcher(project):
    for number in range(120):
        spec_kit(project, f"{number:03}-feature")
    with serve(cwd=project) as server:
        wait_for(lambda: sections(server)["project:shop"][1] == 120)  # Each request reads on.
        assert len(server.stores()) == 120
        process = Path(f"/proc/{server.process.pid}")
        assert len(os.listdir(process / "task")) < 70
        files = [os.path.realpath(path) for path in (process / "fd").iterdir()]
        assert len(files) < 100
        assert sum("inotify" in file for file in files) <= 1
