"""What a terminal redraws in place, and what it is told of logged warnings."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.cli import Terminal, spawn

MARKUP = "[red]a[/red] [/b] :smile:"
HIDE_CURSOR, SHOW_CURSOR, ERASE_LINE = "\x1b[?25l", "\x1b[?25h", "\x1b[2K"


@pytest.mark.parametrize("words", [["board", "--watch"], ["run", "--", "sleep", "0.3"]])
def test_markup_in_a_subject_stays_text(cli, words):
    cli.store.create_task(MARKUP)
    with Terminal("--store", cli.folder, *words, env={"NO_COLOR": "1"}) as terminal:
        assert MARKUP in terminal.read(until=MARKUP)


def test_a_watched_drawing_is_cut_to_the_screen_and_says_so(cli):
    cli.store.create_tasks([{"subject": f"Task {number}"} for number in range(1, 31)])
    with Terminal("graph", "--watch", "--store", cli.folder, lines=10) as terminal:
        shown = terminal.read(until="more lines")
    assert ("Task 6" in shown, "Task 7" in shown, "… 24 more lines" in shown) == (True, False, True)


def test_a_spinner_shows_a_slow_wait_and_is_erased_before_the_result(cli):
    with Terminal("next", "--stay", "--quiet", "--store", cli.folder) as terminal:
        terminal.read(until="Waiting for a task")
        cli("add", "Work")
        assert terminal.read().endswith(f"{ERASE_LINE}1\n")


def test_a_killed_wait_leaves_the_cursor_visible(cli):
    with Terminal("next", "--stay", "--store", cli.folder) as terminal:
        terminal.read(until=SHOW_CURSOR)
        terminal.process.send_signal(signal.SIGKILL)
        shown = terminal.read()
    assert shown.rfind(SHOW_CURSOR) > shown.rfind(HIDE_CURSOR)


def test_a_logged_warning_is_one_line_with_no_traceback(cli):
    script = f"""
import logging, graphstore
from taskweb.cli import main

def noisy_open(*arguments, open=graphstore.open, **options):
    logger = logging.getLogger("graphstore.example")
    logger.info("Only a detail")
    try:
        raise OSError("disk \\x1b[2J gone")
    except OSError:
        logger.exception("Cannot keep %s", "the copy")
    return open(*arguments, **options)

graphstore.open = noisy_open
main(["--store", {str(cli.folder)!r}, "--json", "list"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("\n")) == (0, 1)
    assert done.stderr == "! Cannot keep the copy (OSError: disk \\x1b[2J gone)\n"


def test_a_refusal_that_the_store_also_logs_is_said_once(cli):
    cli("add", "First")
    env = os.environ | {"TASKWEB_LOCK_TIMEOUT": "0.05"}
    with cli.store.engine.backend.lock("holder", 5):
        waiting = spawn("add", "Second", "--store", cli.folder, env=env)
        assert waiting.communicate()[1].count("\n") == waiting.returncode == 1
