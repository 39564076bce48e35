"""Servers that keep their stores and their accounts in PostgreSQL."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

import graphstore
from tests.support import postgres
from tests.support.admin import Admin
from tests.support.server import replica_env, serve, wait_for


@pytest.fixture(scope="module")
def database():
    with postgres.Postgres() as server:
        graphstore.init(f"{server.url()}?store=shop")
        yield server


@pytest.fixture(scope="module")
def replicas(database):
    """Started at the same moment on an empty database, so both try to migrate it."""
    url = database.url()
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        starting = [
            serve(url, env=replica_env(url)),
            serve(env={**replica_env(url), "TASKWEB_STORE": url}),
        ]
        yield list(pool.map(stack.enter_context, starting))


def test_replicas_keep_nothing_of_their_own_and_never_show_the_password(replicas):
    for replica in replicas:
        assert not (replica.home / "taskweb").exists()
        assert replica.stores()["shop"]["exists"]
        page = replica.session().get(f"{replica.url}/s/shop").text
        assert (metrics := replica.get("/metrics")).status_code == 200, replica.output
        assert postgres.PASSWORD not in replica.output + page + metrics.text


def test_the_admins_table_follows_the_store_from_either_replica(replicas):
    one, two = (Admin(replica) for replica in replicas)
    task_id = replicas[0].call("shop", "create_task", subject="Mirrored first")["id"]
    assert one.tasks(q="mirrored") == ["Mirrored first"]
    replicas[1].call("shop", "update_task", task_id=task_id, subject="Mirrored again")
    assert two.tasks(q="mirrored") == ["Mirrored again"]
    replicas[0].call("shop", "delete_task", task_id=task_id)
    assert one.tasks(q="mirrored") == []


def test_a_page_works_with_its_requests_spread_over_both(replicas):
    one, two = replicas
    browser = one.session()
    page = browser.get(f"{two.url}/s/shop").text
    assert "immutable" in one.get(re.search(r'"(/static/[^"]+)"', page)[1]).headers["Cache-Control"]
    with one.socket("shop", session=browser) as feed:
        feed.until()
        made = browser.post(f"{two.url}/api/v1/stores/shop/ops/create_task", json={"subject": "a"})
        feed.until(lambda: feed.tasks[made.json()["id"]]["subject"] == "a")
    with two.socket("shop", since=feed.seq) as moved:
        assert moved.receive()["type"] == "snapshot"


def test_a_token_is_made_and_revoked_for_both(replicas):
    secret = replicas[0].run("token", "create", "ci").stdout.strip()
    assert [r.get("/api/v1/whoami", token=secret).json() for r in replicas] == [
        {"user": "owner"}
    ] * 2
    replicas[1].run("token", "revoke", "ci")
    assert [r.get("/api/v1/whoami", token=secret).status_code for r in replicas] == [401] * 2


def test_a_store_that_is_created_later_is_served(database, replicas):
    graphstore.init(f"{database.url()}?store=later")
    assert replicas[0].call("later", "list_tasks")["total"] == 0
    wait_for(lambda: "later" in replicas[1].stores())


def test_connections_do_not_grow_with_requests(database, replicas):
    def connections():
        return database.sql("SELECT count(*) FROM pg_stat_activity WHERE usename = 'taskweb'")[0][0]

    replica, cookies = replicas[0], replicas[0].session().cookies
    before = connections()
    with ThreadPoolExecutor(16) as pool:
        paths = ["/s/shop", "/api/v1/stores/shop/tasks", "/healthz"] * 16
        answers = pool.map(lambda path: replica.get(path, cookies=cookies).status_code, paths)
        assert set(answers) == {200}
    wait_for(lambda: connections() <= before + 2)


def test_an_outage_is_a_503_and_ends_without_a_restart(database, replicas):
    replica, cookies = replicas[0], replicas[0].session().cookies
    with replica.socket("shop") as feed:
        feed.until()
        database.stop()
        try:
            refused = replica.post("/api/v1/stores/shop/ops/claim_next")
            assert (refused.status_code, refused.json()["error"]["code"]) == (
                503,
                "database_unavailable",
            )
            assert replica.get("/", token=None, cookies=cookies).status_code == 503
            assert replica.post("/mcp/shop", json={}).status_code == 503
            with replica.socket("shop") as late, pytest.raises(ConnectionClosed, match="4503"):
                late.receive()
            health = replica.get("/healthz")
            assert health.status_code == 503
            checks = {"database": False, "stores": False, "threads": True}
            assert health.json() == {"status": "failing", **checks}
        finally:
            database.start()
        wait_for(lambda: all(r.get("/healthz").status_code == 200 for r in replicas))
        made = replicas[1].call("shop", "create_task", subject="after")
        feed.until(lambda: feed.tasks[made["id"]] and not feed.problems)


def test_a_store_that_is_away_is_a_503_with_accounts_in_sqlite(database):
    with serve(f"{database.url()}?store=shop") as server:
        assert list(server.stores()) == ["shop"]
        database.stop()
        try:
            refused = server.get("/api/v1/stores/shop/tasks")
        finally:
            database.start()
        assert (refused.status_code, refused.json()["error"]["errno"]) == (503, "ECONNRESET")
        assert wait_for(lambda: server.get("/api/v1/stores/shop/tasks").ok)
