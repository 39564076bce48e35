"""Opening the page, and a file change until it is painted, beside Backlog.md's board.

Run it with `python -m benchmarks.page`. It needs Chromium, and npm for the peer, which it installs
into a scratch folder. Both clocks stop once the browser has laid out and painted the frame that
shows the text.

Each visit starts from a small JSON page of the same server, so neither includes a new browser
process. From about:blank only ours would, because it sends Cross-Origin-Opener-Policy.
"""

import argparse
import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import graphs
from tests.support.server import serve, wait_for

PEER = Path(tempfile.gettempdir()) / "peers" / "backlog"
PEER_VERSION = "1.52.0"
SETTLE_SECONDS = 0.8  # A new window keeps Chromium busy with its own interface for a while.
PEER_CONFIG = """project_name: bench
default_status: To Do
statuses: ["To Do", "In Progress", "Done"]
auto_open_browser: false
remote_operations: false
check_active_branches: false
filesystem_only: true
"""
TARGETS = {"change": {100: 3, 1000: 6, 10_000: 30}, "open": {100: 6, 1000: 5, 10_000: 5}}

# Each defines `expectText(text)`, whose promise gives the time at which the text was shown.
OUR_CLOCK = """window.expectText = (text) => new Promise((resolve) => {
  new PerformanceObserver((marks, observer) => {
    const [mark] = marks.getEntriesByName("graph-painted");
    if (!mark || !document.querySelector(".graph").textContent.includes(text)) return;
    observer.disconnect();
    resolve(performance.timeOrigin + mark.startTime);
  }).observe({ type: "mark" });
});"""
PEER_CLOCK = """window.expectText = (text) => new Promise((resolve) => {
  new MutationObserver((records, observer) => {
    const nodes = records.flatMap((one) => one.addedNodes[0] ? [...one.addedNodes] : one.target);
    if (!nodes.some((node) => node.textContent.includes(text))) return;
    observer.disconnect();
    const stop = () => resolve(performance.timeOrigin + performance.now());
    requestAnimationFrame(() => setTimeout(stop));
  }).observe(document, { childList: true, characterData: true, subtree: true });
});"""
ANY_SUBJECT = "0)"  # Each generated subject ends with its number in brackets.


class Board(NamedTuple):
    url: str
    start_url: str
    login_url: str | None
    clock: str
    file_in_view: Callable[[Page], tuple[Path, str]]  # and the subject that it holds


@contextmanager
def taskweb(project: Path, nodes: list[graphs.Node]) -> Iterator[Board]:
    folder = graphs.write(project, nodes)

    def file_in_view(page: Page) -> tuple[Path, str]:
        number = int(page.locator(".graph-card").first.get_attribute("data-id") or "")
        return folder / f"task_{number}.json", nodes[number - 1].subject

    with serve(folder) as server:
        url, start_url = f"{server.url}/s/{project.name}", f"{server.url}/healthz"
        yield Board(url, start_url, server.login_url, OUR_CLOCK, file_in_view)


def write_backlog(project: Path, nodes: list[graphs.Node]) -> Path:
    folder = project / "backlog" / "tasks"
    folder.mkdir(parents=True)
    (folder.parent / "config.yml").write_text(PEER_CONFIG)
    for node in nodes:
        (folder / f"task-{node.id} - Task.md").write_text(
            f"---\nid: TASK-{node.id}\ntitle: {node.subject}\n"
            f"status: {'Done' if node.completed else 'To Do'}\nassignee: []\nlabels: []\n"
            f"created_date: '2025-10-09 09:00'\nordinal: {node.id}\n"
            f"dependencies: [{', '.join(f'TASK-{other}' for other in node.blocked_by)}]\n"
            f"---\n\n## Description\n\n{node.description}\n"
        )
    return folder


def install_peer() -> Path:
    if not (PEER / "node_modules" / "backlog.md").exists():
        command = ["npm", "install", "--ignore-scripts", "--prefix", str(PEER)]
        subprocess.run([*command, f"backlog.md@{PEER_VERSION}"], check=True, capture_output=True)
    return next(PEER.glob("node_modules/backlog.md-*/backlog"))


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def backlog(project: Path, nodes: list[graphs.Node]) -> Iterator[Board]:
    folder = write_backlog(project, nodes)
    first = next(node for node in nodes if not node.completed)
    in_view = folder / f"task-{first.id} - Task.md", first.subject
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [str(install_peer()), "browser", "--no-open", "--port", str(port)]
    env = {"HOME": str(project), "PATH": os.environ["PATH"]}
    with subprocess.Popen(command, cwd=project, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: accepts(port))
            url = f"http://127.0.0.1:{port}/"
            yield Board(url, f"{url}api/version", None, PEER_CLOCK, lambda _: in_view)
        finally:
            process.kill()


def time_open(page: Page, board: Board) -> float:
    page.goto(board.start_url)
    time.sleep(SETTLE_SECONDS)
    page.goto(board.url, wait_until="commit")
    return float(page.evaluate("async () => (await opened) - performance.timeOrigin"))


def time_changes(page: Page, board: Board, rounds: int) -> Iterator[float]:
    file, subject = board.file_in_view(page)
    content = file.read_text()
    for number in range(rounds):
        page.evaluate("() => new Promise(requestIdleCallback)")
        time.sleep(0.25 + number / 173)  # so that the writes fall at different points of a frame
        page.evaluate(f"void (window.changed = expectText('Change {number}'))")
        written = time.time()
        file.write_text(content.replace(subject, f"Change {number}"))
        yield page.evaluate("changed") - written * 1000


def measure(browser: Browser, board: Board, rounds: int) -> dict[str, float]:
    """Medians in milliseconds. A first visit has an empty cache. Neither meets a cold server."""
    first, again = [], []
    for visit in range(rounds + 1):
        with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
            if board.login_url:
                context.request.get(board.login_url, max_redirects=0)
            context.add_init_script(f"{board.clock} window.opened = expectText('{ANY_SUBJECT}');")
            page = context.new_page()
            first.append(time_open(page, board))
            if visit == rounds:
                again = [time_open(page, board) for _ in range(rounds)]
                time.sleep(1)
                changes = list(time_changes(page, board, 2 * rounds + 1))
    figures = {"change": changes, "open, first visit": first[1:], "open, again": again}
    return {name: statistics.median(times) for name, times in figures.items()}


def report(size: int, ours: dict[str, float], peer: dict[str, float]) -> None:
    for name, value in ours.items():
        row = f"{name:<18}{size:>7,}{value:>9.0f}"
        if peer:
            target = TARGETS[name.partition(",")[0]].get(size, "-")
            row += f"{peer[name]:>15.0f}{peer[name] / value:>8.1f}x{target:>7}x"
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--shape", choices=graphs.SHAPES, default="layers")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    print(f"{'':<18}{'tasks':>7}{'ours ms':>9}{'Backlog.md ms':>15}{'faster':>9}{'target':>8}")
    changes = []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in options.sizes:
            nodes, peer = graphs.generate(size, options.shape, options.seed), {}
            with taskweb(Path(scratch, f"ours-{size}"), nodes) as board:
                ours = measure(browser, board, rounds=3)
            if not options.no_peer:
                with backlog(Path(scratch, f"peer-{size}"), nodes) as board:
                    peer = measure(browser, board, rounds=3 if size <= 1000 else 1)
            report(size, ours, peer)
            changes.append(ours["change"])
    growth = changes[-1] / changes[0]
    print(f"A change in the largest plan takes {growth:.2f}x that in the smallest (target 1.5x).")


if __name__ == "__main__":
    main()
