import json

import pytest


def ids(printed):
    return [row.split()[0] for row in printed.splitlines()]


def test_list_gives_each_state_and_the_reason_for_each_wait(cli):
    cli.diamond()("done", 1)
    cli("edit", 3, "--hold", "needs review", "-l", "ui")
    assert cli("list").splitlines() == [
        "1  ✓ completed  Design",
        "2  ○ ready      API",
        "3  ‖ held       Page    held: needs review  #ui",
        "4  · blocked    Test    waits for 2, 3",
    ]
    assert ids(cli("list", "--state", "unfinished")) == ["2", "3", "4"]
    assert ids(cli("list", "-l", "ui")) == ids(cli("list", "page")) == ["3"]
    assert ids(cli("list", "--mine")) == ["1"]


def test_a_list_that_is_cut_short_says_so(cli):
    done = cli.diamond().run("list", "-n", 3)
    assert done.stderr == "Showing 3 of 4. Raise --limit, or go on with --cursor 3.\n"
    assert ids(cli("list", "--cursor", 3)) == ["4"]


def test_ready_puts_the_urgent_first(cli):
    cli.store.create_tasks([{"subject": "x", "priority": priority} for priority in (3, 0, 2)])
    assert ids(cli("ready")) == ["2", "3", "1"]


def test_why_names_the_root_cause_and_what_would_be_freed(cli):
    assert "Task 1 “Design” (ready) needs someone" in cli.diamond()("why", 4)
    assert "Finishing it frees 2, 3. In all it comes before 3 tasks." in cli("why", 1)


def test_plan_shows_waves_and_the_critical_path(cli):
    waves = cli.diamond()("plan").split("\n\n")
    assert [ids(wave)[1:] for wave in waves[:3]] == [["1"], ["2", "3"], ["4"]]
    assert waves[3].startswith("Critical path (3)")


@pytest.mark.parametrize("command", ["list", "ready", "board", "graph", "plan"])
def test_damage_is_reported_by_every_listing(cli, command):
    (cli.diamond().folder / "task_2.json").write_text("{")
    done = cli.run(command)
    assert done.exit_code == 0
    assert "task_2.json" in done.stderr
    assert "taskweb doctor" in done.stderr


def test_doctor_fails_until_the_damage_is_repaired(cli):
    (cli.diamond().folder / "task_2.json").write_text("{")
    found = cli.run("doctor")
    assert (found.exit_code, "task_2.json" in found.stdout) == (1, True)
    assert cli("doctor", "--fix").endswith("No problems.\n")
    assert cli.json("show", 2)["subject"] == "API"


@pytest.mark.parametrize(("option", "subject"), [("--accept", "Design"), ("--revert", "Newer")])
def test_doctor_settles_a_file_that_went_back(cli, option, subject):
    file = cli.diamond().folder / "task_1.json"
    older = file.read_text()
    cli("edit", 1, "-s", "Newer")
    file.write_text(older)
    assert f"{option} 1" in cli.run("doctor").stdout
    cli("doctor", option, 1)
    assert json.loads(file.read_text())["subject"] == subject


def test_a_recovery_point_and_the_archive_give_tasks_back(cli):
    assert "`taskweb restore 1`" in cli.diamond()("snapshot")
    cli("rm", 4)
    assert "Added 4" in cli("restore", 1)
    cli("done", 1)
    assert cli("archive", 1) == "Archived 1 task: 1.\n"
    assert (ids(cli("archive", "--list")), ids(cli("list"))) == (["1"], ["2", "3", "4"])
    cli("archive", "--restore", 1)
    assert len(ids(cli("list"))) == 4


def test_log_says_what_changed(cli):
    cli.diamond()("edit", 2, "-p", 0, agent="bob")
    cli("note", 2, "Mind the gap")
    cli("done", 1)
    changes = [text for text in cli("log", "--since", 1).splitlines() if text.startswith(" ")]
    assert changes == [
        "  edited 2 “API”: priority 2 → 0",
        "  left a note on 2 “API”: Mind the gap",
        "  completed 1 “Design”",
    ]
    assert cli("log", "--by", "bob").count("\n") == 2


def test_a_state_may_be_spelled_as_it_is_shown(cli):
    cli.diamond()("done", 1)
    cli("claim", 2)
    for state, expected in {"done": "1", "in progress": "2", "in-progress": "2"}.items():
        assert [task["id"] for task in cli.json("list", "--state", state)["tasks"]] == [expected]


def test_mine_includes_the_claims_of_the_conversations_mcp_server(cli):
    shell = "ann/claude-1a2b3c4d"
    agents = [shell, f"{shell}/mcp-5e6f7a8b", "ann/claude-00000000/mcp-5e6f7a8b", "ann"]
    for agent in agents:
        cli.store.acting_as(agent).claim_task(cli.store.create_task("x").id)
    assert ids(cli("list", "--mine", agent=shell)) == ["1", "2"]
    assert ids(cli("list", "--mine", agent="ann")) == ["4"]
