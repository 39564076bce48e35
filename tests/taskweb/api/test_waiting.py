"""Long polls and held locks: waiting never costs the server a thread or anyone else an answer."""

import http.client
import json
import os
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.folders import own_store
from tests.support.server import PATIENCE, serve, wait_for


def start_waiting(served, agent, token=None):
    connection = http.client.HTTPConnection("127.0.0.1", served.server.port, timeout=PATIENCE)
    headers = {"Authorization": f"Bearer {token or served.server.token}", "Taskweb-Agent": agent}
    body = json.dumps({"wait_seconds": PATIENCE, "stay": True})
    connection.request("POST", f"{served.api}/ops/claim_next", body, headers)
    return closing(connection)


def settle(served):
    """A round trip through the same lock, which the requests sent before it have then had."""
    served.call("claim_next", label="nothing has this")


def test_a_wait_ends_with_the_task_that_becomes_ready(served):
    plan = [{"key": "a", "subject": "a"}, {"subject": "b", "blocked_by": ["a"]}]
    served.call("create_tasks", tasks=plan)
    served.call("claim_next")
    with start_waiting(served, "patient") as connection:
        settle(served)
        served.call("complete_task", task_id=1)
        assert json.load(connection.getresponse())["task"]["id"] == "2"


def test_a_wait_that_runs_out_says_why(served):
    served.call("create_task", subject="a")
    served.call("claim_next")
    served.call("create_task", subject="b", blocked_by=[1])
    assert served.call("claim_next", wait_seconds=0.1) == {"task": None, "reason": "waiting"}


def test_nothing_is_claimed_for_a_client_that_has_gone(served):
    with start_waiting(served, "gone"):
        settle(served)
    settle(served)
    served.call("create_task", subject="a")
    offer = served.call("claim_next", wait_seconds=PATIENCE)
    assert not offer["task"]["owner"].endswith("/gone")
    assert not any("gone" in event["actor"] for event in served.call("get_history")["changes"])


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="reads timers in /proc")
def test_a_silent_client_is_probed_within_half_a_minute(served):
    with start_waiting(served, "silent") as connection:
        settle(served)
        ports = [f"{port:04X}" for port in (served.server.port, connection.sock.getsockname()[1])]
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    timer, ticks = next(row[5] for row in rows if [row[1][-4:], row[2][-4:]] == ports).split(":")
    assert timer == "02"  # keepalive
    assert int(ticks, 16) <= 30 * os.sysconf("SC_CLK_TCK")


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads in /proc")
def test_waiters_tie_up_no_threads_and_each_gets_a_different_task(served):
    def threads():
        return len(os.listdir(f"/proc/{served.server.process.pid}/task"))

    before = threads()
    with ExitStack() as stack:
        waiting = [stack.enter_context(start_waiting(served, f"w{n}")) for n in range(200)]
        settle(served)
        assert threads() - before < 100
        served.call("create_tasks", tasks=[{"subject": "a"}] * 200)
        claimed = {json.load(connection.getresponse())["task"]["id"] for connection in waiting}
    assert len(claimed) == 200


def test_a_held_lock_stops_only_the_writes_to_its_store(served):
    """There are more writers than the server has threads, and none of them gives up."""
    served.call("create_tasks", tasks=[{"subject": "a"}] * 100)
    server = served.server
    with ExitStack() as stack:
        with FileLock(served.folder / ".lock"):
            waiting = [stack.enter_context(start_waiting(served, f"w{n}")) for n in range(100)]
            assert wait_for(lambda: server.get(f"{served.api}/health").json()["lock_holder"])
            assert server.get(f"{served.api}/tasks?state=ready").json()["total"] == 100
            assert server.get("/healthz").status_code == 200
            with served.socket() as feed:
                assert feed.until().counts["ready"] == 100
        assert all(json.load(connection.getresponse())["task"] for connection in waiting)


def test_a_write_that_cannot_have_the_lock_is_told_to_try_again(tmp_path):
    folder = own_store(tmp_path / "shop")
    with serve(folder, env={"TASKWEB_LOCK_TIMEOUT": "0.1"}) as server, FileLock(folder / ".lock"):
        refused = server.post("/api/v1/stores/shop/ops/create_task", json={"subject": "a"})
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert refused.json()["error"]["code"] == "task_lock_timeout"
