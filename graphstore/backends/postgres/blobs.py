"""Named bytes as rows. Each append is a row of its own, so a log is never rewritten."""

from typing import Any, LiteralString

from graphstore.backends.postgres.connection import Database, Rows


class PostgresBlobStore:
    def __init__(self, database: Database, store: int) -> None:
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

    def write(self, name: str, data: bytes) -> None:
        self._rows(
            """
            WITH appended AS (
                DELETE FROM taskweb.shelf WHERE store = %(store)s AND name = %(name)s AND part > 0
            )
            INSERT INTO taskweb.shelf VALUES (%(store)s, %(name)s, 0, %(data)s)
            ON CONFLICT (store, name, part) DO UPDATE SET body = excluded.body
            """,
            name=name,
            data=data,
        )

    def append(self, name: str, data: bytes) -> int:
        [(before,)] = self._rows(
            """
            WITH new AS (
                INSERT INTO taskweb.shelf (store, name, body) VALUES (%(store)s, %(name)s, %(data)s)
            )
            SELECT coalesce(sum(length(body)), 0) FROM taskweb.shelf
            WHERE store = %(store)s AND name = %(name)s
            """,
            name=name,
            data=data,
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
            "DELETE FROM taskweb.shelf WHERE store = %(store)s AND name = %(name)s", name=name
        )

    def _rows(self, query: LiteralString, **values: Any) -> Rows:
        return self._database.rows(query, {"store": self._store, **values})
