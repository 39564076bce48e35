"""History as rows: each checkpoint starts a segment."""

from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from graphstore.backends.postgres.connection import Connection, Database
from graphstore.errors import TaskError
from graphstore.history import HEARTBEAT, Checkpoint, Entry, SegmentExport, lines, retention
from graphstore.history.batched_json import BatchedJson
from graphstore.history.reader import HistoryReader

PAGE = 500
END = 2**62


class RowSegment:
    def __init__(self, database: Database, store: int, start: int, end: int) -> None:
        self._database = database
        self._where = {"store": store, "start": start}
        self._end = end
        self.start = start

    def checkpoint(self, in_full: Container[str] | None = None) -> Checkpoint:
        for (body,) in self._database.rows(
            """
            SELECT body FROM taskweb.checkpoints WHERE store = %(store)s AND position <= %(start)s
            ORDER BY position DESC LIMIT 1
            """,
            self._where,
        ):
            checkpoint = lines.decode_checkpoint(body, in_full)
            if checkpoint.position == self.start:
                return checkpoint
            # Ours was provisional, and has been dropped since the segments were listed.
            earlier = RowSegment(
                self._database, self._where["store"], checkpoint.position, self.start
            )
            state = HistoryReader([earlier], self.start).state_at(self.start)
            return replace(state.checkpoint(), position=self.start)
        message = f"History from position {self.start} has been dropped. Choose a later position."
        raise TaskError("invalid_arguments", message)

    def backwards(
        self, mentioning: str | None = None, in_full: Container[str] | None = None
    ) -> Iterator[Entry]:
        needle = lines.mention(mentioning)
        last = self._end
        while rows := self._database.rows(
            """
            SELECT position, entry FROM taskweb.entries
            WHERE store = %(store)s AND position > %(start)s AND position <= %(last)s
                AND position(%(needle)s IN entry) > 0
            ORDER BY position DESC LIMIT %(page)s
            """,
            {**self._where, "last": last, "needle": needle, "page": PAGE},
        ):
            yield from (lines.decode(body, mentioning, in_full) for _, body in rows)
            last = rows[-1][0] - 1


def segments(database: Database, store: int) -> list[RowSegment]:
    rows = database.rows(
        "SELECT position FROM taskweb.checkpoints WHERE store = %(store)s ORDER BY position",
        {"store": store},
    )
    starts = [position for (position,) in rows]
    return [RowSegment(database, store, start, end) for start, end in pairwise([*starts, END])]


def start_segment(database: Database, store: int, checkpoint: Checkpoint) -> int:
    """Keep a checkpoint, drop the history that has outgrown its bound, and return the size.

    Heartbeats count for nothing. If the newest segment is not full without them, the checkpoint
    is provisional: it serves for opening the store, and gives way to the next one.
    """
    body = b"".join(lines.encode_checkpoint(checkpoint))
    where = {"store": store, "position": checkpoint.position}
    # Followers may still have to read the last segment's heartbeats, so those stay for now.
    database.rows(
        """
        WITH heartbeats AS (
            DELETE FROM taskweb.entries WHERE store = %(store)s AND heartbeat AND position <= (
                SELECT max(position) FROM taskweb.checkpoints
                WHERE store = %(store)s AND position < %(position)s
            )
        ), superseded AS (
            DELETE FROM taskweb.checkpoints
            WHERE store = %(store)s AND provisional AND position < %(position)s
        )
        INSERT INTO taskweb.checkpoints VALUES (%(store)s, %(position)s, %(body)s)
        ON CONFLICT DO NOTHING
        """,
        where | {"body": body},
    )
    _drop_replies(database, store, checkpoint.position)
    sealed = database.rows(
        """
        SELECT start, size, (
            SELECT coalesce(sum(length(entry)), 0) FROM taskweb.entries
            WHERE store = %(store)s AND position > start AND position <= following AND NOT heartbeat
        ) FROM (
            SELECT position AS start, length(body) AS size,
                lead(position) OVER (ORDER BY position) AS following
            FROM taskweb.checkpoints WHERE store = %(store)s AND position <= %(position)s
        ) AS segments WHERE following IS NOT NULL ORDER BY start DESC
        """,
        where,
    )
    if sealed and not retention.is_full(sealed[0][2], sealed[0][1]):
        database.rows(
            """
            UPDATE taskweb.checkpoints SET provisional = true
            WHERE store = %(store)s AND position = %(position)s
            """,
            where,
        )
    elif (kept := retention.kept([size + entries for _, size, entries in sealed])) < len(sealed):
        _drop_before(database, store, sealed[kept - 1][0])
    return len(body)


def rewrite(connection: Connection, store: int, exports: Iterable[SegmentExport]) -> None:
    connection.execute("DELETE FROM taskweb.checkpoints WHERE store = %s", [store])
    connection.execute("DELETE FROM taskweb.entries WHERE store = %s", [store])
    for export in exports:
        body = b"".join(lines.encode_checkpoint(export.checkpoint))
        row = store, export.checkpoint.position, body
        connection.execute("INSERT INTO taskweb.checkpoints VALUES (%s, %s, %s)", row)
        with connection.cursor().copy("COPY taskweb.entries FROM STDIN") as rows:
            for event in export.events:
                heartbeat = event.operation == HEARTBEAT
                rows.write_row((store, event.position, b"".join(lines.encode(event)), heartbeat))


def _drop_replies(database: Database, store: int, newest: int) -> None:
    for position, body in database.rows(
        """
        SELECT position, body FROM (
            SELECT * FROM taskweb.checkpoints WHERE store = %(store)s AND position < %(newest)s
            ORDER BY position DESC LIMIT 1
        ) AS previous WHERE position('"answers":' IN body) > 0
        """,
        {"store": store, "newest": newest},
    ):
        text = BatchedJson(body)
        bare = lines.without_replies(msgspec.json.decode(text.outline, type=Checkpoint), text)
        database.rows(
            """
            UPDATE taskweb.checkpoints SET body = %(body)s
            WHERE store = %(store)s AND position = %(position)s
            """,
            {"store": store, "position": position, "body": b"".join(bare)},
        )


def _drop_before(database: Database, store: int, position: int) -> None:
    database.rows(
        """
        WITH checkpoints AS (
            DELETE FROM taskweb.checkpoints WHERE store = %(store)s AND position < %(position)s
        )
        DELETE FROM taskweb.entries WHERE store = %(store)s AND position <= %(position)s
        """,
        {"store": store, "position": position},
    )
