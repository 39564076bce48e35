"""The tables, their version, and the stores that they hold.

A store is its newest checkpoint plus the entries after it, as in a folder's journal.
Bodies are JSON in `bytea`, because `jsonb` refuses text that a task may hold.
"""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import LiteralString

import msgspec

from graphstore.backends.postgres import Address
from graphstore.backends.postgres.connection import (
    Connection,
    Database,
    Rows,
    connect,
    database_errors,
    fetch,
)
from graphstore.errors import TaskError
from graphstore.history import HEARTBEAT, Checkpoint, JournalState, lines

LOCKS = 0x7461736B  # our class of advisory locks: 0 guards the schema, the rest are stores' ids

# The schema's version is the number of these that have been applied.
MIGRATIONS: list[LiteralString] = [
    """
    CREATE TABLE taskweb.stores (
        id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        name text NOT NULL UNIQUE
    );
    CREATE TABLE taskweb.checkpoints (
        store integer REFERENCES taskweb.stores ON DELETE CASCADE,
        position bigint,
        body bytea NOT NULL,
        PRIMARY KEY (store, position)
    );
    CREATE TABLE taskweb.entries (
        store integer REFERENCES taskweb.stores ON DELETE CASCADE,
        position bigint,
        body bytea NOT NULL,
        PRIMARY KEY (store, position)
    );
    CREATE TABLE taskweb.shelf (
        store integer REFERENCES taskweb.stores ON DELETE CASCADE,
        name text COLLATE "C",
        part bigserial,
        body bytea NOT NULL,
        PRIMARY KEY (store, name, part)
    );
    """,
    # The new name stops a running process of format 1, which checked the version only on opening.
    """
    ALTER TABLE taskweb.entries RENAME body TO entry;
    ALTER TABLE taskweb.entries ADD heartbeat boolean NOT NULL DEFAULT false;
    ALTER TABLE taskweb.checkpoints ADD provisional boolean NOT NULL DEFAULT false;
    """,
]


def create_store(address: Address) -> None:
    """Create the store if it is new, and the schema too."""
    with database_errors(), connect(address.dsn) as connection:
        _migrate(connection)
        connection.execute(
            """
            WITH new AS (
                INSERT INTO taskweb.stores (name) VALUES (%(name)s)
                ON CONFLICT DO NOTHING RETURNING id
            )
            INSERT INTO taskweb.checkpoints SELECT id, 0, %(empty)s FROM new
            """,
            {"name": address.name, "empty": msgspec.json.encode(Checkpoint())},
        )


def store_ids(database: Database) -> dict[str, int]:
    version = _version(database.rows)
    if version == 0:
        return {}
    if version != len(MIGRATIONS):
        advice = "To upgrade the tables, run `taskweb init` as the role that owns them."
        with database_errors(advice), connect(database.dsn) as connection:
            _migrate(connection)
    return dict(database.rows("SELECT name, id FROM taskweb.stores ORDER BY id"))


def _version(rows: Callable[[LiteralString], Rows]) -> int:
    [(exists,)] = rows(
        "SELECT count(*) FROM pg_tables WHERE schemaname = 'taskweb' AND tablename = 'version'"
    )
    [(latest,)] = rows("SELECT max(number) FROM taskweb.version") if exists else [(0,)]
    version: int = latest or 0
    if version > len(MIGRATIONS):
        message = (
            f"The database has schema version {version}, and this release reads up to "
            f"{len(MIGRATIONS)}. Upgrade Taskweb."
        )
        raise TaskError("task_storage_error", message)
    return version


def _migrate(connection: Connection) -> None:
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s, 0)", [LOCKS])
        version = _version(partial(fetch, connection))
        if version == 0:
            # Even with IF NOT EXISTS, this takes a right that the schema's owner may lack.
            if fetch(connection, "SELECT to_regnamespace('taskweb') IS NULL")[0][0]:
                connection.execute("CREATE SCHEMA taskweb")
            connection.execute("CREATE TABLE taskweb.version (number integer PRIMARY KEY)")
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            connection.execute(migration)
            connection.execute("INSERT INTO taskweb.version VALUES (%s)", [number])
        if version == 1:
            _upgrade_rows(connection)


def _upgrade_rows(connection: Connection) -> None:
    """Encrypt the claim tokens in the stored replies, and mark the heartbeats."""
    with connection.cursor("entries", binary=True) as rows:
        rows.execute(
            """
            SELECT store, position, entry FROM taskweb.entries
            WHERE position('"heartbeat"' IN entry) > 0 OR position('"answer":' IN entry) > 0
            """
        )
        for store, position, body in rows:
            entry = lines.decode(body)
            if (heartbeat := entry.operation == HEARTBEAT) or entry.reply:
                connection.execute(
                    """
                    UPDATE taskweb.entries SET entry = %s, heartbeat = %s
                    WHERE store = %s AND position = %s
                    """,
                    [msgspec.json.encode(entry.upgraded()), heartbeat, store, position],
                )
    with connection.cursor("checkpoints", binary=True) as rows:
        rows.itersize = 1
        rows.execute("SELECT store, position, body FROM taskweb.checkpoints")
        for store, position, body in rows:
            if (checkpoint := msgspec.json.decode(body, type=Checkpoint)).replies:
                connection.execute(
                    "UPDATE taskweb.checkpoints SET body = %s WHERE store = %s AND position = %s",
                    [msgspec.json.encode(JournalState(checkpoint).checkpoint()), store, position],
                )


def stores_at(address: Address) -> list[Address]:
    """The store that an address names or, if it names none, every store in its database."""
    with closing(Database(address.dsn)) as database:
        names = [name for name in store_ids(database) if address.store in (None, name)]
    if not names:
        raise no_such_store(str(address))
    return [address._replace(store=name) for name in names]


def no_such_store(location: str) -> TaskError:
    message = f"There is no store {location}. Create it: `taskweb init --store URL`."
    return TaskError("task_storage_error", message, errno="ENOENT")
