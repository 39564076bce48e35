import json
import select
import socket

import pytest
import requests

from graphstore import OPERATIONS
from taskweb.mcp.tools import offered
from tests.support.folders import own_store
from tests.support.mcp import over_http, read
from tests.support.server import serve, wait_for

ACCEPT = {"Accept": "application/json, text/event-stream"}
CLIENT = {"name": "test", "version": "1"}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}
USERS = {"vera": "viewer", "ed": "editor", "leaver": "editor"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("stores")
    stores = [own_store(root / name) for name in ("shop", "other")]
    with serve(*stores, env={"TASKWEB_MCP_LEASE": "1.5"}) as server:
        server.tokens = server.add_users(*((n, role, "shop", None) for n, role in USERS.items()))
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def add(server, request):
    """Adds a task with a label of this test's own."""

    def add(**fields):
        return server.call("shop", "create_task", subject="x", labels=[add.label], **fields)["id"]

    add.label = request.node.name
    return add


def connect(server, user="ed", query="", **options):
    return over_http(f"{server.url}/mcp/shop{query}", server.tokens[user], **options)


def message(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def post(server, body, token, store="shop", session=None):
    headers = ACCEPT | ({"Mcp-Session-Id": session} if session else {})
    return server.post(f"/mcp/{store}", json=body, token=token, headers=headers)


def open_session(server, token):
    session = post(server, message("initialize", **HELLO), token).headers["Mcp-Session-Id"]
    post(server, {"jsonrpc": "2.0", "method": "notifications/initialized"}, token, session=session)
    return session


def history(server, task_id):
    events = server.call("shop", "get_history", task_id=task_id, heartbeats=True)["changes"]
    return [event["operation"] for event in events]


def test_only_a_token_for_that_store_is_let_in(server):
    hello = message("initialize", **HELLO)
    anonymous = post(server, hello, None)
    assert (anonymous.status_code, anonymous.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert post(server, hello, "wrong").status_code == 401
    with server.session() as browser:
        by_cookie = browser.post(f"{server.url}/mcp/shop", json=hello, headers=ACCEPT)
    assert by_cookie.status_code == 401
    for store, status in {"shop": 200, "other": 404, "nowhere": 404}.items():
        assert post(server, hello, server.tokens["ed"], store).status_code == status


@pytest.mark.parametrize("user", ["vera", "ed"])
def test_each_tool_needs_the_role_that_rest_needs(server, user):
    def allowed(operation):
        return not operation.administrative and (user == "ed" or not operation.writes)

    with connect(server, user, "?tools=all") as tools:
        names = offered(everything=True)
        assert set(tools.listed()) == {name for name in names if allowed(OPERATIONS[name])}
        for name in [name for name in names if not allowed(OPERATIONS[name])]:
            assert tools(name)["error"]["code"] == "forbidden", name


def test_a_session_is_for_the_token_that_opened_it(server):
    session, listing = open_session(server, server.tokens["ed"]), message("tools/list")
    assert post(server, listing, server.tokens["ed"], session=session).status_code == 200
    assert post(server, listing, server.tokens["vera"], session=session).status_code == 404


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_named_agent_acts_under_its_user(server, add, mode):
    task_id = add()
    with connect(server, query="?agent=ada", mode=mode) as tools:
        claimed = tools("claim_task", task_id=task_id)
    assert (claimed["owner"], claimed.get("lease_expires_at")) == ("ed/ada", None)
    with connect(server, agent="ada", mode=mode) as tools:
        assert tools("complete_task", task_id=task_id)["task"]["state"] == "completed"


def test_unnamed_agents_differ_and_hold_their_claims_only_while_connected(server, add):
    task_id = add()
    with connect(server) as survivor:
        with connect(server) as first:
            owner = first("claim_task", task_id=task_id)["owner"]
            wait_for(lambda: history(server, task_id).count("heartbeat") >= 4)
            refusal = survivor("complete_task", task_id=task_id)["error"]
            assert (refusal["code"], refusal["owner"]) == ("task_owner_mismatch", owner)
        taken = survivor("claim_next", label=add.label, wait_seconds=60)["task"]
        assert taken["owner"].startswith("ed/mcp-")
        assert taken["owner"] != owner
        assert survivor("complete_task", task_id=task_id)["task"]["state"] == "completed"


def test_a_client_that_dies_without_a_word_loses_its_claim(server, add):
    task_id, token = add(), server.tokens["ed"]
    session = open_session(server, token)
    headers = ACCEPT | {"Authorization": f"Bearer {token}", "Mcp-Session-Id": session}
    with requests.get(f"{server.url}/mcp/shop", headers=headers, stream=True, timeout=60):
        claim = message("tools/call", name="claim_task", arguments={"task_id": task_id})
        assert not post(server, claim, token, session=session).json()["result"]["isError"]
    offer = server.call("shop", "claim_next", label=add.label, wait_seconds=60)
    assert offer["task"]["id"] == task_id


def test_a_wait_claims_nothing_for_a_client_that_hung_up(server, add):
    token, arguments = server.tokens["ed"], {"label": add.label, "wait_seconds": 120, "stay": True}
    body = json.dumps(message("tools/call", name="claim_next", arguments=arguments))
    address = ("127.0.0.1", server.port)
    request = (
        f"POST /mcp/shop HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
        f"Mcp-Session-Id: {open_session(server, token)}\r\nAccept: {ACCEPT['Accept']}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    with socket.create_connection(address, 60) as one, socket.create_connection(address, 60) as two:
        for connection in (one, two):
            connection.sendall(request.encode())
        # The answer to the wait that was replaced shows that the other one has begun.
        (replaced,), _, _ = select.select([one, two], [], [], 30)
        waiting = two if replaced is one else one
        waiting.shutdown(socket.SHUT_WR)
        assert waiting.recv(1) == b""
    task_id = add()
    offer = server.call("shop", "claim_next", label=add.label, wait_seconds=30)
    assert offer["task"]["id"] == task_id


@pytest.mark.parametrize(("agent", "mode"), [(None, "auto"), ("ada", "auto"), ("ada", "legacy")])
def test_a_new_wait_replaces_the_old(server, add, agent, mode):
    with connect(server, agent=agent, mode=mode) as tools:
        waiting = tools.start_waiting(label=add.label, stay=True)
        task_id = add()
        assert read(waiting)["task"]["id"] == task_id


def test_no_tool_ends_a_question(server, add):
    task_id = add()
    with connect(server, query="?tools=all") as tools:
        tools("claim_task", task_id=task_id)
        tools("ask_question", task_id=task_id, text="Which database?")
        for refusal in (tools("undo"), tools("abandon_task", task_id=task_id)):
            assert refusal["error"]["code"] == "forbidden"
    assert server.call("shop", "abandon_task", task_id=task_id)["status"] == "abandoned"


def test_after_a_restart_the_token_finishes_the_task_for_its_user_alone(tmp_path):
    with serve(own_store(tmp_path / "shop")) as server:
        server.tokens = server.add_users(*((n, "editor", "shop", None) for n in ("ed", "eve")))
        server.call("shop", "create_task", subject="x")
        with connect(server) as tools:
            task = tools("claim_next")["task"]
        server.restart()
        proof = {"task_id": task["id"], "claim": task["claim"]}
        with connect(server, "eve") as tools:
            assert tools("complete_task", **proof)["error"]["code"] == "task_owner_mismatch"
        with connect(server) as tools:
            assert tools("complete_task", **proof)["task"]["state"] == "completed"


def test_revoking_a_token_ends_its_wait_and_its_renewals(server, add):
    task_id, token = add(), server.tokens["leaver"]
    session = open_session(server, token)
    claim = message("tools/call", name="claim_task", arguments={"task_id": task_id})
    assert not post(server, claim, token, session=session).json()["result"]["isError"]
    with connect(server, "leaver", agent="ada") as tools:
        waiting = tools.start_waiting(label="none", stay=True)
        server.run("token", "revoke", "leaver")
        assert read(waiting)["error"]["code"] == "forbidden"
    offer = server.call("shop", "claim_next", label=add.label, wait_seconds=60)
    assert offer["task"]["id"] == task_id


def test_a_request_may_hold_16_mib(server):
    token = server.tokens["ed"]
    session = open_session(server, token)

    def search(size):
        call = message("tools/call", name="list_tasks", arguments={"search": "x" * size})
        return post(server, call, token, session=session)

    assert "invalid_arguments" in search(15 * 2**20).text
    assert search(16 * 2**20).status_code == 413
