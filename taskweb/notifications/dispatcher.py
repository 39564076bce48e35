"""Decides when each target gets a message, and records that it did.

There is no queue. A target's positions move only once its message has arrived, so a retry reads
the same notices again, along with any that are newer. One thread does all of this, and only the
sending itself has a thread for each message.
"""

import logging
import math
import time
from collections.abc import Iterable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from graphstore import TaskError, limits
from graphstore.notices import NoticeCursor, read_notices
from taskweb.notifications.message import Message, StoreNotice
from taskweb.notifications.models import StorePosition, Target
from taskweb.notifications.sending import Sending, longest_sending
from taskweb.stores import ServedStore, registry

# These two are multiples of the quiet time that ends a burst.
LONGEST_BURST = 10
FIRST_RETRY = 2
LONGEST_RETRY_SECONDS = 15 * 60
# Most receivers answer within this, and their answer is then recorded at once.
ANSWER_SECONDS = 0.5
# Thousands of dormant lists may have changed, and each feed costs threads. The newest go first.
OPENED_EACH_ROUND = 4

logger = logging.getLogger(__name__)


@dataclass
class _Unsent:
    """What a target has yet to hear, and the positions that it has once it has heard that."""

    target: Target
    notices: list[StoreNotice] = field(default_factory=list)
    positions: list[StorePosition] = field(default_factory=list)


@dataclass
class _Burst:
    began: float
    grew: float
    ids: set[str]


class Dispatcher:
    def __init__(self) -> None:
        self.failures: dict[str, int] = {}  # in a row, by the name of each enabled target
        self._bursts: dict[int, _Burst] = {}
        self._on_the_way: dict[int, tuple[_Unsent, Sending]] = {}

    @property
    def pause(self) -> float:
        """The seconds between two rounds."""
        return float(settings.TASKWEB_NOTIFY_QUIET) / 3

    def run_round(self) -> None:
        try:
            earlier = set(self._on_the_way)
            self._start_due_messages()
            self._record_answers(awaited=self._on_the_way.keys() - earlier)
        except (InterfaceError, OperationalError):
            connection.close()  # The health check reports the outage, and the positions wait.

    def stop(self) -> None:
        """Give up the turns in hand, so that the next server need not wait for them to lapse."""
        with suppress(InterfaceError, OperationalError):
            self._record_answers(awaited=self._on_the_way)
            for unsent, _ in self._on_the_way.values():
                _still_ours(unsent.target).update(busy_until=None)

    def _start_due_messages(self) -> None:
        targets = Target.objects.filter(enabled=True)
        self.failures = dict(targets.values_list("name", "failures"))
        for target in targets.filter(_passed("busy_until"), _passed("retry_at")):
            if target.pk in self._on_the_way:
                continue
            unsent = _read_unsent(target)
            if not unsent.notices:
                self._bursts.pop(target.pk, None)
                if unsent.positions:
                    _move_on(unsent)
            elif (target.failures or self._burst_is_over(unsent)) and _take_turn(target):
                self._bursts.pop(target.pk, None)
                self._on_the_way[target.pk] = unsent, Sending(target, Message.of(unsent.notices))

    def _burst_is_over(self, unsent: _Unsent) -> bool:
        now, ids = time.monotonic(), {each.id for each in unsent.notices}
        burst = self._bursts.get(unsent.target.pk)
        if burst is None or burst.ids.isdisjoint(ids):  # Another server may have sent the last one.
            burst = self._bursts[unsent.target.pk] = _Burst(now, now, ids)
        elif not ids <= burst.ids:
            burst.grew, burst.ids = now, ids
        quiet: float = settings.TASKWEB_NOTIFY_QUIET
        return now - burst.grew >= quiet or now - burst.began >= LONGEST_BURST * quiet

    def _record_answers(self, awaited: Iterable[int]) -> None:
        wait([self._on_the_way[key][1].future for key in awaited], ANSWER_SECONDS)
        for key, (unsent, sending) in list(self._on_the_way.items()):
            if sending.ended:
                _record(unsent, sending.message, sending.error())
                del self._on_the_way[key]


def _read_unsent(target: Target) -> _Unsent:
    """The target's turn was read before this, so `_take_turn` fails if any of it is out of date."""
    unsent, saved = _Unsent(target), {row.store: row for row in target.positions.all()}
    start = NoticeCursor(int(target.listens_since.timestamp() * 1000))
    opened = 0
    for served in registry.in_use():
        if not target.covers(served.name):
            continue
        row, feed, changed_at = saved.get(served.name), served.feed, served.files.changed_at
        if feed is None and opened < OPENED_EACH_ROUND and _may_have_news(served, row, start):
            opened += 1
            served.follow()
        if feed is None or not feed.loaded or feed.failing:
            continue
        cursor = row.cursor if row else start
        try:
            notices, moved = read_notices(served.store, cursor)
        except (TaskError, OSError):
            continue  # The store's page and its metrics say what is wrong with it.
        unsent.notices += [StoreNotice(served.name, n) for n in notices if n.kind in target.events]
        if row is None or (moved, changed_at) != (cursor, row.files_changed_at):
            unsent.positions.append(StorePosition.of(target, served.name, moved, changed_at))
    return unsent


def _may_have_news(dormant: ServedStore, row: StorePosition | None, start: NoticeCursor) -> bool:
    changed_at = dormant.files.changed_at
    if row is None:
        return changed_at // 1_000_000 > start.time - limits.stale_after()
    stale_at = row.cursor.next_stale_at
    return changed_at != row.files_changed_at or (stale_at or math.inf) <= time.time() * 1000


def retry_seconds(earlier_failures: int) -> float:
    first: float = FIRST_RETRY * settings.TASKWEB_NOTIFY_QUIET
    return min(first * 2.0 ** min(earlier_failures, 30), LONGEST_RETRY_SECONDS)


def _passed(time_field: str) -> Q:
    """By the database's clock, which every replica shares."""
    return Q(**{f"{time_field}__isnull": True}) | Q(**{f"{time_field}__lte": Now()})


def _still_ours(target: Target) -> QuerySet[Target]:
    return Target.objects.filter(pk=target.pk, turn=target.turn)


def _take_turn(target: Target) -> bool:
    """Of the servers that have read the same turn, one gets the next. It lapses if that dies."""
    lapses = Now() + timedelta(seconds=2 * longest_sending())
    taken = _still_ours(target).update(turn=F("turn") + 1, busy_until=lapses)
    target.turn += taken
    return bool(taken)


@transaction.atomic
def _move_on(unsent: _Unsent, **fields: object) -> None:
    if _still_ours(unsent.target).update(turn=F("turn") + 1, busy_until=None, **fields):
        StorePosition.objects.bulk_create(
            unsent.positions,
            update_conflicts=True,
            unique_fields=("target", "store"),
            update_fields=("encoded_cursor", "files_changed_at"),
        )


@transaction.atomic
def _record(unsent: _Unsent, message: Message, error: str | None) -> None:
    target = unsent.target
    if not Target.objects.select_for_update().filter(pk=target.pk):
        return  # It was deleted while the message was on its way.
    target.log(message.summary, error)
    if error is None:
        _move_on(unsent, failures=0, retry_at=None)
        return
    if not target.failures:
        logger.warning("A notification to %r failed, and will be retried: %s", target.name, error)
    retry_at = Now() + timedelta(seconds=retry_seconds(target.failures))
    _still_ours(target).update(busy_until=None, failures=F("failures") + 1, retry_at=retry_at)


dispatcher = Dispatcher()
