"""Writers, a runner, a person, large imports, sockets, a scraper and a page, with kills and pauses.

Run it with `python -m benchmarks.soak`. It exits non-zero if an acknowledged write is lost, a live
agent loses a claim, the server grows, or the page ends unlike the disk. It reads /proc, so it
needs Linux.
"""

import argparse
import os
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
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Page, sync_playwright

import graphstore
from benchmarks import soak_checks as checks
from benchmarks.fanout import open_socket
from benchmarks.soak_actors import AGENT, DIRECT_IDS, LEASE_SECONDS
from graphstore.results import Event
from tests.support.server import Server, serve

STORE = "soak"
SOCKETS, DEAF_SOCKETS = 100, 20
WRITERS = [f"{kind}-{number}" for kind in ("writer", "remote") for number in range(8)]
PAUSE_SECONDS, SECONDS_BETWEEN_PAUSES = LEASE_SECONDS + 1, 90
WARM_UP = {"complete_task", "answer_request", "approve_work", "import_tasks", "undo"}
WARM_UP_SECONDS = 300
WHOLE_HISTORY = {"TASKWEB_HISTORY_MB": "100000"}  # The checks need every event.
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

    def __init__(self, server: Server, folder: Path, log: Path, import_tasks: int) -> None:
        self.server, self.folder, self.log = server, folder, log
        self.env = {**server.env, "SOAK_IMPORT_TASKS": str(import_tasks)}
        self.kills = 0
        self.agents: dict[str, str] = {}
        self.killed_at: dict[str, float] = {}  # by agent, in epoch milliseconds
        self.paused_at: list[float] = []
        names = ["direct", "runner", "person", "importer", *WRITERS]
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

    def kill_one(self, names: Sequence[str]) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise SystemExit(f"{name} ended by itself.")
        name = random.choice(names)
        self._kill(name)
        self.processes[name] = self._start(name)
        self.reconnect(random.randrange(SOCKETS))

    def kill_server(self) -> None:
        self.server.stop(signal.SIGKILL)
        self.server.start()
        for number in range(SOCKETS):
            self.reconnect(number)

    def pause(self) -> None:
        """Stop every process that this one has started, and theirs, for longer than a lease."""
        stopped: set[int] = set()
        try:
            while running := _descendants() - stopped:  # One may fork before it is stopped.
                stopped |= running
                _signal(running, signal.SIGSTOP)
            self.paused_at.append(_now())
            time.sleep(PAUSE_SECONDS)
        finally:
            _signal(stopped, signal.SIGCONT)

    def reconnect(self, number: int) -> None:
        self.sockets[number].close()
        self.sockets[number] = open_socket(self.server, STORE)

    def close(self) -> None:
        for name in self.processes:
            self._kill(name)
        for connection in self.sockets:
            connection.close()

    def _kill(self, name: str) -> None:
        self.killed_at[self.agents[name]] = _now()
        self.processes[name].kill()
        self.processes[name].wait()
        self.kills += 1

    def _start(self, name: str) -> subprocess.Popen[bytes]:
        """One that holds claims gets a new name each time, so that history tells who was alive."""
        agent = self.agents[name] = f"{name}.{self.kills}" if name in (*WRITERS, "runner") else name
        role = "writer" if name in WRITERS else name
        url, folder = f"{self.server.url}/s/{STORE}", str(self.folder)
        stores = [url, folder] if role == "importer" else [url if "remote" in name else folder]
        if role == "runner":
            options = f"--watch --review --label run --jobs 2 --lease {LEASE_SECONDS} --as {agent}"
            words = ["taskweb", "run", "--store", folder, *options.split()]
            command = [sys.executable, "-m", *words, "--", "sh", "-c", AGENT, sys.executable]
            with self.log.with_name("runner.log").open("a") as output:
                return subprocess.Popen(
                    command, env=self.env, cwd=self.folder.parent, stdout=output, stderr=output
                )
        words = ["benchmarks.soak_actors", role, agent, str(self.log), *stores]
        return subprocess.Popen([sys.executable, "-m", *words], env=self.env)


def _now() -> float:
    return time.time() * 1000


def _descendants() -> set[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # The process has just ended.
            parents[int(stat.parent.name)] = int(stat.read_bytes().rpartition(b")")[2].split()[1])
    found, generation = set(), {os.getpid()}
    while generation := {pid for pid, parent in parents.items() if parent in generation}:
        found |= generation
    return found


def _signal(pids: set[int], number: signal.Signals) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _receive(connection: Any) -> bytes:
    with suppress(ConnectionError):
        return connection.recv(1 << 22)
    return b""


def usage(server: Server) -> Usage:
    process = Path(f"/proc/{server.process.pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    files = len(list((process / "fd").iterdir()))
    return Usage(int(status["VmRSS"].split()[0]) / 1024, int(status["Threads"]), files)


def step(crowd: Crowd, victims: Sequence[str]) -> Usage:
    crowd.listen(1.5)
    crowd.kill_one(victims)
    crowd.server.get("/metrics").raise_for_status()
    return usage(crowd.server)


def warm_up(crowd: Crowd, operations: set[str]) -> None:
    """Kill only writers until each operation has been acknowledged, so that all are tested."""
    deadline = time.monotonic() + WARM_UP_SECONDS
    while missing := operations - {write.operation for write in checks.read_log(crowd.log)}:
        if time.monotonic() > deadline:
            raise SystemExit(f"Never acknowledged: {', '.join(sorted(missing))}.")
        step(crowd, ["direct", *WRITERS])


def load(crowd: Crowd, deadline: float) -> list[Usage]:
    samples, next_pause = [], 0.0
    while time.monotonic() < deadline or len(samples) < 4:
        if time.monotonic() > next_pause:
            crowd.pause()
            next_pause = time.monotonic() + SECONDS_BETWEEN_PAUSES
        # The server would finish a killed importer's call while the next one counts the tasks.
        samples.append(step(crowd, ["direct", "runner", "person", *WRITERS]))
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


def claim_faults(crowd: Crowd, events: list[Event]) -> list[str]:
    holds = list(checks.holds(events))
    taken = [hold for hold in holds if hold.ended_by != hold.owner]
    paused = [h for h in holds if any(h.start < moment < h.end for moment in crowd.paused_at)]
    print(f"{len(holds):,} claims, {len(paused)} held through a pause, {len(taken)} taken over")
    faults = checks.taken_claims(events, crowd.killed_at)
    return faults if paused else [*faults, "no claim was held through a pause"]


def store_faults(crowd: Crowd) -> list[str]:
    with graphstore.open(crowd.folder) as store:
        events = store.get_history(limit=200_000, partial=True).changes
    writes = checks.read_log(crowd.log)
    counts = Counter(write.operation for write in writes).most_common()
    print(f"{len(writes):,} acknowledged writes:", ", ".join(f"{n:,} {op}" for op, n in counts))
    lost = checks.losses(crowd.folder, events, writes)
    return lost + claim_faults(crowd, events) + checks.skipped_requests(events)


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


def soak(scratch: Path, seconds: float, import_tasks: int) -> list[str]:
    folder, log = graphstore.init(scratch / STORE), scratch / "acknowledged"
    log.touch()
    with graphstore.open(folder) as store:
        store.create_tasks([{"subject": "Written directly"} for _ in DIRECT_IDS])
    with ExitStack() as stack:
        server = stack.enter_context(serve(folder, home=scratch / "home", env=WHOLE_HISTORY))
        chromium = stack.enter_context(sync_playwright()).chromium
        page = chromium.launch(executable_path=shutil.which("chromium")).new_page()
        errors: list[str] = []
        page.on("pageerror", lambda error: errors.append(f"the page threw: {error}"))
        page.goto(f"{server.login_url}&next=/s/{STORE}")
        started = time.monotonic()
        with closing(Crowd(server, folder, log, import_tasks)) as crowd:
            warm_up(crowd, {"claim_next"})
            crowd.kill_server()  # early, so that the next one lives long enough to leak
            warm_up(crowd, WARM_UP)
            samples = load(crowd, started + seconds)
        minutes, pauses = (time.monotonic() - started) / 60, len(crowd.paused_at)
        print(f"{minutes:.1f} minutes, {crowd.kills} kills and one of the server, {pauses} pauses")
        return differences(page, folder) + errors + store_faults(crowd) + growth(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--import-tasks", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="taskweb-soak-") as scratch:
        faults = soak(Path(scratch), options.minutes * 60, options.import_tasks)
    sys.exit("\n".join([*faults[:20], f"{len(faults):,} faults in all"]) if faults else 0)


if __name__ == "__main__":
    main()
