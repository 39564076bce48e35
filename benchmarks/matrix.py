"""Each operation through each interface, in each layout and backend, on each shape of graph.

    python -m benchmarks.matrix [CASE…] [--sizes 10000 100000] [--all]

A case changes one thing about the first: Python, our own layout, ten layers, no history. An
operation on one task should cost the same at any size. One on the whole graph, or in a new process,
may grow with it. None should grow with the history. Rows are sorted by how far they are from that.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

import graphstore
from benchmarks import graphs
from benchmarks.interfaces import TASKWEB, environment, mcp_server
from tests.support import postgres
from tests.support.server import serve

ROUNDS = 5
SECONDS = 10  # after which a slow case starts no new round
LONG_HISTORY = 20_000
WHOLE_GRAPH = {"get_plan", "get_graph", "explain_task", "list_tasks search", "export_tasks"}
NOTICEABLE = 1.0  # milliseconds; growth below it is noise

Call = Callable[[str, dict[str, Any]], Any]
Times = dict[str, float]


@contextmanager
def python(location: str, scratch: Path) -> Iterator[Call]:
    with graphstore.open(location, agent="timer") as store:
        yield store.call


@contextmanager
def rest(location: str, scratch: Path) -> Iterator[Call]:
    with (
        serve(location) as server,
        graphstore.open(f"{server.url}/s/plan", token=server.token) as store,
    ):
        yield store.call


@contextmanager
def mcp(location: str, scratch: Path) -> Iterator[Call]:
    command = [TASKWEB, "--store", location, "--as", "timer", "mcp", "--all-tools"]
    with mcp_server(command, scratch, environment(scratch)) as tool:
        yield lambda name, arguments: json.loads(tool(name, **arguments)["content"][0]["text"])


@contextmanager
def command_line(location: str, scratch: Path) -> Iterator[Call]:
    def call(name: str, arguments: dict[str, Any]) -> Any:
        words = [TASKWEB, "--store", location, "--as", "timer", "call", name, json.dumps(arguments)]
        return json.loads(subprocess.check_output(words, env=environment(scratch)))

    yield call


class Case(NamedTuple):
    interface: Callable[[str, Path], AbstractContextManager[Call]] = python
    storage: str = "taskweb"
    shape: str = "layers"
    history: int = 0


CASES = {
    "python": Case(),
    "rest": Case(rest),
    "mcp": Case(mcp),
    "cli": Case(command_line),
    **{name: Case(storage=name) for name in ("tutorial", "claude", "learn", "postgresql")},
    **{shape: Case(shape=shape) for shape in graphs.SHAPES if shape != "layers"},
    "history": Case(history=LONG_HISTORY),
}


def fill(case: Case, nodes: list[graphs.Node], scratch: Path) -> tuple[str, list[str]]:
    """The store's location, and its ids in the order of the nodes."""
    if case.storage == "postgresql":
        location = postgres.shared().new_store()
    else:
        location = str(graphstore.init(scratch / "plan", layout=case.storage))
    with graphstore.open(location, agent="filler") as store:
        ids = [task.id for task in store.create_tasks(graphs.drafts(nodes)).tasks]
        store.complete_tasks(ids[: sum(node.completed for node in nodes)], claim_first=True)
        for number in range(case.history):
            store.update_task(ids[-1 - number % 50], description=f"Revision {number}")
    return location, ids


def exercise(send: Call, ids: list[str]) -> Times:
    """The median milliseconds of each operation, over a few rounds of an agent's day.

    The first round builds the indexes and does not count. The `cli` case builds them every time.
    """
    samples: dict[str, list[float]] = defaultdict(list)

    def call(label: str, **arguments: Any) -> Any:
        started = time.perf_counter()
        result = send(label.split()[0], arguments)
        samples[label].append((time.perf_counter() - started) * 1000)
        return result

    deadline = time.monotonic() + SECONDS
    for number in range(1 + ROUNDS):
        _work(lambda label, **arguments: msgspec.to_builtins(call(label, **arguments)))
        _look(call, ids[len(ids) // 2])
        if number and time.monotonic() > deadline:
            break
    return {label: statistics.median(times[1:]) for label, times in samples.items()}


def _work(call: Callable[..., Any]) -> None:
    task_id = call("claim_next")["task"]["id"]
    call("heartbeat", task_id=task_id)
    call("update_task", task_id=task_id, note="half way")
    call("fail_task", task_id=task_id)
    call("retry_task", task_id=task_id)
    call("claim_task", task_id=task_id)
    call("release_task", task_id=task_id)
    call("claim_task again", task_id=task_id)
    call("complete_task", task_id=task_id)
    added = call("create_task", subject="A follow-up", blocked_by=[task_id])["id"]
    call("abandon_task", task_id=added)
    call("undo")
    call("delete_task", task_id=added)


def _look(call: Callable[..., Any], task_id: str) -> None:
    call("get_task", task_id=task_id)
    call("list_tasks", limit=20)
    call("list_tasks search", search="billing parser", limit=20)
    call("get_summary")
    call("get_history", limit=5)
    call("get_history of a task", task_id=task_id)
    call("explain_task", task_id=task_id)
    call("get_plan")
    call("get_graph")
    call("export_tasks", format="markdown")


def measure(case: Case, size: int, seed: int) -> Times:
    with tempfile.TemporaryDirectory() as scratch:
        location, ids = fill(case, graphs.generate(size, case.shape, seed), Path(scratch))
        with case.interface(location, Path(scratch)) as send:
            return exercise(send, ids)


class Row(NamedTuple):
    gap: float  # the growth, over the growth that the job needs
    operation: str
    case: str
    before: float
    after: float


def compare(name: str, sizes: list[int], seed: int) -> Iterator[Row]:
    """Small beside large or, for a long history, the large store without and with it."""
    case, (small, large) = CASES[name], sizes
    small = large if case.history else small
    before, after = measure(case._replace(history=0), small, seed), measure(case, large, seed)
    for label in before:
        loads_all = label in WHOLE_GRAPH or case.interface is command_line
        needed = large / small if loads_all else 1
        gap = after[label] / max(before[label] * needed, NOTICEABLE)
        yield Row(gap, label, name, before[label], after[label])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="|".join(CASES))
    parser.add_argument("--sizes", type=int, nargs=2, default=[100, 10_000])
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    parser.add_argument("--all", action="store_true", help="print every row, not the worst few")
    options = parser.parse_args()
    print("Milliseconds at {:,} and {:,} tasks, seed {}".format(*options.sizes, options.seed))
    print(f"{'Operation':<22} {'Case':<11} {'Before':>8} {'After':>9} {'Gap':>7}")
    cases = [
        sorted(compare(name, options.sizes, options.seed), reverse=True)
        for name in options.cases or CASES
    ]
    shown = [row for rows in cases for row in (rows if options.all else rows[:3])]
    for row in sorted(shown, reverse=True):
        print("{1:<22} {2:<11} {3:>8.2f} {4:>9.2f} {0:>6.1f}x".format(*row))


if __name__ == "__main__":
    main()
