import json
import shlex
from concurrent.futures import CancelledError

import pytest
from mcp import MCPError

import graphstore
from taskweb.mcp.tools import offered
from tests.support.cli import spawn, taskweb
from tests.support.mcp import over_stdio, read
from tests.support.server import wait_for

SHORT_LEASE = {"TASKWEB_MCP_LEASE": "1.5"}
FIRST, SECOND = ({"CLAUDE_CODE_SESSION_ID": name} for name in ("first", "second"))


@pytest.fixture
def store(tmp_path):
    with graphstore.open(graphstore.init(tmp_path), agent="person") as store:
        yield store


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """An unnamed agent on 1,000 long tasks."""
    folder = graphstore.init(tmp_path_factory.mktemp("large"))
    with graphstore.open(folder) as store:
        store.create_tasks([{"subject": "word " * 199, "description": "x" * 5000}] * 1000)
    with over_stdio(folder) as tools:
        yield tools


def heartbeats(store):
    return sum(e.operation == "heartbeat" for e in store.get_history(heartbeats=True).changes)


def test_the_default_tools_are_few_and_enough(large):
    listed = large.listed()
    assert len(json.dumps(list(listed.values()))) < 10_000
    needed = "create_task create_tasks get_task list_tasks update_task claim_task claim_next"
    assert {*needed.split(), "complete_task"} <= set(listed)
    assert "claim_next" in large.client.instructions


def test_a_default_listing_is_a_small_page_with_the_total_and_a_way_on(large):
    text = large.text("list_tasks")
    page = json.loads(text)
    assert len(text) < 8000
    assert page["total"] == 1000
    following = large("list_tasks", cursor=page["next_cursor"], limit=100)["tasks"]
    assert (following[0]["id"], len(following)) == (str(len(page["tasks"]) + 1), 100)


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("claim_task", {"task_id": 1, "force": True}, "takes no 'force'"),
        ("claim_task", {"task_id": 1, "owner": "bob"}, "takes no 'owner'"),
        ("complete_task", {}, "task_id"),
        ("delete_task", {"task_id": 1}, "--all-tools"),
        ("finish", {}, "complete_task"),
        ("create_task", {"subject": "x" * 1001}, "1000"),
        ("create_task", {"subject": "x", "description": "x" * (2**20 + 1)}, "description"),
        ("create_task", {"subject": "x", "description": "é" * (2**19 + 1)}, "MiB"),
        (
            "create_task",
            {"subject": "x", "metadata": json.loads('{"a":' * 66 + "1" + "}" * 66)},
            "64",
        ),
    ],
)
def test_a_refusal_keeps_its_code_and_says_what_to_do(large, tool, arguments, words):
    error = large(tool, **arguments)["error"]
    assert error["code"] == "invalid_arguments"
    assert words in error["message"]
    assert large("list_tasks", state="ready")["total"] == 1000


def test_tasks_are_resources(large):
    (content,) = large.ask("read_resource", "task://7").contents
    assert json.loads(content.text) == large("get_task", task_id=7)
    assert large.ask("list_resources").resources[0].uri == "task://1"
    assert large.ask("list_resource_templates").resource_templates[0].uri_template == "task://{id}"
    for uri in ("task://1001", "task://../1", "file:///1"):
        with pytest.raises(MCPError):
            large.ask("read_resource", uri)


def test_an_option_offers_every_operation_to_an_older_client_too(store):
    store.create_tasks([{"subject": "a"}, {"subject": "b"}])
    with over_stdio(store.location, "--all-tools", mode="legacy") as tools:
        assert list(tools.listed()) == list(offered(everything=True))
        assert all(tools("claim_next")["task"]["lease_expires_at"] for _ in range(2))
        done = tools("complete_tasks", task_ids=[1, 2])["tasks"]
    assert [task["state"] for task in done] == ["completed", "completed"]


def test_unnamed_agents_differ_and_hold_their_claims_only_while_they_live(store):
    store.create_tasks([{"subject": "a"}, {"subject": "b"}])
    with over_stdio(store.location, env=SHORT_LEASE) as survivor:
        with over_stdio(store.location, env=SHORT_LEASE) as first:
            owner = first("claim_task", task_id=1)["owner"]
            wait_for(lambda: heartbeats(store) >= 4)
            assert store.get_task("1").owner == owner
            assert survivor("complete_task", task_id=1)["error"]["code"] == "task_owner_mismatch"
        assert survivor("complete_task", task_id=2, claim_first=True)["task"]["owner"] != owner
        assert survivor("claim_next", wait_seconds=60)["task"]["id"] == "1"
        assert survivor("complete_task", task_id=1)["task"]["state"] == "completed"


def test_a_named_agent_keeps_its_claim_across_a_restart(store):
    store.create_task("a")
    with over_stdio(store.location, env={"TASKWEB_AGENT": "ada"}) as tools:
        claimed = tools("claim_next")["task"]
    assert (claimed["owner"], claimed.get("lease_expires_at")) == ("ada", None)
    assert taskweb("done", 1, store=store.location, agent="ada").exit_code == 0


def test_the_command_line_is_told_exactly_how_to_finish_an_unnamed_claim(store):
    store.create_task("a")
    with over_stdio(store.location) as tools:
        claimed = tools("claim_next")["task"]
        refusal = taskweb("done", 1, store=store.location).stderr
        advice = refusal.partition("pass ")[2].partition(" on the command line")[0]
        words = shlex.split(advice.replace("TOKEN", claimed["claim"]))
        assert taskweb("done", 1, *words, store=store.location).exit_code == 0


def test_a_resumed_agent_carries_on_with_its_token(store):
    store.create_task("a")
    with over_stdio(store.location, env=FIRST) as tools:
        token = tools("claim_next")["task"]["claim"]
    with over_stdio(store.location, env=SECOND | SHORT_LEASE) as tools:
        assert "`claim` token" in tools("complete_task", task_id=1)["error"]["message"]
        first = tools("heartbeat", task_id=1, claim=token)["lease_expires_at"]
        wait_for(lambda: store.get_task(1).lease_expires_at > first)
        assert tools("complete_task", task_id=1)["task"]["state"] == "completed"


def test_a_conversations_shell_and_its_tools_are_one_agent(store):
    store.create_tasks([{"subject": "a"}] * 3)

    def shell(*words, env=FIRST):
        return taskweb(*words, store=store.location, env=env).exit_code

    with over_stdio(store.location, env=FIRST) as tools:
        tools("claim_task", task_id=1)
        assert [shell("done", 1, env=env) for env in (SECOND, {}, FIRST)] == [1, 1, 0]
        assert shell("claim", 2) == 0
        assert tools("complete_task", task_id=2)["task"]["state"] == "completed"
        assert shell("undo") == 0
        assert store.get_task(2).state == "in_progress"
        tools("claim_task", task_id=3)
        tools("ask_question", task_id=3, text="Which database?")
        assert [shell("answer", 3, "Any", env=env) for env in (FIRST, {})] == [1, 0]


def test_a_wait_ends_on_a_completion_and_not_on_reads_and_a_cancelled_one_takes_nothing(store):
    store.create_tasks([{"subject": "a", "key": "a"}, *[{"subject": "b", "blocked_by": ["a"]}] * 2])
    store.claim_task("1")
    with over_stdio(store.location, "--as", "ada") as tools:
        given_up = tools.start_waiting()
        given_up.cancel()
        with pytest.raises(CancelledError):
            given_up.result()
        waiting = tools.start_waiting()
        for _ in range(20):
            assert tools("list_tasks")["total"] == store.list_tasks().total
        assert not waiting.done()
        store.complete_task("1", result="news")
        assert read(waiting)["task"]["inputs"][0]["result"] == "news"
        assert store.claim_next(wait_seconds=30).task


def test_arguments_are_taken_as_quirky_clients_send_them(store):
    drafts = [
        {"key": "epic", "subject": "Epic", "labels": None, "priority": None},
        {"subject": "Part", "parent": "epic", "labels": '["ui"]', "metadata": '{"kept": null}'},
    ]
    with over_stdio(store.location) as tools:
        assert len(tools("create_tasks", tasks=json.dumps(drafts))["tasks"]) == 2
        assert tools("list_tasks", limit=None, state=None)["total"] == 2
        absent = {"subject": None, "labels": None, "add_blocked_by": "null", "force": None}
        task = tools("update_task", task_id="2", description='["text"]', **absent)
        assert (task["subject"], task["labels"], task["parent"]) == ("Part", ["ui"], "1")
        assert (task["description"], task["metadata"]) == ('["text"]', {"kept": None})
        task = tools("update_task", task_id=2, parent=None, metadata='{"kept": null}')
        assert {"parent", "metadata"}.isdisjoint(task)
        assert "list" in tools("update_task", task_id=2, labels="[ui")["error"]["message"]
        assert tools("claim_next", label=None, wait_seconds=None, lease_seconds=None)["task"]


def test_a_claim_shows_its_ancestors_and_says_what_was_cut(store):
    store.create_task("Epic", description="The specification. " * 5000)
    store.create_task("Part", parent=1)
    with over_stdio(store.location) as tools:
        task = tools("claim_next")["task"]
    assert task["ancestors"][0]["description"].startswith("The specification.")
    assert "ancestors' descriptions" in task["notice"]


def test_a_missing_store_is_one_line_on_stderr(tmp_path):
    with spawn("mcp", "--store", tmp_path / "nowhere") as process:
        out, err = process.communicate()
    assert (process.returncode, out, err.count("\n")) == (1, "", 1)
    assert "taskweb init" in err


def test_a_store_on_a_server_works_the_same(served):
    url, env = f"{served.server.url}/s/{served.name}", {"TASKWEB_TOKEN": served.server.token}
    assert taskweb("add", "a", store=url, env=env).exit_code == 0
    with over_stdio(url, env=env) as tools:
        assert tools("claim_next")["task"]["lease_expires_at"]
        assert tools("complete_task", task_id=1)["task"]["state"] == "completed"
        tools.start_waiting(stay=True).cancel()
        tools("list_tasks")
        served.call("create_task", subject="b")

        def given_back():
            return served.call("get_history")["changes"][-1]["operation"] == "release_task"

        wait_for(given_back)
    assert "1 of 2 done" in taskweb("board", store=url, env=env).stdout
