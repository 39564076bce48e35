"""The files in deploy/, run by a real Prometheus against the real server."""

import json
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests
import yaml
from filelock import FileLock

import graphstore
from tests.support import workers
from tests.support.admin import Admin
from tests.support.folders import own_store
from tests.support.metrics import samples
from tests.support.notifications import add_target, receiver
from tests.support.programs import require
from tests.support.server import serve, wait_for

DEPLOY = Path(__file__).parents[3] / "deploy"
RULES = [
    rule
    for group in yaml.safe_load((DEPLOY / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
]
PANELS = json.loads((DEPLOY / "grafana.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", ())]


def promtool(*arguments, text=None):
    command = [require("promtool", "prometheus"), *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return own_store(tmp_path_factory.mktemp("stores") / "shop", tasks=40)


@pytest.fixture(scope="module")
def server(folder):
    with serve(folder) as server:
        server.stores()
        with receiver() as hook:
            add_target(Admin(server), "Hook", hook.url, stores="elsewhere")
            wait_for(lambda: "taskweb_notification_failures{" in server.get("/metrics").text)
            yield server


@pytest.fixture(scope="module")
def query(server, tmp_path_factory):
    """Starts Prometheus on the shipped configuration, with only the port and the pace changed."""
    program, scratch = require("prometheus"), tmp_path_factory.mktemp("prometheus")
    config = (DEPLOY / "prometheus.yml").read_text().replace("8700", str(server.port))
    (scratch / "prometheus.yml").write_text(config.replace("15s", "1s"))
    shutil.copy(DEPLOY / "alerts.yml", scratch)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=error"]

    def query(expression):
        url = f"http://{address}/api/v1/query"
        with suppress(requests.ConnectionError, requests.JSONDecodeError):  # It is starting.
            reply = client.get(url, params={"query": expression}, timeout=60).json()
            assert reply["status"] == "success", reply
            return [float(series["value"][1]) for series in reply["data"]["result"]]

    with (
        requests.Session() as client,
        subprocess.Popen(
            [program, *options, f"--web.listen-address={address}"], cwd=scratch
        ) as run,
    ):
        client.trust_env = False
        try:
            wait_for(lambda: query('up{job="taskweb"}') == [1])
            yield query
        finally:
            run.kill()


def test_prometheus_has_the_known_values_after_processes_contend(folder, server, query):
    workers.together(workers.drain, folder, ["a", "b", "c", "d"])
    with graphstore.open(folder) as store:
        store.create_tasks([{"key": "x", "subject": "x"}, {"subject": "y", "blocked_by": ["x"]}])
        store.fail_task(store.claim_next().task.id)
        waits = [event.waited_ms / 1000 for event in store.get_history().changes]
    with FileLock(folder / ".lock"):
        server.env["TASKWEB_LOCK_TIMEOUT"] = "0.1"
        assert "task_lock_timeout" in server.run("--store", folder, "call", "claim_next").stdout
        wait_for(lambda: query("task_persistence_lock_held_seconds > 1"))
    wait_for(lambda: query("task_persistence_lock_held_seconds == 0"))

    known = {
        "task_graph_tasks_total": 42,
        "task_graph_tasks_completed": 40,
        "task_graph_tasks_pending": 1,
        "task_graph_tasks_stuck": 1,
        "task_graph_blocked_ratio": 1 / 42,
        "task_graph_dependencies_total": 1,
        "task_graph_critical_path_length": 2,
        "task_execution_total": 41,
        "task_execution_success_total": 40,
        "task_execution_failure_total": 1,
        "task_execution_duration_seconds_count": 41,
        "task_execution_concurrency": 0,
        "task_persistence_writes_total": 83,
        "task_persistence_lock_timeouts_total": 1,
        "task_persistence_errors_total": 0,
        "task_persistence_lock_wait_seconds_count": 83,
        "task_persistence_lock_wait_seconds_sum": sum(waits),
    }
    found = {name: query(f'{name}{{store="shop"}}')[0] for name in known}
    assert found == pytest.approx(known)
    quick = query('task_persistence_lock_wait_seconds_bucket{le="0.001"}')
    assert quick == [sum(wait <= 0.001 for wait in waits)]
    wait_for(lambda: query('ALERTS{alertname="TaskPersistenceWritesFailing", store="shop"}'))


def test_each_dashboard_query_gives_data(query):
    for expression in QUERIES:
        filled = expression.replace("$store", "shop").replace("$__rate_interval", "1m")
        wait_for(lambda filled=filled: query(filled))


def test_queries_rules_and_docs_name_the_metrics_that_exist(server):
    def named(text):
        return set(re.findall(r"\b(?:task|taskweb|process)_\w+", text))

    exported = {sample.name for sample in samples(server)}
    for expression in [*QUERIES, *(r["expr"] for r in RULES if r["alert"] != "TaskwebDown")]:
        assert set() < named(expression) <= exported, expression
    manual = (DEPLOY.parent / "docs/monitoring.md").read_text()
    ours = {re.sub(r"_(bucket|count|sum)$", "", n) for n in exported if n.startswith("task")}
    assert ours <= named(manual)
    assert all(rule["alert"] in manual for rule in RULES)


def test_promtool_remarks_only_on_the_two_gauges_that_end_in_total(server):
    checked = promtool("check", "metrics", text=server.get("/metrics").text)
    remarked = [line.split()[0] for line in checked.stderr.splitlines() if line]
    assert remarked == ["task_graph_dependencies_total", "task_graph_tasks_total"]


def test_each_alert_fires_and_stays_quiet():
    tested = promtool("test", "rules", DEPLOY / "alerts.test.yml")
    assert tested.returncode == 0, tested.stdout + tested.stderr
    tests = yaml.safe_load((DEPLOY / "alerts.test.yml").read_text())["tests"]
    cases = {(c["alertname"], bool(c["exp_alerts"])) for t in tests for c in t["alert_rule_test"]}
    assert cases == {(rule["alert"], fires) for rule in RULES for fires in (True, False)}
