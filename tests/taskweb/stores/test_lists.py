"""Claude Code's lists: found, titled and ordered, and cheap when there are hundreds."""

import asyncio
import os
import shutil
import sys
import threading
import time
from pathlib import Path

import pytest

from taskweb.stores import ServedStore, store_registry
from tests.support.folders import contents, own_store, write_claude_task
from tests.support.server import serve, wait_for

SESSION = "0f8b2c1e-5a34-4d7e-9b21-6c0d8e4f7a19"


def age(folder, days):
    then = time.time() - days * 86_400
    for path in (*folder.iterdir(), folder):
        os.utime(path, (then, then))


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    root = home / "claude" / "tasks"
    for number in range(300):
        (root / f"{number:08x}").mkdir(parents=True)
        (root / f"{number:08x}" / ".lock").touch()
    for number in range(60):
        write_claude_task(root / f"old-{number}", 1)
        age(root / f"old-{number}", days=10 + number)
    write_claude_task(root / SESSION, 10, "A later task")
    write_claude_task(root / SESSION, 2, "Add dark mode")
    age(root / SESSION, days=2)
    write_claude_task(root / "shop", 1)
    age(root / "shop", days=3)
    own_store(home / "shop", tasks=1)
    (root / "link").symlink_to(own_store(home / "private", tasks=1))
    with serve(home=home, cwd=home / "shop") as server:
        yield server


def test_lists_come_newest_first_without_the_empty_ones_or_links(crowded):
    assert list(crowded.stores()) == ["shop", SESSION, "shop-2", *(f"old-{n}" for n in range(60))]


def test_the_login_link_opens_on_the_store_of_the_project(crowded):
    assert crowded.get(f"/login?token={crowded.token}").headers["Location"] == "/s/shop"


def test_a_list_named_by_a_session_takes_its_first_task_as_title(crowded):
    stores = crowded.stores()
    assert (stores[SESSION]["title"], stores["old-3"]["title"]) == ("Add dark mode", "old-3")
    assert (stores[SESSION]["layout"], stores[SESSION]["counts"]["ready"]) == ("claude", 2)


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads in /proc")
def test_dormant_lists_cost_no_thread_and_no_file_and_are_left_untouched(crowded):
    before = contents(crowded.claude)
    crowded.stores()
    assert len(os.listdir(f"/proc/{crowded.process.pid}/task")) < 30
    assert len(os.listdir(f"/proc/{crowded.process.pid}/fd")) < 50
    assert contents(crowded.claude) == before


def test_an_edit_in_place_to_a_dormant_list_shows_in_its_counts(crowded):
    folder = crowded.claude / "tasks" / "old-59"
    assert crowded.stores()["old-59"]["counts"]["completed"] == 0
    write_claude_task(folder, 1, status="completed")
    age(folder, days=69)
    assert crowded.stores()["old-59"]["counts"]["completed"] == 1


def test_a_list_comes_and_goes(shared_server):
    folder = shared_server.claude / "tasks" / "passing by"
    write_claude_task(folder, 1)
    assert wait_for(lambda: shared_server.stores().get("passing-by"))["title"] == "passing by"
    shutil.rmtree(folder, ignore_errors=True)
    wait_for(lambda: "passing-by" not in shared_server.stores())
    assert shared_server.get("/api/v1/stores/passing-by/tasks").status_code == 404


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_list_whose_name_is_not_text_spoils_nothing(shared_server):
    write_claude_task(shared_server.claude / "tasks" / os.fsdecode(b"caf\xe9"), 1)
    assert shared_server.stores()["caf"]["title"] == "caf\N{REPLACEMENT CHARACTER}"
    assert shared_server.call("caf", "claim_next")["task"]["id"] == "1"


def test_lists_are_followed_while_they_change_and_let_go_afterwards(tmp_path, monkeypatch):
    for number in range(store_registry.MOST_UNWATCHED_FEEDS + 4):
        write_claude_task(tmp_path / "tasks" / f"list-{number}", 1)
    registry = store_registry.StoreRegistry()
    registry.configure([str(tmp_path)])
    registry.refresh()
    assert (
        sum(bool(served.feed) for served in registry.all()) == store_registry.MOST_UNWATCHED_FEEDS
    )
    assert all(served.feed.wait_loaded() for served in registry.all() if served.feed)
    monkeypatch.setattr(store_registry, "FOLLOW_SECONDS", 0)
    registry.refresh()
    assert [served.summary().counts.ready for served in registry.listed()] == [1] * 20
    assert not any(served.is_open for served in registry.all())


def test_a_list_that_is_let_go_keeps_no_thread(tmp_path):
    def writers():
        return [thread for thread in threading.enumerate() if thread.name.startswith("write-brief")]

    write_claude_task(tmp_path, 1)
    served = ServedStore("brief", tmp_path, read_only=False)
    asyncio.run(served.call("alice", "claim_next", {}))
    assert writers()
    served.close()
    wait_for(lambda: not writers())


def test_a_list_dated_at_the_epoch_is_found(shared_server):
    write_claude_task(folder := shared_server.claude / "unpacked", 1)
    os.utime(folder, (0, 0))
    (shared_server.claude / "tasks").mkdir(exist_ok=True)
    folder.rename(shared_server.claude / "tasks" / "unpacked")
    assert "unpacked" in shared_server.stores()
