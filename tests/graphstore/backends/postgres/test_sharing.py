"""The stores of one process share a few connections."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psycopg
import pytest

import graphstore
from graphstore.backends.postgres import connection
from tests.support import postgres
from tests.support.server import serve, wait_for
from tests.support.stores import refused

OURS = "FROM pg_stat_activity WHERE datname = '{}' AND backend_type = 'client backend'"


class Stores(ExitStack):
    """Stores in a database of their own."""

    def __init__(self):
        super().__init__()
        self.server = postgres.shared()
        self.name = self.server.new_database()
        self.url = self.server.url(self.name)

    def create(self, count):
        graphstore.init(f"{self.url}?store=s1")
        self.server.sql(
            f"""
            INSERT INTO taskweb.stores (name) SELECT 's' || generate_series(2, {count});
            INSERT INTO taskweb.checkpoints
            SELECT id, position, body FROM taskweb.stores, taskweb.checkpoints WHERE id != store
            """,
            self.name,
        )

    def open(self, count):
        self.create(count)
        urls = (f"{self.url}?store=s{number + 1}" for number in range(count))
        return [self.enter_context(graphstore.open(url)) for url in urls]

    def connections(self):
        return self.server.sql(f"SELECT count(*) {OURS.format(self.name)}")[0][0]

    def end_connections(self):
        self.server.sql(f"SELECT pg_terminate_backend(pid, 10000) {OURS.format(self.name)}")


@pytest.fixture
def stores():
    with Stores() as made:
        yield made


def test_two_hundred_served_stores_keep_few_connections(stores):
    stores.create(200)
    with serve(stores.url) as server, ThreadPoolExecutor(32) as pool:
        names = [f"s{number + 1}" for number in range(200)]
        list(pool.map(lambda name: server.call(name, "create_task", subject=name), names))
        assert server.get("/healthz").status_code == 200
        wait_for(lambda: stores.connections() <= 17)
        with server.socket("s200") as page, graphstore.open(f"{stores.url}?store=s200") as direct:
            page.until()
            direct.create_task("from another process")
            page.until(lambda: len(page.tasks) == 2)


def test_each_store_hears_its_own_changes_after_every_connection_ends(stores):
    opened = stores.open(3)
    feeds = [stores.enter_context(store.follow()) for store in opened]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda store: store.create_task("before"), opened))
    stores.end_connections()
    opened[0].close()
    for number in (1, 2):
        assert opened[number].create_task("after").id == "2"
        with graphstore.open(f"{stores.url}?store=s{number + 1}") as other:
            other.create_task(f"in {number}")
        heard = (task.subject for update in feeds[number] for task in update.tasks)
        assert next(subject for subject in heard if subject.startswith("in")) == f"in {number}"


def test_closing_the_last_store_closes_every_connection(stores):
    for store in stores.open(3):
        stores.enter_context(store.follow())
        store.create_task("one")
    stores.close()
    wait_for(lambda: stores.connections() == 0)


def test_a_refused_write_leaves_no_lock_on_its_connection(stores):
    first, second = stores.open(2)
    with refused("task_not_found"):
        first.complete_task("1")
    second.create_task("on the same connection")
    assert first.engine.backend.lock_holder() is None


def test_reads_go_on_while_every_connection_for_writes_is_held(stores, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.2")
    *held, free = stores.open(connection.LOCK_CONNECTIONS + 1)
    with ExitStack() as locks:
        for store in held:
            locks.enter_context(store.engine.backend.lock("alice", 30))
        assert free.list_tasks().total == 0
        with refused("task_lock_timeout"):
            free.create_task("late")
    assert free.create_task("on time").id == "1"


def count_connections(stores, counts):
    with graphstore.open(f"{stores.url}?store=s1"):
        counts.put(stores.connections())


def test_a_forked_child_makes_its_own_connections(stores):
    (store,) = stores.open(1)
    wait_for(lambda: stores.connections() == 1)
    forking = multiprocessing.get_context("fork")
    counts = forking.SimpleQueue()
    child = forking.Process(target=count_connections, args=(stores, counts))
    child.start()
    child.join()
    assert child.exitcode == 0
    assert counts.get() == 2
    assert store.create_task("the parent's still work").id == "1"


def test_the_server_is_not_healthy_while_the_database_is_full():
    with postgres.Postgres(max_connections=12) as database, serve(database.new_store()) as server:
        assert server.get("/healthz").status_code == 200
        with ExitStack() as others:

            def fails_once_full():
                with suppress(psycopg.OperationalError):
                    while True:
                        others.enter_context(psycopg.connect(database.url()))
                return server.get("/healthz").status_code == 503

            wait_for(fails_once_full)
        wait_for(lambda: server.get("/healthz").status_code == 200)
