"""A served folder is moved away, and back."""

import subprocess

import pytest
from filelock import FileLock

import graphstore
from tests.support.admin import TASKS, Admin
from tests.support.folders import own_store
from tests.support.metrics import settled
from tests.support.server import serve
from tests.support.stores import refused

COUNTERS = {
    "task_persistence_writes_total": 2,
    "task_persistence_lock_wait_seconds_count": 2,
    "task_persistence_lock_timeouts_total": 1,
    "task_execution_total": 1,
    "task_execution_success_total": 1,
}


@pytest.fixture
def folder(tmp_path):
    """A store with history from before any server."""
    with graphstore.open(folder := own_store(tmp_path / "shop", tasks=3)) as store:
        store.complete_task(1, claim_first=True)
    return folder


@pytest.mark.parametrize("args", [[], ["--read-only"]])
def test_the_metrics_say_so_and_count_nothing_twice(folder, tmp_path, args, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with serve(folder, args=args) as server:
        settled(server, "shop", taskweb_store_up=1)
        with graphstore.open(folder) as store:
            store.claim_task(2)
            store.complete_task(2)
            with FileLock(folder / ".lock"), refused("task_lock_timeout"):
                store.claim_task(3)
        settled(server, "shop", **COUNTERS)

        folder.rename(tmp_path / "away")
        settled(server, "shop", taskweb_store_up=0, task_graph_tasks_total=3, **COUNTERS)
        assert server.get("/healthz").status_code == 503

        (tmp_path / "away").rename(folder)
        with graphstore.open(folder) as store:
            store.create_task("After")
        one_more = {
            "task_persistence_writes_total": 3,
            "task_persistence_lock_wait_seconds_count": 3,
        }
        settled(server, "shop", taskweb_store_up=1, task_graph_tasks_total=4, **COUNTERS | one_more)
        assert server.get("/healthz").status_code == 200


@pytest.mark.parametrize("written_since", [0, 1])
def test_a_wipe_is_reported_until_the_admin_brings_the_tasks_back(tmp_path, written_since):
    project = tmp_path / "shop"
    subprocess.run(["git", "init", "--quiet", project], check=True)
    with serve(folder := graphstore.init(project)) as server:
        settled(server, "shop", taskweb_store_wiped=0)
        with graphstore.open(folder) as store:
            store.complete_task(store.create_task("Design").id, claim_first=True)
        work = {"task_execution_total": 1, "task_execution_success_total": 1}
        settled(server, "shop", **work)

        subprocess.run(["git", "clean", "-fdxq"], cwd=project, check=True)
        if written_since:
            with graphstore.open(graphstore.init(project)) as store:
                store.create_task("Build")
        settled(server, "shop", taskweb_store_wiped=1, taskweb_store_up=written_since)
        admin, path = Admin(server), "/admin/stores/shop/"
        assert "Bring the tasks back" in admin.get(path).text
        assert "Brought the tasks back" in admin.post(f"{path}restore-wiped/").text
        assert "back already" in admin.post(f"{path}restore-wiped/").text
        total = {"task_graph_tasks_total": 1 + written_since}
        settled(server, "shop", taskweb_store_wiped=0, taskweb_store_up=1, **total, **work)


def test_every_page_of_the_admin_says_so(folder, tmp_path):
    with serve(folder) as server:
        admin = Admin(server)
        pages = ["/admin/", "/admin/stores/shop/", TASKS, admin.task("shop", 2).url]
        pages += ["/admin/history/", "/admin/stores/shop/archive/"]
        folder.rename(tmp_path / "away")
        assert [path for path in pages if "moved or deleted" not in admin.get(path).text] == []
        assert "Running" not in admin.get("/admin/stores/shop/").text
        assert "moved or deleted" in server.stores()["shop"]["unreadable"]
        assert not folder.exists()

        (tmp_path / "away").rename(folder)
        assert [path for path in pages if "moved or deleted" in admin.get(path).text] == []
        assert len(admin.tasks()) == 3
