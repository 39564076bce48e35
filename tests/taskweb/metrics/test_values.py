import errno
import os
import random
import time

import pytest
from filelock import FileLock

import graphstore
from tests.support.folders import own_store, write_claude_task, write_task
from tests.support.metrics import samples, settled, values
from tests.support.server import serve, wait_for
from tests.support.stores import plan, refused
from tests.support.workers import intercepted


@pytest.fixture
def store(served):
    with graphstore.open(served.folder, agent="bob") as store:
        yield store


@pytest.fixture
def expect(served):
    return lambda **expected: settled(served.server, served.name, **expected)


def test_every_gauge_of_a_known_plan(served, expect):
    two_hours_ago = int(time.time() - 7200) * 1000
    for task_id, status, blockers, more in [
        (1, "completed", [], {}),
        (2, "pending", [1], {}),
        (3, "pending", [2], {}),
        (4, "pending", [3], {}),
        (5, "in_progress", [], {"owner": "ada", "updatedAt": two_hours_ago}),
        (6, "failed", [], {}),
        (7, "pending", [8], {}),
        (8, "pending", [7], {}),
        (9, "pending", [], {"hold": "review"}),
    ]:
        write_task(served.folder, task_id, None, status, blockers, **more)
    (served.folder / "task_10.json").write_text("{")
    tasks = {"total": 10, "pending": 6, "ready": 1, "blocked": 4, "held": 1, "in_progress": 1}
    tasks |= {"completed": 1, "failed": 1, "stuck": 2, "stale": 1, "invalid": 1}
    found = expect(
        **{f"task_graph_tasks_{state}": count for state, count in tasks.items()},
        task_graph_dependencies_total=5,
        task_graph_dependencies_cycles=1,
        task_graph_blocked_ratio=0.4,
        task_graph_critical_path_length=3,
        task_execution_concurrency=1,
        taskweb_store_up=1,
    )
    assert found["task_graph_oldest_claim_age_seconds"] >= 7200


def test_the_critical_path_follows_any_change(store):
    rng = random.Random(6)
    plan(store, a="", b="a", c="b")
    for _ in range(150):
        one, other = (rng.choice(store.list_tasks().tasks).id for _ in range(2))
        name, arguments = rng.choice(
            [
                ("create_task", {"subject": "x", "blocked_by": [one]}),
                ("create_task", {"subject": "x", "parent": one, "reports_to": [other]}),
                ("update_task", {"task_id": one, "add_blocked_by": [other]}),
                ("update_task", {"task_id": one, "parent": ""}),
                ("complete_task", {"task_id": one, "claim_first": True}),
                ("abandon_task", {"task_id": one}),
                ("retry_task", {"task_id": one}),
                ("delete_task", {"task_id": one if one != other else "0"}),
            ]
        )
        try:
            store.call(name, arguments)
        except graphstore.TaskError:
            continue
        assert store.vitals().critical_path == len(store.get_plan().critical_path)


def test_work_is_counted_from_claim_to_outcome(store, expect, monkeypatch):
    now = store.engine.backend.now()
    monkeypatch.setattr(store.engine.backend, "now", lambda: now)  # A takeover can be this quick.
    a, b, c, d = plan(store, a="", b="", c="", d="")
    store.complete_task(store.claim_task(a).id)
    store.fail_task(store.claim_task(b).id)
    store.release_task(store.claim_task(c).id)
    store.claim_task(c)
    store.acting_as("ada").claim_task(c, force=True)
    store.complete_task(d, claim_first=True)
    store.undo()
    store.undo(position=store.get_summary().position)  # which completes it again
    expect(
        task_persistence_writes_total=12,
        task_persistence_lock_wait_seconds_count=12,
        task_execution_total=6,
        task_execution_success_total=2,
        task_execution_failure_total=1,
        task_execution_duration_seconds_count=2,
    )


def test_another_programs_work_is_counted_and_timed(shared_server):
    folder = shared_server.claude / "tasks" / "counted"

    def saved_at():
        return (folder / "1.json").stat().st_mtime_ns // 1_000_000

    write_claude_task(folder, 1)
    settled(shared_server, "counted", task_graph_tasks_ready=1, task_execution_total=0)
    write_claude_task(folder, 1, status="in_progress")
    started = saved_at()
    settled(shared_server, "counted", task_execution_total=1)
    write_claude_task(folder, 1, status="completed")
    found = settled(shared_server, "counted", task_execution_success_total=1)
    assert found["task_execution_total"] == found["task_execution_duration_seconds_count"] == 1
    assert found["task_execution_duration_seconds_sum"] == (saved_at() - started) / 1000


@pytest.mark.parametrize("args", [[], ["--read-only"]])
def test_another_programs_work_counts_once_and_only_since_the_start(tmp_path, args):
    folder = tmp_path / "claude/tasks/list"
    for task_id in (1, 2, 3):
        write_claude_task(folder, task_id)
    with graphstore.open(folder) as store:
        store.update_task(3, note="Now the list has a history.")
        write_claude_task(folder, 1, status="completed")
        with serve(folder, home=tmp_path, args=args) as server:

            def expect(started, succeeded):
                counts = {"total": started, "success_total": succeeded}
                named = {f"task_execution_{name}": count for name, count in counts.items()}
                return settled(server, "list", **named)

            expect(0, 0)
            write_claude_task(folder, 2, status="in_progress")
            expect(1, 0)
            write_claude_task(folder, 2, status="completed")
            assert expect(1, 1)["task_execution_duration_seconds_count"] == 1
            write_claude_task(folder, 4)
            settled(server, "list", task_persistence_writes_total=3)
            write_claude_task(folder, 4, status="completed")
            assert expect(2, 2)["task_persistence_writes_total"] == 4

            store.fail_task(store.claim_task(3).id)  # which enters all of that in the history
            found = settled(server, "list", task_execution_failure_total=1)
            assert found["task_persistence_writes_total"] == 6
            expect(3, 2)

            for writes, task_id in [(7, 4), (8, 3)]:
                (folder / f"{task_id}.json").unlink()
                settled(server, "list", task_persistence_writes_total=writes)
            store.create_task("This enters the removals.")
            store.claim_next()
            assert expect(4, 2)["task_persistence_writes_total"] == 10


@pytest.mark.parametrize("args", [[], ["--read-only"]])
@pytest.mark.parametrize("history", [False, True])
def test_the_change_that_wakes_a_list_is_counted(tmp_path, args, history):
    folder = tmp_path / "claude/tasks/list"
    write_claude_task(folder, 1, status="completed")
    write_claude_task(folder, 2, status="in_progress")
    if history:
        with graphstore.open(folder) as store:
            store.update_task(1, note="Now the list has a history.")
    os.utime(folder, (1, 1))
    with serve(home=tmp_path, args=args) as server:
        server.stores()
        settled(server, "list", task_execution_concurrency=1, task_persistence_writes_total=0)
        write_claude_task(folder, 1, "Renamed", "completed")
        write_claude_task(folder, 2, status="completed")
        os.utime(folder)
        found = settled(server, "list", task_execution_success_total=1)
        assert found["task_execution_total"] == 0  # It started before the server did.

        write_claude_task(tmp_path / "claude/tasks/new", 1, status="in_progress")
        settled(server, "new", task_execution_total=1, task_persistence_writes_total=1)
        assert values(server, "list")["task_execution_success_total"] == 1


def test_other_processes_faults_are_counted_once(served, store, expect, monkeypatch):
    store.create_task("a")
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with FileLock(served.folder / ".lock"):
        for _ in range(2):
            with refused("task_lock_timeout"):
                store.claim_next()
        held = "task_persistence_lock_held_seconds"
        wait_for(lambda: values(served.server, served.name).get(held, 0) > 0.2)

    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with intercepted(["replace", "rename"], disk_is_full), refused("task_storage_error"):
        store.claim_next()
    for _ in range(2):
        expect(task_persistence_lock_timeouts_total=2, task_persistence_errors_total=1, **{held: 0})


def test_a_write_that_cannot_even_be_logged_is_counted(served, expect):
    (served.folder / ".taskweb").write_text("A file stands where the side folder would be made.")
    assert served.post("create_task", {"subject": "a"}).status_code == 500
    expect(task_persistence_errors_total=1)


def test_the_servers_own_work(served, store, expect):
    store.create_task("a")
    with served.socket() as feed:
        feed.until()
        before = expect(taskweb_websockets_open=1)
        for _ in range(5):
            served.call("get_task", task_id=1)
        store.create_task("b")
        after = expect(
            taskweb_feed_delay_seconds_count=before["taskweb_feed_delay_seconds_count"] + 1
        )
    assert after["task_persistence_reads_total"] >= before["task_persistence_reads_total"] + 5
    expect(taskweb_websockets_open=0)
    served.server.get("/no-such-page")
    timed = [s.labels for s in samples(served.server) if s.name.endswith("duration_seconds_count")]
    assert {"route": "api", "status": "2xx"} in timed
    assert {"route": "other", "status": "4xx"} in timed


def test_counters_start_with_the_server_and_empty_lists_add_no_series(tmp_path):
    for number in range(200):
        (tmp_path / "claude/tasks" / f"empty-{number}").mkdir(parents=True)
    dormant = tmp_path / "claude/tasks/dormant"
    os.utime(write_claude_task(dormant, 1, "Private words", "in_progress"), (1, 1))
    os.utime(dormant, (1, 1))
    with graphstore.open(own_store(tmp_path / "shop")) as store:
        store.create_task("Private words")
        store.complete_task(store.claim_next().task.id)
        store.delete_task(1)
    with serve(home=tmp_path, cwd=tmp_path / "shop") as server:
        assert {sample.labels.get("store") for sample in samples(server)} == {
            None,
            "shop",
            "dormant",
        }
        zeroes = (
            "task_execution_total",
            "task_persistence_writes_total",
            "task_graph_blocked_ratio",
        )
        settled(server, "shop", **dict.fromkeys(zeroes, 0))
        assert values(server, "dormant")["task_graph_tasks_stale"] == 1
        assert "Private" not in server.get("/metrics").text

        with graphstore.open(dormant) as store:  # Done before the server is following it.
            store.complete_task(1, force=True)
        settled(server, "dormant", task_execution_success_total=1, task_graph_tasks_stale=0)


def test_beyond_loopback_a_scrape_needs_the_right_token(tmp_path):
    public = ["--public-url", "https://tasks.example"]
    with serve(own_store(tmp_path / "shop"), args=public) as server:
        tokens = server.add_users(("all", "viewer", "", None), ("some", "editor", "shop", None))
        tokens["scraper"] = server.run("token", "create", "scraper", "--metrics").stdout.strip()
        tokens |= {"nobody": None, "wrong": "tw_wrong"}
        statuses = {who: server.get("/metrics", token=t).status_code for who, t in tokens.items()}
        assert statuses == {"all": 200, "scraper": 200, "some": 403, "nobody": 401, "wrong": 401}
