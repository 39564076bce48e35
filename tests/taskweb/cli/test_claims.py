import shlex
import time

import pytest

from tests.support.cli import Terminal, spawn, taskweb


def test_done_needs_no_claim_and_lists_what_it_freed(cli):
    assert cli.diamond()("done", 1, "-r", "Use REST").splitlines() == [
        "Completed 1 “Design”.",
        "Now ready:",
        "  2  ○ ready  API",
        "  3  ○ ready  Page",
    ]
    assert "Result of 1 “Design”\n  Use REST" in cli("next")


def test_several_tasks_complete_together_or_not_at_all(cli):
    cli.diamond().refusal("done", 1, 4)
    assert cli.store.get_summary().counts.completed == 0
    cli("done", 4, 3, 2, 1)
    assert cli("next") == "There is no work left.\n"
    assert cli("next", "--wait", "-q") == ""


def test_someone_elses_claim_needs_their_name_or_force(cli):
    cli.diamond()("claim", 1, agent="bob")
    for command in ("done", "fail", "release", "drop", "rm"):
        assert "--as bob" in cli.refusal(command, 1)
    cli("done", 1, "--force")
    assert "complete_task by alice (forced)" in cli("log", 1)


def test_a_leased_claim_needs_the_token_that_was_printed(cli):
    token = cli.diamond()("next", "--lease", 600).split()[-1]
    assert "--claim" in cli.refusal("done", 1)
    cli("heartbeat", 1, env={"TASKWEB_CLAIM": token})
    assert cli("done", 1, "--claim", token).startswith("Completed")


def test_a_failure_holds_up_its_dependants_until_a_retry(cli):
    cli.diamond()("claim", 1)
    assert "holds up 2, 3" in cli("fail", 1, "No access")
    assert "needs a person" in cli("next")
    assert "Task 1 “Design” (failed) needs a retry" in cli("why", 4)
    cli("retry", 1)
    assert cli("next", "-q") == "1\n"


def test_a_wait_ends_on_a_completion_and_not_on_reads(cli):
    cli.diamond()("claim", 1)
    assert cli.json("next", "--wait", 0.05) == {"task": None, "reason": "waiting"}
    with spawn("next", "--wait", "-q", "--store", cli.folder, "--as", "bob") as waiter:
        for _ in range(10):
            cli("list")
            time.sleep(0.1)
        assert waiter.poll() is None
        cli("done", 1)
        assert waiter.communicate(timeout=60) == ("2\n", "")


@pytest.mark.parametrize("words", [["next"], ["claim", 1, "--lease", 600]])
def test_the_command_that_a_claim_suggests_works_as_printed(cli, words):
    suggested = cli.diamond()(*words, agent="Ada L").rpartition("finished: taskweb ")[2]
    assert taskweb(*shlex.split(suggested)).stdout.startswith("Completed 1")


def test_a_quiet_lease_still_gives_its_token(cli):
    task_id, token = cli.diamond()("next", "--quiet", "--lease", 600).split()
    assert cli("done", task_id, "--claim", token).startswith("Completed 1")


def test_a_person_but_no_script_is_told_of_force(cli):
    cli.diamond()("next", "--lease", 600, agent="bob")
    assert "--force" not in cli.refusal("done", 1)
    for command, told in (("done", True), ("heartbeat", False)):
        with Terminal(command, 1, "--store", cli.folder) as terminal:
            assert ("pass --force" in terminal.read()) == told


def test_a_lease_and_a_wait_take_units(cli):
    task = cli.diamond().json("next", "--lease", "15m", "--wait", "1h")["task"]
    assert task["lease_expires_at"] - task["started_at"] == 15 * 60_000


def test_a_mistyped_label_does_not_pass_for_a_finished_plan(cli):
    assert cli.diamond()("next", "-l", "bakend") == "No unfinished task has the label 'bakend'.\n"


def test_done_counts_the_freed_tasks_that_it_does_not_list(cli):
    steps = [{"subject": f"Step {number}", "blocked_by": ["1"]} for number in range(30)]
    cli("add", "Design")
    cli.store.create_tasks(steps)
    assert cli("done", 1).splitlines()[-1] == "  and 5 more, which `taskweb ready` lists"
