"""`taskweb status`, and the times that it and `taskweb log` take."""

import pytest

from tests.support.clock import WallClock
from tests.support.requests import ask_permission, start


def test_status_says_what_needs_you_and_what_to_do_about_it(cli):
    assert cli("status").startswith("No task needs you.\n\nNothing has completed or failed since")
    cli.diamond()("done", 1)
    command = "rm -rf build " * 30 + "\x1b[2J"
    ask_permission(cli.store, 2, command)
    start(cli.store, 3)

    said = cli("status")

    assert said.startswith("Needs you (1)\n  2  ? permission  API")
    assert command.replace("\x1b", "\\x1b") in said
    assert "Holds up 1 task. Next: taskweb answer 2 CHOICE" in said
    assert "Running (1)\n  3  ● in progress" in said
    assert "(1)\n  1  ✓ completed  Design" in said


def test_the_cost_says_how_much_of_it_is_known(cli):
    cli.store.create_tasks([{"subject": "Task"}] * 2)
    assert "Cost" not in cli("status")
    first = start(cli.store, 1)
    assert cli("status").endswith(": unknown, since no cost was reported for 1 attempt.\n")
    start(cli.store, 2, cost_usd=1.5)
    assert cli("status").endswith("$1.50 for 1 of 2 attempts. The cost of the rest is unknown.\n")
    cli.store.call("append_activity", {"batches": [first | {"usage": {"cost_usd": 0.25}}]})
    assert cli("status").endswith(": $1.75 for 2 attempts.\n")


@pytest.mark.parametrize("command", ["status", "log"])
def test_since_takes_a_length_of_time_or_a_date(cli, command, tmp_path, monkeypatch):
    clock = WallClock(tmp_path / "clock", monkeypatch)
    for subject in ("Earlier", "Later"):
        clock.jump(7200)
        cli("done", cli.store.create_task(subject).id)
    seen = {
        since: [word for word in ("Earlier", "Later") if word in cli(command, "--since", since)]
        for since in ("1h", "150min", "2d", "2001-01-01T09:00")
    }
    assert seen.pop("1h") == ["Later"]
    assert list(seen.values()) == [["Earlier", "Later"]] * 3
    for bad in ("soon", "", "1.5", "-1h", "9999-01-01"):
        assert "Give a past time such as 30m" in cli.refusal(command, "--since", bad, status=2)
