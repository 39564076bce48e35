"""Takes a daily recovery point of each followed store that has changed."""

import logging
import time

from graphstore import Store, TaskError
from graphstore.environment import tuning
from graphstore.recovery_points import is_due
from taskweb.stores import ServedStore, registry
from taskweb.stores.periodic import PeriodicThread

logger = logging.getLogger(__name__)
_followed: set[ServedStore] = set()


def take_if_due(store: Store) -> None:
    """Look before locking: the answer is nearly always no, and a lock leaves a file behind."""
    if store.read_only:
        return
    latest = next(iter(store.list_snapshots().snapshots), None)
    if is_due(latest, store.get_summary().position, time.time_ns() // 1_000_000):
        store.acting_as("taskweb").snapshot(daily=True)


def _check() -> None:
    """A store waits one round, so that copying it does not slow the page that has just opened."""
    global _followed
    earlier, _followed = _followed, {s for s in registry.all() if s.feed and s.feed.loaded}
    for served in earlier & _followed:
        try:
            take_if_due(served.store)
        except TaskError as error:
            logger.warning("No recovery point of %s was taken; retrying: %s", served.name, error)


_daily = PeriodicThread("recovery", max(tuning().recovery_check_seconds, 0.1), _check)


def on_store_loaded(**_: object) -> None:
    _daily.start()
