"""The manual's shell examples do what it says."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

DOCS = Path(__file__).parents[3] / "docs"


def example(page, language, number=0):
    text = (DOCS / f"{page}.md").read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)[number]


def shell(script, folder):
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    options = {"cwd": folder, "env": os.environ | {"PATH": path, "PYTHONUTF8": "1"}}
    return subprocess.check_output(["sh", "-ec", script], encoding="utf-8", **options)


def test_the_first_session_prints_what_is_shown(tmp_path):
    lines = example("cli", "console").splitlines(keepends=True)
    typed = "".join(line.removeprefix("$ ") for line in lines if line.startswith("$ "))
    shown = "".join(line for line in lines if not line.startswith("$ "))
    assert shell(typed, tmp_path).endswith(shown)


def test_the_worker_loop_finishes_a_plan(tmp_path):
    (tmp_path / "work.sh").write_text("#!/bin/sh\n")
    (tmp_path / "work.sh").chmod(0o755)
    plan = "taskweb init; taskweb add A; taskweb add B --after 1\n"
    assert shell(plan + example("cli", "sh"), tmp_path).endswith("Completed 2 “B”.\n")
