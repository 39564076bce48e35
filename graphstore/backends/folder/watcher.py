"""File events for every watched store, from one thread and one kernel watcher.

Events are hints. Whenever some may have been missed, subscribers are told to rescan.
"""

import atexit
import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from watchfiles import Change
from watchfiles._rust_notify import RustNotify  # documented; `watch()` cannot say when it is armed

from graphstore.pace import Pace

RECHECK_MS = 250  # how often to see whether a folder has appeared or been replaced
BUSY_STEP_MS, IDLE_STEP_MS = 1, 10  # a step is a wake-up, so idle folders take long ones
RELAXED_SECONDS = 0.2
BUSY_SECONDS = 5
POLL_SECONDS = 0.5  # between rescans, while the kernel gives no events

logger = logging.getLogger(__name__)


class Subscription(NamedTuple):
    folder: str
    journal: str
    notice: Callable[[Collection[str] | None], None]  # the changed names, or None to rescan


class Watcher:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._subscriptions: list[Subscription] = []
        self._resubscribed = threading.Event()
        self._thread: threading.Thread | None = None
        self._warned = False
        self.relaxed = False
        self.onlookers: set[object] = set()
        self.roused = threading.Event()

    def add(self, subscription: Subscription) -> None:
        with self._guard:
            self._subscriptions = [*self._subscriptions, subscription]
            self._resubscribe()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="file-events", daemon=True)
                self._thread.start()

    def remove(self, subscription: Subscription) -> None:
        with self._guard:
            self._subscriptions = [s for s in self._subscriptions if s is not subscription]
            self._resubscribe()

    def stop(self) -> None:
        """A thread that is inside Rust when the interpreter exits aborts the process."""
        with self._guard:
            self._subscriptions, thread = [], self._thread
            self._resubscribe()
        if thread:
            thread.join(2)

    def _resubscribe(self) -> None:
        self._resubscribed.set()
        self.roused.set()

    def _run(self) -> None:
        while subscriptions := self._current():
            inodes = _inodes(subscriptions)
            try:
                # Told to ignore denied permissions, watchfiles hides the limit on watches too.
                notify = RustNotify(list(inodes), False, False, 0, False, False)
            except (OSError, RuntimeError) as error:  # The latter at the limit on instances.
                if _inodes(subscriptions) == inodes:  # Otherwise a folder has only just gone.
                    self._warn_once(error)
                _ask_for_rescan(subscriptions)
                self._resubscribed.wait(POLL_SECONDS)
                continue
            with notify:
                _ask_for_rescan(subscriptions)
                self._relay(notify, subscriptions, inodes)

    def _warn_once(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            logger.warning(
                "The system gives no file events, so folders are polled until it does. On Linux, "
                "raise fs.inotify.max_user_instances and max_user_watches. The cause: %s",
                error,
            )

    def _current(self) -> list[Subscription]:
        with self._guard:
            self._resubscribed.clear()
            if not self._subscriptions:
                self._thread = None
            return self._subscriptions

    def _relay(
        self, notify: RustNotify, subscriptions: list[Subscription], inodes: dict[str, int]
    ) -> None:
        """Pass events on until the watches have to be set up again."""
        busy_until, pace = 0.0, Pace()
        while not self._resubscribed.is_set() and _inodes(subscriptions) == inodes:
            try:
                events = self._next(notify, busy=time.monotonic() < busy_until)
            except RuntimeError:
                return
            if isinstance(events, str):
                continue
            busy_until = time.monotonic() + BUSY_SECONDS
            # A recreated folder can have the inode of the one that was removed.
            if any(kind == Change.deleted and path in inodes for kind, path in events):
                return
            _deliver(subscriptions, [path for _, path in events])
            pace.rest()

    def _next(self, notify: RustNotify, *, busy: bool) -> set[tuple[int, str]] | str:
        """Events, or the reason that there are none."""
        step, timeout = BUSY_STEP_MS if busy else IDLE_STEP_MS, RECHECK_MS
        if self.relaxed and not busy and not self.onlookers:
            self.roused.wait(RELAXED_SECONDS)  # Events gather meanwhile.
            self.roused.clear()
            step = timeout = BUSY_STEP_MS
        return notify.watch(25, step, timeout, self._resubscribed)


def _deliver(subscriptions: list[Subscription], paths: list[str]) -> None:
    names = defaultdict(list)
    for folder, name in map(os.path.split, paths):
        names[folder].append(name)
    for subscription in subscriptions:
        if subscription.folder in names or subscription.journal in names:
            subscription.notice(names.get(subscription.folder, ()))


def _ask_for_rescan(subscriptions: list[Subscription]) -> None:
    for subscription in subscriptions:
        subscription.notice(None)


def _inodes(subscriptions: list[Subscription]) -> dict[str, int]:
    inodes = {}
    for path in (path for s in subscriptions for path in (s.folder, s.journal)):
        # watchfiles refuses a path that is not valid text; rescans still cover such a folder.
        with suppress(OSError, UnicodeEncodeError):
            if os.access(path, os.R_OK):  # One that cannot be watched must not stop the others.
                inodes[path] = os.stat(path.encode()).st_ino
    return inodes


_watcher = Watcher()
atexit.register(_watcher.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: Watcher.__init__(_watcher))


def relax() -> None:
    """Trade promptness after a quiet spell for fewer wake-ups, except within `prompt`."""
    _watcher.relaxed = True


@contextmanager
def prompt() -> Iterator[None]:
    """For as long as a person may be looking at the changes."""
    _watcher.onlookers.add(onlooker := object())
    _watcher.roused.set()
    try:
        yield
    finally:
        _watcher.onlookers.discard(onlooker)


@contextmanager
def watch(
    folder: str, journal: str, notice: Callable[[Collection[str] | None], None]
) -> Iterator[None]:
    subscription = Subscription(folder, journal, notice)
    _watcher.add(subscription)
    try:
        yield
    finally:
        _watcher.remove(subscription)
