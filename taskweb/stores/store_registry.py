"""Which stores are served, kept current as plans and Claude Code's lists come and go."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import graphstore
from graphstore import TaskError
from graphstore.backends.postgres import Address, is_database
from graphstore.errors import storage_errors
from graphstore.opening import as_path
from graphstore.plan_files import FoundPlan, find_plans, plan_at
from graphstore.remote import is_remote
from taskweb.stores import added, claude_lists, places
from taskweb.stores.names import StoreNames
from taskweb.stores.places import NOT_SEEN, FileState, Location
from taskweb.stores.projects import Project, root_around
from taskweb.stores.served import ServedStore
from taskweb.threads import threads

FOLLOW_SECONDS = 600
# Each feed costs two threads and a regular rescan.
MOST_UNWATCHED_FEEDS = 16


class StoreRegistry:
    def __init__(self) -> None:
        self.read_only = False
        self.projects: list[Project] = []
        self.list_roots: list[Path] = []
        self._named: list[Location] = []
        self._databases: list[str] = []
        self._names = StoreNames()
        self._stores: dict[str, ServedStore] = {}  # by name
        self._located: dict[str, ServedStore] = {}  # by the key that its name is kept under
        self._found: set[str] = set()  # the keys of those that may go again
        self._configured = False
        self._changing = threading.RLock()

    def configure(
        self, named: Sequence[str] | None = (), *, read_only: bool = False, local_only: bool = False
    ) -> None:
        """Choose the stores. With none named, those are the project's. None looks for nothing.

        Claude Code's lists come from all of the user's projects, so they are added unasked only
        to a server that is `local_only`.

        Raises TaskError for a path or URL that cannot be served. Nothing is read until `start`.
        """
        self._configured, self.read_only = True, read_only
        self._names.check()
        if named is None:
            return
        usual = os.environ.get("TASKWEB_STORE")
        with storage_errors():
            for place in named or ([usual] if usual else []):
                self._choose(place)
            if not named and not usual:
                self.projects.append(Project(root_around(Path.cwd()), nearest=True))
        if not named and not is_database(usual) and local_only:
            self.list_roots.append(graphstore.claude_lists().resolve())

    def start(self) -> None:
        if not self._configured:  # Under `manage.py runserver`, we cannot tell who can connect.
            self.configure()
        self.refresh()

    def stop(self) -> None:
        with self._changing:
            for served in self.all():
                served.unfollow()

    @property
    def folders(self) -> list[Path]:
        """The projects and roots of lists that are served. Dropped plans go with the first."""
        whole = (project.folder for project in self.projects if not project.only_in)
        return [*whole, *self.list_roots]

    @property
    def main_project(self) -> Project | None:
        return next((project for project in self.projects if not project.only_in), None)

    def title_of(self, project: Path) -> str:
        """A project's name, with as much of its path as tells it from the others."""
        named = filter(None, map(places.project_of, self._named))
        return places.distinct_title(project, {*named, *(each.folder for each in self.projects)})

    def get(self, name: str) -> ServedStore | None:
        return self._stores.get(name)

    def with_key(self, key: str) -> ServedStore | None:
        return self._located.get(key)

    def found_at(self, location: Location) -> ServedStore:
        """The store that has just been made where the server looks."""
        self.refresh()
        return self._located[places.describe(location)]

    def store_of(self, project: Path) -> ServedStore | None:
        """The served store that a project's agents claim from."""
        own = (served for served in self.all() if served.pinned and not served.plan)
        return next((served for served in own if served.project == project), None)

    def init(self, project: Path) -> ServedStore:
        """Create a project's store, or find the one that it has, and serve it."""
        served = self.pin(graphstore.init(project))
        served.project = project
        return served

    def all(self) -> list[ServedStore]:
        return list(self._stores.values())

    def listed(self) -> list[ServedStore]:
        """The stores worth showing at this moment, newest first."""
        self.refresh()
        return sorted(self.in_use(), key=ServedStore.updated_at, reverse=True)

    def in_use(self) -> list[ServedStore]:
        """All but those that were empty or gone at the last look, by their files' age."""
        shown = [served for served in self.all() if served.pinned or served.present]
        return sorted(shown, key=lambda served: served.files.changed_at, reverse=True)

    def healthy(self) -> bool:
        """Whether every store that was asked for can be read, and its database has room."""
        pinned = [served for served in self.all() if served.pinned]
        databases = {each.location.dsn for each in pinned if isinstance(each.location, Address)}
        if not all(map(_accepts_connections, databases)):
            return False
        return not any(served.summary().unreadable for served in pinned)

    def pin(self, location: Location, key: str | None = None) -> ServedStore:
        """Serve a store from now on. One whose place differs on each run gives a lasting `key`."""
        return self._pin({key or places.describe(location): location})[0]

    def discover(self) -> None:
        """Look everywhere now, for a caller who names a store that may be a moment old."""
        self.refresh()
        self.ask_databases()

    def refresh(self) -> None:
        """Look for folders and plans that have appeared, changed or gone."""
        with self._changing:
            if threads.stopping.is_set():
                return
            self._pin({places.describe(location): location for location in self._named})
            for project in self.projects:
                if store := project.find_store():
                    self.pin(store).project = project.folder
            self._update(self._scan())
            self._close_idle()

    def ask_databases(self) -> None:
        """Look for stores that have been created in a served database."""
        for url in self._databases:
            with suppress(TaskError):
                for address in _stores_at(url):
                    if not threads.stopping.is_set():
                        self.pin(address)

    def _choose(self, place: str) -> None:
        if is_remote(place):
            message = "That store has a server already. Open its URL in a browser."
            raise TaskError("invalid_arguments", message)
        if is_database(place):
            self._named += _stores_at(place)
            if Address.parse(place).store is None:
                self._databases.append(place)
        else:
            self._choose_path(str(as_path(place)))

    def _choose_path(self, place: str) -> None:
        path = Path(os.path.expanduser(place)).resolve()
        if root := claude_lists.root_at(path):
            self.list_roots.append(root)
        elif plan := plan_at(path):
            if any(tag.path == path and tag.part for tag in find_plans(plan.project)):
                self.projects.append(Project(plan.project, only_in=path))
            else:
                self._named.append(plan)
        elif not path.is_dir():  # It may be a wiped store, or a list's name. Otherwise this raises.
            self._named.append(graphstore.locate(place))
        else:
            project = Project.named(path)
            if store := project.find_store():
                self._named.append(store)
            if store != path:
                self.projects.append(project)

    def _pin(self, locations: Mapping[str, Location]) -> list[ServedStore]:
        with self._changing:
            stores = self._register(locations)
        for served in stores:
            if not served.pinned:
                served.pinned = True
                if isinstance(served.location, Path) and served.project:
                    served.title = self.title_of(served.project)
                served.follow()
        return stores

    def _register(self, locations: Mapping[str, Location]) -> list[ServedStore]:
        new = {key: place for key, place in locations.items() if key not in self._located}
        plans = {key: place for key, place in new.items() if isinstance(place, FoundPlan)}
        self._add(new, {key: places.label_of(new[key]) for key in new if key not in plans})
        projects = dict.fromkeys(plan.project for plan in plans.values())
        prefixes = {root: self._prefix(root) for root in projects}
        labels = {key: f"{prefixes[p.project]}.{places.label_of(p)}" for key, p in plans.items()}
        self._add(new, labels)
        return [self._located[key] for key in locations]

    def _add(self, locations: Mapping[str, Location], labels: Mapping[str, str]) -> None:
        for key, name in self._assign(labels).items():
            served = ServedStore(name, locations[key], read_only=self.read_only)
            self._located[key] = self._stores[name] = served

    def _prefix(self, project: Path) -> str:
        """The name that its store has or will have, so that `shop.*` is one project's for good."""
        if store := self.store_of(project):
            return store.name
        key = str(project / ".tasks")
        return self._assign({key: places.label_of(project)})[key]

    def _assign(self, labels: Mapping[str, str]) -> dict[str, str]:
        if not labels:
            return {}
        return self._names.assign(labels, {key: each.name for key, each in self._located.items()})

    def _scan(self) -> dict[Location, FileState]:
        """Of two stores that are new together and have one label, the earlier gets it as a name."""
        found: dict[Location, FileState] = {}
        for root in self.list_roots:
            found.update(claude_lists.lists_in(root).items())
        for project in self.projects:
            found.update(project.plans().items())
        for folder in self.folders:
            found.update(added.scan(folder).items())
        return found

    def _update(self, found: dict[Location, FileState]) -> None:
        locations = {places.describe(location): location for location in found}
        for key in self._found - locations.keys():
            self._forget(key)
        stores, active = self._register(locations), []
        self._found.update(locations)
        for location, served in zip(locations.values(), stores, strict=True):
            if (state := found[location]) != served.files:
                served.files = state
                served.present = not isinstance(location, Path) or claude_lists.has_tasks(location)
                if served.present and time.time() - state.changed_at / 1e9 < FOLLOW_SECONDS:
                    active.append(served)
        # Only a followed store records what happens to it, and Claude Code wipes a list seconds
        # after its last task is done.
        active.sort(key=lambda served: served.files.changed_at)
        for served in active[-MOST_UNWATCHED_FEEDS:]:
            served.follow()

    def _forget(self, key: str) -> None:
        """Drop a store whose files have gone, once no page shows it. It may yet come back."""
        served = self._located[key]
        served.present, served.files = False, NOT_SEEN
        if not served.needed:
            self._found.remove(key)
            del self._located[key], self._stores[served.name]
            served.close()

    def _close_idle(self) -> None:
        """Let go of the stores that nobody has wanted lately, so that weeks of them stay cheap."""
        idle = []
        for served in [each for each in self._stores.values() if each.is_open and not each.needed]:
            if served.has_leases_to_confirm:
                served.follow()  # Only a followed store tells other processes of a lapsed lease.
            else:
                idle.append(served)
        idle.sort(key=lambda served: served.wanted_at, reverse=True)
        for served in [served for served in idle if served.feed][MOST_UNWATCHED_FEEDS:]:
            served.unfollow()
        for served in idle:
            if time.monotonic() - served.wanted_at > FOLLOW_SECONDS:
                served.close()


def _accepts_connections(dsn: str) -> bool:
    from graphstore.backends.postgres.connection import accepts_connections

    return accepts_connections(dsn)


def _stores_at(url: str) -> list[Address]:
    address = Address.parse(url)  # This comes first, since it explains a missing driver.
    from graphstore.backends.postgres.schema import stores_at

    return list(stores_at(address))
