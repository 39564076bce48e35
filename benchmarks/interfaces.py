"""One command-line call and one MCP claim, beside Backlog.md, Taskwarrior and Task Master.

Run it with `python -m benchmarks.interfaces`. It needs `task` (Taskwarrior 2.6), and npm for the
other two, which it installs into a scratch folder. Every peer gets a scratch home, with telemetry
and update checks off. Each call marks a different ready task as started; figures are medians.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

from benchmarks import graphs
from benchmarks.page import install_peer, write_backlog
from tests.support.server import serve

TASKWEB = str(Path(sys.executable).with_name("taskweb"))
TASK_MASTER = Path(tempfile.gettempdir()) / "peers" / "taskmaster"
TASK_MASTER_VERSION = "0.43.1"
TARGETS = {
    "Backlog.md": {100: 1.3, 1000: 3, 10_000: 14},
    "Taskwarrior": {10_000: 8},
    "Task Master": {100: 1.5, 1000: 4, 10_000: 40},
}
CLIENT = {"name": "benchmark", "version": "1"}
HELLO: dict[str, Any] = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}
ACCEPT = "application/json, text/event-stream"

Nodes = list[graphs.Node]
Action = Callable[[int], object]


def environment(scratch: Path) -> dict[str, str]:
    """With compiled bytecode, as an installed package has."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "TASKMASTER_SKIP_AUTO_UPDATE": "1",
    }


def ready(nodes: Nodes) -> list[int]:
    done = {node.id for node in nodes if node.completed}
    return [node.id for node in nodes if not node.completed and done.issuperset(node.blocked_by)]


def race(actions: dict[str, Action], ids: list[int], turn: int = 1) -> dict[str, float]:
    """Median milliseconds. They take turns, so that noise falls on all. The first call warms up.

    Servers need turns of several calls, because one may go on working after it has replied.
    """
    samples: dict[str, list[float]] = {name: [] for name in actions}
    for start, name in itertools.product(range(0, len(ids), turn), actions):
        for task_id in ids[start : start + turn]:
            started = time.perf_counter()
            actions[name](task_id)
            samples[name].append((time.perf_counter() - started) * 1000)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


def confirm(calls: int, mark: str, folder: Path, files: str = "task*") -> None:
    """A time counts only if every call left its mark on disk."""
    marks = sum(file.read_text().count(mark) for file in folder.glob(files))
    assert marks == calls, f"{marks} of {calls} calls changed {folder}"


def report(what: str, size: int, times: dict[str, float]) -> None:
    ours = times.pop("ours")
    for peer, theirs in times.items():
        target, ratio = TARGETS.get(peer, {}).get(size), theirs / ours
        verdict = f"{target:>6g}  {'met' if ratio >= target else 'MISSED'}" if target else ""
        figures = f"{size:>7,} {ours:>9.1f} {theirs:>9.1f} {ratio:>7.2f}"
        print(f"{what:<13} {peer:<12} {figures} {verdict}", flush=True)


def write_taskwarrior(project: Path, nodes: Nodes) -> Path:
    project.mkdir()
    settings = project / "taskrc"
    settings.write_text(f"data.location={project}\nverbose=nothing\nconfirmation=no\n")
    for name, completed in (("pending", False), ("completed", True)):
        lines = (_taskwarrior_line(node) for node in nodes if node.completed == completed)
        (project / f"{name}.data").write_text("".join(lines))
    return settings


def _taskwarrior_line(node: graphs.Node) -> str:
    fields = {
        "uuid": _uuid(node.id),
        "description": node.subject,
        "annotation_1760000000": node.description,
        "entry": "1760000000",
        "status": "completed" if node.completed else "pending",
        "end": "1760000060" if node.completed else "",
        "depends": ",".join(map(_uuid, node.blocked_by)),
        **{f"dep_{_uuid(blocker)}": "x" for blocker in node.blocked_by},
    }
    return "[" + " ".join(f'{key}:"{value}"' for key, value in fields.items() if value) + "]\n"


def _uuid(number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))


def write_task_master(project: Path, nodes: Nodes) -> None:
    folder = project / ".taskmaster" / "tasks"
    folder.mkdir(parents=True)
    (folder.parent / "config.json").write_text('{"global": {"anonymousTelemetry": false}}')
    tasks = [
        {
            "id": node.id,
            "title": node.subject,
            "description": node.description,
            "status": "done" if node.completed else "pending",
            "dependencies": node.blocked_by,
            "priority": "medium",
            "subtasks": [],
        }
        for node in nodes
    ]
    (folder / "tasks.json").write_text(json.dumps({"master": {"tasks": tasks}}, indent=2))


def install_task_master() -> Path:
    package = TASK_MASTER / "node_modules" / "task-master-ai"
    if not package.exists():
        command = ["npm", "install", "--ignore-scripts", "--prefix", str(TASK_MASTER)]
        wanted = f"task-master-ai@{TASK_MASTER_VERSION}"
        subprocess.run([*command, wanted], check=True, capture_output=True)
    return package / "dist" / "mcp-server.js"


@contextmanager
def mcp_server(command: list[str], cwd: Path, env: dict[str, str]) -> Iterator[Callable[..., Any]]:
    """A bare client, the same for both servers, so that the time is the server's."""
    pipes: dict[str, Any] = {"stdin": -1, "stdout": -1, "stderr": subprocess.DEVNULL}
    numbers = itertools.count(1)
    with subprocess.Popen(command, cwd=cwd, env=env, **pipes) as process:
        assert process.stdin
        assert process.stdout
        requests, replies = process.stdin, process.stdout

        def send(**message: Any) -> None:
            requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            requests.flush()

        def ask(method: str, **params: Any) -> Any:
            send(id=(number := next(numbers)), method=method, params=params)
            messages = (json.loads(line) for line in replies if line.startswith(b"{"))
            reply = next(m for m in messages if m.get("id") == number and "method" not in m)
            assert not reply["result"].get("isError"), reply
            return reply["result"]

        try:
            ask("initialize", **HELLO)
            send(method="notifications/initialized")
            yield lambda tool, **arguments: ask("tools/call", name=tool, arguments=arguments)
        finally:
            process.kill()


def command_line(scratch: Path, nodes: Nodes, rounds: int) -> dict[str, float]:
    def run(project: Path, *command: object) -> None:
        words = list(map(str, command))
        subprocess.run(words, cwd=project, env=env, check=True, capture_output=True)

    home, env, backlog = Path(tempfile.mkdtemp(dir=scratch)), environment(scratch), install_peer()
    graphs.write(home / "ours", nodes)
    write_backlog(home / "backlog", nodes)
    env["TASKRC"] = str(write_taskwarrior(home / "taskwarrior", nodes))
    os.sync()
    actions: dict[str, Action] = {
        "ours": lambda i: run(home / "ours", TASKWEB, "claim", i),
        "Backlog.md": lambda i: run(
            home / "backlog", backlog, "task", "edit", i, "-s", "In Progress"
        ),
        "Taskwarrior": lambda i: run(home / "taskwarrior", "task", _uuid(i), "start"),
    }
    times = race(actions, ids := ready(nodes)[: rounds + 1])
    confirm(len(ids), '"status": "in_progress"', home / "ours" / ".tasks")
    confirm(len(ids), "status: In Progress", home / "backlog" / "backlog" / "tasks")
    confirm(len(ids), 'start:"', home / "taskwarrior", "pending.data")
    return times


def mcp_claim(scratch: Path, nodes: Nodes, rounds: int) -> dict[str, float]:
    home, env = Path(tempfile.mkdtemp(dir=scratch)), environment(scratch)
    graphs.write(home / "ours", nodes)
    write_task_master(home / "peer", nodes)
    os.sync()
    with (
        mcp_server([TASKWEB, "mcp"], home / "ours", env) as ours,
        mcp_server(["node", str(install_task_master())], home / "peer", env) as peer,
    ):
        started = {"status": "in-progress", "projectRoot": str(home / "peer")}
        actions: dict[str, Action] = {
            "ours": lambda i: ours("claim_task", task_id=i),
            "Task Master": lambda i: peer("set_task_status", id=str(i), **started),
        }
        times = race(actions, ids := ready(nodes)[: rounds + 1], turn=10)
    confirm(len(ids), '"status": "in_progress"', home / "ours" / ".tasks")
    confirm(len(ids), '"in-progress"', home / "peer" / ".taskmaster" / "tasks")
    return times


def http_claim(scratch: Path, nodes: Nodes, rounds: int) -> dict[str, float]:
    """What MCP adds to a claim over the same server's REST."""
    home = Path(tempfile.mkdtemp(dir=scratch))
    folders = [graphs.write(home / name, nodes) for name in ("mcp", "rest")]
    with serve(*folders) as server, requests.Session() as http:
        http.headers.update({"Authorization": f"Bearer {server.token}", "Accept": ACCEPT})

        def ask(method: str, **params: Any) -> requests.Response:
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return http.post(f"{server.url}/mcp/mcp", json=message)

        http.headers["Mcp-Session-Id"] = ask("initialize", **HELLO).headers["Mcp-Session-Id"]
        rest = f"{server.url}/api/v1/stores/rest/ops/claim_task"
        actions: dict[str, Action] = {
            "ours": lambda i: ask("tools/call", name="claim_task", arguments={"task_id": i}),
            "our REST": lambda i: http.post(rest, json={"task_id": i}),
        }
        times = race(actions, ids := ready(nodes)[: rounds + 1], turn=10)
    for folder in folders:
        confirm(len(ids), '"status": "in_progress"', folder)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--only", choices=["cli", "mcp"])
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    print(
        f"{'What':<13} {'Beside':<12} {'Tasks':>7} {'Ours, ms':>9} {'Peer, ms':>9}   Ratio Target"
    )
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            nodes = graphs.generate(size, seed=options.seed)
            if options.only != "mcp":
                times = command_line(Path(scratch), nodes, rounds=9 if size <= 1000 else 3)
                report("Command line", size, times)
            if options.only != "cli":
                report("MCP claim", size, mcp_claim(Path(scratch), nodes, rounds=30))
                report("MCP over HTTP", size, http_claim(Path(scratch), nodes, rounds=30))


if __name__ == "__main__":
    main()
