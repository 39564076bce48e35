"""Keeps the series current, so that a scrape finds everything in memory.

A followed store is measured at the scrape. A dormant Claude Code list is measured in the
background, because that means reading its files.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import get_args

from prometheus_client import generate_latest

from graphstore import Store, TaskError
from graphstore.display.states import count_of, total_of
from graphstore.history.entry import OUTSIDE
from graphstore.results import GraphView, Update, Vitals
from graphstore.task import RequestKind
from taskweb.live.feed import NO_COUNTS, Feed
from taskweb.metrics import series
from taskweb.metrics.counters import StoreCounters
from taskweb.metrics.runs import RunFigures
from taskweb.notifications.dispatcher import dispatcher
from taskweb.stores import ServedStore, StoreSummary, places, registry
from taskweb.threads import threads

MOST_DORMANT_LISTS = 100


@dataclass
class _StoreMetrics:
    counters: StoreCounters
    vitals: Vitals = Vitals(NO_COUNTS, None, 0)  # noqa: RUF009 (it is frozen)
    runs: RunFigures | None = None
    summary: StoreSummary | None = None  # of a dormant list, when it was last measured


_stores: dict[str, _StoreMetrics] = {}
_guard = threading.RLock()
_lists_measured = threading.Event()


def scrape() -> bytes:
    _lists_measured.wait()
    stores = [(served, served.feed) for served in registry.all()]
    for served, feed in stores:
        if feed is not None:
            _measure_followed(served, feed)
    with _guard:
        for served, feed in stores:
            if metrics := _stores.get(served.name):
                _show(served.name, metrics.vitals, feed)
        series.RUNS.stores = {name: each.runs for name, each in _stores.items() if each.runs}
        series.NOTIFICATION_FAILURES.clear()
        for name, failures in dispatcher.failures.items():
            series.NOTIFICATION_FAILURES.labels(name).set(failures)
        series.THREAD_UP.clear()
        for name, up in threads.up.copy().items():
            series.THREAD_UP.labels(name).set(up)
        return generate_latest(series.REGISTRY)


def on_store_loaded(name: str, store: Store, view: GraphView, **_: object) -> None:
    _metrics_of(name).counters.resume(store, view)


def on_store_changed(name: str, update: Update, **_: object) -> None:
    now, counters = time.time(), _metrics_of(name).counters
    for event in update.events:
        if event.operation != OUTSIDE:  # An outside edit is recorded after it is shown.
            series.FEED_DELAY.labels(name).observe(max(now - event.time / 1000, 0))
    counters.count(update)


def _metrics_of(name: str) -> _StoreMetrics:
    if metrics := _stores.get(name):
        return metrics
    with _guard:
        series.add_store(name)
        return _stores.setdefault(name, _StoreMetrics(StoreCounters(name)))


def _measure_followed(served: ServedStore, feed: Feed) -> None:
    name, metrics, readable = served.name, _metrics_of(served.name), False
    if feed.wait_loaded():
        with suppress(TaskError, OSError):
            metrics.vitals, metrics.summary = served.store.vitals(), None
            _measure_storage(name, metrics.counters, served.store)
            if not metrics.vitals.unreadable:
                metrics.runs = RunFigures.of(served.store)
            readable = not feed.failing and not metrics.vitals.unreadable
    series.STORE_UP.labels(name).set(readable)


def _measure_storage(name: str, counters: StoreCounters, store: Store) -> None:
    with counters.measuring:  # An older reading must not be counted after a newer one.
        health = store.health()
        series.LOCK_HELD.labels(name).set(health.lock_holder.seconds if health.lock_holder else 0)
        counters.count_reads(health.reads)
        counters.count_faults(store.faults())


def _show(name: str, vitals: Vitals, feed: Feed | None) -> None:
    counts = vitals.counts
    with_cleared = {"total": total_of(counts), "completed": count_of(counts, "completed")}
    for field, gauge in series.COUNTS.items():
        gauge.labels(name).set(with_cleared.get(field, getattr(counts, field)))
    for kind in get_args(RequestKind):
        series.REQUESTS.labels(name, kind).set(count_of(counts, kind))
    series.BLOCKED_RATIO.labels(name).set(counts.blocked / (counts.total or 1))
    series.OLDEST_CLAIM.labels(name).set(_age(vitals.oldest_claim_at))
    series.OLDEST_REQUEST.labels(name).set(_age(vitals.oldest_request_at))
    series.CRITICAL_PATH.labels(name).set(vitals.critical_path)
    series.CONCURRENCY.labels(name).set(counts.in_progress)
    series.WIPED.labels(name).set(any(p.restorable for p in feed.problems) if feed else 0)
    kinds = {problem.kind for problem in feed.problems} if feed else set()
    series.HISTORY_DAMAGED.labels(name).set("damaged_history" in kinds)
    series.SOCKETS.labels(name).set(feed.sockets if feed else 0)


def _age(moment: int | None) -> float:
    return max(time.time() - moment / 1000, 0) if moment else 0


def measure_dormant_lists() -> None:
    """Measure the dormant lists, and drop the series of those that are empty or gone."""
    try:
        dormant = _dormant_lists()
        for served, summary in dormant.items():
            _measure_dormant(served, summary)
    finally:
        _lists_measured.set()
    with _guard:
        kept = {served.name for served in registry.all() if served.feed or served in dormant}
        for name in _stores.keys() - kept:
            del _stores[name]
            series.remove_store(name)


def _dormant_lists() -> dict[ServedStore, StoreSummary]:
    """The newest of the unfollowed lists and plans that have tasks. Older ones are not read."""
    found = ((served, served.summary()) for served in registry.in_use() if not served.feed)
    return dict(islice((pair for pair in found if pair[1].counts.total), MOST_DORMANT_LISTS))


def _measure_dormant(served: ServedStore, summary: StoreSummary) -> None:
    metrics = _metrics_of(served.name)
    counts, metrics.runs = metrics.vitals.counts, None  # Nothing tells us of its runners.
    if metrics.summary is not summary or counts.stale < counts.in_progress:
        with suppress(TaskError), places.open_at(served.location, read_only=True) as store:
            metrics.vitals, metrics.summary = store.vitals(), summary
            metrics.counters.remember(store.get_graph().tasks)
    series.STORE_UP.labels(served.name).set(metrics.summary is summary)
    series.LOCK_HELD.labels(served.name).set(0)  # Taking a list's lock would wake it.


def sample_storage() -> None:
    """This runs between scrapes, because a hold on a lock is timed from when it is first seen."""
    for served in registry.all():
        if (feed := served.feed) and feed.loaded:
            with suppress(TaskError, OSError):
                _measure_storage(served.name, _metrics_of(served.name).counters, served.store)
