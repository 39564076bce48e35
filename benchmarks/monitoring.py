"""A scrape, the admin's pages, a REST listing and a socket's snapshot, as the store grows.

Run it with `python -m benchmarks.monitoring`. Each size has a server of its own, and another
process changes a task before every request, so that nothing is answered from a cache.
"""

import argparse
import itertools
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import msgspec

import graphstore
from benchmarks import graphs
from benchmarks.store import report
from benchmarks.usage import megabytes
from tests.support.server import Server, serve

GROWTH = 1.2  # Ten times the tasks may take twelve times as long.
PAGES = {
    "Scrape": "/metrics",
    "REST listing": "/api/v1/stores/plan/tasks",
    "REST listing, searched": "/api/v1/stores/plan/tasks?search=cache",
    "Admin list": "/admin/tasks/task/",
    "Admin list, searched": "/admin/tasks/task/?q=cache",
    "Admin list, filtered": "/admin/tasks/task/?state=blocked",
    "Admin list, by subject": "/admin/tasks/task/?o=2",
    "Admin form": "/admin/tasks/task/{key}/change/",
    "Admin autocomplete": "/admin/tasks/task/suggest/?store=plan&term=parser",
    "Admin stores": "/admin/",
    "Admin store": "/admin/stores/plan/",
    "Admin history": "/admin/history/",
}
Figures = dict[str, tuple[float, str]]


class Head(msgspec.Struct):
    parts: int


def read_snapshot(server: Server) -> None:
    with server.socket("plan") as page:
        for _ in range(msgspec.json.decode(page.connection.recv(), type=Head).parts - 1):
            page.connection.recv()


def milliseconds(request: Callable[[], object]) -> float:
    started = time.perf_counter()
    request()
    return (time.perf_counter() - started) * 1000


def measure(folder: Path, edited: int, rounds: int) -> Figures:
    with ExitStack() as stack:
        store = stack.enter_context(graphstore.open(folder))
        store.update_task(edited, subject="The history begins before the server starts")
        server = stack.enter_context(serve(folder))
        browser = server.session()

        def get(path: str) -> str:
            response = browser.get(server.url + path, allow_redirects=False)
            assert response.status_code == 200, response.text
            return response.text

        def after_a_change(request: Callable[[], object]) -> float:
            store.update_task(edited, subject=f"Edited at {time.time()}")
            time.sleep(0.02)  # The feed's own work on that change is not the page's.
            return milliseconds(request)

        get(PAGES["Scrape"])  # which waits until the store is loaded
        first = milliseconds(partial(get, PAGES["Admin list"]))
        key = re.findall(r'name="_selected_action" value="([^"]+)"', get(PAGES["Admin list"]))[0]
        requests = {title: partial(get, path.format(key=key)) for title, path in PAGES.items()}
        figures = {
            title: (statistics.median(after_a_change(request) for _ in range(rounds)), "ms")
            for title, request in {**requests, "Snapshot": partial(read_snapshot, server)}.items()
        }
        return figures | {
            "Admin list, the first": (first, "ms"),
            "Memory": (megabytes(server), "MB"),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--shape", choices=graphs.SHAPES, default="layers")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    found = {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            nodes = graphs.generate(size, options.shape, options.seed)
            found[size] = measure(graphs.write(Path(scratch, "plan"), nodes), size, options.rounds)
    for small, large in itertools.pairwise(options.sizes):
        print(f"\n{'Tasks':<50} {large:>10,} {small:>10,} {'':<5} {'ratio':>6}  target")
        for title, (ours, unit) in found[large].items():
            report(title, ours, found[small][title][0], unit, "<=", GROWTH * large / small)


if __name__ == "__main__":
    main()
