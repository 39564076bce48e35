"""A scrape and the admin's pages, at 10,000 tasks beside 100.

Run it with `python -m benchmarks.monitoring`. Each size has a server of its own, and another
process changes a task before every request, so that nothing is answered from a cache.
"""

import argparse
import re
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import graphstore
from benchmarks import graphs
from tests.support.server import serve

PAGES = {
    "Scrape": "/metrics",
    "Task list": "/admin/tasks/task/",
    "Task list, searched": "/admin/tasks/task/?q=cache",
    "Task list, filtered": "/admin/tasks/task/?state=blocked",
    "Task list, by subject": "/admin/tasks/task/?o=2",
    "Task form": "/admin/tasks/task/{key}/change/",
    "Autocomplete": "/admin/tasks/task/suggest/?store=plan&term=parser",
    "Stores": "/admin/",
    "One store": "/admin/stores/plan/",
    "History": "/admin/history/",
}


class Site:
    def __init__(self, stack: ExitStack, project: Path, size: int, shape: str, seed: int) -> None:
        folder = graphs.write(project / "plan", graphs.generate(size, shape, seed))
        self._store = stack.enter_context(graphstore.open(folder))
        self._server = stack.enter_context(serve(folder))
        self._browser = self._server.session()
        self._edited = size
        started = time.perf_counter()
        listing = self._get(PAGES["Task list"])
        self.first_list_ms = (time.perf_counter() - started) * 1000
        self._key = re.findall(r'name="_selected_action" value="([^"]+)"', listing)[0]

    def milliseconds(self, path: str) -> float:
        self._store.update_task(self._edited, subject=f"Edited at {time.time()}")
        time.sleep(0.02)  # The feed's own work on that change is not the page's.
        started = time.perf_counter()
        self._get(path.format(key=self._key))
        return (time.perf_counter() - started) * 1000

    def _get(self, path: str) -> str:
        response = self._browser.get(self._server.url + path, allow_redirects=False)
        assert response.status_code == 200, response.text
        return response.text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--shape", choices=graphs.SHAPES, default="layers")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        sites = [
            Site(stack, Path(scratch, name), size, options.shape, options.seed)
            for name, size in (("large", options.size), ("small", 100))
        ]
        print(f"{'Median ms':30}{options.size:>8,}{100:>8}{'ratio':>7}  target")
        for title, path in PAGES.items():
            rounds = [[site.milliseconds(path) for site in sites] for _ in range(options.rounds)]
            row(title, *map(statistics.median, zip(*rounds, strict=True)), "at most 2")
        row("First list, filling the table", *(site.first_list_ms for site in sites), "once")


def row(title: str, large: float, small: float, target: str) -> None:
    print(f"{title:30}{large:8.1f}{small:8.1f}{large / small:7.2f}  {target}", flush=True)


if __name__ == "__main__":
    main()
