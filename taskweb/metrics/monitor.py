"""Keeps the series current, so that a scrape finds everything in memory.

A followed store is measured at the scrape. A dormant Claude Code list is measured in the
background, because that means reading its files.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from prometheus_client import generate_latest

from graphstore import Store, TaskError
from graphstore.history.entry import OUTSIDE
from graphstore.results import GraphView, Update, Vitals
from taskweb.live.feed import NO_COUNTS, Feed
from taskweb.metrics import series
from taskweb.metrics.tally import Tally
from taskweb.stores import ServedStore, StoreSummary, places, registry
from taskweb.stores.periodic import PeriodicThread

MOST_DORMANT_LISTS = 100


@dataclass
class _Watch:
    tally: Tally
    vitals: Vitals = Vitals(NO_COUNTS, None, 0)  # noqa: RUF009 (it is frozen)
    summary: StoreSummary | None = None  # of a dormant list, when it was last measured


_watches: dict[str, _Watch] = {}
_guard = threading.RLock()


def scrape() -> bytes:
    _start()
    _sweeps.done_once.wait()
    stores = [(served, served.feed) for served in registry.all()]
    for served, feed in stores:
        if feed is not None:
            _measure_followed(served, feed)
    with _guard:
        for served, feed in stores:
            if watch := _watches.get(served.name):
                _show(served.name, watch.vitals, feed)
        return generate_latest(series.REGISTRY)


def on_store_loaded(name: str, store: Store, view: GraphView, **_: object) -> None:
    _start()
    _watch(name).tally.resume(store, view)


def on_store_changed(name: str, store: Store, update: Update, **_: object) -> None:
    now, tally = time.time(), _watch(name).tally
    for event in update.events:
        if event.operation != OUTSIDE:  # Those are shown first, and timed only when recorded.
            series.FEED_DELAY.labels(name).observe(max(now - event.time / 1000, 0))
    tally.count_update(store, update)


def _watch(name: str) -> _Watch:
    if watch := _watches.get(name):
        return watch
    with _guard:
        series.add_store(name)
        return _watches.setdefault(name, _Watch(Tally(name)))


def _measure_followed(served: ServedStore, feed: Feed) -> None:
    name, watch, readable = served.name, _watch(served.name), False
    if feed.wait_loaded():
        with suppress(TaskError, OSError):
            watch.vitals, watch.summary = served.store.vitals(), None
            _measure_storage(name, watch.tally, served.store)
            readable = not feed.failing and not watch.vitals.unreadable
    series.STORE_UP.labels(name).set(readable)


def _measure_storage(name: str, tally: Tally, store: Store) -> None:
    with tally.measuring:  # Or an older reading could be counted after a newer one.
        health = store.health()
        series.LOCK_HELD.labels(name).set(health.lock_holder.seconds if health.lock_holder else 0)
        tally.count_reads(health.reads)
        tally.count_faults(store.faults())


def _show(name: str, vitals: Vitals, feed: Feed | None) -> None:
    counts, claimed = vitals.counts, vitals.oldest_claim_at
    for field, gauge in series.COUNTS.items():
        gauge.labels(name).set(getattr(counts, field))
    for kind, field in series.REQUEST_COUNTS.items():
        series.REQUESTS.labels(name, kind).set(getattr(counts, field))
    series.BLOCKED_RATIO.labels(name).set(counts.blocked / (counts.total or 1))
    series.OLDEST_CLAIM.labels(name).set(max(time.time() - claimed / 1000, 0) if claimed else 0)
    series.CRITICAL_PATH.labels(name).set(vitals.critical_path)
    series.CONCURRENCY.labels(name).set(counts.in_progress)
    series.WIPED.labels(name).set(any(p.restorable for p in feed.problems) if feed else 0)
    kinds = {problem.kind for problem in feed.problems} if feed else set()
    series.HISTORY_DAMAGED.labels(name).set("damaged_history" in kinds)
    series.SOCKETS.labels(name).set(feed.sockets if feed else 0)


def _sweep() -> None:
    """Measure the dormant lists, and drop the series of those that are empty or gone."""
    dormant = _dormant_lists()
    for served, summary in dormant.items():
        _measure_dormant(served, summary)
    with _guard:
        kept = {served.name for served in registry.all() if served.feed or served in dormant}
        for name in _watches.keys() - kept:
            del _watches[name]
            series.remove_store(name)


def _dormant_lists() -> dict[ServedStore, StoreSummary]:
    """The newest of those that have tasks."""
    found = [(served, served.summary()) for served in registry.in_use() if not served.feed]
    found.sort(key=lambda pair: pair[1].updated_at or 0, reverse=True)
    return dict([pair for pair in found if pair[1].counts.total][:MOST_DORMANT_LISTS])


def _measure_dormant(served: ServedStore, summary: StoreSummary) -> None:
    watch = _watch(served.name)
    counts = watch.vitals.counts
    if watch.summary is not summary or counts.stale < counts.in_progress:
        with suppress(TaskError), places.open_at(served.location, read_only=True) as store:
            watch.vitals, watch.summary = store.vitals(), summary
            watch.tally.meet(store.recall())
    series.STORE_UP.labels(served.name).set(watch.summary is summary)
    series.LOCK_HELD.labels(served.name).set(0)  # Taking a list's lock would wake it.


def _sample() -> None:
    """Between scrapes: another program's hold on a lock is timed from when we first see it."""
    for served in registry.all():
        if (feed := served.feed) and feed.loaded:
            with suppress(TaskError, OSError):
                _measure_storage(served.name, _watch(served.name).tally, served.store)


_sweeps = PeriodicThread("metrics-sweep", 15, _sweep)
_samples = PeriodicThread("metrics-sample", 1, _sample)


def _start() -> None:
    _sweeps.start()
    _samples.start()
