"""`taskweb runners` and `taskweb message`."""

from tests.support.attempts import Run, record


def asked(cli, runner):
    return [
        (one.action, one.jobs or one.text) for one in cli.store.report_runner(runner).instructions
    ]


def test_the_list_says_what_each_job_does_and_what_is_unknown(cli):
    assert "Start one with `taskweb run`" in cli("runners")
    job = Run(cli.store).job(phase="checking", doing="\x1b[2Jtests")
    cli.store.report_runner(record("a", jobs=[job], merge_queue=["1"], job_count=1, budget_usd=5))
    paused = {"state": "paused", "cause": "person", "why": "ann paused the run."}
    cli.store.report_runner(record("b", cost_usd=1.5, unpriced=1, **paused))
    lines = cli("runners").splitlines()
    assert lines[0] == "a on box: running, 1 of 1 job (at most 2), cost unknown, budget $5.00"
    assert lines[1].startswith("  Task 1, checking (")
    assert lines[1].endswith("\\x1b[2Jtests")
    assert lines[2:] == [
        "  Merge queue: 1",
        "b on box: paused, 0 of 2 jobs, spent $1.50 and 1 attempt of unknown cost",
        "  ann paused the run.",
    ]
    assert [found["id"] for found in cli.json("runners")["runners"]] == ["a", "b"]


def test_every_runner_is_told_unless_one_is_named(cli):
    assert "No runner is at work" in cli.refusal("runners", "pause")
    one, two = record("run-x1"), record("run-x2", state="paused", cause="budget")
    for runner in (one, two):
        cli.store.report_runner(runner)
    cli("runners", "pause")
    cli("runners", "resume")
    cli("runners", "finish", "x2")
    assert cli("runners", "jobs", 1, "x1") == "run-x1 runs up to 1 task at once.\n"
    assert "Say which runner: run-x1, run-x2" in cli.refusal("runners", "jobs", 1)
    assert "Use one of run-x1, run-x2" in cli.refusal("runners", "pause", "x3")
    assert asked(cli, one) == [("pause", None), ("resume", None), ("jobs", 1)]
    assert asked(cli, two) == [("pause", None), ("finish", None)]


def test_a_message_goes_to_the_tasks_runner(cli):
    runner = record(jobs=[Run(cli.store, runner="one").job(takes_messages=True)])
    cli.store.report_runner(runner)
    assert cli("message", 1, "-", input="Keep the name.\n") == "Sent to the agent of task 1.\n"
    assert asked(cli, runner) == [("message", "Keep the name.")]
