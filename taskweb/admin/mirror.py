"""Brings the table of tasks up to date when a page needs it, and never on the live path.

Rows must not keep text that their tasks have lost. So they are also updated between pages, or
else dropped.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import Any

from django.db import connection, transaction

from graphstore import Store, TaskError
from graphstore.live.follower import Follower
from graphstore.results import Problem, TaskView
from taskweb.admin.models import Task, fingerprint, store_key, task_key
from taskweb.stores import ServedStore, StoreSummary, places, registry

IDLE_SECONDS = 600
# A row has all of its task's text. One transaction would hold another copy of all of it in
# memory, and another in the database's log.
ROWS_AT_ONCE = 200

# The SQL is written out, because `bulk_create` composes a row more slowly than it is stored.
COLUMNS = [column.name for column in Task._meta.fields]
UPSERT = f"""
    INSERT INTO tasks_task ({", ".join(COLUMNS)}) VALUES ({", ".join(["%s"] * len(COLUMNS))})
    ON CONFLICT (key) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in COLUMNS)}
"""
DELETE = "DELETE FROM tasks_task WHERE key = %s"


class Mirror:
    """One store's rows.

    It has a follower of its own, and does not listen to the feed, because only that can be
    asked for every change so far: a page must show the edit that led to it.
    """

    def __init__(self, served: ServedStore) -> None:
        self._served = served
        self._key = store_key(served)
        self._rows = Task.objects.filter(store=self._key)
        self._busy = threading.RLock()
        self._follower: Follower | None = None
        self._followed: Store | None = None
        self._summary: StoreSummary | None = None  # of a dormant list, when it was copied
        self._total = 0
        self._problems: list[Problem] = []
        self._used_at = 0.0

    def sync(self) -> list[Problem]:
        """Return the store's problems. Raises TaskError if it cannot be read."""
        with self._busy:
            self._used_at = time.monotonic()
            try:
                (self._sync_followed if self._served.feed else self._sync_dormant)()
            except BaseException:
                self._close_follower()  # Changes that it had taken may not have been written.
                raise
            return self._problems

    def update_or_drop(self) -> bool:
        """Say whether the rows are kept. A store that nobody follows is too dear to read again."""
        with self._busy:
            served = registry.get(self._served.name) is self._served
            if served and self._served.feed:
                with suppress(TaskError):
                    self.sync()
                    return True
            self._close_follower()
            if served and time.monotonic() - self._used_at < IDLE_SECONDS:
                return True
            self.drop()
            return False

    def drop(self) -> None:
        with self._busy:
            self._close_follower()
            self._rows.delete()

    def _close_follower(self) -> None:
        if self._follower is not None:
            self._follower.close()
        self._follower = self._followed = None

    def _sync_followed(self) -> None:
        store, self._summary = self._served.store, None
        self._problems = store.get_summary().problems  # which makes the store catch up
        if self._follower is None or store is not self._followed:  # The server may reopen it.
            self._close_follower()
            # Events would pile up between pages, and one of them may hold every task.
            self._follower = Follower(store.engine, records=False, events=False)
            self._followed = store
            self._copy_all(store)
        if update := self._follower.next(timeout=0):
            removed = [task_key(self._key, task_id) for task_id in update.removed]
            self._write(store.recall(task.id for task in update.tasks), removed)
            self._total = update.counts.total
        if self._rows.count() != self._total:
            self._copy_all(store)

    def _sync_dormant(self) -> None:
        summary = self._served.summary()
        if summary is not self._summary or self._rows.count() != self._total:
            with places.open_at(self._served.location, read_only=True) as store:
                self._copy_all(store)
                now = store.get_summary()
            ageing = now.counts.stale < now.counts.in_progress
            self._problems, self._summary = now.problems, None if ageing else summary

    def _copy_all(self, store: Store) -> None:
        tasks = store.recall()
        known = dict(self._rows.values_list("key", "fingerprint"))
        copies = ((task, known.pop(task_key(self._key, task.id), None)) for task in tasks)
        changed = [task for task, copied in copies if not copied or copied != fingerprint(task)]
        self._write(changed, removed=list(known))
        self._total = len(tasks)

    def _write(self, tasks: Sequence[TaskView], removed: Sequence[str]) -> None:
        in_order = itemgetter(*COLUMNS)
        _execute(DELETE, ((key,) for key in removed))
        _execute(UPSERT, (in_order(Task.cells(self._key, task)) for task in tasks))


def _execute(statement: str, rows: Iterator[Sequence[Any]]) -> None:
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(statement, batch)


_mirrors: dict[ServedStore, Mirror] = {}


def sync(served: ServedStore) -> list[Problem]:
    _drop_unserved_rows()
    return (_mirrors.get(served) or _mirrors.setdefault(served, Mirror(served))).sync()


@cache
def _drop_unserved_rows() -> None:
    """Drop what earlier servers left. One that is still running copies its rows again."""
    kept = {store_key(served) for served in registry.all()}
    for key in set(Task.objects.values_list("store", flat=True).distinct()) - kept:
        Task.objects.filter(store=key).delete()


def update_or_drop_rows() -> None:
    with closing(connection):
        for served, mirror in list(_mirrors.items()):
            if not mirror.update_or_drop():
                del _mirrors[served]


def drop_rows() -> None:
    """Nothing would keep them current once the server has stopped."""
    with closing(connection):
        for mirror in list(_mirrors.values()):
            mirror.drop()
        if _mirrors and connection.vendor == "sqlite":  # Its log still has the rows.
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
