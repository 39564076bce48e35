"""Receivers on loopback that accept, fail or hang, and targets that point at them."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.server import wait_for

TARGETS = "/admin/notifications/target/"
LOG = "/admin/notifications/delivery/"
SECRET = "hunter2secret"  # Each receiver's URLs hold it.
QUICK = {"TASKWEB_NOTIFY_QUIET": "0.15"}


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    answer: object

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Its `answer` is a status, "hang" or "trickle"."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.received, self.closing = answer, [], threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/{SECRET}"

    def url_for(self, kind):
        return self.url if kind == "webhook" else f"json://{self.host}/{SECRET}"

    @property
    def accepted(self):
        return [one for one in self.received if one.answer == 200]

    @property
    def text(self):
        """Every accepted message, of either kind."""
        return "\n".join(one.body.decode() for one in self.accepted)

    @property
    def notices(self):
        return [notice for one in self.accepted for notice in one.json["notices"]]

    def hears(self, words):
        wait_for(lambda: words in self.text)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, answer = self.server, self.server.answer
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.received.append(Received(self.path, self.headers, body, answer))
        with suppress(OSError):
            if answer == "hang":
                server.closing.wait()
            elif answer == "trickle":
                while not server.closing.wait(0.05):
                    self.wfile.write(b"H")
            else:
                self.send_response(answer)
                self.send_header("Location", f"http://{server.host}/redirected")
                self.send_header("Content-Length", "2")
                self.end_headers()
                self.wfile.write(b"{}")

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def receiver(answer=200):
    with Receiver(answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def add_target(admin, name, url, **fields):
    """Return the page that follows the form."""
    kind = "webhook" if url.startswith("http") else "apprise"
    return admin.get(f"{TARGETS}add/").submit(name=name, new_url=url, **{"kind": kind} | fields)


def target_page(admin, name):
    path = re.search(rf'href="({TARGETS}\d+/change/)">{name}<', admin.get(TARGETS).html)[1]
    return admin.get(path)


def press_test(admin, name):
    return admin.post(target_page(admin, name).url.replace("/change/", "/test/"))


def fail(store, subject):
    task = store.create_task(subject)
    store.claim_task(task.id)
    store.fail_task(task.id, "It broke.")
    return task.id
