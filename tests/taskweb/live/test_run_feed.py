"""What runners store reaches the sockets that ask for it, against the real server."""

import json
import uuid
from contextlib import ExitStack, contextmanager

import msgspec
import pytest
from websockets.exceptions import ConnectionClosed

import graphstore
from graphstore.records.attempts import HEAD_BYTES
from graphstore.records.conversations import ActivityEntry, join
from tests.support import postgres
from tests.support.attempts import Run, entry, record
from tests.support.server import PATIENCE, serve


class Panel:
    """What a page would hold of the runners, and of the task that it watches."""

    def __init__(self, connection):
        self.connection, self.messages = connection, []
        self.runners = self.attempt = self.tail = None
        self.entries, self.log = [], ""

    def ask(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def until(self, condition):
        while not condition():
            self.messages.append(message := json.loads(self.connection.recv(PATIENCE)))
            if message["type"] == "runners":
                self.runners = message["runners"]
            elif message["type"] == "attempt":
                self.attempt = message["attempt"]
                if message.get("reset"):
                    self.entries, self.log, self.tail = [], "", None
            elif message["type"] == "activity":
                new = msgspec.convert(message["entries"], list[ActivityEntry])
                self.entries = join(self.entries + new)
            elif message["type"] == "log":
                self.log, self.tail = self.log + message["text"], message.get("tail", self.tail)

    def of_type(self, *kinds):
        return [message for message in self.messages if message["type"] in kinds]


@contextmanager
def panel_of(server, name, **options):
    with server.socket(name, **options) as feed:
        yield Panel(feed.until().connection)


@pytest.fixture
def store(served):
    with graphstore.open(served.folder, agent="runner") as opened:
        yield opened


@pytest.fixture
def panel(served):
    with panel_of(served.server, served.name) as opened:
        yield opened


@pytest.fixture(params=["folder", "remote", "postgresql"])
def ends(request, served, monkeypatch):
    """A runner's store, and a page on a server that is another process."""
    server, name, place = served.server, served.name, served.folder
    with ExitStack() as stack:
        if request.param == "remote":
            monkeypatch.setenv("TASKWEB_TOKEN", server.token)
            place = f"{server.url}/s/{name}"
        elif request.param == "postgresql":
            place = postgres.shared().new_store()
            server = stack.enter_context(serve(place))
            [name] = server.stores()
        panel = stack.enter_context(panel_of(server, name))
        yield stack.enter_context(graphstore.open(place, agent="runner")), panel


def test_runners_conversations_and_logs_are_pushed(ends):
    store, panel = ends
    panel.ask("watch_runners")
    panel.until(lambda: panel.runners == [])
    run = Run(store)
    panel.ask("watch_task", task_id=run.id)
    panel.until(lambda: panel.attempt)
    for word in ("one", "two"):
        store.report_runner(record(jobs=[run.job(doing=word)]))
        panel.until(lambda: panel.runners and panel.runners[0]["jobs"][0]["doing"] == word)  # noqa: B023
        run.add(entry("1", text=word))
        panel.until(lambda: panel.entries and panel.entries[0].text.endswith(word))  # noqa: B023
    store.append_log(**run.own, text="printed")
    panel.until(lambda: panel.log == "printed")
    run.spend(cost_usd=0.25)
    panel.until(lambda: panel.attempt.get("cost_usd") == 0.25)
    assert panel.entries == [entry("1", text="onetwo")]
    assert len(panel.of_type("change")) <= 2  # The task was made, and claimed.

    store.finish_run(**run.own, outcome="completed")
    store.report_runner(record(), ended=True)
    panel.until(lambda: panel.attempt["outcome"] == "completed" and panel.runners == [])


def test_a_socket_hears_only_what_it_has_asked_for(store, panel):
    one, other = Run(store), Run(store)
    store.report_runner(record())
    other.add(entry("1", text="other"))
    panel.ask("watch_task", task_id=one.id)
    one.add(entry("1", text="one"))
    panel.until(lambda: panel.entries)
    assert {message["task_id"] for message in panel.of_type("activity")} == {one.id}
    panel.ask("watch_task", task_id=other.id)
    panel.until(lambda: panel.entries == [entry("1", text="other")])
    assert not panel.of_type("runners")


def test_a_new_attempt_replaces_the_last_unless_one_was_chosen(served, store, panel):
    run = Run(store)
    run.add(entry("1", text="first"))
    panel.ask("watch_task", task_id=run.id)
    panel.until(lambda: panel.entries)
    store.finish_run(**run.own, outcome="failed", reason="x" * 900_000)
    run.start(retry=run.id)
    run.add(entry("1", text="second"))
    panel.until(lambda: panel.entries == [entry("1", text="second")])
    panel.ask("watch_task", task_id=run.id, attempt=1)
    panel.until(lambda: panel.entries == [entry("1", text="first")])
    assert (panel.attempt["outcome"], panel.of_type("attempt")[-1]["attempts"]) == ("failed", 2)


def test_the_longest_conversation_and_log_come_in_messages_that_any_client_takes(store, panel):
    run = Run(store)
    for number in range(20):
        run.add(entry(str(number), text="\x01" * 32_000))
    store.append_log(**run.own, text="\x01" * HEAD_BYTES, tail="the end", omitted=5)
    panel.ask("watch_task", task_id=run.id)  # This client hangs up at 1 MiB.
    panel.until(lambda: panel.tail and panel.entries and panel.entries[-1].id == "19")
    assert (len(panel.log), panel.tail) == (HEAD_BYTES, {"text": "the end", "omitted": 5})
    assert any(message["omitted"] for message in panel.of_type("activity"))


def test_a_bad_request_is_answered_and_the_socket_goes_on(store, panel):
    panel.connection.send("{")
    panel.ask("watch_task", task_id="1", attempt=0)
    panel.ask("watch_task", task_id="1")
    panel.until(lambda: len(panel.of_type("error")) == 3)
    codes = [message["error"]["code"] for message in panel.of_type("error")]
    assert codes == ["invalid_arguments", "invalid_arguments", "task_not_found"]
    Run(store)
    panel.until(lambda: panel.attempt)


def test_a_viewer_watches_until_revoked_and_controls_nothing(served, store):
    server, name, run = served.server, f"v{uuid.uuid4().hex}", Run(store)
    token = server.add_user(name, "viewer")
    store.report_runner(record())
    for operation in ("control_runner", "send_message", "report_runner", "append_activity"):
        assert served.post(operation, {}, token=token).status_code == 403
    with panel_of(server, served.name, token=token) as panel:
        panel.ask("watch_runners")
        panel.ask("watch_task", task_id=run.id)
        panel.until(lambda: panel.runners and panel.attempt)
        assert server.run("token", "revoke", name).returncode == 0
        with pytest.raises(ConnectionClosed, match="4403"):
            panel.until(lambda: False)
