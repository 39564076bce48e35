"""Completing, changing and adding a task until painted, and opening the page, beside Backlog.md.

Run it with `python -m benchmarks.page`. It needs Chromium, and npm for the peer, which it installs
into a scratch folder. Both clocks stop once the browser has laid out and painted the frame that
shows the text.

Each visit starts from a small JSON page of the same server, so neither includes a new browser
process. From about:blank only ours would, because it sends Cross-Origin-Opener-Policy.
"""

import argparse
import json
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
TARGETS = {
    "change a subject": {100: 10, 1000: 20, 10_000: 100},
    "open, first visit": {100: 4.5, 1000: 5, 10_000: 9},
}

# Each defines `expectText(text)`, whose promise gives the time at which the text was shown, and
# `expectAdded(text)` for a new task. Its card may be out of view, on our canvas as on their board.
OUR_CLOCK = """window.expectText = (text) => new Promise((resolve) => {
  new PerformanceObserver((marks, observer) => {
    const [mark] = marks.getEntriesByName("graph-painted");
    if (!mark || !document.querySelector(".graph").textContent.includes(text)) return;
    observer.disconnect();
    resolve(performance.timeOrigin + mark.startTime);
  }).observe({ type: "mark" });
});
window.expectAdded = () => new Promise((resolve) => {
  const before = performance.getEntriesByName("graph-painted")[0].detail.shown;
  new PerformanceObserver((marks, observer) => {
    const mark = marks.getEntriesByName("graph-painted").find((one) => one.detail.shown > before);
    if (!mark) return;
    observer.disconnect();
    resolve(performance.timeOrigin + mark.startTime);
  }).observe({ type: "mark" });
});"""
PEER_CLOCK = """window.expectAdded = window.expectText = (text) => new Promise((resolve) => {
  new MutationObserver((records, observer) => {
    const nodes = records.flatMap((one) => one.addedNodes[0] ? [...one.addedNodes] : one.target);
    if (!nodes.some((node) => node.textContent.includes(text))) return;
    observer.disconnect();
    const stop = () => resolve(performance.timeOrigin + performance.now());
    requestAnimationFrame(() => setTimeout(stop));
  }).observe(document, { childList: true, characterData: true, subtree: true });
});"""
CHANGED = """Promise.race([
  changed,
  new Promise((_, reject) => setTimeout(reject, 120_000, new Error("The change was not shown."))),
])"""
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
        cards = page.eval_on_selector_all(".graph-card", "all => all.map((one) => one.dataset.id)")
        number = min(int(card) for card in cards if not nodes[int(card) - 1].completed)
        return folder / f"task_{number}.json", nodes[number - 1].subject

    with serve(folder) as server:
        url, start_url = f"{server.url}/s/{project.name}", f"{server.url}/healthz"
        yield Board(url, start_url, server.login_url, OUR_CLOCK, file_in_view)


def our_file(node: graphs.Node) -> tuple[str, str]:
    return f"task_{node.id}.json", json.dumps(graphs.document(node), indent=2)


def backlog_file(node: graphs.Node) -> tuple[str, str]:
    return f"task-{node.id} - Task.md", (
        f"---\nid: TASK-{node.id}\ntitle: {node.subject}\n"
        f"status: {'Done' if node.completed else 'To Do'}\nassignee: []\nlabels: []\n"
        f"created_date: '2025-10-09 09:00'\nordinal: {node.id}\n"
        f"dependencies: [{', '.join(f'TASK-{other}' for other in node.blocked_by)}]\n"
        f"---\n\n## Description\n\n{node.description}\n"
    )


# By a task file's suffix: how one is written, and what changes in it when the task completes.
TASK_FILE = {".json": our_file, ".md": backlog_file}
COMPLETION = {".json": ('"pending"', '"completed"'), ".md": ("status: To Do", "status: Done")}


def write_backlog(project: Path, nodes: list[graphs.Node]) -> Path:
    folder = project / "backlog" / "tasks"
    folder.mkdir(parents=True)
    (folder.parent / "config.yml").write_text(PEER_CONFIG)
    for name, content in map(backlog_file, nodes):
        (folder / name).write_text(content)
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


def time_write(page: Page, file: Path, content: str, expectation: str, number: int) -> float:
    page.evaluate("() => new Promise(requestIdleCallback)")
    time.sleep(0.25 + number / 173)  # so that the writes fall at different points of a frame
    page.evaluate(f"void (window.changed = {expectation})")
    written = time.time()
    file.write_text(content)
    return float(page.evaluate(CHANGED) - written * 1000)


def time_changes(
    page: Page, board: Board, rounds: int, *, completing: bool = False
) -> Iterator[float]:
    """Each write also changes the subject, which is how both clocks know that it is shown."""
    file, subject = board.file_in_view(page)
    content = file.read_text()
    changed = content.replace(*COMPLETION[file.suffix]) if completing else content
    assert completing == (changed != content)
    for number in range(rounds):
        text = f"{'Completed' if completing else 'Changed'} {number}."
        yield time_write(
            page, file, changed.replace(subject, text), f"expectText('{text}')", number
        )
        if completing:  # The task is reopened, untimed, for the next round.
            text = f"Reopened {number}."
            time_write(page, file, content.replace(subject, text), f"expectText('{text}')", 0)
    file.write_text(content)


def time_additions(page: Page, board: Board, size: int, rounds: int) -> Iterator[float]:
    """Each new task waits for one that is in view."""
    file, _ = board.file_in_view(page)
    blocker = int("".join(filter(str.isdigit, file.stem)))
    for number in range(rounds):
        node = graphs.Node(size + number + 1, f"Added {number}.", "", [blocker], False)
        name, content = TASK_FILE[file.suffix](node)
        yield time_write(
            page, file.with_name(name), content, f"expectAdded('{node.subject}')", number
        )


def measure(browser: Browser, board: Board, size: int, samples: int) -> dict[str, list[float]]:
    """Times in milliseconds. A first visit has an empty cache. Neither meets a cold server."""
    first = []
    for visit in range(samples + 1):
        with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
            if board.login_url:
                context.request.get(board.login_url, max_redirects=0)
            context.add_init_script(f"{board.clock} window.opened = expectText('{ANY_SUBJECT}');")
            page = context.new_page()
            first.append(time_open(page, board))
            if visit == samples:
                again = [time_open(page, board) for _ in range(samples)]
                time.sleep(1)
                rounds = 2 * samples + 1
                changes = {
                    "complete a task": list(time_changes(page, board, rounds, completing=True)),
                    "change a subject": list(time_changes(page, board, rounds)),
                    "add a task": list(time_additions(page, board, size, rounds)),
                }
    return changes | {"open, first visit": first[1:], "open, again": again}


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ({min(times):.0f}-{max(times):.0f})"


def report(size: int, ours: dict[str, list[float]], peer: dict[str, list[float]]) -> None:
    for name, times in ours.items():
        row = f"{name:<18}{size:>7,}{len(times):>9}{spread(times):>18}"
        if peer:
            ratio = statistics.median(peer[name]) / statistics.median(times)
            target = f"{TARGETS[name][size]}x" if size in TARGETS.get(name, ()) else ""
            row += f"{spread(peer[name]):>22}{ratio:>8.1f}x{target:>8}"
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--shape", choices=graphs.SHAPES, default="layers")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--samples", type=int, default=3, help="of opening; changes get 2n + 1")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    print("Each time is the median, then the range.")
    print(f"{'tasks':>25}{'samples':>9}{'ours ms':>18}{'Backlog.md ms':>22}   faster  target")
    results = []
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in options.sizes:
            nodes, peer = graphs.generate(size, options.shape, options.seed), {}
            with taskweb(Path(scratch, f"ours-{size}"), nodes) as board:
                results.append(measure(browser, board, size, options.samples))
            if not options.no_peer:
                with backlog(Path(scratch, f"peer-{size}"), nodes) as board:
                    peer = measure(browser, board, size, options.samples)
            report(size, results[-1], peer)
    for name in ("complete a task", "add a task"):
        smallest, largest = (statistics.median(results[index][name]) for index in (0, -1))
        print(
            f"To {name} in the largest plan takes {largest:.0f} ms (target 17 ms),"
            f" which is {largest / smallest:.2f}x the time in the smallest (target 1.5x)."
        )


if __name__ == "__main__":
    main()
