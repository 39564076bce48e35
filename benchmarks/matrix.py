"""Each everyday operation in each layout, on PostgreSQL and through a server, small and large.

Run it with `python -m benchmarks.matrix`. These operations touch a task and its neighbours, so the
target is a cost that stays flat. Rows are sorted by how far they are from that.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import graphstore
from benchmarks import graphs
from tests.support import postgres
from tests.support.server import serve

KINDS = ["taskweb", "tutorial", "claude", "learn", "postgresql", "remote"]
ROUNDS = 7


@contextmanager
def filled(kind: str, nodes: list[graphs.Node]) -> Iterator[graphstore.Client]:
    with tempfile.TemporaryDirectory() as scratch:
        if kind == "postgresql":
            location = postgres.shared().new_store()
        else:
            layout = "taskweb" if kind == "remote" else kind
            location = str(graphstore.init(Path(scratch, "plan"), layout=layout))
        with graphstore.open(location) as store:
            store.create_tasks(graphs.drafts(nodes))
            if kind != "remote":
                yield store
                return
        with (
            serve(location) as server,
            graphstore.open(f"{server.url}/s/plan", token=server.token) as store,
        ):
            yield store


def exercise(store: graphstore.Client) -> dict[str, float]:
    """The median milliseconds of each operation, over a few rounds of an agent's day."""
    times: dict[str, list[float]] = defaultdict(list)

    def call(name: str, **arguments: Any) -> Any:
        started = time.perf_counter()
        result = store.call(name, arguments)
        times[name].append((time.perf_counter() - started) * 1000)
        return result

    for _ in range(ROUNDS):
        task_id = call("claim_next").task.id
        call("heartbeat", task_id=task_id)
        call("update_task", task_id=task_id, note="half way")
        call("fail_task", task_id=task_id)
        call("retry_task", task_id=task_id)
        call("claim_task", task_id=task_id)
        call("complete_task", task_id=task_id)
        added = call("create_task", subject="A follow-up", blocked_by=[task_id]).id
        call("get_task", task_id=added)
        call("explain_task", task_id=added)
        call("abandon_task", task_id=added)
        call("undo")
        call("list_tasks", limit=20)
        call("get_summary")
        call("get_history", limit=5)
        call("delete_task", task_id=added)
    return {name: statistics.median(samples) for name, samples in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[100, 10_000])
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--shapes", nargs="+", choices=graphs.SHAPES, default=["layers"])
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    options = parser.parse_args()
    rows = []
    for kind, shape in ((kind, shape) for kind in options.kinds for shape in options.shapes):
        figures = []
        for size in options.sizes:
            with filled(kind, graphs.generate(size, shape, options.seed)) as store:
                figures.append(exercise(store))
        small, large = figures
        rows += [(large[op] / small[op], op, kind, shape, small[op], large[op]) for op in small]
    print("Milliseconds at {:,} and {:,} tasks, seed {}".format(*options.sizes, options.seed))
    for row in sorted(rows, reverse=True):
        print("{1:<14} {2:<11} {3:<9} {4:>7.2f} {5:>8.2f} {0:>6.1f}x".format(*row))


if __name__ == "__main__":
    main()
