"""A saved edit to a Backlog.md folder until it is painted, here and on Backlog.md's own board.

Run it with `python -m benchmarks.plans`. It uses the clocks and the peer of `benchmarks.page`.
Each sample starts both servers anew, one after the other, on copies of the same folder.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import graphs
from benchmarks.page import (
    ANY_SUBJECT,
    OUR_CLOCK,
    Board,
    backlog,
    time_changes,
    time_open,
    write_backlog,
)
from tests.support.server import serve

TARGET = 5


@contextmanager
def taskweb_in_place(project: Path, nodes: list[graphs.Node]) -> Iterator[Board]:
    folder = write_backlog(project, nodes)

    def file_in_view(page: Page) -> tuple[Path, str]:
        task_id = page.locator(".graph-card").first.get_attribute("data-id") or ""
        number = int(task_id.rpartition("-")[2])
        return folder / f"task-{number} - Task.md", nodes[number - 1].subject

    with serve(project) as server:
        (name,) = server.stores()
        url, start_url = f"{server.url}/s/{name}", f"{server.url}/healthz"
        yield Board(url, start_url, server.login_url, OUR_CLOCK, file_in_view)


def measure(browser: Browser, board: Board, edits: int) -> float:
    """The median, in milliseconds."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        if board.login_url:
            context.request.get(board.login_url, max_redirects=0)
        context.add_init_script(f"{board.clock} window.opened = expectText('{ANY_SUBJECT}');")
        page = context.new_page()
        time_open(page, board)
        time.sleep(1)
        return statistics.median(time_changes(page, board, edits))


def row(name: str, ours: float, peer: float) -> str:
    return f"{name:<8}{ours:>9.0f}{peer:>15.0f}{peer / ours:>8.1f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--edits", type=int, default=11, help="in each sample")
    options = parser.parse_args()
    print(f"{options.size:,} tasks\n{'sample':<8}{'ours ms':>9}{'Backlog.md ms':>15}{'faster':>9}")
    ours, peer = [], []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for sample in range(1, options.samples + 1):
            nodes = graphs.generate(options.size, "layers", sample)
            with taskweb_in_place(Path(scratch, f"ours-{sample}"), nodes) as board:
                ours.append(measure(browser, board, options.edits))
            with backlog(Path(scratch, f"peer-{sample}"), nodes) as board:
                peer.append(measure(browser, board, options.edits))
            print(row(str(sample), ours[-1], peer[-1]), flush=True)
    print(row("median", statistics.median(ours), statistics.median(peer)), f"(target {TARGET}x)")


if __name__ == "__main__":
    main()
