"""No reply passes 1 MB as it is sent, and one that is cut says how to get the rest."""

import json

import pytest

import graphstore
from tests.support.mcp import over_stdio

NOTE = '"é" ' * 400  # Quotes are escaped twice on the wire.


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder = graphstore.init(tmp_path_factory.mktemp("heavy"))
    notes = [{"text": f"{number} {NOTE}"} for number in range(330)]
    noted = {"id": 1, "subject": "noted", "notes": notes}
    labels = [f"{number}{'l' * 90}" for number in range(20)]
    wide = [{"id": n, "subject": f"{n} {'s' * 900}", "labels": labels} for n in range(2, 502)]
    with graphstore.open(folder) as store:
        store.import_tasks(json.dumps({"tasks": [noted, *wide]}), name="plan.json")
        for number in range(12):
            store.update_task("2", description=f"{number} {'d' * 60_000}")
    with over_stdio(folder, "--all-tools") as tools:

        def checked(tool, **arguments):
            text = tools.text(tool, **arguments)
            assert len(json.dumps(text, ensure_ascii=False).encode()) < 1_000_000
            reply = json.loads(text)
            assert "error" not in reply
            return reply

        yield checked


def test_a_task_that_is_too_long_keeps_its_latest_notes(call):
    task = call("get_task", task_id=1)
    assert (task["clipped"], task["notes_total"]) == (True, 330)
    assert task["notes"][-1]["text"].startswith("329 ")
    assert "taskweb call" in task["notice"]
    assert len(call("get_task", task_id=2)["description"]) > 60_000


def test_a_write_does_not_repeat_a_long_task(call):
    reply = call("update_task", task_id=2, note="short")
    assert reply["clipped"]
    assert "description" not in reply


def test_a_long_page_ends_early_and_the_next_goes_on_from_there(call):
    first = call("list_tasks", limit=1000)
    second = call("list_tasks", limit=1000, cursor=first["next_cursor"])
    assert [t["id"] for t in first["tasks"] + second["tasks"]] == list(map(str, range(1, 502)))


def test_long_history_ends_early_and_says_that_there_is_more(call):
    latest = call("get_history", task_id=2)
    assert latest["more"]
    earlier = call("get_history", task_id=2, before=latest["changes"][0]["position"])
    positions = [event["position"] for event in earlier["changes"] + latest["changes"]]
    assert positions == list(range(1, latest["position"] + 1))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("get_graph", {}), ("export_tasks", {}), ("get_history", {"task_id": 1})],
)
def test_any_other_reply_is_cut_and_says_so(call, tool, arguments):
    reply = call(tool, **arguments)
    assert reply["clipped"]
    assert "taskweb call" in reply["notice"]


def test_a_claim_on_a_long_task_keeps_its_token(call):
    assert call("claim_task", task_id=1)["claim"]


def test_a_write_whose_reply_is_cut_is_not_to_be_repeated(call):
    labels = [f"{number}{'l' * 90}" for number in range(20)]
    reply = call("create_tasks", tasks=[{"subject": "new", "labels": labels}] * 500)
    assert (reply["clipped"], reply["tasks_total"]) == (True, 500)
    assert "do not repeat it" in reply["notice"]


def test_a_refusal_counts_the_blockers_that_it_does_not_list(tmp_path):
    with graphstore.open(folder := graphstore.init(tmp_path)) as store:
        store.create_tasks([{"subject": f"Step {number}"} for number in range(30)])
        last = store.create_task("Release", blocked_by=list(range(1, 31)))
    with over_stdio(folder) as tools:
        error = tools("claim_task", task_id=last.id)["error"]
    assert (len(error["waiting_on"]), error["waiting_on_total"]) == (20, 30)
