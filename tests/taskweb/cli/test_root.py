import json
import os
import shlex
import signal
import subprocess
import sys

import click
import pytest

from graphstore import OPERATIONS
from taskweb.cli import main
from tests.support.cli import COMMAND, Terminal, spawn, taskweb, taskweb_json
from tests.support.programs import require

# Each everyday command, in an order in which all of them succeed on a diamond.
DAY = """\
init; add New --after 1; edit 5 -p 0; link 5 2; unlink 5 2; note 5 hi; list; ready; show 1; why 4
plan; board; graph; next; heartbeat 1; release 1; claim 1; fail 1; retry 1; done 1; done 2 3; drop 5
snapshot; snapshot --list; rm 5; undo; restore; restore 1; archive --days 0; archive --list; log
doctor; call get_summary; completion zsh; --version; --help; help; help add; token list -h"""
WORDS = [command.split() for line in DAY.splitlines() for command in line.split("; ")]


def every_command(group=main):
    context = click.Context(group)
    for name in group.list_commands(context):
        yield (command := group.get_command(context, name))
        yield from every_command(command) if isinstance(command, click.Group) else ()


@pytest.mark.parametrize("command", list(every_command()), ids=lambda command: command.name)
def test_help_has_an_example_and_explains_every_option(command):
    assert "Example:" in command.help
    assert all(option.help for option in command.params if isinstance(option, click.Option))


def test_json_is_one_value_for_every_command(cli):
    cli.diamond()
    for words in WORDS:
        assert isinstance(json.loads(cli(*words, "--json")), dict), words


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        ("claim 4", 1, "task_blocked"),
        ("show 9", 1, "task_not_found"),
        ("graph --focus 9", 1, "task_not_found"),
        ("show ../1", 1, "invalid_arguments"),
        ("add \udcff", 1, "invalid_arguments"),
        ("list --store /nowhere/\udcff", 1, "task_storage_error"),
        ("next --wait nan", 2, "invalid_arguments"),
        ("add", 2, "invalid_arguments"),
        ("add x --meta role", 2, "invalid_arguments"),
        ("edit 1", 2, "invalid_arguments"),
        ("list --nonsense", 2, "invalid_arguments"),
        ("--nonsense list", 2, "invalid_arguments"),
        ("lsit", 2, "invalid_arguments"),
        ("link 4 ,", 2, "invalid_arguments"),
        ("rm 4 --store=", 2, "invalid_arguments"),
    ],
)
def test_a_refusal_is_one_line_or_one_json_error(cli, words, status, code):
    cli.diamond().refusal(*words.split(), status=status)
    done = cli.run(*words.split(), "--json")
    assert (done.exit_code, json.loads(done.stdout)["error"]["code"]) == (status, code)


def test_a_slip_gets_a_suggestion(cli):
    assert "Did you mean list?" in cli.refusal("lsit", status=2)


def test_options_after_the_command_win_over_those_before_and_the_environment(cli):
    cli.diamond()
    env = {"TASKWEB_AGENT": "eve", "TASKWEB_STORE": str(cli.folder)}
    assert taskweb_json("claim", 1, env=env)["owner"] == "eve"
    words = ["--as", "ada", "claim", 1, "--force", "--as", "bob", "--store", cli.folder]
    assert taskweb_json(*words, env=env | {"TASKWEB_STORE": "/nowhere"})["owner"] == "bob"


def test_a_subject_may_look_like_an_option(cli):
    assert cli("add", "--", "--json") == "Added 1 “--json”: ready.\n"


def test_everyday_commands_import_nothing_heavy(cli):
    script = f"""
import contextlib, sys
from taskweb.cli import main
for words in {[*WORDS, ["--help"]]!r}:
    try:
        main(["--store", {str(cli.diamond().folder)!r}, *words])
    except SystemExit as end:
        assert end.code == 0, words
assert not {{"django", "mcp"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


def test_call_runs_any_operation(cli):
    assert list(json.loads(cli("call"))) == list(OPERATIONS)
    made = [
        cli("call", "create_task", "-", "--key", "k", input='\ufeff{"subject": "é"}') for _ in "12"
    ]
    assert made[0] == made[1]
    assert [task.subject for task in cli.store.list_tasks().tasks] == ["é"]


@pytest.mark.parametrize("text", ["{", "[]", '{"subject": "x", "owner": "me"}', "[" * 100_000])
def test_call_refuses_bad_arguments_as_json(cli, text):
    done = cli.run("call", "create_task", text)
    assert (done.exit_code, json.loads(done.stdout)["error"]["code"]) == (1, "invalid_arguments")


def test_init_prints_a_configuration_for_this_store(tmp_path):
    printed = taskweb("init", tmp_path / "my project").stdout.splitlines()
    server = json.loads(next(text for text in printed if "mcpServers" in text))["mcpServers"]
    command = [server["taskweb"]["command"], *server["taskweb"]["args"]]
    assert command[-3:] == ["mcp", "--store", str(tmp_path.resolve() / "my project" / ".tasks")]
    assert os.access(command[0], os.X_OK)
    assert shlex.split(next(text for text in printed if "claude mcp" in text))[5:] == command


def test_init_prints_a_database_address_that_lacks_only_the_password(monkeypatch):
    monkeypatch.setattr("graphstore.backends.postgres.schema.create_store", lambda address: None)
    printed = taskweb("init", "postgresql://me:hunter2@db.invalid/x?sslmode=verify-full").stdout
    command = next(text for text in printed.splitlines() if "claude mcp" in text)
    assert ("me" in command.partition("://")[2], "sslmode=verify-full" in command) == (True, True)
    assert ("hunter2" in printed, "PGPASSWORD" in printed) == (False, True)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("unl", ["unlink"]),
        ("show ", ["1", "2", "3", "4"]),
        ("claim ", ["1"]),
        ("add x --after 3", ["3"]),
        ("add x --af", ["--after"]),
        ("list --state st", ["stuck", "stale"]),
        ("call claim_", ["claim_task", "claim_next"]),
        ("run --until 3", ["3"]),
        ("run -- ./ag", ["file,./ag"]),
        ("import PL", ["file,PL"]),
        ("show --store /nowhere ", []),
    ],
)
def test_completion(cli, typed, offered):
    words = f"taskweb --store {cli.diamond().folder} {typed}"
    env = {"_TASKWEB_COMPLETE": "bash_complete", "COMP_CWORD": str(words.count(" "))}
    printed = taskweb(env=env | {"COMP_WORDS": words}).stdout
    assert [entry.removeprefix("plain,") for entry in printed.split()] == offered


def test_completion_loads_in_a_bare_zsh(tmp_path):
    script = taskweb("completion", "zsh").stdout + "echo $_comps[taskweb]"
    zsh = [require("zsh"), "-f", "-c", 'eval "$1"', "zsh", script]
    done = subprocess.run(zsh, env=os.environ | {"HOME": str(tmp_path)}, capture_output=True)
    assert (done.stdout, done.stderr) == (b"_taskweb_completion\n", b"")


@pytest.mark.parametrize("words", ["", "--layout claude", "elsewhere"])
def test_the_first_command_that_init_suggests_works(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    printed = taskweb("init", *words.split()).stdout.splitlines()
    suggested = shlex.split(next(text for text in printed if "My first task" in text))
    assert (taskweb(*suggested[1:]).exit_code, "--store" in suggested) == (0, bool(words))


def test_a_closed_pipe_is_no_error_message(cli):
    cli.store.create_tasks([{"subject": "x" * 1000}] * 200)
    with spawn("list", "--store", cli.folder) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_closed_streams_are_no_error(cli):
    closing = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *COMMAND]
    subprocess.run([*closing, "next", "--store", cli.diamond().folder], check=True)
    assert cli.store.get_task("1").state == "in_progress"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["add", "Fix", "it"], "needs quotes"),
        (["done", "1", "It works"], "after --result"),
        (["export", "-o", "/nowhere/plan.json"], "/nowhere/plan.json cannot be written"),
    ],
)
def test_a_likely_slip_gets_its_own_advice(cli, words, advice):
    assert advice in cli.diamond().run(*words).stderr


def test_an_output_that_cannot_be_written_is_one_line(cli):
    words = ("list", "--json", "--store", cli.folder)
    with open(os.devnull) as unwritable, spawn(*words, stdout=unwritable) as process:
        assert process.stderr.readline().startswith("Storage failed")
        assert "Traceback" not in process.stderr.read()


def test_a_named_store_works_from_a_deleted_folder(cli, tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert cli("add", "a", "-q", agent=None) == "1\n"


def test_a_missing_subcommand_is_json_too():
    assert "Missing command" in taskweb_json("token")["error"]["message"]


def test_a_wait_shows_progress_and_ctrl_c_ends_it_cleanly(cli):
    with Terminal("next", "--stay", "--store", cli.folder) as terminal:
        assert "Waiting for a task" in terminal.read(until="Waiting for a task")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.read().endswith("Interrupted.\n")
        assert terminal.process.wait() == 130


def test_help_is_also_a_word():
    assert taskweb("help").stdout == taskweb("--help").stdout
    assert taskweb("help", "add").stdout == taskweb("add", "--help").stdout


@pytest.mark.parametrize(
    "words",
    [
        "edit 1 --hold x --unhold",
        "archive 1 --days 3",
        "archive --list --days 3",
        "add x --meta =1",
    ],
)
def test_nothing_that_was_typed_is_silently_ignored(cli, words):
    cli.diamond().refusal(*words.split(), status=2)
