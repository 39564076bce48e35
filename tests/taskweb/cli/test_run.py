import os
import pty
import subprocess
from contextlib import suppress

import pytest

from tests.support.cli import taskweb, taskweb_json
from tests.support.running import Project, script
from tests.support.server import PATIENCE


@pytest.fixture
def project(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        yield project


def test_the_summary_says_what_finished_failed_and_could_not_start(project):
    project.plan([], [], [2])
    done = taskweb("run", "--", *script("[ $id = 1 ]"))
    assert done.exit_code == 1
    assert "  2 Task 2: The command exited with status 1.\n" in done.stdout
    assert "  3 Task 3: It waits for 2 (failed).\n" in done.stdout
    assert "1 task completed, 1 failed, 1 not started in " in done.stdout
    assert "completed  1 Task 1" in done.stderr


def test_options_after_the_command_are_the_commands_own(project):
    project.plan([])
    assert taskweb("run", "-j", "2", "echo", "--jobs", "--as", "x").exit_code == 0
    assert project.store.get_task(1).result == "--jobs --as x"


def test_a_dry_run_prints_the_waves(project):
    project.plan([], [1], [1])
    assert taskweb("run", "--dry-run").stdout.splitlines() == [
        "Wave 1",
        "  1 Task 1",
        "Wave 2",
        "  2 Task 2",
        "  3 Task 3",
        "3 tasks would run, in 2 waves.",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Name the command"),
        (["--iterations", "2", "true"], "needs --mode pipeline"),
        (["--merge", "patch", "true"], "needs --worktree"),
        (["--timeout", "soon", "true"], "such as 90, 15m"),
        (["--jobs", "0", "true"], "--jobs"),
    ],
)
def test_bad_usage(project, words, message):
    done = taskweb("run", *words)
    assert done.exit_code == 2
    assert message in done.stderr


def test_a_template_saved_on_windows(project):
    project.plan([])
    file = project.scratch / "prompt.md"
    file.write_text("Do {{subject}}\r\nnow", "utf-16")
    assert "Save it as UTF-8" in taskweb("run", "--template", file, "cat").stderr
    file.write_text("Do {{subject}}\r\nnow", "utf-8-sig")
    taskweb("run", "--template", file, "cat")
    assert project.store.read_log(1).text == "Do Task 1\nnow"


def test_output_follows_a_run_and_stop_ends_it(project):
    project.plan([])
    with project.running(r"printf '\033[31mred\033[0m\n'; mark 1; sleep 600") as (_, report):
        project.awaited("1")
        assert taskweb("stop", 1).stdout == "Stopped 1: Task 1\n"
        report()
    assert taskweb("output", 1, "--follow").stdout == "red\n"
    assert taskweb_json("output", 1)["running"] is False


def test_a_terminal_shows_what_is_running_and_obeys_no_task(project):
    project.store.create_task("Evil \x1b]0;title\x07")
    reader, writer = pty.openpty()
    text = r"printf 'halfway\033]0;title\007\n'; await go"
    env = os.environ | {"TERM": "xterm"}
    runner = project.spawn(text, stdout=subprocess.DEVNULL, stderr=writer, env=env)
    os.close(writer)
    shown = b""
    with open(reader, "rb", buffering=0) as terminal, suppress(OSError):
        while data := terminal.read(4096):
            shown += data
            if b"halfway" in shown:
                project.mark("go")
    assert runner.wait(PATIENCE) == 0
    assert b"0 completed, 1 running" in shown
    assert b"\x1b]" not in shown


def test_undo_finds_only_ones_own_changes_in_an_unnamed_run(project):
    project.plan([], [])
    taskweb("note", 1, "the user's")
    text = """
        taskweb note $id "by $id"; mark $id; await 1; await 2
        if [ $id = 1 ]; then taskweb undo; mark undone; else await undone; fi
    """
    assert taskweb("run", "--", *script(f"[ $id = 1 ] || await 1; {text}")).exit_code == 0
    assert taskweb("undo").exit_code == 0
    assert [[note.text for note in project.store.get_task(i).notes] for i in "12"] == [[], ["by 2"]]
    assert project.states() == ["completed", "completed"]


def test_a_named_run_keeps_its_name(project):
    project.plan([])
    taskweb("run", "true", agent="ada")
    assert project.store.get_task(1).owner == "ada"


def test_a_mistyped_label_is_remarked_on(project):
    project.plan([], labels=["backend"])
    assert "No task has the label 'bakend'." in taskweb("run", "-l", "bakend", "true").stderr
