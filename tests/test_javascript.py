"""Runs the JavaScript unit tests, one pytest test for each file."""

import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require

FILES = sorted((Path(__file__).parent / "js").rglob("*.test.js"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_javascript(path):
    command = [require("node", "nodejs"), "--test", "--test-reporter=spec", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
