"""Databases and roles as someone else has set them up."""

import subprocess
import uuid

import pytest

import graphstore
from tests.support import postgres
from tests.support.server import TASKWEB, Server, replica_env, serve

TEXT = "Überweisung 支払い 🚀"


def database_in(encoding):
    name = f"test_{uuid.uuid4().hex}"
    postgres.shared().sql(
        f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0"
    )
    return postgres.shared().url(name)


def role_with_only_a_schema():
    server, role = postgres.shared(), f"role_{uuid.uuid4().hex}"
    database = server.new_database()
    server.sql(f"CREATE ROLE {role} LOGIN PASSWORD '{postgres.PASSWORD}'")
    server.sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC", database)
    server.sql(f"CREATE SCHEMA taskweb AUTHORIZATION {role}", database)
    return server.url(database).replace("//taskweb:", f"//{role}:")


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_store_holds_any_text_in_any_encoding(encoding):
    url = graphstore.init(database_in(encoding)).url
    with graphstore.open(url, agent=TEXT) as store, graphstore.open(url) as other:
        store.create_task(TEXT)
        run = store.start_run(60)
        store.append_log(1, run.attempt, run.task.claim, text=TEXT)
        store.snapshot()
        task = other.get_task(1)
        assert task.subject == task.owner == other.read_log(1).text == TEXT
        assert len(other.list_snapshots().snapshots) == len(other.get_history(1, limit=1).changes)


@pytest.mark.parametrize(
    "database", [role_with_only_a_schema, lambda: database_in("SQL_ASCII")], ids=["role", "ascii"]
)
def test_one_database_serves_the_tasks_and_the_accounts(database):
    url = database()
    graphstore.init(url)
    with serve(url, env=replica_env(url)) as server:
        server.call("tasks", "create_task", subject=TEXT)
        server.restart()
        found = server.session().get(f"{server.url}/admin/tasks/task/", params={"q": "支払い"})
        assert TEXT in found.text


def test_accounts_refuse_an_encoding_that_cannot_hold_every_subject(tmp_path):
    env = Server([], tmp_path, env=replica_env(database_in("LATIN1"))).env
    done = subprocess.run([TASKWEB, "token", "list"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "LATIN1 database" in done.stderr
    assert "createdb --encoding UTF8" in done.stderr
