"""The systemd unit. Its command and environment run for real, though not under systemd."""

import os
import re
import shlex
import shutil
import site
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
import requests

import graphstore
from tests.support import postgres
from tests.support.programs import require
from tests.support.proxy import free_port
from tests.support.server import PATIENCE, TASKWEB, wait_for

ROOT = Path(__file__).parents[2]
UNIT = (ROOT / "deploy" / "taskweb.service").read_text()
PROGRAM = "/opt/taskweb/bin/taskweb"
TOKEN = "0123456789abcdef" * 4


def setting(name, state):
    values = re.findall(rf"^{name}=(.*)", UNIT, re.MULTILINE)
    return [value.replace("%S", str(state)).replace("%N", "taskweb") for value in values]


def documented_environment(database):
    """/etc/taskweb.env, as the manual has it."""
    text = (ROOT / "docs" / "deploying.md").read_text()
    text = text.replace("postgresql://taskweb:PASSWORD@db/taskweb", database).replace("…", TOKEN)
    return shlex.split(" ".join(re.findall(r"^ +([A-Z_]+=.*)", text, re.MULTILINE)))


def unprivileged():
    """A user and a `taskweb` for it. Root's own Python may be out of nobody's reach."""
    load = f"import site; site.addsitedir({site.getsitepackages()[0]!r}); import psycopg, taskweb"
    pythons = [sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"]
    for python in pythons if os.geteuid() == 0 else ():
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-S", "-c", load], user="nobody", cwd="/", env={}, check=True)
            return "nobody", [python, "-S", "-c", f"{load}\n{Path(TASKWEB).read_text()}"]
    return None, [TASKWEB]


@pytest.fixture
def state():
    with tempfile.TemporaryDirectory(prefix="taskweb-unit-") as scratch:
        Path(scratch).chmod(0o755)
        yield Path(scratch)


def test_systemd_accepts_it(tmp_path):
    (tmp_path / "taskweb.service").write_text(UNIT.replace(PROGRAM, TASKWEB))
    command = [require("systemd-analyze", "systemd"), "verify", tmp_path / "taskweb.service"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "taskweb.service" in done.stderr) == (0, False), done.stderr


def test_it_serves_with_no_home_to_write_to_and_stops_cleanly(state):
    database, port = postgres.shared(), free_port()
    url = database.url(database.new_database())
    graphstore.init(f"{url}?store=shop")
    user, program = unprivileged()
    (directory,) = setting("StateDirectory", state)
    (state / directory).mkdir(0o700)
    shutil.chown(state / directory, user or os.geteuid())
    lines = [*setting("Environment", state), *documented_environment(url), f"TASKWEB_PORT={port}"]
    env = {"HOME": str(state / "none"), "CLAUDE_CONFIG_DIR": str(state / "none" / "claude")}
    env |= dict(line.split("=", 1) for line in lines)
    command = [*program, *setting("ExecStart", state)[0].removeprefix(PROGRAM).split()]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}

    def get(path, **headers):
        assert process.poll() is None, process.stderr.read()
        with requests.Session() as session, suppress(requests.ConnectionError):
            session.trust_env = False
            headers |= {"Host": "tasks.example.com", "X-Forwarded-Proto": "https"}
            return session.get(f"http://127.0.0.1:{port}{path}", headers=headers, timeout=PATIENCE)
        return None

    with subprocess.Popen(command, user=user, cwd="/", env=env, text=True, **streams) as process:
        try:
            wait_for(lambda: get("/healthz"))
            bearer = {"Authorization": f"Bearer {TOKEN}"}
            assert [s["name"] for s in get("/api/v1/stores", **bearer).json()["stores"]] == ["shop"]
            assert get("/login").status_code == get("/metrics", **bearer).status_code == 200
        finally:
            process.terminate()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
    assert os.listdir(state) == [directory]
