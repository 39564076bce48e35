"""Asking, answering, retrying and reopening from the command line."""

import pytest


def test_a_question_shows_in_every_listing_until_it_is_answered(cli):
    cli.diamond()
    cli("claim", 1, agent="bot")
    asked = cli("ask", 1, "Which \x1b[31mdatabase?", "--choice", "SQLite", agent="bot")
    assert "waits for an answer" in asked
    for listing in (["list"], ["board"], ["graph"], ["plan"], ["why", 1], ["show", 1]):
        shown = cli(*listing)
        assert "question" in shown.lower(), listing
        assert "Which \\x1b[31mdatabase?" in shown, listing
    assert "- SQLite" in cli("show", 1)
    assert "own request" in cli.refusal("answer", 1, "SQLite", agent="bot")
    assert cli("answer", 1, "-", input="SQLite\n") == "Answered 1 “Design”: ready.\n"
    assert "Answer: SQLite" in cli("next", agent="bot")


@pytest.mark.parametrize("decision", [("answer", 1, "Yes"), ("approve", 1), ("send-back", 1, "No")])
def test_a_decision_with_a_version_never_reaches_a_newer_request(cli, decision):
    cli.diamond()
    cli("claim", 1, agent="bot")
    cli("ask", 1, "Drop the table?", agent="bot")
    assert "version" in cli.refusal(*decision, "--version", 1)
    assert "Drop the table?" in cli("status")


def test_several_tasks_are_retried_at_once(cli):
    for number in (1, 2, 3):
        cli("add", f"Task {number}")
        cli("claim", number)
        cli("fail", number, "It broke")
    assert "--all" in cli.refusal("retry", status=2)
    assert cli("retry", "1,2").count("Reopened") == 2
    assert cli("retry", "--all") == "Reopened 3 “Task 3”: ready.\n"
    assert cli("retry", "--all") == "No task is failed or aborted.\n"
    assert "Why the last attempt failed\n  It broke" in cli("claim", 3)
    cli("fail", 3, "It hung")
    assert "It hung\n\nWhy the attempt before failed\n  It broke" in cli("show", 3)


def test_reopening_names_the_tasks_that_have_started(cli):
    cli.diamond()
    cli("done", 1)
    cli("claim", 2)
    lines = cli("reopen", 1, "The index is missing").splitlines()
    assert lines[0] == "Reopened 1 “Design”: ready."
    assert ["API" in text for text in lines[1:]] == [False, True]


def test_a_diff_stays_text(cli):
    cli("add", "Colour it")
    assert "No changes are recorded" in cli.refusal("diff", 1)
    token = cli.store.start_run(60).task.claim
    files = [("a\x1b.py", 1, 0), ("logo.png", None, None)]
    cli.store.record_changes(1, 1, token, "c" * 40, files, "+print('\x1b[2J')\n", clipped=True)
    done = cli.run("diff", 1)
    assert done.stdout.splitlines()[1:] == [
        "  a\\x1b.py  +1 -0",
        "  logo.png  binary",
        "",
        "+print('\\x1b[2J')",
    ]
    assert "cut short" in done.stderr
    assert "print" not in cli("diff", 1, "--stat")


@pytest.mark.parametrize(
    "variable", ["HISTORY_MB", "LOCK_TIMEOUT", "STALE_MINUTES", "RETRY_SECONDS", "MCP_LEASE"]
)
@pytest.mark.parametrize("value", ["1G", "-1", "nan"])
def test_a_bad_setting_is_refused_before_anything_is_written(cli, variable, value):
    said = cli.refusal("add", "a", env={f"TASKWEB_{variable}": value})
    assert f"TASKWEB_{variable} is '{value}'" in said
    assert cli.store.list_tasks().tasks == []
