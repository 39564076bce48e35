"""The store beside its floors.

    python -m benchmarks.store [contention] [opening] [analysis] [batch] [scaling] [--seed N]

With no names it runs all but `scaling`, which takes a few minutes.
"""

import argparse
import fcntl
import gc
import graphlib
import multiprocessing
import os
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pydantic

import graphstore
from benchmarks import graphs
from graphstore.graph.plan import Schedule

ROUNDS = 3
WRITES = 1_280
FORK = multiprocessing.get_context("fork")


def report(what: str, ours: float, floor: float, unit: str, bound: str, target: float) -> None:
    ratio = ours / floor
    met = ratio <= target if bound == "<=" else ratio >= target
    figures = f"{ours:>10,.1f} {floor:>10,.1f} {unit:<5} {ratio:>6.2f}"
    print(f"{what:<50} {figures}  {bound} {target:<4g} {'' if met else 'MISSED'}", flush=True)


@contextmanager
def task_folder(
    size: int, seed: int, shape: str = "layers", completed: float = 0.3
) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as project:
        folder = graphs.write(Path(project), graphs.generate(size, shape, seed, completed))
        os.sync()
        yield folder


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with FORK.Pool(1) as pool:
        return pool.apply(function, arguments)


# Contention

Writer = Callable[[Path, int, int, Callable[[], object]], list[float]]


def bare_writer(folder: Path, number: int, writes: int, ready: Callable[[], object]) -> list[float]:
    """flock, write, fsync, rename, unlock, fsync of the folder. Returns the waits for the lock."""
    data, waits = (folder / "task_1.json").read_bytes(), []
    lock, directory = os.open(folder / ".lock", os.O_RDWR | os.O_CREAT), os.open(folder, 0)
    ready()
    for step in range(writes):
        waits.append(timed(lambda: fcntl.flock(lock, fcntl.LOCK_EX)))
        descriptor = os.open(f"{folder}/.tmp", os.O_WRONLY | os.O_CREAT)
        os.write(descriptor, data)
        os.fsync(descriptor)
        os.close(descriptor)
        os.replace(f"{folder}/.tmp", f"{folder}/task_{1 + (number * writes + step) // 2}.json")
        fcntl.flock(lock, fcntl.LOCK_UN)
        os.fsync(directory)
    return waits


def work(store: graphstore.Store, tasks: int) -> None:
    for _ in range(tasks):
        while not (task := store.claim_next().task):
            pass
        store.complete_task(task.id)


def agent(folder: Path, number: int, writes: int, ready: Callable[[], object]) -> list[float]:
    """Its waits for the lock are in the journal."""
    store = graphstore.open(folder, agent=f"agent-{number}")
    work(store, 1)  # the first calls build the queue and the argument models
    gc.collect()  # the first full collection after a fork copies the parent's heap
    ready()
    work(store, writes // 2)
    return []


def contend(writer: Writer, folder: Path, processes: int) -> tuple[float, float]:
    """Writes a second, and the 99th percentile of the wait for the lock."""
    barrier, results = FORK.Barrier(processes + 1), FORK.Queue()

    def run(number: int) -> None:
        results.put(writer(folder, number, WRITES // processes, barrier.wait))
        barrier.wait()  # so that exiting takes no time from the others

    workers = [FORK.Process(target=run, args=(n,), daemon=True) for n in range(processes)]
    for worker in workers:
        worker.start()
    barrier.wait()
    started = time.perf_counter()
    waits = [wait for _ in workers for wait in results.get(timeout=100)]
    rate = WRITES / (time.perf_counter() - started)
    barrier.wait()
    for worker in workers:
        worker.join()
    if not waits:
        with graphstore.open(folder) as store:
            waits = [event.waited_ms or 0 for event in store.get_history(limit=WRITES).changes]
    return rate, statistics.quantiles(waits, n=100)[-1]


def contention(seed: int) -> None:
    """The best round, each in a new folder: ext4 is slow to create files where many just went."""
    with ExitStack() as folders:
        for size, processes in [(1_000, 8), (1_000, 16), (10_000, 8), (10_000, 16)]:
            ours, bare, completed = [], [], 0.3 if size > 1_000 else 0
            for _ in range(ROUNDS):
                for writer, runs in ((agent, ours), (bare_writer, bare)):
                    folder = folders.enter_context(task_folder(size, seed, completed=completed))
                    work_through(folder, 1)  # starts the journal
                    runs.append(contend(writer, folder, processes))
            rates, waits = zip(max(ours), max(bare), strict=True)
            what = f"{processes} processes on {size:,} tasks, beside a bare loop"
            report(what, *rates, "/s", ">=", 0.35)
            report("  wait for the lock, p99", *waits, "ms", "<=", 4)


# Opening


class PlainTask(pydantic.BaseModel):
    id: int
    subject: str
    description: str = ""
    status: str
    owner: str = ""
    blockedBy: list[int] = []
    createdAt: int | None = None
    updatedAt: int | None = None
    completedAt: int | None = None
    version: int = 0


def bare_open(folder: Path) -> object:
    tasks = []
    for name in os.listdir(folder):
        if name.endswith(".json"):
            with open(f"{folder}/{name}", "rb") as file:
                tasks.append(PlainTask.model_validate_json(file.read()))
    return tasks


def time_to(load: Callable[[Path], object], folder: Path) -> float:
    kept = []  # freeing the tasks is no part of opening
    return timed(lambda: kept.append(load(folder)))


def megabytes_to(load: Callable[[Path], object], folder: Path) -> float:
    """The peak of the heap."""
    tracemalloc.start()
    load(folder)
    return tracemalloc.get_traced_memory()[1] / 2**20


def work_through(folder: Path, tasks: int) -> None:
    with graphstore.open(folder) as store:
        work(store, tasks)


def opening(seed: int) -> None:
    with task_folder(10_000, seed) as folder:
        for history in ("no journal", "a journal of 2,000 writes"):
            loads = (graphstore.open, bare_open)
            runs = [[in_new_process(time_to, load, folder) for load in loads] for _ in range(7)]
            report(
                f"Opening 10,000 tasks with {history}",
                *map(min, zip(*runs, strict=True)),
                "ms",
                "<=",
                1.5,
            )
            memory = in_new_process(megabytes_to, graphstore.open, folder)
            report("  peak memory, beside its limit", memory, 20, "MB", "<=", 1)
            in_new_process(work_through, folder, 1_000)


# Analysis and batches


def graphlib_waves(blockers: Mapping[Any, Iterable[Any]]) -> list[tuple[Any, ...]]:
    sorter, waves = graphlib.TopologicalSorter(blockers), []
    sorter.prepare()
    while sorter.is_active():
        waves.append(sorter.get_ready())
        sorter.done(*waves[-1])
    return waves


def analysis(seed: int) -> None:
    for shape in graphs.SHAPES:
        nodes = graphs.generate(10_000, shape, seed, completed=0)
        blockers = {node.id: node.blocked_by for node in nodes}
        with tempfile.TemporaryDirectory() as project:
            graph = graphstore.open(graphs.write(Path(project), nodes)).engine.graph
        actions = (lambda g=graph: Schedule(g), lambda b=blockers: graphlib_waves(b))
        runs = [[timed(action) for action in actions] for _ in range(9)]
        what = f"Order, cycles, waves of {shape}, beside graphlib"
        report(what, *map(min, zip(*runs, strict=True)), "ms", "<=", 1)


def batch(seed: int) -> None:
    drafts = [{"subject": n.subject, "description": n.description} for n in graphs.generate(1_000)]

    def create(action: Callable[[graphstore.Store], object]) -> float:
        with task_folder(0, seed) as folder, graphstore.open(folder) as store:
            return timed(lambda: action(store))

    singly = [create(lambda s: [s.call("create_task", d) for d in drafts]) for _ in range(ROUNDS)]
    at_once = [create(lambda s: s.call("create_tasks", {"tasks": drafts})) for _ in range(ROUNDS)]
    report(
        "Creating 1,000 tasks at once, beside singly", min(at_once), min(singly), "ms", "<=", 0.2
    )


# Scaling


def session(folder: Path) -> dict[str, float]:
    """Milliseconds for each thing that a process does to a store, and for two floors."""
    gc.collect()
    stores: list[Any] = []
    times = {"open": timed(lambda: stores.append(graphstore.open(folder)))}
    store = stores[0]
    blockers = dict(store.engine.graph.blockers)
    return times | {
        "floor, bare open": timed(lambda: stores.append(bare_open(folder))),
        "floor, graphlib": timed(lambda: graphlib_waves(blockers)),
        "list": timed(store.get_graph),
        "plan": timed(store.get_plan),
        "explain": timed(lambda: store.explain_task(str(len(store.engine.graph) // 2))),
        "first 200 writes": timed(lambda: work(store, 100)),
        "next 200 writes": timed(lambda: work(store, 100)),
    }


def scaling(seed: int) -> None:
    for shape in graphs.SHAPES:
        runs = []
        for size in (100_000, 10_000):
            with task_folder(size, seed, shape) as folder:
                memory = in_new_process(megabytes_to, graphstore.open, folder)
                tries = [in_new_process(session, folder) for _ in range(2)]
                runs.append({"memory": memory} | {k: min(t[k] for t in tries) for k in tries[0]})
        for name, large in runs[0].items():
            what, unit = (
                f"100,000 beside 10,000, {shape}: {name}",
                "MB" if name == "memory" else "ms",
            )
            report(what, large, runs[1][name], unit, "<=", 12)


PARTS = {part.__name__: part for part in (contention, opening, analysis, batch, scaling)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the store beside its floors.")
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ["TASKWEB_LOCK_TIMEOUT"] = "60"
    print(f"{'':<50} {'ours':>10} {'floor':>10} {'':<5} {'ratio':>6}  target")
    for name in options.parts or list(PARTS)[:-1]:
        PARTS[name](options.seed)
