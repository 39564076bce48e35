"""An agent and a person: waiting for permissions, messages, and conversations that go on."""

from pathlib import Path

import pytest

from tests.support.agents import COMMAND, DONE, program
from tests.support.cli import spawn
from tests.support.running import alive, git, ids
from tests.support.server import wait_for

ASK = ["report", "ask_question", {"text": "Which?"}]


def test_other_work_goes_on_while_one_waits(agents, project):
    project.commit(README="")
    agents.plan([[["shell", "true"], DONE]], [[["write", "b", "x"], DONE]])
    with agents.running(jobs=1, isolation=project.isolation()) as (_, report):
        agents.asked("Run: true")
        wait_for(lambda: project.states() == ["in_progress", "completed"])
        agents.store.answer_request(1, "Allow once")
        assert report().ok


def test_waiting_counts_against_no_time_limit(agents, project, clock):
    agents.plan([[["shell", "true"], ["wait", "go"]]])
    with agents.running(timeout=3, idle_timeout=3) as (runner, report):
        agents.asked("Run: true")
        clock.now += 60
        agents.store.answer_request(1, "Allow once")
        project.awaited("waiting-1")
        runner.interrupt()
        assert ids(report().aborted) == ["1"]


def test_allowed_for_the_run_covers_that_command_on_any_task_and_no_other(agents):
    same, more = ["shell", "echo a"], ["shell", "echo a b"]
    agents.plan([[same, same, more, DONE]], [[same, ["shell", "echo listed"], DONE]])
    with agents.running(allow=["echo listed"]) as (_, report):
        agents.asked("Run: echo a")
        agents.asked("Run: echo a", task="2")
        agents.store.answer_request(1, "Allow for the run")
        agents.asked("Run: echo a b")
        agents.store.answer_request(1, "Refuse")
        assert report().ok
    assert agents.heard("choice") == ["allow_once", "allow_once", "reject_once", "allow_once"]
    assert agents.heard("choice", task="2") == ["allow_once"] * 3


def test_a_request_that_shows_nothing_is_not_remembered(agents):
    agents.plan([[["vague"], ["vague"], DONE]])
    with agents.running() as (_, report):
        for choice in ("Allow for the run", "Refuse"):
            agents.asked("Edit files")
            agents.store.answer_request(1, choice)
        assert report().ok
    assert agents.heard("choice")[:2] == ["allow_once", "reject_once"]


def test_a_question_keeps_an_untouched_worktree_for_its_conversation(agents, project):
    project.commit(README="")
    agents.plan([[ASK], [DONE]], [[ASK]])
    agents.run(isolation=project.isolation())
    agents.store.answer_request(1, "That one")
    agents.store.approve_work(2)
    assert agents.run(isolation=project.isolation()).ok
    first, second = agents.heard("session")
    assert first == second
    assert len(git("worktree", "list").splitlines()) == 1


def test_a_request_hides_secrets_and_ends_with_the_run(agents, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "hunter2-hunter2")
    agents.plan([[["shell", "echo hunter2-hunter2"]]])
    with agents.running() as (runner, report):
        agents.asked("Run: echo [hidden]")
        runner.interrupt()
        assert ids(report().aborted) == ["1"]
    assert agents.heard("choice") == [None]
    assert agents.store.get_task(1).request is None


def test_a_runner_that_is_killed_leaves_its_cost_and_no_request(agents, project):
    agents.plan([[["spend", 0.5], ["wait", "go"], ["shell", "true"]], [DONE, ["spend", 0.25]]])
    with spawn("run", "--lease", "2", "--acp", "--", *COMMAND) as runner:
        try:
            pid = project.awaited("waiting-1")
            project.mark("go")
            agents.asked("Run: true")
            wait_for(lambda: agents.attempts()[0].cost_usd)
        finally:
            runner.kill()
    wait_for(lambda: agents.store.get_task(1).look == "stale" and not alive(pid))
    with spawn("run", "--acp", "--", *COMMAND) as runner:
        assert runner.wait() == 0
    assert len(set(agents.heard("session"))) == 1
    assert [attempt.cost_usd for attempt in agents.attempts()] == [0.5, 0.25]
    assert agents.store.get_costs().total.cost_usd == 0.75
    assert not list((project.scratch / "tmp").glob("taskweb-run-*"))


def test_a_message_interrupts_the_agent_and_withdraws_its_request(anywhere, project):
    anywhere.plan([[["wait", "never"]], [["shell", "make"]], [["wait", "go"], DONE]])
    with anywhere.running() as (_, report):
        project.awaited("waiting-1")
        wait_for(lambda: any(one.jobs and one.jobs[0].takes_messages for one in runners(anywhere)))
        anywhere.store.send_message(1, "Use tabs")
        anywhere.asked("Run: make")
        anywhere.store.send_message(1, "Do not build it")
        wait_for(lambda: len(anywhere.heard("prompt")) == 3)
        assert anywhere.store.get_task(1).look == "in_progress"
        project.mark("go")
        assert report().ok
    texts = ["Use tabs", "Do not build it"]
    assert anywhere.heard("prompt")[1:] == [f"A message from person:\n\n{text}" for text in texts]
    assert [entry.text for entry in anywhere.entries("person")] == texts


def runners(agents):
    return agents.store.list_runners().runners


def test_a_review_goes_back_to_the_same_conversation_unless_afresh(agents, project):
    project.commit(README="")
    agents.plan([[["write", "a", text], DONE, ["spend", 1]] for text in "123"])
    options = {"isolation": project.isolation(), "review": True}
    agents.run(**options)
    agents.store.request_changes(1, "Say 2")
    agents.run(**options)
    agents.store.request_changes(1, "Start again", afresh=True)
    agents.run(**options)
    agents.store.approve_work(1)
    assert agents.run(**options).ok
    first, second, third = agents.heard("session")
    assert first == second != third
    assert "Changes requested: Say 2" in agents.heard("prompt")[1]
    assert [attempt.cost_usd for attempt in agents.attempts()] == [1, 1, 1, None]
    assert git("show", "taskweb/integration:a") == "3"


def test_a_failed_merge_goes_back_to_the_same_conversation(agents, project):
    project.commit(a="0\n")
    late = [[["wait", "merged"], ["write", "a", "1\n"], DONE], [["write", "a", "both\n"], DONE]]
    agents.plan(late, [[["wait", "waiting-1"], ["write", "a", "2\n"], DONE]])
    with agents.running(isolation=project.isolation(), retries=1) as (_, report):
        wait_for(lambda: project.states()[1] == "completed")
        project.mark("merged")
        assert report().ok
    assert len(set(agents.heard("session"))) == 1
    assert "with conflicts in a" in agents.heard("prompt")[1]
    assert git("show", "taskweb/integration:a") == "both"


@pytest.mark.parametrize(("option", "conversations"), [("--loads", 1), ("--forgets", 2)])
def test_an_agent_without_resume_still_gets_the_answer(agents, option, conversations):
    agents.plan([[ASK, ["spend", 1]], [DONE, ["spend", 2]]])
    programs = {"scripted": program(option)}
    agents.run(programs=programs)
    agents.store.answer_request(1, "That one")
    assert agents.run(programs=programs).ok
    assert len(set(agents.heard("session"))) == conversations
    assert "Answer: That one" in agents.heard("prompt")[1]
    assert (agents.entries("message"), agents.attempts()[1].cost_usd) == ([], 2)


def test_an_edit_outside_the_worktree_asks(agents, project):
    project.commit(README="")
    outside = Path("README").resolve()
    agents.plan([[["write", str(outside), "x"], DONE]])
    with agents.running(isolation=project.isolation()) as (_, report):
        agents.asked(f"Write {outside}\nFile: {outside}")
        agents.store.answer_request(1, "Refuse")
        assert report().ok
    assert outside.read_text() == ""
