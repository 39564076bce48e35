"""The same runner on every kind of store, and through a server that goes away."""

import graphstore
from tests.support.relay import Relay
from tests.support.running import ids
from tests.support.server import serve, wait_for


def test_a_plan_runs_with_its_logs(project, opener):
    store = opener("person")
    first = store.create_task("First")
    second = store.create_task("Second", blocked_by=[first.id])
    report = project.run("grep -c 'said hello'; echo said hello", store=opener("runner"))
    assert ids(report.completed) == [first.id, second.id]
    assert store.get_task(second.id).result == "1\nsaid hello"
    assert store.read_log(first.id).text == "0\nsaid hello\n"


def test_a_run_outlives_a_restart_of_its_server(project, monkeypatch):
    project.plan([], [1])
    with serve(project.root) as server:
        monkeypatch.setenv("TASKWEB_TOKEN", server.token)
        monkeypatch.setenv("TASKWEB_RETRY_SECONDS", "0")
        remote = graphstore.open(f"{server.url}/s/project", agent="runner")
        text = "echo before; mark $id; await down; echo during; mark ending"
        with project.running(text, store=remote) as (_, report):
            project.awaited("1")
            server.stop()
            project.mark("down")
            project.awaited("ending")
            server.start()
            assert report().ok
    assert project.outcomes(1) == ["completed"]
    assert project.store.read_log(1).text == "before\nduring\n"


def test_a_runner_that_is_cut_off_stops_its_command_and_tries_again_later(project, monkeypatch):
    project.plan([])
    with serve(project.root) as server, Relay(server.port) as relay:
        monkeypatch.setenv("TASKWEB_TOKEN", server.token)
        remote = graphstore.open(f"{relay.url}/s/project", agent="runner")
        text = "trap 'mark stopped; exit' TERM; mark 1; await stopped"
        with project.running(text, store=remote, lease=4) as (_, report):
            project.awaited("1")
            relay.cut()
            project.awaited("stopped")
            relay.cut_off = False
            assert report().ok
    assert project.outcomes(1) == ["aborted", "completed"]


def test_a_viewer_reads_logs_but_neither_writes_nor_stops(project):
    project.plan([])
    with serve(project.root) as server, project.running("echo hello; await go") as (_, report):
        token = server.add_user("vera", "viewer")
        wait_for(lambda: project.outcomes(1) and project.store.read_log(1).text)

        def call(operation, **arguments):
            path = f"/api/v1/stores/project/ops/{operation}"
            return server.post(path, json={"task_id": 1, **arguments}, token=token)

        assert call("read_log").json()["text"] == "hello\n"
        assert call("append_log", attempt=1, claim="x", text="x").status_code == 403
        assert call("stop_run").status_code == 403
        server.call("project", "stop_run", task_id=1, force=True)
        assert ids(report().aborted) == ["1"]


def test_every_attempt_is_counted_in_the_metrics(project):
    project.plan([], [1])
    with serve(project.root) as server, server.socket("project") as feed:
        feed.until()
        assert project.run("[ $id$TASKWEB_ATTEMPT != 11 ]", retries=1).ok
        counts = {"total": 3, "success_total": 2, "failure_total": 1}
        lines = {f'task_execution_{name}{{store="project"}} {n}.0' for name, n in counts.items()}
        wait_for(lambda: lines <= set(server.get("/metrics").text.splitlines()), timeout=30)
