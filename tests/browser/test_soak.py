import subprocess
import sys
from pathlib import Path

from tests.support.programs import require


def test_a_short_soak_loses_nothing():
    require("chromium")
    command = [sys.executable, "-m", "benchmarks.soak", "--minutes=0.6", "--import-tasks=2000"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "the page equals the disk" in done.stdout
