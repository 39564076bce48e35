"""What is particular to PostgreSQL. The operations' own tests run on it too."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphstore
from graphstore.backends.postgres import Address, schema
from graphstore.backends.postgres.connection import connect
from tests.support import postgres
from tests.support.stores import picture, plan, refused


@pytest.fixture
def kind():
    return "postgresql"


@pytest.fixture
def database():
    server = postgres.shared()
    name = server.new_database()
    return server, name, server.url(name)


def test_one_database_holds_separate_stores(database):
    *_, url = database
    for name in ("shop", "blog"):
        with graphstore.open(graphstore.init(f"{url}?store={name}")) as store:
            assert store.create_task(name).id == "1"
    assert [address.name for address in schema.stores_at(Address.parse(url))] == ["shop", "blog"]
    with graphstore.open(f"{url}?store=shop") as store:
        assert [task.subject for task in store.list_tasks().tasks] == ["shop"]


def test_replicas_can_create_the_schema_at_once(database):
    server, name, url = database
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(graphstore.init, [url] * 6))
    assert server.sql("SELECT name FROM taskweb.stores", name) == [("tasks",)]


def test_opening_creates_nothing(database):
    server, name, url = database
    with refused("task_storage_error", "taskweb init"):
        graphstore.open(url)
    assert server.sql("SELECT 1 FROM pg_namespace WHERE nspname = 'taskweb'", name) == []


def test_a_newer_schema_is_refused(database):
    server, name, url = database
    graphstore.init(url)
    server.sql("INSERT INTO taskweb.version VALUES (99)", name)
    with refused("task_storage_error", "version 99.*Upgrade"):
        graphstore.open(url)


def test_an_older_schema_is_migrated_with_its_tasks(database, monkeypatch):
    server, name, url = database
    with graphstore.open(graphstore.init(url).url) as store:
        store.create_task("kept")
    later = [*schema.MIGRATIONS, "CREATE TABLE taskweb.later (id integer)"]
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    with graphstore.open(url) as store:
        assert store.get_task("1").subject == "kept"
    assert server.sql("SELECT count(*) FROM taskweb.later", name) == [(0,)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://taskweb:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://taskweb@127.0.0.1:{port}/postgres?password=hunter2",
        "postgresql://taskweb:hunter2@127.0.0.1:{port}/postgres?no_such_option=1",
        "postgresql://taskweb:hunter2%zz@127.0.0.1:{port}/postgres",
    ],
)
def test_errors_do_not_show_the_password(url):
    url = url.format(port=postgres.shared().port)
    with pytest.raises(graphstore.TaskError) as caught:
        graphstore.open(url)
    address = Address.parse(url)
    assert "hunter2" not in f"{caught.value.to_wire()} {address} {address!r}"
    assert "hunter2" not in address.without_password


def test_an_address_without_its_password_keeps_the_user_and_the_options():
    address = Address.parse("postgresql://me:a?b@db:1/work?store=shop&sslmode=verify-full")
    assert address.without_password == "postgresql://me@db:1/work?sslmode=verify-full&store=shop"


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://taskweb:hunter2/hunter2@127.0.0.1:1/postgres",
        "postgresql://taskweb:hunter2@hunter2@127.0.0.1:1/postgres",
        "postgresql+psycopg://taskweb:hunter2@127.0.0.1:1/postgres",
        " postgresql://taskweb:hunter2@127.0.0.1:1/postgres",
    ],
)
@pytest.mark.parametrize("use", [graphstore.open, graphstore.init])
def test_a_mistyped_url_is_neither_quoted_nor_made_a_folder(use, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with refused("invalid_arguments", "URL") as caught:
        use(url)
    assert "hunter2" not in caught.value.message
    assert not list(tmp_path.iterdir())


def test_a_password_may_hold_a_question_mark(database):
    server, name, _ = database
    server.sql(f"CREATE ROLE {name} SUPERUSER LOGIN PASSWORD 'why?not'")
    place = f"127.0.0.1:{server.port}/{name}"
    address = graphstore.init(f"postgresql://{name}:why?not@{place}?store=shop")
    with graphstore.open(address.url) as store:
        assert store.location == f"postgresql://{place}?store=shop"


def test_without_the_driver_the_error_is_the_install_command(tmp_path):
    code = f"""
import sys
sys.modules["psycopg"] = None
import graphstore
print(graphstore.open(graphstore.init({str(tmp_path)!r})).create_task("works").subject)
try:
    graphstore.open("postgresql://localhost/tasks")
except graphstore.TaskError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "works",
        "PostgreSQL stores need the extra: pip install 'taskweb[postgres]'",
    ]


def test_text_with_a_nul_is_kept(store, other):
    task = store.create_task("a\0b", "c\0d")
    assert other.get_task(task.id).description == "c\0d"


def test_a_lock_timeout_names_the_holder_and_reads_go_on(store, other, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.2")
    with store.engine.backend.lock("alice", 5):
        with refused("task_lock_timeout", r"held for \d.* by alice"):
            other.create_task("late")
        assert other.list_tasks().total == 0
    assert [fault.code for fault in store.faults()] == ["task_lock_timeout"]
    assert other.create_task("on time").id == "1"


def test_leases_follow_the_databases_clock(store, other, monkeypatch):
    (task,) = plan(store, a="")
    store.claim_task(task, lease_seconds=600)
    hour_ahead = time.time_ns() + 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: hour_ahead)
    monkeypatch.setattr(time, "time", lambda: hour_ahead / 10**9)
    assert other.claim_next().task is None


def test_no_writers_clock_runs_ahead_of_the_databases(store, opener):
    """Or else the next writer's event could be dated before this one's."""
    with connect(Address.parse(opener.location).dsn) as connection:
        for _ in range(200):
            store.engine.refresh()
            ours = store.engine.backend.now()
            (now,) = connection.execute("SELECT extract(epoch FROM clock_timestamp())").fetchone()
            assert ours <= now * 1000


def test_history_is_bounded_and_a_sleeper_catches_up(store, other, opener, monkeypatch):
    monkeypatch.setenv("TASKWEB_HISTORY_MB", "0.02")
    first, second = plan(store, a="", b="")
    assert other.list_tasks().total == 2
    store.delete_task(second)
    for number in range(150):
        store.update_task(first, description=f"{number} " * 50)
    history = store.get_history(limit=1000)
    assert 2 < history.begins < history.position
    assert [e.position for e in history.changes] == list(range(history.begins + 1, 153))
    assert picture(other) == picture(store) == picture(opener())
    assert other.create_task("new").id == "3"


def test_the_shelf_reads_appended_parts_from_any_offset(store):
    blobs = store.engine.backend.blobs
    assert blobs.read("runs/1/log") is None
    blobs.write("runs/1/log", b"ab")
    assert [blobs.append("runs/1/log", part) for part in (b"cde", b"", b"f")] == [5, 5, 6]
    assert [blobs.read("runs/1/log", n) for n in range(8)] == [b"abcdef"[n:] for n in range(8)]
    blobs.write("runs/1/log", b"new")
    blobs.write("runs-not/x", b"")
    assert blobs.read("runs/1/log") == b"new"
    assert (blobs.names("runs"), blobs.names("runs/1")) == (["runs/1"], ["runs/1/log"])
    blobs.delete("runs/1/log")
    assert blobs.names("runs") == []


def test_a_store_outlives_a_crash_of_its_database():
    with postgres.Postgres() as server:
        url = server.new_store()
        with graphstore.open(url) as store, graphstore.open(url) as other, other.follow() as feed:
            store.create_task("before")
            assert feed.next(60).tasks[0].subject == "before"
            server.stop("immediate")
            with refused("task_storage_error", "PostgreSQL") as caught:
                store.create_task("lost")
            assert caught.value.details["errno"] == "ECONNRESET"
            assert "PostgreSQL" in feed.next(60).problems[0].message
            server.start()
            assert store.create_task("after").id == "2"
            update = next(update for update in feed if update.tasks)
            assert ([task.subject for task in update.tasks], update.problems) == (["after"], [])


def test_an_idle_connection_that_was_closed_costs_no_error(store):
    store.create_task("first")
    postgres.shared().sql(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
        " WHERE application_name = 'taskweb'"
    )
    assert store.create_task("second").id == "2"
    assert store.list_tasks().total == 2


def test_many_clients_claim_each_task_once(store, opener):
    store.create_tasks([{"subject": str(number)} for number in range(120)])
    claimed = []

    def work(client):
        while task := client.claim_next().task:
            claimed.append(task.id)
            client.complete_task(task.id)

    threads = [threading.Thread(target=work, args=(opener(f"w{n}"),)) for n in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(claimed, key=int) == [str(number) for number in range(1, 121)]
    assert store.get_summary().counts.completed == 120
