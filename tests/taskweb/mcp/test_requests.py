"""An agent asks and reports through its tools, and only a person answers or approves."""

import json

import pytest

import graphstore
from tests.support.mcp import over_stdio


@pytest.fixture(params=["folder", "server"])
def store(request, tmp_path, monkeypatch):
    location = graphstore.init(tmp_path / "own")
    if request.param == "server":
        served = request.getfixturevalue("served")
        location = f"{served.server.url}/s/{served.name}"
        monkeypatch.setenv("TASKWEB_TOKEN", served.server.token)
    with graphstore.open(location, agent="person") as store:
        yield store


def test_a_question_reaches_a_person_and_the_answer_the_next_claim(store):
    store.create_task("a")
    with over_stdio(store.location) as tools:
        tools("claim_next")
        asked = tools("ask_question", task_id=1, text="Which database?", choices='["SQLite"]')
        assert (asked["state"], asked["request"]["choices"]) == ("held", ["SQLite"])
        assert tools("claim_next")["reason"] == "stuck"
        store.answer_request(1, "PostgreSQL")
        (note,) = tools("claim_next")["task"]["notes"]
        assert "Which database?\n\nAnswer: PostgreSQL" in note["text"]
        assert tools("complete_task", task_id=1)["task"]["state"] == "completed"


def test_no_tool_gets_past_a_question(store):
    with over_stdio(store.location, "--all-tools") as tools:
        tools("import_tasks", content="- [ ] a\n", name="plan.md")
        point = tools("snapshot")["name"]
        tools("claim_next")
        tools("ask_question", task_id=1, text="Which database?")
        asked = store.get_task(1)
        for tool, arguments in [
            ("answer_request", {"task_id": 1, "text": "Any"}),
            ("approve_work", {"task_id": 1}),
            ("request_changes", {"task_id": 1, "text": "Any"}),
            ("update_task", {"task_id": 1, "request": {}}),
            ("claim_task", {"task_id": 1}),
            ("complete_task", {"task_id": 1, "claim_first": True}),
            ("abandon_task", {"task_id": 1}),
            ("delete_task", {"task_id": 1}),
            ("undo", {}),
            ("undo", {"steps": 2}),
            ("restore", {"name": point}),
        ]:
            assert "error" in tools(tool, **arguments), tool
        tools("import_tasks", content="- [x] a\n", name="plan.md")
        assert tools("update_task", task_id=1, hold=None, note="Answer: any")["state"] == "held"
    assert (store.get_task(1).status, store.get_task(1).request) == ("pending", asked.request)


def test_an_import_brings_in_no_approval(store):
    task = {"id": "1", "subject": "a", "work": {"attempt": 1, "approved": True}}
    content = json.dumps({"taskweb": 1, "tasks": [task]})
    with over_stdio(store.location, "--all-tools") as tools:
        tools("import_tasks", content=content, name="plan.json")
    assert not any(task.work and task.work.approved for task in store.list_tasks().tasks)


def test_a_runners_agent_reports_on_the_runners_task(store):
    store.create_tasks([{"subject": "a"}] * 3)
    runner = store.acting_as("runner")
    reports = {
        "complete_task": {"result": "Done"},
        "fail_task": {"reason": "Impossible"},
        "ask_question": {"text": "Which database?"},
    }
    for tool, arguments in reports.items():
        task = runner.start_run(lease_seconds=600).task
        env = {"TASKWEB_AGENT": runner.agent, "TASKWEB_CLAIM": task.claim}
        with over_stdio(store.location, "--all-tools", env=env) as tools:
            ending = {"attempt": 1, "claim": task.claim, "outcome": "completed"}
            assert "no tool" in tools("finish_run", task_id=task.id, **ending)["error"]["message"]
            assert "error" not in tools(tool, task_id=task.id, **arguments)
    done, failed, asked = (store.get_task(task_id) for task_id in (1, 2, 3))
    assert (done.status, done.result) == ("in_progress", "Done")
    assert (failed.status, failed.reason) == ("failed", "Impossible")
    assert asked.request.text == "Which database?"
