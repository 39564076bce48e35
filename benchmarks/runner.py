"""`taskweb run` beside `make` on a graph of uneven sleeps, its cost a task, and its idle CPU.
Then its merge queue beside checking one task at a time.

Run it with `python -m benchmarks.runner`. It needs `make` and git, and reads CPU time from /proc.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import graphstore

RUN = [sys.executable, "-m", "taskweb", "run"]
JOBS = 4
QUEUED, CHECK_SECONDS = 8, 3

Graph = list[tuple[float, list[int]]]  # each task's seconds, and the earlier tasks it waits for


def uneven(tasks: int, seed: int) -> Graph:
    dice = random.Random(seed)
    return [
        (round(dice.choice([0.3, 0.6, 1, 3]) * dice.uniform(0.7, 1.3), 2), _blockers(dice, number))
        for number in range(tasks)
    ]


def _blockers(dice: random.Random, number: int) -> list[int]:
    return dice.sample(range(number), min(number, dice.randint(0, 3)))


def prepare(scratch: Path, graph: Graph) -> Path:
    """A project with the graph twice over: as a store and as a Makefile."""
    project = Path(tempfile.mkdtemp(dir=scratch))
    drafts = [
        {"key": str(number), "subject": str(seconds), "blocked_by": blockers}
        for number, (seconds, blockers) in enumerate(graph)
    ]
    with graphstore.open(graphstore.init(project)) as store:
        store.call("create_tasks", {"tasks": drafts})
    rules = [f"all: {' '.join(map(str, range(len(graph))))}"]
    for number, (seconds, blockers) in enumerate(graph):
        rules.append(f"{number}: {' '.join(map(str, blockers))}\n\t@sleep {seconds}")
    (project / "Makefile").write_text("\n".join(rules) + "\n")
    (project / "prompt").write_text("{{subject}}\n")
    return project


def timed(command: list[str], project: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    return time.perf_counter() - started


def race(project: Path) -> tuple[float, float]:
    """Seconds from start to exit, for the runner and for make."""
    sleeper = ["--template", "prompt", "--", "sh", "-c", "read seconds; exec sleep $seconds"]
    return timed([*RUN, f"-j{JOBS}", *sleeper], project), timed(["make", f"-j{JOBS}"], project)


def merging(scratch: Path, jobs: int, broken: int | None) -> float:
    """Seconds to check and land independent tasks, of which one may fail the check."""
    project = prepare(scratch, [(0, [])] * QUEUED)
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@localhost"]
    for words in (["init"], ["add", "--all"], ["commit", "--message=Start"]):
        timed([*git, *words], project)
    check = f"sleep {CHECK_SECONDS}; test ! -e task-{broken}"
    options = ["--json", f"-j{jobs}", "--worktree", "--verify", check]
    started = time.perf_counter()
    command = [*RUN, *options, "--", "sh", "-c", "touch task-$TASKWEB_TASK_ID"]
    report = json.loads(subprocess.run(command, cwd=project, capture_output=True).stdout)
    assert len(report["completed"]) == QUEUED - bool(broken), report
    return time.perf_counter() - started


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def idle_share(project: Path, seconds: float) -> float:
    """The share of one core that `--watch` uses with nothing to do."""
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([*RUN, "--watch", "true"], cwd=project, **pipes) as runner:
        try:
            runner.stderr.readline()  # it says that it is watching
            time.sleep(2)  # The runner's start-up is no part of idling.
            before = cpu_seconds(runner.pid)
            time.sleep(seconds)
            return (cpu_seconds(runner.pid) - before) / seconds
        finally:
            runner.terminate()


def row(*cells: str) -> None:
    print(f"{cells[0]:<42}" + "".join(f"{cell:>12}" for cell in cells[1:]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="taskweb-runner-") as folder:
        scratch = Path(folder)
        os.environ.pop("TASKWEB_STORE", None)
        os.environ["TASKWEB_HOME"] = str(scratch / "home")
        row("", "ours", "make", "ratio", "target")
        ours, make = race(prepare(scratch, uneven(options.tasks, options.seed)))
        title = f"{options.tasks} uneven sleeps on {JOBS} slots"
        row(title, f"{ours:.2f} s", f"{make:.2f} s", f"{ours / make:.3f}", "1.05")
        project = prepare(scratch, [(0, blockers) for _, blockers in uneven(1000, options.seed)])
        ours, make = race(project)
        row("Each of 1,000 empty tasks", f"{ours:.1f} ms", f"{make:.1f} ms", f"{ours / make:.1f}")
        row("Idle --watch on 1,000 tasks, of a core", f"{idle_share(project, 10):.2%}")
        print()
        row(
            f"{QUEUED} tasks with a {CHECK_SECONDS} s check",
            "queue",
            "one by one",
            "faster",
            "target",
        )
        serial = merging(scratch, 1, None)
        for title, broken in (("All pass", None), ("One fails", 2)):
            ours = merging(scratch, QUEUED, broken)
            row(title, f"{ours:.2f} s", f"{serial:.2f} s", f"{serial / ours:.1f}", "3")


if __name__ == "__main__":
    main()
