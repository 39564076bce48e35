"""System programs that some tests need."""

import shutil

import pytest


def require(program, package=None, path=None):
    """Return the program's path. Without it the test skips and says what to install."""
    found = shutil.which(program) or (path and shutil.which(program, path=path))
    if not found:
        pytest.skip(f"needs {program}: install the system package {package or program}")
    return found
