"""Keeps every test away from the user's own folders, and lets CI forbid skips."""

import os
import shutil
import signal
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from django.conf import settings

# Set on import, because Django reads its settings before any fixture runs.
SCRATCH = Path(tempfile.mkdtemp(prefix="taskweb-tests-"))
for name in [name for name in os.environ if name.startswith(("TASKWEB_", "XDG_"))]:
    del os.environ[name]
for name in (
    "DATABASE_URL",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_TASK_LIST_ID",
    "CODEX_THREAD_ID",
):
    os.environ.pop(name, None)
os.environ.update(
    HOME=str(SCRATCH),
    CLAUDE_CONFIG_DIR=str(SCRATCH / "claude"),
    TASKWEB_HOME=str(SCRATCH / "taskweb"),
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")
    parser.addoption("--firefox", action="store_true", help="run the browser tests in Firefox")


def pytest_configure(config):
    lacking = "in Firefox, Playwright cannot drop a native drag, resend a POST or catch a download"
    config.addinivalue_line("markers", f"chromium_only: {lacking}")
    # A shell's background job ignores Ctrl-C, and so would every command that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # pytest-django's own option would load the settings before the scratch home is in place.
    with mock.patch.dict(os.environ, DJANGO_SETTINGS_MODULE="taskweb.settings"):
        assert Path(settings.DATABASES["default"]["NAME"]).is_relative_to(SCRATCH)


def pytest_unconfigure():
    shutil.rmtree(SCRATCH, ignore_errors=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
