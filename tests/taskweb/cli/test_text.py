import json
import re
import unicodedata

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskweb.cli import text
from tests.support.cli import Terminal

HOSTILE = "a\x1b]0;title\x07\x1b[2J\x9b31m\x08\x7f\u202eb\rc\nd"
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
FAMILY = "👨\u200d👩\u200d👧"
SUBJECTS = ["日本語のタスク" * 20, "🚀 ship " * 20, "e\u0301" * 150, FAMILY * 60, "plain " * 30]
VIEWS = ["list", "ready", "board", "graph", "plan", "show 1", "why 2", "why 1", "log"]


def cells(printed):
    """Columns by Unicode's own tables, as a check on the library that the product uses."""
    shown = [c for c in printed.replace(FAMILY, "👨") if not unicodedata.combining(c)]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


@pytest.fixture
def terminal(monkeypatch):
    def resize(columns):
        monkeypatch.setattr(text, "_terminal_width", lambda: columns)

    return resize


def test_task_text_cannot_command_a_terminal(cli):
    fields = dict.fromkeys(("subject", "description", "phase"), HOSTILE)
    cli.store.create_task(**fields, labels=[HOSTILE], metadata={HOSTILE: HOSTILE})
    cli.store.create_task(HOSTILE, blocked_by=["1"], hold=HOSTILE)
    by_hand = {"id": 3, "subject": HOSTILE, "status": "in_progress", "owner": HOSTILE}
    (cli.folder / "task_3.json").write_text(json.dumps(by_hand | {"blockedBy": [HOSTILE]}))
    (cli.folder / "task_4.json").write_text(json.dumps(by_hand | {"id": 4, "status": HOSTILE}))
    changes = [["note", 1, HOSTILE], ["next"], ["fail", 1, HOSTILE], ["retry", 1], ["claim", 2]]
    changes += [["done", 3], ["show", HOSTILE], ["done", 1, "-r", HOSTILE], ["undo"], ["doctor"]]
    views = [view.split() for view in (*VIEWS, "show 3", "why 3", "show 4", "list --json")]
    for words in (*views, *changes, *views):
        # With colour on, nothing is stripped on the way out, and only our own styles may remain.
        printed = cli.run(*words, env={"FORCE_COLOR": "1"}).output
        assert printed
        assert not CONTROLS.search(re.sub(r"\x1b\[\d+m", "", printed)), words
    assert r"a\x1b]0;title\x07\x1b[2J" in cli("list")
    assert cli.json("show", 1)["subject"] == HOSTILE


@pytest.mark.parametrize("columns", [20, 31, 44, 80, 121])
def test_nothing_is_wider_than_the_terminal(cli, terminal, columns):
    cli.store.create_task(SUBJECTS[0], description="\n".join(SUBJECTS))
    cli.store.create_tasks([{"subject": s, "blocked_by": [1], "labels": ["界"]} for s in SUBJECTS])
    cli.store.create_task("Held", hold=SUBJECTS[0], blocked_by=["2"])
    terminal(columns)
    for view in VIEWS:
        for row in cli(*view.split()).splitlines():
            assert cells(row) <= columns, (view, row)


@pytest.mark.parametrize(("view", "columns"), [("list", 90), ("list", 91), ("board", 100)])
def test_wide_and_combining_characters_keep_columns_aligned(cli, terminal, view, columns):
    cli.store.create_tasks([{"subject": subject} for subject in SUBJECTS])
    cli.store.create_tasks([{"subject": subject, "blocked_by": [1]} for subject in SUBJECTS])
    terminal(columns)
    printed = cli(view)
    starts = [cells(row.partition("waits")[0]) for row in printed.splitlines() if "waits" in row]
    assert (len(starts), len(set(starts))) == (len(SUBJECTS), 1)
    assert "\u200d…" not in printed


def test_colour_is_for_terminals_that_want_it(cli):
    words = ["list", "--store", cli.diamond().folder]
    assert "\x1b" not in cli("list")
    for env, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        with Terminal(*words, env=env) as terminal:
            assert ("\x1b[32m" in terminal.read()) == coloured


def test_a_pipe_gets_whole_subjects(cli):
    cli.store.create_task("x" * 1000, hold="wait")
    for view in ("list", "board", "graph"):
        assert "x" * 1000 in click.unstyle(cli(view))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["a", " ", "界", "🚀", "e\u0301", FAMILY]), max_size=30),
    st.integers(2, 20),
)
def test_text_is_cut_and_wrapped_between_whole_characters(pieces, room):
    whole = "".join(pieces)
    starts = {"".join(pieces[:end]).rstrip() for end in range(len(pieces) + 1)}
    assert cells(text.pad(whole, room)) == room
    assert text.fit(whole, room).removesuffix("…").rstrip() in starts
    assert all(cells(row) <= room for row in text.wrap(whole, room))
    assert "".join(text.wrap(whole, room)).replace(" ", "") == whole.replace(" ", "")
