"""Choosing agents on the command line, in taskweb.toml and in a task."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.agents import COMMAND, DONE, ScriptedAgents
from tests.support.cli import taskweb
from tests.support.running import Project, git


@pytest.fixture
def agents(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        yield ScriptedAgents(project)


def table(name, *options, extra=""):
    return f"[agents.{name}]\ncommand = {json.dumps([*COMMAND, *options])}\n{extra}\n"


def test_an_agent_gets_a_worktree_in_a_git_repository(agents):
    agents.project.commit(README="")
    agents.plan([[["write", "a", "x"], ["shell", "touch b"], DONE]])
    done = taskweb("run", "--allow", "touch *", "--acp", "--", *COMMAND)
    assert done.exit_code == 0, done.output
    assert {"a", "b"} <= set(git("ls-tree", "--name-only", "taskweb/integration").split())
    assert not Path("a").exists()


def test_a_task_chooses_among_the_configured_agents_and_models(agents):
    Path("taskweb.toml").write_text(
        'agent = "one"\nbackoff = 0\n'
        + table("one", "--one", extra='model = "small"\nmodels = ["large"]')
        + table("two", "--two")
        + table("three", "--logged-out")
    )
    choices = [
        {},
        {"model": "large"},
        {"agent": "two"},
        {"agent": "two", "model": "large"},
        {"agent": "sh -c id"},
        {"agent": "claude"},
        {"agent": "three"},
    ]
    agents.plan(*([[DONE]] for _ in choices))
    for number, metadata in enumerate(choices, 1):
        agents.store.update_task(number, metadata=metadata)
    done = taskweb("run")
    assert "A task that chooses three will fail. The agent three is not logged in." in done.stderr
    used = [(agents.heard("options", task), agents.heard("model", task)) for task in "123"]
    assert used == [([["--one"]], ["small"]), ([["--one"]], ["large"]), ([["--two"]], [])]
    assert agents.project.states() == ["completed"] * 3 + ["failed"] * 4
    assert "add it to `models` under [agents.two]" in agents.store.get_task(4).reason
    assert "This run has one, two, three." in agents.store.get_task(5).reason


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--agent", "claude"], "Install it with `npm install -g @agentclientprotocol/claude"),
        (["--acp", "--", *COMMAND, "--logged-out"], "is not logged in. Start it by hand"),
        (["--acp", "--", *COMMAND, "--says-logged-out"], "is not logged in. Start it by hand"),
        (["--acp", "--", "/bin/sh", "-c", "echo Old Node >&2; exit 9"], "status 9. Old Node"),
    ],
)
def test_a_missing_program_or_login_is_one_line_before_any_claim(agents, words, message):
    agents.plan([])
    done = taskweb("run", *words, env={"PATH": str(agents.project.marks)})
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr
    assert agents.attempts() == []


@pytest.mark.parametrize(
    ("words", "file", "message"),
    [
        (["--agent", "bob"], "", "Use one of claude, codex, gemini, opencode"),
        (["--agent", "claude", "--", "true"], "", "either --agent or a command"),
        (["--acp"], "", "--acp needs the agent's command"),
        (["--allow", "make", "--", "true"], "", "--allow needs --agent or --acp"),
        ([], "[agents.mine]", "agents.mine: It needs a `command`"),
        ([], "[agents.claude]\nmodle = 'x'", "agents.claude.modle: There is no such key"),
        ([], "agents = 4", "agents: It should be a table"),
        (
            ["--agent", "a"],
            table("a", extra="mode = 'x'"),
            "no mode 'x'. It has: auto, default",
        ),
    ],
)
def test_a_mistake_is_named(agents, words, file, message):
    Path("taskweb.toml").write_text(file)
    done = taskweb("run", *words)
    assert done.exit_code
    assert message in done.stderr


def test_a_command_that_is_typed_replaces_the_files_agent_and_imports_no_sdk(agents):
    Path("taskweb.toml").write_text('agent = "claude"\nallow = ["make test"]')
    agents.plan([])
    command = [sys.executable, "-X", "importtime", "-m", "taskweb", "run", "--", "true"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "graphstore.runner.drivers" in done.stderr
    assert "acp.schema" not in done.stderr
