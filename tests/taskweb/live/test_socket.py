"""The socket's protocol, against the real server."""

import socket as sockets

import pytest
from websockets.exceptions import InvalidStatus

import graphstore
from tests.support.folders import own_store, write_task
from tests.support.server import serve


def test_a_snapshot_comes_first_with_counts_and_without_descriptions(served):
    write_task(served.folder, 1, description="long text")
    write_task(served.folder, 2, blocked_by=[1])
    with served.socket() as feed:
        feed.until(lambda: len(feed.tasks) == 2)
    with served.socket() as feed:
        first = feed.receive()
    assert (first["type"], first["part"], first["parts"]) == ("snapshot", 0, 1)
    assert [task["state"] for task in first["tasks"]] == ["ready", "blocked"]
    assert first["counts"]["edges"] == 1
    assert "description" not in first["tasks"][0]


def test_a_change_holds_only_the_tasks_whose_fields_or_state_changed(served):
    tasks = [{"key": "a", "subject": "a"}, {"subject": "b", "blocked_by": ["a"]}, {"subject": "c"}]
    served.call("create_tasks", tasks=tasks)
    with served.socket() as feed, graphstore.open(served.folder, agent="ann") as store:
        feed.until()
        store.complete_task(task_id=1, claim_first=True)
        change = feed.receive()
    assert {task["id"]: task["state"] for task in change["tasks"]} == {
        "1": "completed",
        "2": "ready",
    }
    assert [(e["actor"], e["operation"]) for e in change["events"]] == [("ann", "complete_task")]
    assert change["removed"] == []
    assert "problems" not in change


def test_a_deleted_task_is_removed(served):
    served.call("create_task", subject="a")
    with served.socket() as feed:
        feed.until()
        served.call("delete_task", task_id=1)
        assert feed.receive()["removed"] == ["1"]


def test_a_reconnect_is_sent_only_what_it_missed(served):
    with served.socket() as feed:
        seen = feed.until().seq
        served.call("create_task", subject="missed")
        feed.until(lambda: feed.tasks)
    with served.socket(since=seen) as again:
        message = again.receive()
    assert (message["type"], message["tasks"][0]["subject"]) == ("change", "missed")


@pytest.mark.parametrize("since", ["0", "9" * 18, "9" * 5000, "-1", "soon", "%C2%B2"])
def test_a_since_that_means_nothing_gets_a_snapshot(served, since):
    with served.socket(since=since) as feed:
        assert feed.receive()["type"] == "snapshot"


def test_a_burst_loses_nothing_on_any_socket(served):
    with served.socket() as one, served.socket() as two, graphstore.open(served.folder) as store:
        one.until(), two.until()
        for number in range(300):
            store.create_task(subject=str(number))
        for feed in (one, two):
            feed.until(lambda feed=feed: len(feed.tasks) == 300)
            positions = [e["position"] for m in feed.messages for e in m.get("events", ())]
            assert positions == list(range(positions[0], positions[0] + 300))


def test_a_large_store_arrives_in_parts_that_any_client_accepts(served):
    served.call("create_tasks", tasks=[{"subject": "語" * 1000}] * 600)
    with served.socket(max_size=2**20) as feed:
        feed.until(lambda: len(feed.tasks) == 600)
    assert feed.messages[0]["parts"] == len(feed.messages) > 1


def test_a_client_that_stops_reading_gets_a_snapshot_instead_of_a_backlog(served):
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", served.server.port))
    with served.socket(sock=narrow, max_queue=1) as slow, served.socket() as quick:
        slow.until()
        for total in range(30, 1501, 30):
            served.call("create_tasks", tasks=[{"subject": "語" * 1000}] * 30)
            quick.until(lambda total=total: len(quick.tasks) == total)
        slow.until(lambda: len(slow.tasks) == 1500)
    assert [message["type"] for message in quick.messages].count("snapshot") == 1
    assert [message["type"] for message in slow.messages].count("snapshot") > 1


def test_an_unknown_store_is_refused(shared_server):
    with pytest.raises(InvalidStatus, match="403"), shared_server.socket("nowhere"):
        pass


def test_a_client_catches_up_after_a_restart(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=1)
    with serve(folder) as server:
        with server.socket("shop") as feed:
            seen = feed.until().seq
            server.stop()
        write_task(folder, 2, "made while it was down")
        server.start()
        with server.socket("shop", since=seen) as feed:
            assert feed.receive()["type"] == "snapshot"
    assert set(feed.tasks) == {"1", "2"}
