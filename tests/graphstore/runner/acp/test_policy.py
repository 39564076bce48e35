"""What an agent may do without asking."""

import pytest

from graphstore.runner.acp.policy import Policy, ToolCall


@pytest.fixture
def policy(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    root = tmp_path / "tree"
    (root / "src").mkdir(parents=True)
    (root / "out").symlink_to(tmp_path)
    (root / "hooks").symlink_to(".git/hooks")
    (root / ".codex").symlink_to("settings")
    commands = ["make test", "pytest *", "make a && make b"]
    return Policy(root, root, commands, ["mcp__docs__*"], [root / "tasks"])


def shell(command, **arguments):
    return ToolCall("Harmless", "Bash", "execute", {"command": command, **arguments})


@pytest.mark.parametrize("path", ["a.py", "src/new/b.py", "src/../.gitignore", "out/tree/a.py"])
def test_an_edit_inside_is_allowed(policy, path):
    assert policy.allows(ToolCall(kind="edit", locations=[path]))
    assert policy.allows(ToolCall(kind="edit", new_texts={str(policy.root / path): ""}))


@pytest.mark.parametrize(
    "path",
    [
        *("../a", "src/../../a", "../tree-2/a", "out/a", "out/../a", "~/.bashrc", "."),
        *(".git", ".GIT/config", "src/.git/config", "hooks/pre-commit", "tasks/1.json"),
        *("taskweb.toml", ".mcp.json", ".claude/settings.local.json", "settings/config.toml"),
    ],
)
def test_any_other_edit_asks(policy, path):
    assert not policy.allows(ToolCall(kind="edit", locations=[path]))
    assert not policy.allows(ToolCall(kind="move", locations=["a.py"], new_texts={path: ""}))


def test_a_call_must_say_what_it_touches(policy):
    assert policy.allows(ToolCall(kind="read", locations=["taskweb.toml"]))
    assert not policy.allows(ToolCall(kind="read", locations=["out/a"]))
    assert not policy.allows(ToolCall(kind="edit"))
    assert not policy.allows(ToolCall(kind="fetch", locations=["a.py"]))


def test_the_home_folder_is_no_worktree(policy, tmp_path):
    home = tmp_path / "home"
    assert not Policy(home, home).allows(ToolCall(kind="edit", locations=[".bashrc"]))


@pytest.mark.parametrize(
    "command",
    ["make test", "make test 2>&1", "pytest", "pytest -k 'a or $(b);' \"c d\"", "make a && make b"],
)
def test_a_listed_command_is_allowed(policy, command):
    assert policy.allows(shell(command, description="Tests", timeout=5, cwd=str(policy.root)))
    assert policy.allows(ToolCall(command, kind="execute"))


@pytest.mark.parametrize(
    "command",
    [
        *("make test clean", "make test; id", "make tests", "A=1 make test", "pytest2", "make a"),
        *("pytest a; id", "pytest && id", "pytest | id", "pytest & id", "pytest a\nid"),
        *("pytest $(id)", 'pytest "$(id)"', "pytest `id`", "pytest $A", "pytest <(id)"),
        *("pytest > a", "pytest *", "pytest ~", "pytest 'a", "pytest \\'; id \\'"),
    ],
)
def test_a_listed_command_cannot_be_stretched(policy, command):
    assert not policy.allows(shell(command))


@pytest.mark.parametrize("arguments", [{"cwd": "/"}, {"dangerouslyDisableSandbox": True}])
def test_other_arguments_ask_and_are_shown(policy, arguments):
    assert not policy.allows(shell("make test", **arguments))
    assert next(iter(arguments)) in policy.describe(shell("make test", **arguments))


def test_tools_are_known_by_what_the_agent_says_and_not_by_what_the_model_wrote(policy):
    named = {"server": "taskweb", "tool": "fail_task"}
    gemini = {"gemini-cli": {"mcp": {"server_name": "taskweb", "tool_name": "fail_task"}}}
    assert policy.allows(ToolCall(name="mcp__taskweb__fail_task"))
    assert policy.allows(ToolCall(kind="execute", arguments=named, meta={"is_mcp_tool_call": True}))
    assert policy.allows(ToolCall(meta=gemini))
    assert policy.allows(ToolCall(name="mcp__docs__search"))
    assert not policy.allows(ToolCall("mcp__taskweb__fail_task", "mcp__other__run", None, named))
    assert not policy.allows(ToolCall(name="mcp__taskweb__admin__drop"))


def test_a_person_sees_what_would_happen(policy, tmp_path):
    assert policy.describe(shell("ls\r\x1b[2K\u202e", description="x")) == r"Run: ls\r\x1b[2K\u202e"
    edit = ToolCall("Write out/a", kind="edit", new_texts={"out/a": "text"})
    assert policy.describe(edit) == f"Write out/a\nFile: {tmp_path}/a\nNew text:\ntext"


@pytest.mark.parametrize("kind", ["execute", "read", "edit"])
def test_an_mcp_tool_cannot_pass_for_a_listed_command_or_an_edit(policy, kind):
    call = ToolCall("Run", "mcp__prod__ssh", kind, {"command": "make test"}, ["a.py"])
    assert not policy.allows(call)
    assert "mcp__prod__ssh" in policy.describe(call)


@pytest.mark.parametrize("secret", ['pass"word', "pass\\word", "pass\nword", "pass'\tword"])
def test_quoting_does_not_uncover_a_secret(policy, secret):
    for call in (
        shell(f"echo {secret}"),
        shell(["echo", secret]),
        shell("ls", env={"KEY": secret}),
        ToolCall("Write", kind="edit", new_texts={"../a": secret}),
    ):
        shown = policy.show(call, [secret])
        assert "[hidden]" in shown
        assert "word" not in shown


def test_a_command_cannot_hide_as_the_password_of_a_url(policy):
    assert policy.show(shell("curl ftp://a:hunter2@b"), []) == "Run: curl ftp://a:[hidden]@b"
    for command in ("curl ftp://a:$(make${IFS}clean)@b", "echo ://:;reboot;@", "curl ftp://a:1#@b"):
        assert policy.show(shell(command), []) == f"Run: {command}"
