"""What no caller hears of is logged, and a thread that fails is seen to be down."""

import subprocess
import sys

import pytest
import watchfiles

from tests.support.folders import own_store
from tests.support.server import PATIENCE, wait_for
from tests.support.stores import plan

FAULTY = """
import sys
from pathlib import Path
import graphstore

store = graphstore.open(sys.argv[1])
task = store.create_task("a")
Path(sys.argv[1], ".taskweb/pauses.json").write_text("{")
store.claim_task(task.id)
"""


def fail(*arguments, **options):
    raise ZeroDivisionError("a bug")


def tracebacks(caplog):
    return [record.exc_info[0] for record in caplog.records if record.exc_info]


@pytest.mark.parametrize("configured", [False, True])
def test_nothing_is_printed_unless_the_program_configures_logging(tmp_path, configured):
    setup = "import logging; logging.basicConfig()" if configured else ""
    command = [sys.executable, "-c", setup + FAULTY, own_store(tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "pauses.json is skipped" in done.stderr if configured else not done.stderr


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_bug_in_the_watching_thread_is_logged_and_shown_until_it_passes(store, other, caplog):
    with store.follow() as follower:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(store.engine.backend, "poll", fail)
            plan(other, a="")
            (problem,) = follower.next(PATIENCE).problems
            assert (problem.kind, store.vitals().unreadable) == ("unreadable", True)
            assert "a bug" in problem.message
        wait_for(lambda: not store.vitals().unreadable)
        update = follower.next(PATIENCE)
    assert ([task.subject for task in update.tasks], update.problems) == (["a"], [])
    assert tracebacks(caplog) == [ZeroDivisionError]


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_bug_in_the_file_events_is_logged_and_folders_are_polled(
    store, other, caplog, monkeypatch
):
    monkeypatch.setattr(type(store.engine.backend), "poll_seconds", 3600)
    monkeypatch.setattr(watchfiles, "watch", fail)
    with store.follow() as follower:
        wait_for(lambda: tracebacks(caplog))
        (a,) = plan(other, a="")
        assert follower.next(PATIENCE).tasks[0].id == a
    assert tracebacks(caplog) == [ZeroDivisionError]
