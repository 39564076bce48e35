"""Which stores are served, kept current as Claude Code's lists come and go."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import graphstore
from graphstore import TaskError
from taskweb.stores import lists, naming
from taskweb.stores.served import ServedStore

SCAN_SECONDS = 1.0
FOLLOW_SECONDS = 600
# Each feed costs a thread and a file watcher, and systems allow only so many watchers.
MOST_UNWATCHED_FEEDS = 16

logger = logging.getLogger(__name__)


@dataclass
class _List:
    served: ServedStore
    changed_at: int = 0
    has_tasks: bool = False


class Registry:
    def __init__(self) -> None:
        self.read_only = False
        self._stores: dict[str, ServedStore] = {}
        self._lists: dict[Path, dict[str, _List]] = {}
        self._awaits_project = False
        self._configured = False
        self._changing = threading.RLock()
        self._stopping = threading.Event()

    def configure(self, paths: Sequence[str] = (), *, read_only: bool = False) -> None:
        """Choose the stores. With no path: the project's, and Claude Code's lists.

        Raises TaskError for a path that holds no store. Nothing is read until `start`.
        """
        self._configured, self.read_only = True, read_only
        for path in paths:
            if root := lists.root_at(Path(path).expanduser().resolve()):
                self._lists[root] = {}
            else:
                self._pin(graphstore.locate(path))
        if not paths:
            self._lists[graphstore.claude_lists().resolve()] = {}
            self._awaits_project = True

    @property
    def list_roots(self) -> list[Path]:
        return list(self._lists)

    def start(self) -> None:
        for served in self.all():
            served.follow()
        self.refresh()
        if self._lists:
            threading.Thread(target=self._keep_scanning, name="discovery", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        with self._changing:
            for served in self.all():
                served.unfollow()

    def get(self, name: str) -> ServedStore | None:
        self._ensure_configured()
        return self._stores.get(name)

    def all(self) -> list[ServedStore]:
        self._ensure_configured()
        return list(self._stores.values())

    def listed(self) -> list[ServedStore]:
        """The stores worth showing, newest first. Most of Claude Code's lists are empty."""
        self._ensure_configured()
        with self._changing:
            self.refresh()
            known = [entry for found in self._lists.values() for entry in found.values()]
            empty = {entry.served for entry in known if not entry.has_tasks}
        shown = [served for served in self.all() if served.pinned or served not in empty]
        return sorted(shown, key=lambda served: served.summary().updated_at or 0, reverse=True)

    def healthy(self) -> bool:
        return not any(
            served.feed.failing for served in self.all() if served.pinned and served.feed
        )

    def refresh(self) -> None:
        """Look for stores that have appeared, changed or gone."""
        with self._changing:
            if self._stopping.is_set():
                return
            if self._awaits_project:
                self._look_for_project()
            for root, known in self._lists.items():
                self._scan(root, known)
            self._retire_feeds()

    def _ensure_configured(self) -> None:
        """Under `manage.py runserver` or a bare ASGI server, nobody has chosen for us."""
        if not self._configured:
            self.configure()
            self.start()

    def _keep_scanning(self) -> None:
        self.listed()  # Reads the summaries before the first page asks for them.
        while not self._stopping.wait(SCAN_SECONDS):
            try:
                self.refresh()
            except Exception:
                logger.exception("Looking for stores failed")

    def _look_for_project(self) -> None:
        with suppress(TaskError):
            self._pin(graphstore.locate()).follow()
            self._awaits_project = False

    def _pin(self, location: Path) -> ServedStore:
        served = self._served_at(location.resolve())
        served.pinned = True
        return served

    def _served_at(self, location: Path) -> ServedStore:
        for served in self._stores.values():
            if served.location == location:
                return served
        name = naming.unique_name(naming.label_of(location), self._stores)
        self._stores[name] = ServedStore(name, location, read_only=self.read_only)
        return self._stores[name]

    def _scan(self, root: Path, known: dict[str, _List]) -> None:
        found = lists.scan(root)
        for name in known.keys() - found.keys():
            self._forget(known, name)
        changed = [n for n, at in found.items() if n not in known or known[n].changed_at != at]
        active = []
        for name in sorted(changed, key=found.__getitem__):
            entry = known.get(name) or known.setdefault(name, _List(self._served_at(root / name)))
            entry.changed_at, entry.has_tasks = found[name], lists.has_tasks(root / name)
            if entry.has_tasks and time.time() - entry.changed_at / 1e9 < FOLLOW_SECONDS:
                active.append(entry.served)
        # Claude Code wipes a list seconds after its last task is done: be there to record it.
        for served in active[-MOST_UNWATCHED_FEEDS:]:
            served.follow()

    def _forget(self, known: dict[str, _List], name: str) -> None:
        """Drop a list whose folder has gone, once no page shows it. It may yet come back."""
        entry = known[name]
        entry.has_tasks = False
        if not entry.served.needed:
            del known[name], self._stores[entry.served.name]
            entry.served.close()

    def _retire_feeds(self) -> None:
        idle = [served for served in self._stores.values() if served.feed and not served.needed]
        idle.sort(key=lambda served: served.wanted_at, reverse=True)
        for rank, served in enumerate(idle):
            if rank >= MOST_UNWATCHED_FEEDS or time.monotonic() - served.wanted_at > FOLLOW_SECONDS:
                served.unfollow()
