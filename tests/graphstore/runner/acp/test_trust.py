"""Secrets stay out of the store, and nothing is allowed that a person has not seen."""

import pytest

from graphstore import limits
from graphstore.runner import RunObserver
from graphstore.runner.job import Job
from tests.support.agents import DONE, program
from tests.support.running import ids

SECRET = "hunter2-hunter2"


@pytest.fixture
def said(monkeypatch):
    """What the run tells its user."""
    remarks = []
    monkeypatch.setattr(RunObserver, "remarked", lambda _, message: remarks.append(message))
    return remarks


@pytest.mark.parametrize("source", ["environment", "configuration"])
def test_a_secret_is_hidden_wherever_the_agent_puts_it(agents, monkeypatch, source):
    variables = {"SOME_API_KEY": SECRET}
    if source == "environment":
        monkeypatch.setenv(*variables.popitem())
    agents.plan(
        [[["say", SECRET], ["shell", f"echo {SECRET}"], ["error", "x" * 1_970 + SECRET]]],
        [[["report", "complete_task", {"result": SECRET}]]],
        [[["report", "ask_question", {"text": SECRET, "choices": [SECRET]}]]],
        [[["report", "fail_task", {"reason": SECRET}]]],
    )
    with agents.running({"scripted": program(environment=variables)}) as (_, report):
        agents.asked("Run: echo [hidden]")
        agents.store.answer_request(1, "Allow once")
        assert ids(report().failed) == ["1", "4"]
    assert agents.store.get_task(2).result == "[hidden]"
    files = [path for path in agents.project.folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"hunter" in path.read_bytes()] == []


def test_a_request_too_long_to_show_is_refused(agents):
    agents.plan([[["shell", "touch " + "a" * limits.MESSAGE_LENGTH], DONE]])
    assert agents.run().ok
    assert agents.heard("choice")[0] == "reject_once"
    assert agents.entries("remark")[0].text.startswith("Refused, as too long to show")


def test_the_runs_output_offers_to_allow_only_what_it_shows_whole(agents, said):
    commands = ["true", "true\ntrue", "true " + "a" * 300]
    agents.plan([[*(["shell", command] for command in commands), DONE]])
    with agents.running() as (_, report):
        for command in commands:
            agents.asked(f"Run: {command}")
            agents.store.answer_request(1, "Refuse")
        assert report().ok
    asked = [message for message in said if "permission" in message]
    assert ["allow once" in message for message in asked] == [True, False, False]
    assert asked[1].endswith("There is more. Read all of it with: taskweb show 1")


def test_a_refusal_stands_though_the_same_is_allowed_on_another_task(agents, monkeypatch):
    told = Job.on_change  # The news of task 2 is late, as it may be through a server.
    monkeypatch.setattr(Job, "on_change", lambda job, task: task.id == "1" and told(job, task))
    agents.plan([[["shell", "true"], DONE]], [[["shell", "true"], DONE]])
    with agents.running() as (_, report):
        agents.asked("Run: true")
        agents.asked("Run: true", task="2")
        agents.store.answer_request(2, "Refuse")
        agents.store.answer_request(1, "Allow for the run")
        assert report().ok
    assert agents.heard("choice", task="2")[0] == "reject_once"


def test_the_budget_counts_the_agents_that_start_while_others_wait(agents, project, said):
    project.commit(README="")
    agents.plan([[DONE]])
    agents.run(jobs=2, budget=1, isolation=project.isolation())
    assert "the whole cost of up to 4 running tasks may come on top" in said[0]


def test_code_cannot_hide_from_a_review_as_the_password_of_a_url(agents, project):
    project.commit(README="")
    code = '"://:";wipe();"@"'
    agents.plan([[["write", "a.py", f"{code}\n# ftp://a:hunter2@b\n"], DONE]])
    agents.run(isolation=project.isolation(), review=True)
    assert f"+{code}\n+# ftp://a:[hidden]@b\n" in agents.store.get_changes(1).patch
