import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.server import PATIENCE, wait_for


def create(server, *arguments):
    done = server.run("token", "create", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def close_code(feed):
    with pytest.raises(ConnectionClosed) as closed:
        feed.until(lambda: False)
    return closed.value.rcvd.code


def test_a_token_is_shown_once_stored_hashed_and_its_use_is_noted(served):
    def listed():
        tokens = json.loads(server.run("token", "list", "--json").stdout)["tokens"]
        return next(token for token in tokens if token["name"] == "ci")

    server = served.server
    secret = create(server, "ci", "--user", "builder", "--role", "editor", "--only", served.name)
    assert listed()["last_used_at"] is None
    served.call("create_task", subject="a")
    assert served.post("claim_next", token=secret).json()["task"]["owner"] == "builder"
    wait_for(lambda: listed()["last_used_at"])
    stored = b"".join(path.read_bytes() for path in (server.home / "taskweb").glob("db.*"))
    assert listed()["prefix"].encode() in stored
    assert secret.encode() not in stored


def test_a_token_is_let_in_while_the_database_has_another_writer(shared_server):
    secret = shared_server.add_user("impatient", "viewer")
    with closing(sqlite3.connect(shared_server.home / "taskweb/db.sqlite3", PATIENCE)) as database:
        database.execute("BEGIN IMMEDIATE")
        assert shared_server.get("/api/v1/whoami", token=secret).json() == {"user": "impatient"}


def test_revoking_a_token_closes_its_sockets_sessions_and_waits_and_no_others(served):
    server, secret = served.server, create(served.server, "short-lived")
    cookies = server.get(f"/login?token={secret}", token=None).cookies
    wait = {"wait_seconds": PATIENCE, "stay": True}
    with (
        served.socket(token=secret) as feed,
        served.socket() as other,
        ThreadPoolExecutor() as pool,
    ):
        waiting = pool.submit(served.post, "claim_next", wait, token=secret)
        assert server.run("token", "revoke", "short-lived").returncode == 0
        assert close_code(feed) == 4403
        assert waiting.result().status_code in (401, 403)
        served.call("create_task", subject="a")
        other.until(lambda: other.tasks["1"]["state"] == "ready")
    assert server.get("/api/v1/stores", token=secret).status_code == 401
    assert server.get("/", token=None, cookies=cookies).status_code == 302


@pytest.mark.parametrize(
    "change",
    ["User.objects.filter(pk=user.pk).update(is_active=False)", "user.groups.clear()"],
    ids=["deactivated", "regrouped"],
)
def test_a_user_who_loses_access_has_their_sockets_closed(served, change):
    server, name = served.server, f"user-of-{served.name}"
    secret = server.add_user(name, "viewer", password="a long enough phrase")
    session = server.session(name, "a long enough phrase")
    with served.socket(token=secret) as by_token, served.socket(session=session) as by_cookie:
        server.shell(
            f"from django.contrib.auth.models import User\n"
            f"user = User.objects.get(username={name!r}); {change}"
        )
        assert (close_code(by_token), close_code(by_cookie)) == (4403, 4403)
    assert wait_for(lambda: server.get(f"{served.api}/tasks", token=secret).status_code > 400)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["create", "x", "--user", "nobody"], "There is no user 'nobody'"),
        (["create", "x", "--user", "a/b", "--role", "viewer"], "Enter a valid username"),
        (["create", "x", "--only", "shop"], "describe a new user"),
        (["revoke", "nothing"], "No token has that name"),
    ],
)
def test_a_mistake_gets_a_message(shared_server, arguments, message):
    done = shared_server.run("token", *arguments)
    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
