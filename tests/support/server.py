"""Runs the real `taskweb serve` on a free port, in scratch home folders."""

import hashlib
import json
import os
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import requests
from websockets.sync.client import connect

TASKWEB = str(Path(sys.executable).with_name("taskweb"))
PATIENCE = 90
OWNER = object()


def wait_for(condition, timeout=PATIENCE):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


def replica_env(database_url):
    """The settings that make servers replicas of each other."""
    key = hashlib.sha256(database_url.encode()).hexdigest()
    return {"DATABASE_URL": database_url, "TASKWEB_SECRET_KEY": key, "TASKWEB_TOKEN": ""}


@contextmanager
def serve(*stores, home=None, **options):
    with tempfile.TemporaryDirectory(prefix="taskweb-server-") as scratch:
        server = Server(stores, Path(home or scratch), **options)
        try:
            server.start()
            yield server
        finally:
            server.stop()


class Server:
    def __init__(self, stores, home, args=(), env=None, cwd=None, command="serve", program=TASKWEB):
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.cwd = home, cwd or home
        self.program = program
        self.arguments = [command, *map(str, stores), "--no-open", *args]
        self.env = {
            **{name: value for name, value in os.environ.items() if "TASKWEB_" not in name},
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / "claude"),
            "TASKWEB_HOME": str(home / "taskweb"),
            "TASKWEB_TOKEN": secrets.token_hex(16),
            **(env or {}),
        }
        self.claude = Path(self.env["CLAUDE_CONFIG_DIR"])
        self.port, self.process = 0, None

    def start(self):
        with (self.home / "server.log").open("w") as log:
            self.process = subprocess.Popen(
                [self.program, *self.arguments, "--port", str(self.port)],
                env=self.env,
                cwd=self.cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        link = wait_for(self._login_link)
        self.url = re.search(r"http://[^\s/]+", self.output)[0]
        self.port, self.token = int(self.url.rpartition(":")[2]), link[1]
        self.login_url = f"{self.url}/login?token={self.token}"

    def _login_link(self):
        assert self.process.poll() is None, f"the server ended:\n{self.output}"
        return re.search(r"/login\?token=(\S+)(?=\n)", self.output)

    def stop(self, how=signal.SIGTERM):
        """Return the exit status."""
        if self.process is None:
            return None
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def restart(self):
        self.stop()
        self.start()

    @property
    def output(self):
        return (self.home / "server.log").read_text()

    def request(self, method, path, token=OWNER, headers=None, **options):
        headers = {**self._authorization(token), **(headers or {})}
        options = {"timeout": PATIENCE, "allow_redirects": False, **options}
        with _session() as session:
            return session.request(method, self.url + path, headers=headers, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def call(self, store, operation, **arguments):
        response = self.post(f"/api/v1/stores/{store}/ops/{operation}", json=arguments)
        assert response.status_code == 200, response.text
        return response.json()

    def stores(self):
        return {store["name"]: store for store in self.get("/api/v1/stores").json()["stores"]}

    def session(self, username=None, password=None, token=OWNER):
        """A browser's cookies and CSRF token, after a password or a login link."""
        session = _session()
        session.get(f"{self.url}/login")
        if token is not OWNER:
            session.get(f"{self.url}/login", params={"token": token}, allow_redirects=False)
            return session
        if username is None:
            response = session.get(self.login_url, allow_redirects=False)
        else:
            form = {"username": username, "password": password}
            form["csrfmiddlewaretoken"] = csrf_token(session)
            response = session.post(f"{self.url}/login", form, allow_redirects=False)
        assert response.status_code == 302, response.text
        session.headers["X-CSRFToken"] = csrf_token(session)
        return session

    @contextmanager
    def socket(self, store, since=None, token=OWNER, session=None, origin=None, **options):
        url = f"{self.url.replace('http', 'ws', 1)}/ws/v1/stores/{store}"
        headers = self._authorization(token)
        if session is not None:
            headers = {"Cookie": "; ".join(f"{c.name}={c.value}" for c in session.cookies)}
            origin = origin or self.url
        with connect(
            url if since is None else f"{url}?since={since}",
            additional_headers=headers,
            origin=origin,
            open_timeout=PATIENCE,
            close_timeout=1,
            proxy=None,
            **options,
        ) as connection:
            yield FeedCopy(connection, since)

    def run(self, *arguments):
        """Another `taskweb` command, in the server's environment."""
        command = [self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.env, cwd=self.cwd, capture_output=True, text=True)

    def shell(self, code):
        """Run Python with Django set up on the server's database, and return what it prints."""
        command = [sys.executable, "-c", f"import django; django.setup()\n{code}"]
        env = {**self.env, "DJANGO_SETTINGS_MODULE": "taskweb.settings"}
        done = subprocess.run(command, env=env, cwd=self.cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def add_user(self, name, role, stores="", password=None):
        """Return the new user's API token."""
        return self.add_users((name, role, stores, password))[name]

    def add_users(self, *users):
        """Several (name, role, stores, password) at once. Return their tokens by name."""
        code = f"""
from taskweb.accounts.models import Role, Token
from taskweb.accounts.people import add_user
for name, role, stores, password in {users!r}:
    user = add_user(name, Role[role.upper()], stores.split(), password)
    print(name, Token.issue(user, name)[1])
"""
        return dict(line.split() for line in self.shell(code).splitlines())

    def _authorization(self, token):
        token = self.token if token is OWNER else token
        return {"Authorization": f"Bearer {token}"} if token else {}


class FeedCopy:
    """What a page would hold, built from a socket's messages. It fails on a gap."""

    def __init__(self, connection, seq=None):
        self.connection, self.seq = connection, seq
        self.tasks, self.gone, self.messages = {}, {}, []
        self.counts, self.problems, self.whole = None, [], seq is not None

    def until(self, condition=lambda: True, timeout=PATIENCE):
        """Read until the picture is whole and the condition holds. A KeyError means not yet."""
        deadline = time.monotonic() + timeout
        while not (self.whole and _holds(condition)):
            self.receive(deadline - time.monotonic())
        return self

    def receive(self, timeout=PATIENCE):
        message = json.loads(self.connection.recv(max(timeout, 0)))
        self.messages.append(message)
        if message["type"] == "change":
            assert message["seq"] == self.seq + 1, "the feed left a gap"
        else:
            self.whole = message["part"] == message["parts"] - 1
            if message["part"] == 0:
                self.tasks, self.gone = {}, {}
        self._apply(message)
        return message

    def _apply(self, message):
        self.seq = message["seq"]
        for task_id in [*message.get("removed", ()), *(task["id"] for task in message["tasks"])]:
            self.tasks.pop(task_id, None)
            self.gone.pop(task_id, None)
        self.tasks.update((task["id"], task) for task in message["tasks"])
        self.gone.update((task["id"], task) for task in message["gone"])
        self.counts = message.get("counts", self.counts)
        self.problems = message.get("problems", self.problems)


def csrf_token(session):
    return next(cookie.value for cookie in session.cookies if "csrftoken" in cookie.name)


def _session():
    session = requests.Session()
    session.trust_env = False  # No proxy from the environment.
    session.headers["Connection"] = "close"  # A session left open then leaks no socket.
    return session


def _holds(condition):
    try:
        return condition()
    except KeyError:
        return False
