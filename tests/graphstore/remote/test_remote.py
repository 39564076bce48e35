"""What is particular to a store behind a server. The operations' own tests run on it too."""

import http.server
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import graphstore
from tests.support.relay import Relay
from tests.support.server import wait_for
from tests.support.stores import ids, plan, refused


@pytest.fixture
def kind():
    return "remote"


@pytest.fixture
def relay(opener):
    with Relay(urlsplit(opener.location).port) as relay:
        yield relay


@pytest.fixture
def distant(relay, opener):
    """A client whose network the test controls."""
    with graphstore.open(relay.url + urlsplit(opener.location).path, agent="carol") as client:
        yield client


def await_a_wait(relay):
    wait_for(lambda: b"wait_seconds" in b"".join(relay.sent))


def test_an_agent_acts_under_the_tokens_user(opener, shared_server):
    store = opener("alice", token=shared_server.add_user("erin", "editor"))
    (task,) = plan(store, a="")
    assert store.claim_task(task).owner == store.agent == "erin/alice"
    assert store.acting_as("erin/alice").complete_task(task).task.state == "completed"


def test_an_agent_with_the_users_own_name_can_end_a_claim_made_on_the_page(opener, shared_server):
    token = shared_server.add_user("frank", "editor")
    store = opener("frank", token=token)
    (task,) = plan(store, a="")
    name = opener.location.rpartition("/")[2]
    shared_server.post(f"/api/v1/stores/{name}/ops/claim_next", token=token)
    assert store.complete_task(task).task.owner == store.agent == "frank"


def test_a_store_that_is_opened_read_only_refuses_writes(opener):
    viewer = opener(read_only=True).acting_as("viewer")
    with refused("task_storage_error", "read-only"):
        viewer.create_task("a")
    assert viewer.list_tasks().total == 0


def test_writes_whose_replies_are_lost_happen_once(distant, relay, store):
    relay.lose_replies = 2
    first = distant.create_task("once")
    distant.create_task("left alone")
    relay.lose_replies = 2
    assert distant.claim_next(lease_seconds=600).task.id == first.id
    relay.lose_replies = 2
    assert distant.complete_task(first.id).task.state == "completed"
    assert relay.lose_replies == 0
    operations = [event.operation for event in store.get_history().changes]
    assert operations == ["create_task", "create_task", "claim_next", "complete_task"]


def test_a_worker_that_is_cut_off_loses_its_lease(distant, relay, store, monkeypatch):
    (task,) = plan(store, a="")
    distant.claim_task(task, lease_seconds=0.5)
    relay.cut()
    monkeypatch.setenv("TASKWEB_RETRY_SECONDS", "0.1")
    with refused("task_storage_error", "may have been made"):
        distant.heartbeat(task)
    assert store.claim_next(wait_seconds=60).task.id == task
    relay.cut_off = False
    with refused("task_lease_expired"):
        distant.heartbeat(task)
    store.complete_task(task, result="the second worker's")
    with refused("task_invalid_state"):
        distant.complete_task(task, result="too late")
    assert store.get_task(task).result == "the second worker's"


def test_a_wait_outlasts_a_broken_connection(distant, relay, store):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(distant.claim_next, wait_seconds=90, stay=True)
        await_a_wait(relay)
        relay.cut()
        relay.cut_off = False
        task = store.create_task("new work")
        assert waiting.result().task.id == task.id


def test_an_outage_is_logged_once_while_a_call_waits_it_out(distant, relay, caplog):
    relay.cut()
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(distant.get_summary)
        wait_for(lambda: caplog.messages)
        relay.cut_off = False
        assert asking.result().counts.total == 0
    (message,) = caplog.messages
    assert message.startswith(f"No answer from {relay.url}")
    assert message.endswith("Trying again.")


def test_closing_ends_a_wait(distant, relay):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(distant.claim_next, wait_seconds=200, stay=True)
        await_a_wait(relay)
        distant.close()
        assert isinstance(waiting.exception(60), graphstore.TaskError)


def test_closing_ends_a_follower(distant):
    with distant.follow() as follower, ThreadPoolExecutor() as pool:
        listening = pool.submit(follower.next, 200)
        distant.close()
        assert listening.result(60) is None


def test_the_token_is_not_in_a_debug_log(store, shared_server, caplog):
    with caplog.at_level(logging.DEBUG), store.follow():
        store.create_task("a")
    assert shared_server.token not in caplog.text


def test_a_follower_misses_nothing_while_it_is_cut_off(distant, relay, store):
    kept, dropped = plan(store, a="", b="")
    with distant.follow() as follower:

        def caught_up():
            follower.next(0.2)
            return follower.snapshot().tasks == store.get_graph().tasks

        wait_for(caught_up)
        relay.cut()
        store.delete_task(dropped)
        store.claim_task(kept)
        assert follower.next(0.1) is None
        relay.cut_off = False
        wait_for(caught_up)
        assert ids(follower.snapshot().tasks) == [kept]


def test_a_wrong_or_missing_token_is_refused_and_not_shown(opener, monkeypatch):
    with refused("unauthenticated") as caught:
        graphstore.open(opener.location, token="not-the-right-token")
    assert "not-the-right-token" not in str(caught.value.to_wire())
    monkeypatch.delenv("TASKWEB_TOKEN")
    with refused("unauthenticated", "TASKWEB_TOKEN"):
        graphstore.open(opener.location)


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1/login?token=secret",
        "http://me:secret@127.0.0.1/s/a",
        "http://h:secret/s/a",
    ],
)
def test_a_malformed_url_is_refused_and_not_quoted(url):
    with refused("invalid_arguments", "/s/NAME") as caught:
        graphstore.open(url, token="t")
    assert "secret" not in caught.value.message


def test_the_token_does_not_follow_a_redirect():
    requests = []

    class Redirect(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            requests.append(self.path)
            body = b'{"user": "owner"}' if self.path.endswith("whoami") else b""
            self.send_response(200 if body else 307)
            self.send_header("Location", f"//localhost:{self.server.server_port}/elsewhere")
            self.send_header("Content-Length", len(body))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Redirect) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with graphstore.open(f"http://127.0.0.1:{server.server_port}/s/a", token="t") as store:
            with refused("task_storage_error", "Redirects are not followed"):
                store.list_tasks()
            with refused("task_storage_error"):
                store.follow()
        server.shutdown()
    assert requests == ["/api/v1/whoami", "/api/v1/stores/a/ops/list_tasks", "/ws/v1/stores/a"]
