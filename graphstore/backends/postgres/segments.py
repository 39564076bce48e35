"""History as rows: each checkpoint starts a segment."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import msgspec

from graphstore.backends.postgres.link import Connection, Link
from graphstore.errors import TaskError
from graphstore.history import Checkpoint, Entry, SegmentExport, lines, retention

PAGE = 500
END = 2**62


class RowSegment:
    def __init__(self, link: Link, store: int, start: int, end: int) -> None:
        self._link = link
        self._where = {"store": store, "start": start}
        self._end = end
        self.start = start

    def checkpoint(self) -> Checkpoint:
        for (body,) in self._link.rows(
            "SELECT body FROM taskweb.checkpoints WHERE store = %(store)s AND position = %(start)s",
            self._where,
        ):
            return msgspec.json.decode(body, type=Checkpoint)
        message = f"History from position {self.start} has been dropped. Choose a later position."
        raise TaskError("invalid_arguments", message)

    def backwards(self, mentioning: str | None = None) -> Iterator[Entry]:
        needle = lines.mention(mentioning)
        last = self._end
        while rows := self._link.rows(
            """
            SELECT position, body FROM taskweb.entries
            WHERE store = %(store)s AND position > %(start)s AND position <= %(last)s
                AND position(%(needle)s IN body) > 0
            ORDER BY position DESC LIMIT %(page)s
            """,
            {**self._where, "last": last, "needle": needle, "page": PAGE},
        ):
            yield from (lines.decode(body, mentioning) for _, body in rows)
            last = rows[-1][0] - 1


def segments(link: Link, store: int) -> list[RowSegment]:
    rows = link.rows(
        "SELECT position FROM taskweb.checkpoints WHERE store = %(store)s ORDER BY position",
        {"store": store},
    )
    starts = [position for (position,) in rows]
    return [RowSegment(link, store, start, end) for start, end in pairwise([*starts, END])]


def start_segment(link: Link, store: int, checkpoint: Checkpoint) -> int:
    """Keep a checkpoint, drop the history that has outgrown its bound, and return the size."""
    body = msgspec.json.encode(checkpoint)
    link.rows(
        """
        INSERT INTO taskweb.checkpoints VALUES (%(store)s, %(position)s, %(body)s)
        ON CONFLICT DO NOTHING
        """,
        {"store": store, "position": checkpoint.position, "body": body},
    )
    sealed = link.rows(
        """
        SELECT start, size + (
            SELECT coalesce(sum(length(body)), 0) FROM taskweb.entries
            WHERE store = %(store)s AND position > start AND position <= following
        ) FROM (
            SELECT position AS start, length(body) AS size,
                lead(position) OVER (ORDER BY position) AS following
            FROM taskweb.checkpoints WHERE store = %(store)s
        ) AS segments WHERE following IS NOT NULL ORDER BY start DESC
        """,
        {"store": store},
    )
    if (kept := retention.kept([size for _, size in sealed])) < len(sealed):
        _drop_before(link, store, sealed[kept - 1][0])
    return len(body)


def rewrite(connection: Connection, store: int, chapters: Iterable[SegmentExport]) -> None:
    connection.execute("DELETE FROM taskweb.checkpoints WHERE store = %s", [store])
    connection.execute("DELETE FROM taskweb.entries WHERE store = %s", [store])
    for chapter in chapters:
        row = store, chapter.checkpoint.position, msgspec.json.encode(chapter.checkpoint)
        connection.execute("INSERT INTO taskweb.checkpoints VALUES (%s, %s, %s)", row)
        with connection.cursor().copy("COPY taskweb.entries FROM STDIN") as rows:
            for event in chapter.events:
                rows.write_row((store, event.position, msgspec.json.encode(event)))


def _drop_before(link: Link, store: int, position: int) -> None:
    link.rows(
        """
        WITH checkpoints AS (
            DELETE FROM taskweb.checkpoints WHERE store = %(store)s AND position < %(position)s
        )
        DELETE FROM taskweb.entries WHERE store = %(store)s AND position <= %(position)s
        """,
        {"store": store, "position": position},
    )
