"""Runs the benchmarks one after another. Each prints its figures beside its peer and its target.

make bench
make bench ARGS="store page"
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

MODULES = """
    page plans drawing fanout activity store matrix interfaces runner monitoring exchange remote
    weight
    sizes
"""
COMMANDS = {
    "layout": ["node", "benchmarks/layout.js"],
    **{name: [sys.executable, "-m", f"benchmarks.{name}"] for name in MODULES.split()},
}


def main(names: list[str]) -> int:
    if unknown := set(names) - COMMANDS.keys():
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {' '.join(COMMANDS)}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    failures = 0
    for name in names or COMMANDS:
        print(f"\n== {name} ==", flush=True)
        failures += subprocess.call(COMMANDS[name], cwd=Path(__file__).parents[1]) != 0
    return failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
