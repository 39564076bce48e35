import json

import pytest
from jsonschema import Draft202012Validator

import graphstore
from benchmarks import graphs
from graphstore import OPERATIONS
from taskweb.mcp import replies, tools


@pytest.fixture
def store(tmp_path):
    with graphstore.open(graphstore.init(tmp_path), agent="alice") as store:
        yield store


def shaped(result, **options):
    return json.loads(replies.encode(result, **options))


@pytest.mark.parametrize("name", tools.offered(everything=True))
def test_every_operation_has_a_strict_schema_without_owner_or_force(name):
    tool = tools.describe(name)
    schema, hints = tool["inputSchema"], tool["annotations"]
    Draft202012Validator.check_schema(schema)
    assert schema["additionalProperties"] is False
    withheld = {"force", "owner", "position"} if name == "undo" else {"force", "owner"}
    assert set(schema["properties"]) == {*OPERATIONS[name].signature.parameters} - withheld
    assert "$ref" not in json.dumps(schema)
    assert '"type": [' not in json.dumps(schema)
    assert tool["description"]
    assert hints["readOnlyHint"] == (not OPERATIONS[name].writes)
    assert hints.get("destructiveHint", False) == OPERATIONS[name].destructive


def test_a_pared_schema_still_judges_nested_arguments():
    valid = Draft202012Validator(tools.describe("create_tasks")["inputSchema"]).is_valid
    assert valid({"tasks": [{"subject": "a", "blocked_by": ["1", "b"], "metadata": {"title": 1}}]})
    assert not valid({"tasks": [{"subject": "a", "owner": "bob"}]})
    assert not valid({"tasks": [{"description": "no subject"}]})


@pytest.mark.parametrize("shape", graphs.SHAPES)
def test_small_pages_stay_small_and_miss_nothing(store, shape):
    drafts = graphs.drafts(graphs.generate(150, shape))
    store.create_tasks([draft | {"subject": "長" * 1000, "hold": '"' * 1000} for draft in drafts])
    seen, cursor = [], None
    while True:
        text = replies.encode(store.list_tasks(limit=tools.PAGE, cursor=cursor), small=True)
        page = json.loads(text)
        assert (len(text) < 8000, page["total"]) == (True, 150)
        seen += [task["id"] for task in page["tasks"]]
        if not (cursor := page["next_cursor"]):
            break
    assert seen == [str(number) for number in range(1, 151)]


def test_a_list_that_is_cut_gives_its_true_length(store):
    store.create_tasks(graphs.drafts(graphs.generate(102, "fan")))
    explanation = shaped(store.explain_task("1"))
    assert (len(explanation["downstream"]), explanation["downstream_total"]) == (50, 101)
    completion = shaped(store.complete_task("1", claim_first=True))
    assert (len(completion["unblocked"]), completion["unblocked_total"]) == (25, 100)
    assert (len(completion["task"]["blocks"]), completion["task"]["blocks_total"]) == (20, 100)


def test_a_brief_task_says_when_it_left_text_out(store):
    made = store.create_tasks([{"subject": "bare"}, {"subject": "full", "description": "words"}])
    assert [task.get("clipped") for task in shaped(made)["tasks"]] == [None, True]


def test_a_page_counts_the_problems_that_it_leaves_out(tmp_path):
    folder = graphstore.init(tmp_path)
    for number in range(1, 31):
        (folder / f"task_{number}.json").write_text("{")
    with graphstore.open(folder) as store:
        text = replies.encode(store.list_tasks(limit=tools.PAGE), small=True)
    assert len(text) < 8000
    assert (len(json.loads(text)["problems"]), json.loads(text)["problems_total"]) == (3, 30)


def test_one_huge_task_does_not_burst_a_small_page(store):
    store.create_task("Huge", labels=[f"{number}" + "\x01" * 190 for number in range(20)])
    store.create_task("Plain")
    text = replies.encode(store.list_tasks(), small=True)
    page = json.loads(text)
    assert len(text) < 8000
    assert (page["tasks"][0]["clipped"], page["total"], page["next_cursor"]) == (True, 2, "1")


def test_a_large_event_is_cut_short_and_says_so(store):
    store.create_tasks([{"subject": "a"}] * 100)
    (event,) = shaped(store.get_history())["changes"]
    assert (len(event["changes"]), event["changes_total"]) == (20, 100)
