import http.client
import json

import pytest

from tests.support.folders import write_task


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_the_plan_claim_complete_loop(served):
    plan = [{"key": "a", "subject": "first"}, {"subject": "second", "blocked_by": ["a"]}]
    served.call("create_tasks", tasks=plan)
    assert refusal(served.post("claim_task", {"task_id": 2})) == (409, "task_blocked")
    assert served.call("claim_next")["task"]["id"] == "1"
    other = served.post("complete_task", {"task_id": 1}, headers={"Taskweb-Agent": "other"})
    assert refusal(other) == (409, "task_owner_mismatch")
    assert [task["id"] for task in served.call("complete_task", task_id=1)["unblocked"]] == ["2"]


@pytest.mark.parametrize(
    ("operation", "arguments", "expected"),
    [
        ("get_task", {"task_id": 9}, (404, "task_not_found")),
        ("get_task", {"task_id": "../secret"}, (400, "invalid_arguments")),
        ("create_task", {"subject": "x" * 1001}, (400, "invalid_arguments")),
        ("create_task", {"subject": "x", "owner": "me"}, (400, "invalid_arguments")),
        (
            "create_task",
            {"subject": "x", "description": "語" * 400_000},
            (400, "invalid_arguments"),
        ),
        ("claim_next", {"wait_seconds": "long"}, (400, "invalid_arguments")),
        ("complete_task", {"task_id": 1}, (409, "task_invalid_state")),
        ("update_task", {"task_id": 1, "add_blocked_by": [1]}, (409, "task_graph_error")),
        ("update_task", {"task_id": 1, "subject": "y", "version": 7}, (409, "task_conflict")),
        ("format_disk", {}, (404, "operation_not_found")),
    ],
)
def test_each_refusal_has_a_fitting_status(served, operation, arguments, expected):
    served.call("create_task", subject="a")
    assert refusal(served.post(operation, arguments)) == expected


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"null", b'{"subject": "\xff"}', b'{"subject": "\\ud800"}', b'{"a":' * 100_000],
    ids=["cut", "array", "null", "not-utf-8", "half-a-character", "deep"],
)
def test_a_body_that_is_not_a_json_object_is_explained(served, body):
    response = served.server.post(f"{served.api}/ops/create_task", data=body)
    assert refusal(response) == (400, "invalid_arguments")


def test_an_operation_without_arguments_needs_no_body(served):
    assert served.post("get_summary").json()["layout"] == "taskweb"


def test_a_wrong_method_or_path_gets_json_too(served):
    response = served.server.get(f"{served.api}/ops/create_task")
    assert (*refusal(response), response.headers["Allow"]) == (405, "method_not_allowed", "POST")
    assert refusal(served.server.get(f"{served.api}/nothing")) == (404, "not_found")
    assert refusal(served.server.get("/api/v1/stores/nowhere/tasks")) == (404, "store_not_found")


def test_paging_reaches_every_task_once_and_gives_the_true_total(served):
    served.call("create_tasks", tasks=[{"subject": "t", "labels": [str(n % 2)]} for n in range(25)])
    seen, cursor = [], None
    for _ in range(3):
        filters = {"limit": 5, "label": "0", "cursor": cursor}
        page = served.server.get(f"{served.api}/tasks", params=filters).json()
        seen, cursor = seen + [task["id"] for task in page["tasks"]], page["next_cursor"]
        assert page["total"] == 13
    assert (seen, cursor) == ([str(number) for number in range(1, 26, 2)], None)


@pytest.mark.parametrize("query", ["limit=0", "stat=ready", "state=ready&state=held"])
def test_a_filter_that_would_be_ignored_is_refused(served, query):
    assert refusal(served.server.get(f"{served.api}/tasks?{query}")) == (400, "invalid_arguments")


def test_a_task_is_read_in_full_and_current(served):
    write_task(served.folder, 1, description="d" * 5000)
    assert served.server.get(f"{served.api}/tasks/1").json()["description"] == "d" * 5000
    write_task(served.folder, 1, description="e" * 5000)
    assert served.server.get(f"{served.api}/tasks/1").json()["description"] == "e" * 5000


def test_an_agent_is_named_under_its_user(served):
    served.call("create_tasks", tasks=[{"subject": "a"}] * 3)
    user = served.call("claim_next")["task"]["owner"]
    assert served.server.get("/api/v1/whoami").json() == {"user": user}
    for agent in ("zoë", "someone-else"):
        claimed = served.post("claim_next", headers={"Taskweb-Agent": agent.encode()}).json()
        assert claimed["task"]["owner"] == f"{user}/{agent}"


@pytest.mark.parametrize("agent", ["x" * 65, "red\x1b[31m"])
def test_an_agent_name_is_short_and_printable(served, agent):
    assert served.post("claim_next", headers={"Taskweb-Agent": agent}).status_code == 400


def test_a_write_sent_again_with_its_key_does_nothing_twice(served):
    key = {"Idempotency-Key": "once"}
    first, again = (served.post("create_task", {"subject": "a"}, headers=key) for _ in range(2))
    assert first.json() == again.json()
    assert served.call("list_tasks")["total"] == 1
    assert refusal(served.post("create_task", {"subject": "b"}, headers=key)) == (
        409,
        "task_conflict",
    )


def test_a_key_belongs_to_its_caller(served):
    served.call("create_tasks", tasks=[{"subject": "a"}] * 2)
    headers = [{"Idempotency-Key": "k", "Taskweb-Agent": name} for name in ("one", "two", "one")]
    claimed = [served.post("claim_next", headers=h).json()["task"]["id"] for h in headers]
    assert claimed == ["1", "2", "1"]


def test_a_request_over_the_limit_is_refused_before_its_body_is_sent(served):
    connection = http.client.HTTPConnection("127.0.0.1", served.server.port, timeout=60)
    connection.request("POST", f"{served.api}/ops/create_task", headers={"Content-Length": 2**40})
    with connection.getresponse() as response:
        assert (response.status, json.load(response)["error"]["code"]) == (413, "request_too_large")
    connection.close()


@pytest.mark.parametrize("chunked", [False, True])
def test_the_limit_is_sixteen_mebibytes(served, chunked):
    def send(size):
        body = b'{"subject": "a"}'.ljust(size)
        data = iter([body]) if chunked else body
        return served.server.post(f"{served.api}/ops/create_task", data=data).status_code

    assert (send(16 * 2**20 + 1), send(16 * 2**20)) == (413, 200)
    assert served.call("list_tasks")["total"] == 1


def test_health_reports_lock_waits_and_concurrency(served):
    def health():
        return served.server.get(f"{served.api}/health").json()

    assert health()["lock_wait"]["count"] == 0
    with served.socket() as feed:
        served.call("create_tasks", tasks=[{"subject": "a"}] * 2)
        served.call("claim_next"), served.call("claim_next")
        served.call("complete_task", task_id=1)
        feed.until(lambda: feed.counts["completed"] == 1)
    now = health()
    assert (now["lock_wait"]["count"], now["concurrency"], now["peak_concurrency"]) == (4, 1, 2)
    assert now["write_seconds"] > 0
    assert now["lock_holder"] is None


def test_no_page_is_reached_under_the_api(shared_server):
    headers = {"Daphne-Root-Path": "/api/v1/stores"}
    assert shared_server.get("/api/v1/stores/admin/", headers=headers).status_code == 404
