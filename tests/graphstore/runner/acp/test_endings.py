"""Each way in which an agent's attempt can go, on a folder and through a server."""

import json
from pathlib import Path

import pytest

from graphstore.runner.execution import TimeLimits
from tests.support.agents import DONE, program
from tests.support.running import alive, ids


def test_success(anywhere, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hunter2-hunter2")
    says = [["say", "The key is hunter2-"], ["say", "hunter2."]]
    anywhere.plan([[*says, ["write", "a.txt", "x"], DONE, ["spend", 0.25]]])
    assert ids(anywhere.run().completed) == ["1"]
    assert (Path("a.txt").read_text(), anywhere.store.get_task(1).result) == ("x", "Did it")
    [attempt] = anywhere.attempts()
    assert (attempt.cost_usd, attempt.tokens, attempt.agent_name) == (0.25, 100, "scripted")
    assert [entry.text for entry in anywhere.entries("message")] == ["The key is [hidden]."]
    calls = [(entry.title, entry.tool, entry.outcome) for entry in anywhere.entries("tool")]
    assert calls == [("Write a.txt", "edit", "completed"), ("complete_task", "other", "completed")]
    assert "The key is [hidden].\n[completed] Write a.txt\n" in anywhere.store.read_log(1).text
    [prompt] = anywhere.heard("prompt")
    assert prompt.startswith("# Task 1: Task 1")
    assert anywhere.heard("mode") == ["default"]


def test_silence_earns_one_reminder_and_then_goes_to_a_person(anywhere):
    anywhere.plan([[["say", "Hm"]], [["say", "Usage limit reached"]]], [[], [DONE]])
    report = anywhere.run()
    assert (ids(report.waiting), ids(report.completed)) == (["1"], ["2"])
    _, reminder = anywhere.heard("prompt")
    assert "without reporting on task 1" in reminder
    request = anywhere.store.get_task(1).request
    assert request.kind == "question"
    assert request.text.endswith("Its last words: Usage limit reached")
    [attempt] = anywhere.attempts()
    assert (attempt.cost_usd, attempt.tokens) == (None, 200)


@pytest.mark.parametrize(
    ("reason", "words"),
    [("max_tokens", "It reached its limit on tokens"), ("refusal", "It declined to go on")],
)
def test_a_turn_that_is_cut_short_completes_nothing(agents, reason, words):
    agents.plan([[["say", "All done!"], ["end", reason]], [["end", reason]]])
    assert ids(agents.run().waiting) == ["1"]
    said = f"{words} and did not report, even after a reminder. Its last words: All done!"
    assert agents.store.get_task(1).request.text == said


def test_a_permission(anywhere):
    anywhere.plan([[["shell", "touch yes"], ["shell", "touch no"], DONE]])
    with anywhere.running() as (_, report):
        anywhere.asked("Run: touch yes")
        assert not Path("yes").exists()
        anywhere.store.answer_request(1, "Allow once")
        anywhere.asked("Run: touch no")
        anywhere.store.answer_request(1, "Refuse")
        assert report().ok
    assert (Path("yes").exists(), Path("no").exists()) == (True, False)
    assert anywhere.heard("choice") == ["allow_once", "reject_once", "allow_once"]
    assert anywhere.entries("remark")[-1].text == 'person chose "Refuse": Run: touch no'


def test_a_question_and_its_answer_are_one_conversation(anywhere):
    ask = ["report", "ask_question", {"text": "Which database?"}]
    anywhere.plan([[ask, ["spend", 0.5]], [DONE, ["spend", 0.125]]])
    assert ids(anywhere.run().waiting) == ["1"]
    anywhere.store.answer_request(1, "PostgreSQL")
    assert anywhere.run().ok
    first, second = anywhere.heard("session")
    assert first == second
    assert "Answer: PostgreSQL" in anywhere.heard("prompt")[1]
    assert [attempt.cost_usd for attempt in anywhere.attempts()] == [0.5, 0.125]


def test_a_crash(anywhere, project):
    anywhere.plan([[["spend", 0.5], ["crash"]]])
    assert ids(anywhere.run().failed) == ["1"]
    assert anywhere.store.get_task(1).reason == "The agent exited with status 3.\n\nOut of memory"
    assert anywhere.attempts()[0].cost_usd == 0.5
    assert not alive(project.awaited("child"))


def test_malformed_messages_are_passed_over(anywhere, capfd):
    update = {"jsonrpc": "2.0", "method": "session/update"}
    messages = [
        [1],
        {},
        {"id": [], "result": 1},
        {"id": 999, "result": {}},
        {"method": 5},
        update,
        update | {"params": {"sessionId": "x", "update": {"sessionUpdate": "tool_call"}}},
        {"id": "a", "method": "session/request_permission", "params": {}},
        {"id": "b", "method": "fs/write_text_file", "params": {"path": "x", "content": ""}},
    ]
    lines = ["Welcome!", "{", "\xff\xfe", "x" * 300_000, *map(json.dumps, messages)]
    anywhere.plan([[*(["raw", line] for line in lines), ["say", "Odd \ud800"], DONE]])
    assert anywhere.run().ok
    assert "Traceback" not in capfd.readouterr().err


def test_a_line_that_never_ends(agents):
    agents.plan([[["endless"]]])
    assert ids(agents.run().failed) == ["1"]
    assert agents.store.get_task(1).reason == "The agent sent a message of more than 64 MiB."


def test_a_flood_of_updates(anywhere):
    anywhere.plan([[["say", "x" * 500, 6_000], ["say", "The end"], DONE]])
    assert anywhere.run(lease=20).ok
    log = anywhere.store.read_log(1)
    assert "The end" in log.tail.text


def test_a_cancel(anywhere, project):
    anywhere.plan([[["wait", "never"]]])
    with anywhere.running() as (_, report):
        pid = project.awaited("waiting-1")
        anywhere.store.stop_run(1, force=True)
        assert ids(report().aborted) == ["1"]
    assert anywhere.heard("cancel") == [True]
    assert anywhere.attempts()[0].cost_usd == 0.01
    assert not alive(pid)


def test_an_agent_that_ignores_a_cancel_is_ended(agents, project, monkeypatch):
    monkeypatch.setattr("graphstore.runner.acp.dialogue.CANCEL_GRACE", 0)
    monkeypatch.setattr("graphstore.runner.acp.connection.EXIT_GRACE", 0)
    agents.plan([[["wait", "never"]]])
    with agents.running({"scripted": program("--stubborn")}) as (runner, report):
        pid = project.awaited("waiting-1")
        runner.interrupt()
        assert ids(report().aborted) == ["1"]
    assert not alive(pid)


@pytest.mark.parametrize(
    ("step", "options", "reason"),
    [
        (["report", "fail_task", {"reason": "No way"}], {}, "No way"),
        (["error", "Overloaded"], {}, "The agent reported an error: Overloaded."),
        (["end", "bored"], {}, "The agent sent a reply that the protocol does not allow."),
        (["wait", "never"], {"idle_timeout": 1}, "The agent was quiet for 1 s, and was stopped."),
    ],
)
def test_a_failure_names_its_cause(agents, step, options, reason):
    agents.plan([[step]])
    assert ids(agents.run(**options).failed) == ["1"]
    assert agents.store.get_task(1).reason == reason
    assert len(agents.heard("prompt")) <= 1


def test_an_agent_that_keeps_talking_meets_only_the_limit_on_the_whole(agents, clock, monkeypatch):
    heard = TimeLimits.heard

    def heard_later(limits):
        clock.now += 0.1
        heard(limits)

    monkeypatch.setattr(TimeLimits, "heard", heard_later)
    agents.plan([[["chatter"]]])
    assert ids(agents.run(idle_timeout=2, timeout=3).failed) == ["1"]
    assert agents.store.get_task(1).reason == "The agent timed out after 3 s."


def test_an_agent_that_fails_its_task_ends_its_turn_and_reports_its_cost(agents, monkeypatch):
    monkeypatch.setattr("graphstore.runner.acp.dialogue.CANCEL_GRACE", 600)
    agents.plan([[["report", "fail_task", {"reason": "No way"}], ["think", 1], ["spend", 0.5]]])
    assert ids(agents.run().failed) == ["1"]
    assert agents.attempts()[0].cost_usd == 0.5


def test_a_plain_command_that_goes_quiet_is_ended_too(project):
    project.plan([])
    assert ids(project.run("await never", idle_timeout=0.2).failed) == ["1"]
    assert project.store.get_task(1).reason == "The command was quiet for 0.2 s, and was stopped."


def test_its_tools_act_on_its_own_task_alone(agents):
    other = {"task_id": "2", "claim_first": True}
    steps = [["report", "complete_task", other], ["report", "claim_task", {"task_id": "2"}], DONE]
    agents.plan([steps], [])
    assert agents.run(until=["1"]).ok
    assert agents.heard("refused") == [True, True, False]
    assert agents.project.states() == ["completed", "ready"]
