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
from taskweb.stores import claude_lists, places
from taskweb.stores.served import ServedStore
from taskweb.threads import threads

FOLLOW_SECONDS = 600
# Each feed costs two threads and a regular rescan.
MOST_UNWATCHED_FEEDS = 16


@dataclass
class _ClaudeList:
    served: ServedStore
    changed_at: int = 0
    has_tasks: bool = False


class StoreRegistry:
    def __init__(self) -> None:
        self.read_only = False
        self._stores: dict[str, ServedStore] = {}
        self._located: dict[places.Location, ServedStore] = {}
        self._lists: dict[Path, dict[str, _ClaudeList]] = {}
        self._databases: list[str] = []
        self._awaits_project = False
        self._configured = False
        self._changing = threading.RLock()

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
        if not self._configured:  # Under `manage.py runserver`, we cannot tell who can connect.
            self.configure()
        named = self.all()
        self.refresh()
        for served in named:
            served.follow()

    def stop(self) -> None:
        with self._changing:
            for served in self.all():
                served.unfollow()

    def get(self, name: str) -> ServedStore | None:
        return self._stores.get(name)

    def all(self) -> list[ServedStore]:
        return list(self._stores.values())

    def listed(self) -> list[ServedStore]:
        """The stores worth showing, newest first."""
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
        self.ask_databases()

    def refresh(self) -> None:
        """Look for folders that have appeared, changed or gone."""
        with self._changing:
            if threads.stopping.is_set():
                return
            if self._awaits_project:
                self._look_for_project()
            for root, known in self._lists.items():
                self._scan(root, known)
            self._close_idle()

    def ask_databases(self) -> None:
        """Look for stores that have been created in a served database."""
        for url in self._databases:
            with suppress(TaskError):
                for location in places.find(url):
                    if not threads.stopping.is_set():
                        self._pin(location).follow()

    def _add(self, place: str) -> None:
        root = None if "://" in place else claude_lists.root_at(Path(place).expanduser().resolve())
        if root:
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
            name = places.unique_name(places.label_of(location), self._stores)
            served = ServedStore(name, location, read_only=self.read_only)
            self._located[location] = self._stores[name] = served
        return self._located[location]

    def _scan(self, root: Path, known: dict[str, _ClaudeList]) -> None:
        found = claude_lists.scan(root)
        for name in known.keys() - found.keys():
            self._forget(known, name)
        changed = [n for n, at in found.items() if n not in known or known[n].changed_at != at]
        active = []
        for name in sorted(changed, key=found.__getitem__):
            entry = known.setdefault(name, _ClaudeList(self._served_at(root / name)))
            entry.changed_at, entry.has_tasks = found[name], claude_lists.has_tasks(root / name)
            if entry.has_tasks and time.time() - entry.changed_at / 1e9 < FOLLOW_SECONDS:
                active.append(entry.served)
        # Claude Code wipes a list seconds after its last task is done: be there to record it.
        for served in active[-MOST_UNWATCHED_FEEDS:]:
            served.follow()

    def _forget(self, known: dict[str, _ClaudeList], name: str) -> None:
        """Drop a list whose folder has gone, once no page shows it. It may yet come back."""
        entry = known[name]
        entry.has_tasks = False
        if not entry.served.needed:
            del known[name], self._stores[entry.served.name], self._located[entry.served.location]
            entry.served.close()

    def _close_idle(self) -> None:
        """Let go of the lists that nobody has wanted lately, so that weeks of them stay cheap."""
        idle = [served for served in self._stores.values() if served.is_open and not served.needed]
        idle.sort(key=lambda served: served.wanted_at, reverse=True)
        for served in [served for served in idle if served.feed][MOST_UNWATCHED_FEEDS:]:
            served.unfollow()
        for served in idle:
            if time.monotonic() - served.wanted_at > FOLLOW_SECONDS:
                served.close()
