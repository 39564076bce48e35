"""Starts and stops everything that the server does between requests."""

import gc
import logging
import time
from functools import cache, partial

from graphstore import Store, TaskError
from graphstore.limits import environment_settings
from graphstore.records.recovery_points import is_due
from taskweb.admin import mirror
from taskweb.live.feed import store_changed, store_loaded
from taskweb.metrics import monitor
from taskweb.notifications.dispatcher import dispatcher
from taskweb.stores import ServedStore, registry
from taskweb.threads import threads

logger = logging.getLogger(__name__)


@cache
def start() -> None:
    """Only the first call does anything."""
    store_loaded.connect(monitor.on_store_loaded)
    store_changed.connect(monitor.on_store_changed)
    registry.start()
    threads.repeat("discovery", 2, registry.refresh)
    # A database that is away may take seconds to say so, which must not delay the folders.
    threads.repeat("databases", 5, registry.ask_databases)
    threads.repeat("metrics-lists", 15, monitor.measure_dormant_lists)
    threads.repeat("metrics-locks", 1, monitor.sample_storage)
    threads.repeat("admin-mirror", 60, mirror.update_or_drop_rows)
    threads.repeat("notifications", dispatcher.pause, dispatcher.run_round)
    _schedule_full_collections()
    pause = max(environment_settings().recovery_check_seconds, 0.1)
    threads.repeat("recovery-points", pause, partial(_take_daily_recovery_points, set()))


def stop() -> None:
    threads.stopping.set()
    registry.stop()
    threads.join()
    dispatcher.stop()
    with threads.supervised("admin-mirror"):
        mirror.drop_rows()


def _schedule_full_collections() -> None:
    """Make a full garbage collection once a minute, and not whenever the heap grows by a quarter.

    One stops every thread, for a tenth of a second on a large store, and an import caused a dozen.
    """
    young, middle, old = gc.get_threshold()

    def collect_if_due() -> None:
        if gc.get_count()[2] > old:
            gc.collect()

    gc.set_threshold(young, middle, 2**31 - 1)
    threads.repeat("garbage-collection", 60, collect_if_due)


def _take_daily_recovery_points(followed_earlier: set[ServedStore]) -> None:
    """A store waits one round, so that copying it does not slow the page that has just opened."""
    followed = {served for served in registry.all() if served.feed and served.feed.loaded}
    for served in followed & followed_earlier:
        try:
            _take_recovery_point_if_due(served.store)
        except TaskError as error:
            logger.warning("No recovery point of %s was taken; retrying: %s", served.name, error)
    followed_earlier.clear()
    followed_earlier.update(followed)


def _take_recovery_point_if_due(store: Store) -> None:
    """Look before locking: the answer is nearly always no, and a lock leaves a file behind."""
    if store.read_only:
        return
    latest = next(iter(store.list_snapshots().snapshots), None)
    if is_due(latest, store.get_summary().position, time.time_ns() // 1_000_000):
        store.acting_as("taskweb").snapshot(daily=True)
