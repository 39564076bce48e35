"""What others wait for while one slow call runs on a server's store.

Run it with `python -m benchmarks.weight`. Each kind of request is sent on a fixed schedule, and is
timed from when it was due, so a stall counts once for every request that it holds up.
"""

import argparse
import multiprocessing
import random
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import requests

import graphstore
from benchmarks import graphs
from benchmarks.store import report
from tests.support.postgres import Postgres
from tests.support.server import Server, replica_env, serve, wait_for

SHARE = 1 / 40  # of the slow call's time
INTERVAL_SECONDS = 0.2
CALLERS = 4  # of each kind
AFTERWARDS_SECONDS = 2
PATIENCE = 600

Request = Callable[[], requests.Response]


def plan(size: int) -> str:
    rows = (
        f"{node.id},Task number {node.id},{' '.join(map(str, node.blocked_by))}"
        for node in graphs.generate(size)
    )
    return "\n".join(["id,subject,blocked by", *rows])


def others(server: Server) -> dict[str, Request]:
    browser, store = server.session(), "/api/v1/stores"
    return {
        "/healthz": partial(server.get, "/healthz"),
        "/metrics": partial(server.get, "/metrics"),
        "a read": partial(server.get, f"{store}/large/tasks/1"),
        "another store's page": partial(browser.get, f"{server.url}/s/small"),
        "another store's write": partial(
            server.post, f"{store}/small/ops/create_task", json={"subject": "meanwhile"}
        ),
    }


@contextmanager
def probed(request: Request) -> Iterator[list[float]]:
    """The list has the milliseconds that each request took once the block has ended."""
    waits: list[float] = []
    ended = threading.Event()

    def send(due: float) -> float:
        request().raise_for_status()
        return (time.perf_counter() - due) * 1000

    def probe() -> None:
        sent = []
        due = time.perf_counter() + random.uniform(0, INTERVAL_SECONDS)  # Kinds take turns.
        while not ended.wait(due - time.perf_counter()):
            sent.append(threads.submit(send, due))
            due += INTERVAL_SECONDS
        waits.extend(each.result() for each in sent)

    with ThreadPoolExecutor(CALLERS + 1) as threads:
        probing = threads.submit(probe)
        try:
            yield waits
        finally:
            ended.set()
        probing.result()


def through_server(url: str, token: str, name: str, arguments: dict[str, Any]) -> float:
    path, headers = f"/api/v1/stores/large/ops/{name}", {"Authorization": f"Bearer {token}"}
    started = time.perf_counter()
    requests.post(url + path, json=arguments, headers=headers, timeout=PATIENCE).raise_for_status()
    return time.perf_counter() - started


def directly(location: str, name: str, arguments: dict[str, Any]) -> float:
    with graphstore.open(location, agent="bench") as store:
        started = time.perf_counter()
        store.call(name, arguments)
        return time.perf_counter() - started


def measure(server: Server, location: str, size: int) -> None:
    """The slow call is made from another process, so that it costs the probes nothing."""
    file = {"content": plan(size), "name": "plan.csv"}
    served, local = partial(through_server, server.url, server.token), partial(directly, location)
    calls = {
        "Import": (served, "import_tasks", file, size),
        "Export": (served, "export_tasks", {}, size),
        "Verifying an import": (served, "verify_import", file, size),
        "Undo": (served, "undo", {}, 0),
        "Import by another process": (local, "import_tasks", file, size),
    }
    server.call("large", "create_task", subject="There from the start")
    probes = others(server)
    for request in probes.values():
        request().raise_for_status()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as caller:
        for title, (perform, name, arguments, left) in calls.items():
            with ExitStack() as probing:
                waits = {what: probing.enter_context(probed(r)) for what, r in probes.items()}
                seconds = caller.submit(perform, name, arguments).result()
                wait_for(partial(_has_caught_up, server, left + 1), PATIENCE)
            print(f"{title}, {seconds:.1f} s")
            for what, times in waits.items():
                p99 = sorted(times)[len(times) * 99 // 100]
                report(f"  {what}, p99", p99, seconds * 1000, "ms", "<=", SHARE)


def _has_caught_up(server: Server, tasks: int) -> bool:
    """The probes go on for a while, to meet what the server does for its pages after a change."""
    time.sleep(AFTERWARDS_SECONDS)
    return bool(server.stores()["large"]["counts"]["total"] == tasks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=50_000)
    parser.add_argument("--backend", choices=["folder", "postgresql"], default="folder")
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        small, env = graphstore.init(scratch / "small"), {}
        if options.backend == "folder":
            large = str(graphstore.init(scratch / "large"))
        else:
            database = stack.enter_context(Postgres())
            large = graphstore.init(f"{database.url()}?store=large").url
            env = replica_env(database.url())
        measure(stack.enter_context(serve(large, small, env=env)), large, options.tasks)


if __name__ == "__main__":
    main()
