"""One scenario gives the same results and refusals through every interface."""

import json
from contextlib import ExitStack

import msgspec
import pytest

import graphstore
from tests.support.cli import spawn, taskweb
from tests.support.mcp import over_http, over_stdio

PLAN = [
    {"key": "design", "subject": "Design"},
    {"key": "api", "subject": "API", "blocked_by": ["design"]},
    {"key": "page", "subject": "Page", "blocked_by": ["design"]},
    {"subject": "Test", "blocked_by": ["api", "page"]},
]


def python(served, agent, stack):
    store = stack.enter_context(graphstore.open(served.folder, agent=agent))

    def call(operation, **arguments):
        try:
            return json.loads(msgspec.json.encode(getattr(store, operation)(**arguments)))
        except graphstore.TaskError as error:
            return error.to_wire()

    return call


def command_line_call(served, agent, stack):
    def call(operation, **arguments):
        words = ["call", operation, json.dumps(arguments), "--store", served.folder, "--as", agent]
        with spawn(*words) as process:
            reply = json.loads(process.communicate()[0])
        assert process.returncode == ("error" in reply)
        return reply

    return call


def everyday_commands(served, agent, stack):
    def run(*words):
        done = taskweb(*words, "--json", store=served.folder, agent=agent)
        assert done.exit_code == ("error" in json.loads(done.stdout))
        return json.loads(done.stdout)

    def add(tasks):
        ids = {}
        for task in tasks:
            after = [word for key in task.get("blocked_by", ()) for word in ("--after", ids[key])]
            ids[task.get("key")] = run("add", task["subject"], *after)["id"]
        return run("list")

    commands = {
        "create_tasks": add,
        "claim_task": lambda task_id: run("claim", task_id),
        "claim_next": lambda: run("next"),
        "complete_task": lambda task_id, result="": run("done", task_id, "--result", result),
        "get_task": lambda task_id: run("show", task_id),
        "list_tasks": lambda: run("list"),
        "update_task": lambda task_id, add_blocked_by: run("link", task_id, *add_blocked_by),
    }
    return lambda operation, **arguments: commands[operation](**arguments)


def rest(served, agent, stack):
    headers = {"Taskweb-Agent": agent}
    return lambda operation, **arguments: served.post(operation, arguments, headers=headers).json()


def mcp_stdio(served, agent, stack):
    return stack.enter_context(over_stdio(served.folder, "--as", agent))


def mcp_http(served, agent, stack):
    server = served.server
    return stack.enter_context(over_http(f"{server.url}/mcp/{served.name}", server.token, agent))


def standing(task):
    """A server puts its token's user before an agent's name."""
    owner = task["owner"] and task["owner"].rpartition("/")[2]
    return task["id"], task["state"], owner, task["waiting_on"], task["blocks"]


@pytest.mark.parametrize(
    "interface", [python, command_line_call, everyday_commands, rest, mcp_stdio, mcp_http]
)
def test_plan_claim_and_complete(served, interface):
    with ExitStack() as stack:
        alice, bob = interface(served, "alice", stack), interface(served, "bob", stack)

        assert list(map(standing, alice("create_tasks", tasks=PLAN)["tasks"])) == [
            ("1", "ready", None, [], ["2", "3"]),
            ("2", "blocked", None, ["1"], ["4"]),
            ("3", "blocked", None, ["1"], ["4"]),
            ("4", "blocked", None, ["2", "3"], []),
        ]
        assert alice("claim_task", task_id="4")["error"] == {
            "code": "task_blocked",
            "message": "Task 4 cannot start yet. It waits for 2, 3. Take a ready task.",
            "task_id": "4",
            "waiting_on": ["2", "3"],
        }
        claimed = alice("claim_task", task_id="1")
        assert standing(claimed) == ("1", "in_progress", "alice", [], ["2", "3"])
        assert bob("claim_next") == {"task": None, "reason": "waiting"}

        refusal = bob("complete_task", task_id="1")["error"]
        assert (refusal["code"], refusal["owner"]) == ("task_owner_mismatch", claimed["owner"])

        completion = alice("complete_task", task_id="1", result="Use REST")
        assert standing(completion["task"]) == ("1", "completed", "alice", [], ["2", "3"])
        assert list(map(standing, completion["unblocked"])) == [
            ("2", "ready", None, [], ["4"]),
            ("3", "ready", None, [], ["4"]),
        ]
        taken = bob("claim_next")["task"]
        assert (taken["id"], taken["blocked_by"]) == ("2", ["1"])
        assert taken["inputs"] == [{"id": "1", "subject": "Design", "result": "Use REST"}]

        assert bob("update_task", task_id="3", add_blocked_by=["2"])["waiting_on"] == ["2"]
        cycle = bob("update_task", task_id="3", add_blocked_by=["4"])["error"]
        assert (cycle["code"], set(cycle["cycle"])) == ("task_graph_error", {"3", "4"})
        assert bob("get_task", task_id="9")["error"]["code"] == "task_not_found"
        states = [task["state"] for task in alice("list_tasks")["tasks"]]
        assert states == ["completed", "in_progress", "blocked", "blocked"]


def test_the_command_that_a_claim_suggests_names_its_server(served, monkeypatch):
    monkeypatch.setenv("TASKWEB_TOKEN", served.server.token)
    url = f"{served.server.url}/s/{served.name}"
    served.call("create_task", subject="a")
    assert f"taskweb done 1 --store {url}\n" in taskweb("next", store=url).stdout
