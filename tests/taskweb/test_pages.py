import json
import re

import pytest

from taskweb import static_files
from tests.support.folders import tutorial_store
from tests.support.server import serve, wait_for

STYLE_SHEET = f"{static_files.url()}css/tokens.css"


def boot(response):
    assert response.status_code == 200, response.text
    return json.loads(re.search(r'type="application/json">(.*?)</script>', response.text)[1])


@pytest.fixture(scope="module")
def browser(shared_server):
    session = shared_server.session()
    return lambda path: session.get(shared_server.url + path)


def test_the_page_boots_on_the_store_in_its_address(served, browser):
    served.call("create_task", subject="a")
    data = boot(browser(f"/s/{served.name}/tasks/1"))
    assert data["store"] == served.name
    assert (data["can_edit"], data["is_staff"]) == (True, True)
    assert served.name in [store["name"] for store in data["stores"]]


def test_the_page_carries_the_tasks_and_a_socket_goes_on_from_them(served, browser):
    subject = "</script><!--<script> & \u2028"
    served.call("create_task", subject=subject + "a")
    with served.server.socket(served.name) as feed:
        feed.until(lambda: feed.tasks["1"])
    page = browser(f"/s/{served.name}").text
    [snapshot] = map(json.loads, re.findall(r'class="snapshot">([^<]*)</script>', page))
    assert [task["subject"] for task in snapshot["tasks"]] == [subject + "a"]

    served.call("create_task", subject="b")
    with served.server.socket(served.name, since=snapshot["seq"]) as feed:
        assert list(feed.until(lambda: feed.tasks["2"]).tasks) == ["2"]


def test_the_list_of_stores_carries_no_tasks(served, browser):
    served.call("create_task", subject="a")
    response = browser("/?all")
    assert boot(response)["store"] is None
    assert 'class="snapshot"' not in response.text


def test_an_unknown_store_gets_a_page_that_says_so(browser):
    response = browser("/s/<b>nowhere")
    assert response.status_code == 404
    assert "No store named &#x27;&lt;b&gt;nowhere&#x27;" in response.text


@pytest.mark.parametrize("path", ["/", "/login", "/api/v1/stores", STYLE_SHEET, "/x"])
def test_every_response_has_the_security_headers(browser, path):
    headers = browser(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["X-Content-Type-Options"], headers["X-Frame-Options"]) == ("nosniff", "DENY")


def test_the_detail_renders_each_text_as_safe_markdown(served):
    served.call("create_task", subject="a", description="**do** <script>")
    served.call("create_task", subject="b", blocked_by=[1])
    served.call("update_task", task_id=1, note="`noted`")
    served.call("complete_task", task_id=1, claim_first=True, result="*done*")
    detail = served.server.get(f"/s/{served.name}/tasks/1/detail").json()
    assert detail["html"] == {
        "description": "<p><strong>do</strong> &lt;script&gt;</p>\n",
        "result": "<p><em>done</em></p>\n",
        "notes": ["<p><code>noted</code></p>\n"],
    }
    assert (detail["task"]["subject"], detail["explanation"]["downstream"]) == ("a", ["2"])
    assert served.server.get(f"/s/{served.name}/tasks/9/detail").status_code == 404


def test_the_detail_of_a_past_moment(served):
    served.call("create_task", subject="a", description="before")
    at = served.call("get_graph")["position"]
    served.call("delete_task", task_id=1)
    url = f"/s/{served.name}/tasks/1/detail?at="
    assert served.server.get(f"{url}{at}").json()["html"]["description"] == "<p>before</p>\n"
    refused = [served.server.get(f"{url}{bad}").status_code for bad in (at + 1, at + 9, "x")]
    assert refused == [404, 400, 400]


def test_a_damaged_tutorial_store_refuses_operations_but_can_be_viewed(tmp_path):
    first, second = tutorial_store(tmp_path / "course")
    first.write_text("{")
    with serve(tmp_path / "course") as server:
        wait_for(lambda: server.stores()["course"]["counts"]["invalid"] == 1)
        refused = server.get("/api/v1/stores/course/tasks").json()
        assert refused["error"]["code"] == "task_storage_error"
        detail = server.get(f"/s/course/tasks/{second.stem}/detail").json()
        assert detail["task"]["subject"] == "Step 2"
        with server.socket("course") as feed:
            assert feed.until().problems[0]["file"] == first.name
        assert boot(server.session().get(server.url))["store"] == "course"
