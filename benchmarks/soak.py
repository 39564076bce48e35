"""Writers, a program that takes no lock, sockets, a scraper and a page, with random kills.

Run it with `python -m benchmarks.soak`. It exits non-zero if an acknowledged write is lost,
the server grows, or the page ends unlike the disk. It reads /proc, so it needs Linux.
"""

import argparse
import json
import random
import selectors
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Page, sync_playwright

import graphstore
from benchmarks.fanout import open_socket
from benchmarks.soak_actors import DIRECT_IDS
from tests.support.server import Server, serve

STORE = "soak"
WRITERS, SOCKETS, DEAF_SOCKETS = 16, 100, 20
PAGE_TASKS = """async () => {
  const main = document.querySelector("script[src$='js/main.js']").src;
  const { tasks } = await import(main);
  return Object.fromEntries([...tasks().values()].map((t) => [t.id, [t.subject, t.state]]));
}"""


class Usage(NamedTuple):
    megabytes: float
    threads: float
    files: float


SLACK = Usage(megabytes=25, threads=8, files=12)


class Crowd:
    """The processes and sockets that use the store."""

    def __init__(self, server: Server, folder: Path, log: Path) -> None:
        self.server, self.folder, self.log = server, folder, log
        self.kills = 0
        names = ["direct", *(f"writer-{number}" for number in range(WRITERS))]
        self.processes = {name: self._start(name) for name in names}
        self.sockets = [open_socket(server, STORE) for _ in range(SOCKETS)]

    def listen(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with selectors.DefaultSelector() as selector:
            for number in range(DEAF_SOCKETS, SOCKETS):
                selector.register(self.sockets[number], selectors.EVENT_READ, number)
            while time.monotonic() < deadline:
                time.sleep(0.1)
                for key, _ in selector.select(0):
                    if not _receive(self.sockets[key.data]):
                        selector.unregister(key.fileobj)
                        self.reconnect(key.data)

    def kill_one(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise SystemExit(f"{name} ended by itself.")
        name = random.choice(list(self.processes))
        self.processes[name].kill()
        self.processes[name].wait()
        self.processes[name] = self._start(name)
        self.reconnect(random.randrange(SOCKETS))
        self.kills += 1

    def reconnect(self, number: int) -> None:
        self.sockets[number].close()
        self.sockets[number] = open_socket(self.server, STORE)

    def close(self) -> None:
        for process in self.processes.values():
            process.kill()
            process.wait()
        for connection in self.sockets:
            connection.close()

    def _start(self, name: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "benchmarks.soak_actors", str(self.folder), name]
        return subprocess.Popen(command if name == "direct" else [*command, str(self.log)])


def _receive(connection: Any) -> bytes:
    with suppress(ConnectionError):
        return connection.recv(1 << 22)
    return b""


def usage(server: Server) -> Usage:
    process = Path(f"/proc/{server.process.pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    files = len(list((process / "fd").iterdir()))
    return Usage(int(status["VmRSS"].split()[0]) / 1024, int(status["Threads"]), files)


def load(crowd: Crowd, seconds: float) -> list[Usage]:
    samples, deadline = [], time.monotonic() + seconds
    while time.monotonic() < deadline or len(samples) < 4:
        crowd.listen(1.5)
        crowd.kill_one()
        crowd.server.get("/metrics").raise_for_status()
        samples.append(usage(crowd.server))
    return samples


def growth(samples: list[Usage]) -> list[str]:
    """Compare the second quarter with the last: the first is spent filling caches."""
    quarter = len(samples) // 4
    early, late = (
        Usage(*map(statistics.median, zip(*part, strict=True)))
        for part in (samples[quarter : 2 * quarter], samples[-quarter:])
    )
    rows = list(zip(Usage._fields, early, late, SLACK, strict=True))
    print("server:", ", ".join(f"{name} {was:.0f} -> {now:.0f}" for name, was, now, _ in rows))
    return [f"the server's {name} grew" for name, was, now, slack in rows if now - was > slack]


def losses(folder: Path, log: Path) -> list[str]:
    """Every acknowledged write is in the history, and the files are what the history says."""
    acknowledged = [tuple(line.split()) for line in log.read_text().splitlines()]
    with graphstore.open(folder) as store:
        events = store.get_history(limit=200_000).changes
    changes = [(event.operation, change) for event in events for change in event.changes]
    recorded = {(op, c.id, str((c.after or {}).get("version", 0))) for op, c in changes}
    faults = [f"lost: {' '.join(write)}" for write in acknowledged if write not in recorded]
    removed = {c.id for _, c in changes if c.after is None or c.after.get("gone")}
    for _, task_id, version in (write for write in acknowledged if write[1] not in removed):
        if json.loads((folder / f"task_{task_id}.json").read_text())["version"] < int(version):
            faults.append(f"task {task_id} is older than its acknowledged version {version}")
    completions = Counter(task_id for op, task_id, _ in acknowledged if op == "complete_task")
    faults += [f"task {i} was completed twice" for i, times in completions.items() if times > 1]
    print(f"{len(acknowledged):,} acknowledged writes, {len(completions):,} tasks completed")
    return faults if completions else ["no task was completed"]


def differences(page: Page, folder: Path) -> list[str]:
    for _ in range(60):
        with graphstore.open(folder) as store:
            graph = store.get_graph()
        disk = {task.id: [task.subject, task.state] for task in (*graph.tasks, *graph.gone)}
        if (shown := page.evaluate(PAGE_TASKS)) == disk:
            print(f"the page equals the disk: {len(disk)} tasks")
            return []
        page.wait_for_timeout(1000)
    return [f"the page differs on task {i}" for i in disk | shown if disk.get(i) != shown.get(i)]


def soak(scratch: Path, seconds: float) -> list[str]:
    folder, log = graphstore.init(scratch / STORE), scratch / "acknowledged"
    with graphstore.open(folder) as store:
        store.create_tasks([{"subject": "Written directly"} for _ in DIRECT_IDS])
    with ExitStack() as stack:
        server = stack.enter_context(serve(folder))
        chromium = stack.enter_context(sync_playwright()).chromium
        page = chromium.launch(executable_path=shutil.which("chromium")).new_page()
        errors: list[str] = []
        page.on("pageerror", lambda error: errors.append(f"the page threw: {error}"))
        page.goto(f"{server.login_url}&next=/s/{STORE}")
        with closing(Crowd(server, folder, log)) as crowd:
            load(crowd, seconds * 0.1)
            server.stop(signal.SIGKILL)  # early, so that the next one lives long enough to leak
            server.start()
            for number in range(SOCKETS):
                crowd.reconnect(number)
            samples = load(crowd, seconds * 0.9)
        print(f"{seconds / 60:.1f} minutes, {crowd.kills} processes killed, and the server once")
        return differences(page, folder) + errors + losses(folder, log) + growth(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    with tempfile.TemporaryDirectory(prefix="taskweb-soak-") as scratch:
        faults = soak(Path(scratch), parser.parse_args().minutes * 60)
    sys.exit("\n".join(faults[:20]) or 0)


if __name__ == "__main__":
    main()
