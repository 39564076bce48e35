"""How importing and exporting grow with the size of the plan.

    python -m benchmarks.exchange [--sizes 1000 10000] [--formats beads csv ...]

Each import runs in a process of its own, into a new folder. Times are CPU time. Growth is the cost
of a task over its cost at the size before: 1 is linear. Add 100000 to the sizes for the long run.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.graphs import Node, document, generate

TARGET = 1.2
EXPORTS = ("json", "markdown", "csv", "mermaid", "dot", "swarm")


def _beads(nodes: list[Node]) -> str:
    issues = (
        {
            "id": f"bd-{node.id}",
            "title": node.subject,
            "description": node.description,
            "status": "closed" if node.completed else "open",
            "dependencies": [
                {"depends_on_id": f"bd-{b}", "type": "blocks"} for b in node.blocked_by
            ],
        }
        for node in nodes
    )
    return "\n".join(map(json.dumps, issues))


def _csv(nodes: list[Node]) -> str:
    rows = (f"{n.id},{n.subject},{n.description},{';'.join(map(str, n.blocked_by))}" for n in nodes)
    return "\n".join(["id,subject,description,blocked_by", *rows])


def _markdown(nodes: list[Node]) -> str:
    return "\n".join(f"{'  ' * (n.id % 10 != 1)}- [{' x'[n.completed]}] {n.subject}" for n in nodes)


def _swarm(nodes: list[Node]) -> str:
    agents = (f"    {n.id}: {{task: {n.description}, waits_for: {n.blocked_by}}}" for n in nodes)
    return "\n".join(["swarm:", "  agents:", *agents])


SOURCES: dict[str, Callable[[list[Node]], str]] = {
    "beads": _beads,
    "csv": _csv,
    "json": lambda nodes: json.dumps(list(map(document, nodes))),
    "markdown": _markdown,
    "swarm": _swarm,
}


def measure(source: Path, exports: bool) -> dict[str, float]:
    """Run in the child: seconds for each step, and the bytes that the import added to the peak."""
    import graphstore
    from graphstore.exchange import files

    def timed(step: Callable[[], object]) -> float:
        started = time.process_time()
        step()
        return time.process_time() - started

    store = graphstore.open(graphstore.init(source.parent / "store"))
    store.import_tasks("- [ ] Load the code first", dry_run=True)
    before = _peak()
    costs = {"import": timed(lambda: store.import_tasks(*files.read(source)))}
    costs["memory"] = _peak() - before
    if exports:
        costs["import again"] = timed(lambda: store.import_tasks(*files.read(source)))
        costs |= {f"export {f}": timed(lambda f=f: store.export_tasks(f)) for f in EXPORTS}
    return costs


def _peak() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, `ru_maxrss` starts from the parent's.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def run(format: str, size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / format
        source.write_text(SOURCES[format](generate(size)))
        command = [sys.executable, "-m", "benchmarks.exchange", "--measure", str(source)]
        costs: dict[str, float] = json.loads(subprocess.check_output(command))
        return costs


def report(format: str, costs: dict[int, dict[str, float]]) -> None:
    for step in next(iter(costs.values())):
        each = None
        for size, cost in ((size, found[step]) for size, found in costs.items()):
            ours = f"{cost / 1e6:.1f} MB" if step == "memory" else f"{cost * 1000:,.0f} ms"
            growth = f"{cost / size / each:.2f}  at most {TARGET}" if each else ""
            print(f"{format:<9} {step:<16} {size:>8,} {ours:>11}    {growth}", flush=True)
            each = cost / size


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--formats", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(options.measure, exports=options.measure.name == "beads")))
    else:
        print(f"{'source':<9} {'step':<16} {'tasks':>8} {'ours':>11}  growth  target")
        for name in options.formats:
            report(name, {size: run(name, size) for size in sorted(options.sizes)})
