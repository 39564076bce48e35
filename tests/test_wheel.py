"""The wheel, installed away from the checkout, serves every layout and changes none."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.folders import contents, own_store, tutorial_store, write_claude_task, write_task
from tests.support.server import serve

ROOT = Path(__file__).parents[1]


def run(*command):
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `taskweb` command of a new environment, which borrows only the dependencies."""
    prefix = tmp_path_factory.mktemp("installed")
    run("build", "--wheel", "--no-isolation", "--outdir", prefix / "dist", ROOT)
    venv.create(prefix, symlinks=True)
    (wheel,) = (prefix / "dist").iterdir()
    run("pip", "--python", prefix / "bin" / "python", "install", "--no-deps", "--no-index", wheel)
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return str(prefix / "bin" / "taskweb")


def test_every_layout_is_served_and_left_byte_identical(installed, tmp_path):
    write_task(own_store(tmp_path / "ours", tasks=1), 2, blocked_by=[1])
    tutorial_store(tmp_path / "tutorial")
    write_claude_task(tmp_path / "claude", 1)
    write_claude_task(tmp_path / "claude", 2, blocked_by=[1])
    (learn := tmp_path / "learn" / ".tasks").mkdir(parents=True)
    write_task(learn, 1, owner="")
    write_task(learn, 2, owner="", blocked_by=[1])
    layouts = {"ours": "taskweb", "tutorial": "tutorial", "claude": "claude", "learn": "learn"}
    before = contents(tmp_path)
    with serve(*(tmp_path / name for name in layouts), program=installed) as server:
        assert {name: store["layout"] for name, store in server.stores().items()} == layouts
        for name in layouts:
            with server.socket(name) as feed:
                counts = feed.until().counts
            assert [counts[key] for key in ("total", "ready", "blocked", "edges")] == [2, 1, 1, 1]
    assert contents(tmp_path) == before


def test_the_templates_static_files_and_demo_plan_are_in_it(installed):
    with serve(command="demo", args=["--agents", "0"], program=installed) as server:
        session = server.session()
        for path in ("/s/demo", "/login", "/admin/", "/api/v1/docs"):
            links = re.findall(
                r'(?:src|href)="(/static/[^"]+)"', session.get(server.url + path).text
            )
            assert links, path
            assert {server.get(link).status_code for link in links} == {200}
        assert server.stores()["demo"]["counts"]["total"] == 40
