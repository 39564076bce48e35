"""A real server, in which the calls of one agent stop half way until a file is removed."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

import graphstore
from taskweb.stores.served import WRITERS
from tests.support.running import Project
from tests.support.server import PATIENCE, serve, wait_for

PROGRAM = """#!{python}
import pathlib, runpy, time
from graphstore.operations.definition import Invocation

decide, barrier = Invocation.decide, pathlib.Path({barrier!r})

def held(call, txn):
    result = decide(call, txn)
    while call.actor.endswith("/slow") and barrier.exists():
        barrier.with_name("reached").touch()
        time.sleep(0.02)
    return result

Invocation.decide = held
runpy.run_module("taskweb", run_name="__main__")
"""
IMPORT = {"content": "- [ ] one\n- [ ] two\n"}


@pytest.fixture
def program(tmp_path):
    path = tmp_path / "taskweb"
    path.write_text(PROGRAM.format(python=sys.executable, barrier=str(tmp_path / "barrier")))
    path.chmod(0o755)
    return path


@pytest.fixture
def held(tmp_path):
    @contextmanager
    def held(server, store, name, arguments, times=1):
        barrier, path = tmp_path / "barrier", f"/api/v1/stores/{store}/ops/{name}"
        options = {"json": arguments, "headers": {"Taskweb-Agent": "slow"}}
        barrier.touch()
        with ThreadPoolExecutor(times) as pool:
            calls = [pool.submit(server.post, path, **options) for _ in range(times)]
            try:
                wait_for(barrier.with_name("reached").exists)
                yield
            finally:
                barrier.unlink()
        barrier.with_name("reached").unlink()
        assert {call.result().status_code for call in calls} == {200}

    return held


def test_everything_else_answers_during_slow_calls(tmp_path, program, held):
    folders = [graphstore.init(tmp_path / name) for name in ("large", "small")]
    with serve(*folders, program=program) as server, ThreadPoolExecutor(2 * WRITERS) as pool:
        server.call("large", "create_task", subject="first")
        browser = server.session()

        def all_answer():
            assert server.get("/healthz").status_code == 200
            assert 'task_graph_tasks_total{store="large"} 1.0' in server.get("/metrics").text
            assert server.stores()["large"]["counts"]["total"] == 1
            assert server.call("large", "get_task", task_id=1)["subject"] == "first"
            for name in ("large", "small"):
                assert browser.get(f"{server.url}/s/{name}", timeout=PATIENCE).status_code == 200
            server.call("small", "create_task", subject="meanwhile")

        def note():
            return server.call("large", "update_task", task_id=1, note="meanwhile")

        with held(server, "large", "export_tasks", {}, times=40):
            all_answer()
            note()
        with held(server, "large", "import_tasks", IMPORT):
            health = "/api/v1/stores/large/health"
            report = wait_for(lambda: server.get(health).json()["lock_progress"])
            assert report["stage"] == "Writing 2 tasks"
            notes = [pool.submit(note) for _ in range(2 * WRITERS)]
            all_answer()
        assert max(len(call.result()["notes"]) for call in notes) == 2 * WRITERS + 1


def test_a_remote_runner_outlasts_a_slow_write(tmp_path, monkeypatch, program, held):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "2")
    with ExitStack() as stack:
        (tmp_path / "runs").mkdir()
        project = stack.enter_context(Project(tmp_path / "runs", monkeypatch))
        project.plan([])
        server = stack.enter_context(serve(project.root, program=program))
        url = f"{server.url}/s/project"
        store = stack.enter_context(graphstore.open(url, token=server.token, agent="runner"))
        with project.running("mark began; await go", store, lease=8, until=["1"]) as (_, report):
            project.awaited("began")
            with held(server, "project", "import_tasks", IMPORT):
                end = store.get_task(1).lease_expires_at
                wait_for(lambda: store.get_task(1).lease_expires_at > end + 9000)
            project.mark("go")
            assert report().ok
    assert project.outcomes(1) == ["completed"]
