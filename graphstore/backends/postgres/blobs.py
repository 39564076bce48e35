"""Named bytes as rows. An append changes only the last row, so a log is never rewritten."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any, LiteralString

from graphstore.backends import BlobListener
from graphstore.backends.postgres import listener
from graphstore.backends.postgres.connection import Database, Rows
from graphstore.disk import Parts

# Reading and appending both add up the lengths of a blob's rows, so small pieces share a row.
ROW_BYTES = 4_096

_REPLACE = """
    WITH appended AS (
        DELETE FROM taskweb.shelf WHERE store = %(store)s AND name = %(name)s AND part > 0
    ), whole AS (
        INSERT INTO taskweb.shelf VALUES (%(store)s, %(name)s, 0, %(data)s)
        ON CONFLICT (store, name, part) DO UPDATE SET body = excluded.body
    )
"""
_NOTIFY = "pg_notify(%(channel)s, %(name)s)"
# Commits that notify go one at a time, so one that waited for the disk would delay tasks' writes.
# It reaches the disk within a second, or with the next commit that does wait.
_NO_FLUSH = "set_config('synchronous_commit', 'off', true)"


class PostgresBlobStore:
    def __init__(self, dsn: str, database: Database, store: int) -> None:
        self._dsn = dsn
        self._database = database
        self._store = store

    def read(self, name: str, offset: int = 0) -> bytes | None:
        [(parts, data)] = self._rows(
            """
            SELECT count(*), string_agg(
                substring(body FROM greatest(%(offset)s - start, 0)::integer + 1), '' ORDER BY part
            ) FILTER (WHERE start + length(body) > %(offset)s)
            FROM (
                SELECT part, body, sum(length(body)) OVER (ORDER BY part) - length(body) AS start
                FROM taskweb.shelf WHERE store = %(store)s AND name = %(name)s
            ) AS parts
            """,
            name=name,
            offset=offset,
        )
        return bytes(data or b"") if parts else None

    def write(self, name: str, data: bytes | Parts) -> None:
        whole = b"".join(data()) if callable(data) else data
        self._rows(f"{_REPLACE} SELECT {_NOTIFY}", name=name, data=whole)

    def publish(self, name: str, data: bytes) -> None:
        self._rows(f"{_REPLACE} SELECT {_NOTIFY}, {_NO_FLUSH}", name=name, data=data)

    def append(self, name: str, data: bytes) -> int:
        [(before, _, _)] = self._rows(
            f"""
            WITH blob AS (
                SELECT max(part) AS last, coalesce(sum(length(body)), 0) AS size
                FROM taskweb.shelf WHERE store = %(store)s AND name = %(name)s
            ), grown AS (
                UPDATE taskweb.shelf SET body = body || %(data)s FROM blob
                WHERE store = %(store)s AND name = %(name)s AND part = last
                    AND length(body) < %(row_bytes)s
                RETURNING part
            ), new AS (
                INSERT INTO taskweb.shelf (store, name, body)
                SELECT %(store)s, %(name)s, %(data)s WHERE NOT EXISTS (SELECT FROM grown)
            )
            SELECT size, {_NOTIFY}, {_NO_FLUSH} FROM blob
            """,
            name=name,
            data=data,
            row_bytes=ROW_BYTES,
        )
        return int(before) + len(data)

    def names(self, folder: str) -> list[str]:
        # "0" is the character after "/", so this range is everything under the folder.
        rows = self._rows(
            """
            SELECT DISTINCT name FROM taskweb.shelf
            WHERE store = %(store)s AND name > %(low)s AND name < %(high)s
            """,
            low=f"{folder}/",
            high=f"{folder}0",
        )
        return sorted({"/".join(name.split("/")[: folder.count("/") + 2]) for (name,) in rows})

    def delete(self, name: str) -> None:
        self._rows(
            f"""
            WITH gone AS (DELETE FROM taskweb.shelf WHERE store = %(store)s AND name = %(name)s)
            SELECT {_NOTIFY}
            """,
            name=name,
        )

    def watch(self, folders: Collection[str], notify: BlobListener) -> AbstractContextManager[None]:
        def relay(names: Collection[str] | None) -> None:
            wanted = names and [name for name in names if name.rpartition("/")[0] in folders]
            if wanted or names is None:
                notify(wanted)

        return listener.listen(self._dsn, listener.blob_channel(self._store), relay)

    def _rows(self, query: LiteralString, **values: Any) -> Rows:
        channel = listener.blob_channel(self._store)
        return self._database.rows(query, {"store": self._store, "channel": channel, **values})
