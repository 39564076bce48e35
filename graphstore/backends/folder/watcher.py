"""File events for every watched store, from one thread and one kernel watcher.

Events are hints. Whenever some may have been missed, subscribers are told to rescan.
"""

import atexit
import logging
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import watchfiles

STEP_MS = 1  # An event is heard after about one and a half steps, and each step is a wake-up.
BATCH_MS = 25  # Events that keep coming are passed on this often.
RECHECK_MS = 250  # This often, the thread sees whether a folder has appeared or been replaced.
POLL_SECONDS = 0.5  # While the kernel gives no events, folders are rescanned this often.

logger = logging.getLogger(__name__)

Notify = Callable[[Collection[str] | None], None]  # It takes the changed names, or None to rescan.


class Subscription(NamedTuple):
    folder: str
    journal: str
    notify: Notify


class FileWatcher:
    def __init__(self) -> None:
        self._mutex = threading.Lock()
        self._subscriptions: list[Subscription] = []
        self._resubscribed = threading.Event()
        self._thread: threading.Thread | None = None
        self._failing = False

    def add(self, subscription: Subscription) -> None:
        with self._mutex:
            self._subscriptions = [*self._subscriptions, subscription]
            self._resubscribed.set()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="file-events", daemon=True)
                self._thread.start()

    def remove(self, subscription: Subscription) -> None:
        with self._mutex:
            self._subscriptions = [s for s in self._subscriptions if s is not subscription]
            self._resubscribed.set()

    def stop(self) -> None:
        """A thread that is inside Rust when the interpreter exits aborts the process."""
        with self._mutex:
            self._subscriptions, thread = [], self._thread
            self._resubscribed.set()
        if thread:
            thread.join(2)

    def _run(self) -> None:
        while subscriptions := self._current():
            inodes = _inodes(subscriptions)
            try:
                self._relay(subscriptions, inodes)
            except Exception as error:
                if _inodes(subscriptions) == inodes:  # Otherwise a folder has only just gone.
                    self._report(error)
                _ask_for_rescan(subscriptions)
                self._resubscribed.wait(POLL_SECONDS)

    def _current(self) -> list[Subscription]:
        with self._mutex:
            self._resubscribed.clear()
            if not self._subscriptions:
                self._thread = None
            return self._subscriptions

    def _relay(self, subscriptions: list[Subscription], inodes: dict[str, int]) -> None:
        """Pass events on until the watches have to be set up again."""
        batches = watchfiles.watch(
            *inodes,
            watch_filter=None,
            debounce=BATCH_MS,
            step=STEP_MS,
            stop_event=self._resubscribed,
            rust_timeout=RECHECK_MS,
            yield_on_timeout=True,
            force_polling=False,
            recursive=False,
            ignore_permission_denied=False,  # True would hide the limit on watches too.
        )
        with closing(batches):
            for number, events in enumerate(batches):
                if number == 0:  # Only now is it sure that the watches are in place.
                    self._failing = False
                    _ask_for_rescan(subscriptions)
                _deliver(subscriptions, [path for _, path in events])
                # A recreated folder can have the inode of the one that was removed.
                deleted = {path for kind, path in events if kind == watchfiles.Change.deleted}
                if not deleted.isdisjoint(inodes) or _inodes(subscriptions) != inodes:
                    return

    def _report(self, error: Exception) -> None:
        if not self._failing:
            self._failing = True
            logger.warning(
                "The system gives no file events, so folders are polled until it does. On Linux, "
                "raise fs.inotify.max_user_instances and max_user_watches. The cause: %s",
                error,
                exc_info=not isinstance(error, OSError | RuntimeError),  # Limits raise these.
            )


def _deliver(subscriptions: list[Subscription], paths: list[str]) -> None:
    names = defaultdict(list)
    for folder, name in map(os.path.split, paths):
        names[folder].append(name)
    for subscription in subscriptions:
        if subscription.folder in names or subscription.journal in names:
            subscription.notify(names.get(subscription.folder, ()))


def _ask_for_rescan(subscriptions: list[Subscription]) -> None:
    for subscription in subscriptions:
        subscription.notify(None)


def _inodes(subscriptions: list[Subscription]) -> dict[str, int]:
    inodes = {}
    for path in (path for s in subscriptions for path in (s.folder, s.journal)):
        # watchfiles refuses a path that is not valid text; rescans still cover such a folder.
        with suppress(OSError, UnicodeEncodeError):
            if os.access(path, os.R_OK):  # One that cannot be watched must not stop the others.
                inodes[path] = os.stat(path.encode()).st_ino
    return inodes


_watcher = FileWatcher()
atexit.register(_watcher.stop)
os.register_at_fork(after_in_child=lambda: FileWatcher.__init__(_watcher))


@contextmanager
def watch(folder: str, journal: str, notify: Notify) -> Iterator[None]:
    subscription = Subscription(folder, journal, notify)
    _watcher.add(subscription)
    try:
        yield
    finally:
        _watcher.remove(subscription)
