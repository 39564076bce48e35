"""Bytes on the wire, bytes in the journal and the server's peak memory, with heavy tasks.

Run it with `python -m benchmarks.sizes`, and add `--tasks 50000` for ten times the size. A heavy
task has a 4 kB description, 20 notes and a 4 kB result. It reads /proc, so it needs Linux.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

import graphstore
from benchmarks import graphs
from benchmarks.store import report
from tests.support.server import Server, serve

STORE = "heavy"
KB, MB = 1000, 1_000_000
PATIENCE = 3600
TASKS_PER_IMPORT = 15_000  # An import takes no more than 256 MiB.
NOTES, NOTE_LENGTH = 300, 2000
JOURNAL_OVERHEAD = 2000


def words(rng: random.Random, length: int) -> str:
    return " ".join(rng.choices(graphs.NOUNS.split(), k=length // 4))[:length]


def heavy_tasks(size: int, seed: int) -> Iterator[dict[str, Any]]:
    rng = random.Random(seed)
    for node in graphs.generate(size, "forest", seed):
        notes = [{"text": words(rng, 200), "author": "ada", "time": graphs.EPOCH}] * 20
        texts = {"description": words(rng, 4000), "result": words(rng, 4000), "notes": notes}
        yield graphs.document(node) | texts


def fill(folder: Path, size: int, seed: int) -> None:
    """Import the tasks, so that the history is as heavy as the files."""
    tasks = list(heavy_tasks(size, seed))
    with graphstore.open(folder) as store:
        for start in range(0, size, TASKS_PER_IMPORT):
            text = json.dumps({"tasks": tasks[start : start + TASKS_PER_IMPORT]})
            store.import_tasks(text, name=f"part-{start}.json")


class Meter:
    """Prints each figure beside its target."""

    def __init__(self, server: Server, folder: Path) -> None:
        self.server, self.folder = server, folder
        self.browser = server.session()
        self.files = sum(path.stat().st_size for path in folder.glob("*.json"))
        self.process = Path(f"/proc/{server.process.pid}")

    def fetch(self, path: str, body: object = None) -> requests.Response:
        method, url = "GET" if body is None else "POST", self.server.url + path
        response = self.browser.request(method, url, json=body, timeout=PATIENCE)
        assert response.ok, response.text
        return response

    def call(self, operation: str, **arguments: object) -> requests.Response:
        return self.fetch(f"/api/v1/stores/{STORE}/ops/{operation}", arguments)

    def sent(self, what: str, *responses: requests.Response) -> None:
        report(what, sum(map(wire_bytes, responses)) / KB, MB / KB, "kB", "<=", 1)

    def peak(self, what: str) -> None:
        """The most that the server has held since the last such figure."""
        report(f"Peak memory: {what}", peak_bytes(self.server) / MB, self.files / MB, "MB", "<=", 3)
        (self.process / "clear_refs").write_text("5")

    @contextmanager
    def journaled(self, what: str, allowed: int) -> Iterator[None]:
        journal = self.folder / ".taskweb/journal/current.jsonl"
        before = journal.stat().st_size
        yield
        report(f"Journal: {what}", journal.stat().st_size - before, allowed, "B", "<=", 1)


def wire_bytes(response: requests.Response) -> int:
    return int(response.headers["Content-Length"])


def peak_bytes(server: Server) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


def pages(meter: Meter) -> None:
    meter.fetch(f"/api/v1/stores/{STORE}/health")  # This waits until the store is loaded.
    page = meter.fetch(f"/s/{STORE}")
    report("The first page", wire_bytes(page) / KB, len(page.content) / KB, "kB", "<=", 0.2)
    meter.peak("opening the store")
    history = meter.fetch(f"/s/{STORE}/activity?limit=2000")
    meter.sent("The timeline, or insights", history)
    meter.peak("the timeline")
    first, last = history.json()["begins"], history.json()["position"]
    seq = re.findall(r'"seq":(\d+)', page.text)[0]
    for moment, position in {"start": first, "middle": (first + last) // 2, "end": last}.items():
        caption = meter.fetch(f"/s/{STORE}/activity?limit=1&before={position + 1}")
        graph = meter.fetch(f"/s/{STORE}/replay?position={position}&seq={seq}")
        meter.sent(f"A replay, at the {moment} of the history", caption, graph)
    meter.peak("a replay")
    meter.fetch("/admin/tasks/task/")
    meter.fetch("/admin/history/")
    meter.peak("the admin's tasks and history")
    database = sum(path.stat().st_size for path in meter.server.home.rglob("*.sqlite3*"))
    report("The admin's table: one copy, indexed", database / MB, meter.files / MB, "MB", "<=", 1.5)


def panel(meter: Meter, rng: random.Random) -> None:
    url, token = f"{meter.server.url}/s/{STORE}", meter.server.token
    with graphstore.open(url, token=token, agent="bench") as store:
        task_id = store.claim_next(lease_seconds=PATIENCE).task.id
        for _ in range(NOTES):
            store.update_task(task_id, note=words(rng, NOTE_LENGTH))
        with meter.journaled("a remote note of 2 kB", NOTE_LENGTH + JOURNAL_OVERHEAD):
            store.update_task(task_id, note=words(rng, NOTE_LENGTH))
        path = f"/s/{STORE}/tasks/{task_id}/detail"
        detail = meter.fetch(path)
        history = meter.fetch(f"/s/{STORE}/activity?limit=200&task_id={task_id}")
        meter.sent(f"The panel of a task with {NOTES} notes", detail, history)
        with meter.journaled("a remote heartbeat", JOURNAL_OVERHEAD):
            store.heartbeat(task_id)
        again = meter.fetch(f"{path}?known={detail.json().get('digest')}")
        meter.sent("That panel, at a heartbeat", again)
        link = f"{'[a][link] ' * 4500}\n\n[link]: https://example.com/{'x' * 45_000}"
        linked = store.create_task("One long link", description=link).id
    whole = meter.fetch(f"/s/{STORE}/tasks/{linked}/detail?whole=description")
    report("A 90 kB text that reuses a link, unpacked", len(whole.content) / KB, KB, "kB", "<=", 1)
    meter.peak("the panel")


def archive(meter: Meter) -> None:
    meter.call("archive", days=0)
    meter.peak("archiving 30% of the tasks")
    meter.sent("The reply to undoing that archive", meter.call("undo"))
    meter.peak("undoing that archive")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = graphs.write(Path(scratch, STORE), [])
        with ProcessPoolExecutor(1) as apart:  # Its memory is free again before the server starts.
            apart.submit(fill, folder, options.tasks, options.seed).result()
        with serve(graphs.write(Path(scratch, "empty"), [])) as server:
            print(f"With no tasks the server peaks at {peak_bytes(server) / MB:.0f} MB.")
        with serve(folder) as server:
            meter = Meter(server, folder)
            pages(meter)
            panel(meter, random.Random(options.seed))
            archive(meter)


if __name__ == "__main__":
    main()
