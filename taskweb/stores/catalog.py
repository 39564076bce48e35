"""Which stores are served, kept current as Claude Code's lists come and go."""

import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import graphstore
from graphstore import TaskError
from graphstore.backends.postgres import is_database
from taskweb.stores import lists, naming, places
from taskweb.stores.periodic import PeriodicThread
from taskweb.stores.served import ServedStore

SCAN_SECONDS = 2.0
ASK_SECONDS = 5.0
FOLLOW_SECONDS = 600
# Each feed costs two threads and a regular rescan.
MOST_UNWATCHED_FEEDS = 16


@dataclass
class _List:
    served: ServedStore
    changed_at: int = 0
    has_tasks: bool = False


class Registry:
    def __init__(self) -> None:
        self.read_only = False
        self._stores: dict[str, ServedStore] = {}
        self._located: dict[places.Location, ServedStore] = {}
        self._lists: dict[Path, dict[str, _List]] = {}
        self._databases: list[str] = []
        self._awaits_project = False
        self._configured = False
        self._changing = threading.RLock()
        self._stopping = threading.Event()

    def configure(
        self, named: Sequence[str] = (), *, read_only: bool = False, local_only: bool = False
    ) -> None:
        """Choose the stores. With none named, that is the project's.

        Claude Code's lists come from all of the user's projects, so they are added unasked only
        to a server that is `local_only`.

        Raises TaskError for a path or URL that holds no store. None is read until `start`.
        """
        self._configured, self.read_only = True, read_only
        usual = os.environ.get("TASKWEB_STORE")
        for place in named or ([usual] if usual else []):
            self._add(place)
        if not named and not is_database(usual):
            self._awaits_project = not usual
            if local_only:
                self._lists[graphstore.claude_lists().resolve()] = {}

    @property
    def list_roots(self) -> list[Path]:
        return list(self._lists)

    def start(self) -> None:
        named = self.all()
        self.refresh()  # First, so that whoever hears of a loaded store finds the lists too.
        for served in named:
            served.follow()
        if self._lists or self._awaits_project:
            PeriodicThread("discovery", SCAN_SECONDS, self.refresh).start()
            threading.Thread(target=self.listed, daemon=True).start()  # before a page asks
        if self._databases:  # Apart, since a database that is away may take seconds to say so.
            PeriodicThread("databases", ASK_SECONDS, self._ask_databases).start()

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
        """The stores worth showing, newest first."""
        self._ensure_configured()
        self.refresh()
        shown = self.in_use()
        return sorted(shown, key=lambda served: served.summary().updated_at or 0, reverse=True)

    def in_use(self) -> list[ServedStore]:
        """All but the lists that were empty at the last look, as most of Claude Code's are."""
        with self._changing:
            known = [entry for found in self._lists.values() for entry in found.values()]
            empty = {entry.served for entry in known if not entry.has_tasks}
        return [served for served in self.all() if served.pinned or served not in empty]

    def healthy(self) -> bool:
        """Whether every store that was asked for can be read at this moment."""
        return not any(served.summary().unreadable for served in self.all() if served.pinned)

    def discover(self) -> None:
        """Look everywhere now, for a caller who names a store that may be a moment old."""
        self.refresh()
        self._ask_databases()

    def refresh(self) -> None:
        """Look for folders that have appeared, changed or gone."""
        with self._changing:
            if self._stopping.is_set():
                return
            if self._awaits_project:
                self._look_for_project()
            for root, known in self._lists.items():
                self._scan(root, known)
            self._retire()

    def _ensure_configured(self) -> None:
        """Under `manage.py runserver` or a bare ASGI server, we cannot tell who can connect."""
        if not self._configured:
            self.configure()
            self.start()

    def _ask_databases(self) -> None:
        for url in self._databases:
            with suppress(TaskError):
                for location in places.find(url):
                    if not self._stopping.is_set():
                        self._pin(location).follow()

    def _add(self, place: str) -> None:
        if "://" not in place and (root := lists.root_at(Path(place).expanduser().resolve())):
            self._lists[root] = {}
            return
        for location in places.find(place):
            self._pin(location)
        if places.may_gain_stores(place):
            self._databases.append(place)

    def _look_for_project(self) -> None:
        with suppress(TaskError):
            self._pin(graphstore.locate()).follow()
            self._awaits_project = False

    def _pin(self, location: places.Location) -> ServedStore:
        with self._changing:
            served = self._served_at(location)
        served.pinned = True
        return served

    def _served_at(self, location: places.Location) -> ServedStore:
        if location not in self._located:
            name = naming.unique_name(naming.label_of(location), self._stores)
            served = ServedStore(name, location, read_only=self.read_only)
            self._located[location] = self._stores[name] = served
        return self._located[location]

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
            del known[name], self._stores[entry.served.name], self._located[entry.served.location]
            entry.served.close()

    def _retire(self) -> None:
        """Let go of the lists that nobody has wanted lately, so that weeks of them stay cheap."""
        idle = [served for served in self._stores.values() if served.is_open and not served.needed]
        idle.sort(key=lambda served: served.wanted_at, reverse=True)
        for served in [served for served in idle if served.feed][MOST_UNWATCHED_FEEDS:]:
            served.unfollow()
        for served in idle:
            if time.monotonic() - served.wanted_at > FOLLOW_SECONDS:
                served.close()
