"""Remote workers on both backends, the delay between replicas, and agents that wait.

Run it with `python -m benchmarks.remote`. The workers are threads of this process, so they
share the machine with the server and the database. It reads /proc, so it needs Linux.
"""

import argparse
import resource
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import graphstore
from benchmarks import graphs
from benchmarks.store import report
from benchmarks.usage import cpu_seconds, idle_percent
from tests.support.postgres import Postgres
from tests.support.server import TASKWEB, Server, replica_env, serve


def own_cost(location: str) -> float:
    """The CPU seconds that a write with an idempotency key costs with no server in between."""
    with graphstore.open(location) as store:
        store.claim_next(label="none")  # Builds the operation's schema.
        started = time.process_time()
        for number in range(100):
            task = store.call("claim_next", key=f"claim {number}").task
            store.call("complete_task", {"task_id": task.id}, key=f"complete {number}")
        return (time.process_time() - started) / 200


def connect(server: Server, agent: str = "bench") -> graphstore.Client:
    return graphstore.open(f"{server.url}/s/tasks", token=server.token, agent=agent)


class Drained(NamedTuple):
    latencies: list[float]
    elapsed: float
    cpu_each: float


def drain(server: Server, workers: int, seconds: float) -> Drained:
    """Claim and complete for a while, timing each call."""
    latencies: list[float] = []

    def work(store: graphstore.Client) -> None:
        while (asked := time.perf_counter()) < deadline and (task := store.claim_next().task):
            claimed = time.perf_counter()
            store.complete_task(task.id)
            latencies.extend((claimed - asked, time.perf_counter() - claimed))

    with connect(server) as store, ThreadPoolExecutor(workers) as pool:
        started, used = time.perf_counter(), cpu_seconds(server)
        deadline = started + seconds
        list(pool.map(work, (store.acting_as(f"w{number}") for number in range(workers))))
        elapsed, used = time.perf_counter() - started, cpu_seconds(server) - used
    return Drained(latencies, elapsed, used / len(latencies))


def row(workers: int, drained: Drained, own: float) -> str:
    latencies, elapsed, each = drained
    cuts = statistics.quantiles(latencies, n=100)
    return (
        f"{workers:>7} {len(latencies) / elapsed:>9.0f} {cuts[49] * 1000:>8.1f}"
        f" {cuts[98] * 1000:>8.1f} {each * 1000:>14.2f} {own * 1000:>12.2f} {each / own:>6.2f}"
    )


def beside(other: str, tasks: int, seconds: float) -> None:
    """Take turns with another installation's server, so that both meet the same machine."""
    nodes, costs = graphs.generate(tasks), {TASKWEB: list[float](), other: list[float]()}
    for _ in range(3):
        for program, samples in costs.items():
            with tempfile.TemporaryDirectory() as scratch:
                folder = graphs.write(Path(scratch, "tasks"), nodes)
                with serve(folder, program=program) as server:
                    drain(server, 16, 1)
                    samples.append(drain(server, 16, seconds).cpu_each)
    ours, theirs = (statistics.median(samples) * 1e6 for samples in costs.values())
    report("Server CPU for a write, 16 workers", ours, theirs, "µs", "<=", 0.5)


def cross_replica(writer: Server, reader: Server) -> None:
    delays = []
    with connect(writer) as store, reader.socket("tasks") as page:
        page.until()
        for number in range(30):
            started = time.perf_counter()
            store.update_task("1", subject=(subject := f"change {number}"))
            page.until(lambda: page.tasks["1"]["subject"] == subject)
            delays.append((time.perf_counter() - started) * 1000)
            time.sleep(0.02)
    what = "A write to a page on another replica"
    report(f"{what}, median", statistics.median(delays), 100, "ms", "<=", 1)
    report(f"{what}, worst", max(delays), 100, "ms", "<=", 1)


def waiting(server: Server, agents: int) -> None:
    """Let the agents wait, measure the quiet server, then give them one task."""

    def claim(store: graphstore.Client) -> str | None:
        with suppress(graphstore.TaskError):  # closing the store ends the wait
            task = store.claim_next(label="rare", wait_seconds=280, stay=True).task
            return task.id if task else None
        return None

    with ThreadPoolExecutor(agents) as pool, connect(server) as store:
        store.create_task("warms up both ends")
        waits = [pool.submit(claim, store.acting_as(f"idle{number}")) for number in range(agents)]
        used = -1.0
        while cpu_seconds(server) - used > 0.05:  # until all of them are seated
            used = cpu_seconds(server)
            time.sleep(1)
        idle = idle_percent(server, 12)
        started = time.perf_counter()
        store.create_task("the only one", labels=["rare"])
        wait(waits, return_when="FIRST_COMPLETED")
        delay = (time.perf_counter() - started) * 1000
        time.sleep(1)
        answered = [future.result() for future in waits if future.done()]
    assert len(answered) == 1, f"{len(answered)} agents were answered"
    report(f"Idle CPU with {agents:,} agents waiting", idle, 1, "%", "<=", 1)
    report("A new task to exactly one of them", delay, 100, "ms", "<=", 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--waiting", type=int, default=1000)
    parser.add_argument("--beside", metavar="TASKWEB", help="only compare CPU with this program")
    options = parser.parse_args()
    if options.beside:
        beside(options.beside, options.tasks, options.seconds)
        return
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    threading.stack_size(256 * 1024)
    drafts = graphs.drafts(graphs.generate(options.tasks))
    with tempfile.TemporaryDirectory() as scratch, Postgres() as database:
        backends = {
            "folder": (str(graphstore.init(Path(scratch, "tasks"))), {}),
            "PostgreSQL": (graphstore.init(database.url()).url, replica_env(database.url())),
        }
        for name, (location, env) in backends.items():
            with graphstore.open(location) as store:
                store.create_tasks(drafts)
            own = own_cost(location)
            with serve(location, env=env) as server:
                print(f"\n{name}, {options.tasks:,} tasks")
                print("workers  writes/s   p50 ms   p99 ms  server CPU ms  store alone  ratio")
                for workers in (1, 16, 200):
                    print(row(workers, drain(server, workers, options.seconds), own), flush=True)
                waiting(server, options.waiting)
                with serve(location, env=env) as replica:
                    cross_replica(server, replica)


if __name__ == "__main__":
    main()
