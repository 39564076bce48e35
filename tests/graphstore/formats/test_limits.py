"""Files that would exhaust a careless reader are refused, within a small memory."""

import subprocess
import sys

import pytest

import graphstore

READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
import graphstore
from graphstore.exchange import files
try:
    graphstore.open(sys.argv[1]).import_tasks(*files.read(sys.argv[2]))
except graphstore.TaskError as error:
    print(error)
"""
PIPELINE = "swarm: {mode: pipeline, target_count: %d, agents: {a: {task: %s}}}"


def aliases():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    return "\n".join(["l0: &l0 [x]", *levels, "swarm: {agents: {a: {waits_for: *l29}}}"])


FILES = {
    "aliases.yaml": (aliases, "aliases expanded"),
    "deep.yaml": (lambda: "swarm: " + "[" * 200_000, "nest"),
    "deeper.yaml": (lambda: "swarm: " + "[" * 70 + "]" * 70, "64 levels"),
    "rounds.yaml": (lambda: PIPELINE % (10**12, "x"), "200,000 tasks"),
    "repeats.yaml": (lambda: PIPELINE % (100_000, "x" * 500_000), "256 MiB"),
    "heading.md": (lambda: f"# {'x' * 500_000}\n" + "- [ ] a\n" * 1000, "256 MiB"),
    "deep.json": (lambda: "[" * 200_000, "nested too deeply"),
    "metadata.json": (
        lambda: f'[{{"subject":"a","metadata":{{"a":{"[" * 99}{"]" * 99}}}}}]',
        "64 lev",
    ),
    "deep.md": (lambda: "".join(f"{'  ' * n}- [ ] a\n" for n in range(500)), "64 levels"),
    "quotes.md": (lambda: ">" * 200_000 + " - [ ] a", "64 levels"),
    "rows.md": (lambda: "- [ ] a\n" * 200_001, "200,000 tasks"),
    "rows.jsonl": (lambda: '{"id":1}\n' * 200_001, "200,000 tasks"),
    "huge.csv": (None, "256 MiB"),
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_under_a_memory_cap(tmp_path, name):
    make, cause = FILES[name]
    folder = graphstore.init(tmp_path / "store")
    with (tmp_path / name).open("w") as file:
        file.write(make()) if make else file.truncate(2**30)
    command = [sys.executable, "-c", READ, folder, tmp_path / name]
    assert cause in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not list(folder.glob("*.json"))
