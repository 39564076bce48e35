"""Whatever other programs do to the files, the socket ends up equal to the disk."""

import json
import os
import shutil

from tests.support.folders import contents, own_store, write_claude_task, write_task
from tests.support.server import serve, wait_for


def removals(feed):
    return [task_id for message in feed.messages for task_id in message.get("removed", ())]


def test_a_file_truncated_and_finished_later_is_never_deleted(served):
    path = write_task(served.folder, 1, "before")
    with served.socket() as feed:
        feed.until(lambda: feed.tasks["1"])
        with path.open("w") as file:
            feed.until(lambda: feed.problems)  # The server has seen it empty.
            json.dump({"id": 1, "subject": "after", "status": "pending"}, file)
        feed.until(lambda: feed.tasks["1"]["subject"] == "after")
    assert removals(feed) == []
    assert feed.problems == []


def test_writes_close_together_end_on_the_last(served):
    write_task(served.folder, 1, "zero")
    with served.socket() as feed:
        feed.until(lambda: feed.tasks["1"])
        for number in range(200):  # Some fall between the server's look and its reading.
            write_task(served.folder, 1, f"draft {number}")
        write_task(served.folder, 1, "two")
        feed.until(lambda: feed.tasks["1"]["subject"] == "two")
        write_task(served.folder, 2)
        feed.until(lambda: feed.tasks["2"])
    assert feed.tasks["1"]["subject"] == "two"
    assert removals(feed) == []


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(served):
    path = write_task(served.folder, 1, "aaaa")
    with served.socket() as feed:
        feed.until(lambda: feed.tasks["1"])
        before = path.stat()
        write_task(served.folder, 1, "bbbb")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert feed.until(lambda: feed.tasks["1"]["subject"] == "bbbb").counts["total"] == 1


def test_a_damaged_file_is_named_and_then_cleared(served):
    path = write_task(served.folder, 1)
    with served.socket() as feed:
        feed.until(lambda: feed.tasks["1"])
        path.write_text('{"id": 1, "subj')
        feed.until(lambda: feed.problems)
        assert (feed.problems[0]["file"], feed.tasks["1"]["state"]) == ("task_1.json", "invalid")
        write_task(served.folder, 1)
        feed.until(lambda: not feed.problems)
    assert feed.tasks["1"]["state"] == "ready"


def test_a_folder_that_does_not_exist_yet_is_served_once_it_does(tmp_path):
    (project := tmp_path / "shop").mkdir()
    with serve(cwd=project) as server:
        assert server.stores() == {}
        own_store(project, tasks=2)
        write_claude_task(server.claude / "tasks" / "later", 1)
        wait_for(lambda: set(server.stores()) == {"shop", "later"})
        with server.socket("shop") as feed:
            assert set(feed.until(lambda: len(feed.tasks) == 2).tasks) == {"1", "2"}


def test_a_folder_deleted_and_recreated_is_followed_again(served):
    write_task(served.folder, 1, "old")
    with served.socket() as feed:
        feed.until(lambda: feed.tasks["1"])
        shutil.rmtree(served.folder)
        feed.until(lambda: feed.problems)
        served.folder.mkdir()
        (served.folder / ".format").write_text("1\n")
        write_task(served.folder, 2, "new")
        feed.until(lambda: feed.tasks["2"])
        write_task(served.folder, 2, "edited")
        feed.until(lambda: feed.tasks["2"]["subject"] == "edited")
    assert set(feed.tasks) == {"2"}


def test_twenty_thousand_files_changed_at_once(tmp_path):
    folder = own_store(tmp_path / "big", tasks=20_000)
    with serve(folder) as server, server.socket("big", max_size=2**20) as feed:
        feed.until(lambda: len(feed.tasks) == 20_000)
        for task_id in range(1, 20_001):
            write_task(folder, task_id, "changed", "completed")
        feed.until(lambda: feed.counts["completed"] == 20_000)
    assert {(task["subject"], task["state"]) for task in feed.tasks.values()} == {
        ("changed", "completed")
    }
    assert len(feed.tasks) == 20_000


def test_finished_tasks_deleted_by_another_program_stay_viewable_and_block_nothing(served):
    done = write_task(served.folder, 1, "finished", "completed", description="What was *done*")
    write_task(served.folder, 2, blocked_by=[1])
    with served.socket() as feed:
        feed.until(lambda: feed.tasks["2"]["state"] == "ready")
        done.unlink()
        feed.until(lambda: feed.gone["1"])
    assert (set(feed.tasks), feed.tasks["2"]["state"], feed.problems) == ({"2"}, "ready", [])
    with served.socket() as later:
        assert later.until().gone["1"]["subject"] == "finished"
    detail = served.server.get(f"/s/{served.name}/tasks/1/detail").json()
    assert "<em>done</em>" in detail["html"]["description"]


def test_a_list_that_claude_code_wipes_unseen_can_be_reviewed_after_a_restart():
    with serve() as server:
        folder = server.claude / "tasks" / "session"
        write_claude_task(folder, 1, "the only task", "in_progress")
        wait_for(lambda: "session" in server.stores())
        path = write_claude_task(folder, 1, "the only task", "completed")
        wait_for(lambda: server.stores()["session"]["counts"]["completed"] == 1)
        path.unlink()
        wait_for(lambda: server.stores().get("session", {}).get("counts", {}).get("total") == 0)
        server.restart()
        assert "session" in server.stores()
        with server.socket("session") as feed:
            assert feed.until().gone["1"]["subject"] == "the only task"


def test_a_read_only_server_follows_changes_and_writes_nothing(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=1)
    with serve(folder, args=["--read-only"]) as server, server.socket("shop") as feed:
        feed.until()
        write_task(folder, 2)
        expected = contents(tmp_path)
        feed.until(lambda: feed.tasks["2"])
        refused = server.post("/api/v1/stores/shop/ops/create_task", json={"subject": "x"})
        assert (refused.status_code, refused.json()["error"]["code"]) == (403, "read_only")
        assert server.stores()["shop"]["can_edit"] is False
        assert server.call("shop", "get_task", task_id=2)["state"] == "ready"
    assert contents(tmp_path) == expected


def test_a_store_that_cannot_be_opened_says_why_and_recovers(served):
    (served.folder / ".format").write_text("999\n")
    write_task(served.folder, 1)
    with served.socket() as feed:
        assert ".format" in feed.until().problems[0]["message"]
        (served.folder / ".format").write_text("1\n")
        feed.until(lambda: feed.tasks["1"])
    assert feed.problems == []
