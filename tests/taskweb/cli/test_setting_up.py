"""`taskweb.toml`, the lines that `init` prints, and a system that is not supported."""

import subprocess
import sys
import tomllib

import pytest

from tests.support.cli import taskweb
from tests.support.running import Project, git


@pytest.fixture
def project(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        project.plan([])
        yield project


@pytest.mark.parametrize("heading", ["", "[run]\r\n", "\ufeff"])
def test_the_file_gives_the_command_and_options_from_any_folder(project, monkeypatch, heading):
    lines = 'command = ["./agent.sh"]\r\ntemplate = "prompt.md"\r\nfail-fast = true\r\ntimeout = 90'
    project.commit(**{"agent.sh": "#!/bin/sh\ncat", "prompt.md": "Do {{id}}", "src/a": ""})
    (project.root / "agent.sh").chmod(0o755)
    (project.root / "taskweb.toml").write_text(heading + lines)
    monkeypatch.chdir(project.root / "src")
    done = taskweb("run")
    assert done.exit_code == 0, done.output
    assert f"Using the defaults in {project.root / 'taskweb.toml'}" in done.stderr
    assert project.store.get_task(1).result == "Do 1"


def test_the_command_line_wins(project):
    lines = 'command = ["false"]\nverify = "false"\nworktree = true\ncopy = [".env"]'
    (project.root / "taskweb.toml").write_text(lines)
    done = taskweb("run", "--no-worktree", "--verify", "", "--", "echo", "mine")
    assert done.exit_code == 0, done.output
    assert project.store.get_task(1).result == "mine"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jobs = 0", "jobs: 0 is not in the range"),
        ('jobs = "two"', "jobs: Input should be a valid integer"),
        ('worktree = "no"', "worktree: Input should be a valid boolean"),
        ('command = "claude -p"', "command: Input should be a valid list"),
        ('timeout = "soon"', "timeout: Give a time"),
        ('verfy = "make"', "verfy: There is no such option. Use one of command, agent"),
        ("verify = make", "is not valid TOML in UTF-8: Invalid value (at line 1"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_a_task_is_claimed(project, text, cause):
    (project.root / "taskweb.toml").write_text(text)
    done = taskweb("run", "--", "true")
    assert (done.exit_code, project.states()) == (1, ["ready"])
    assert cause in done.stderr


def test_the_file_comes_neither_from_a_tasks_worktree_nor_from_outside(project, monkeypatch):
    project.commit()
    worktree = project.scratch / "home" / "worktrees" / "task-1"
    git("worktree", "add", "--quiet", "--detach", worktree)
    for folder in (worktree, project.scratch):
        (folder / "taskweb.toml").write_text('verify = "false"')
    monkeypatch.chdir(worktree)
    assert taskweb("run", "--", "true").exit_code == 0


def test_codex_is_connected_for_this_project_alone_and_gets_a_runners_claim(project):
    printed = taskweb("init").stdout
    assert "codex mcp add" not in printed
    table = printed.partition(".codex/config.toml, in this project)\n")[2].partition("\n\n")[0]
    server = tomllib.loads(table)["mcp_servers"]["taskweb"]
    assert server["args"][-2:] == ["--store", str(project.folder)]
    assert {"TASKWEB_CLAIM", "TASKWEB_AGENT", "TASKWEB_TASK_ID"} <= set(server["env_vars"])


def test_windows_is_told_in_one_line_to_use_wsl():
    # The libraries are loaded first, because on Windows they would load its own modules.
    code = (
        "import sys, click, msgspec; sys.platform = 'win32'; sys.modules['fcntl'] = None;"
        "from taskweb.cli import main; main(['--help'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "WSL" in done.stderr
