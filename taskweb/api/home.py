"""What the home page shows. Besides plans, it reads only the stores whose cards are on it."""

import asyncio
import os
import shlex
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple
from weakref import WeakSet

import msgspec

from taskweb.accounts import access
from taskweb.api.endpoint import ApiRequest, endpoint
from taskweb.api.inbox import HomeInbox, inbox_across
from taskweb.api.views import StoreEntry, store_entry
from taskweb.stores import ServedStore, places, registry
from taskweb.web.refusals import Refusal

FIRST_CARDS = 12
READING_SECONDS = 0.25

Kind = Literal["project", "finished", "stores", "lists"]

_read: WeakSet[ServedStore] = WeakSet()  # A plan that has had a section keeps one.


class Section(msgspec.Struct):
    id: str
    kind: Kind
    title: str
    stores: list[StoreEntry]
    total: int


class Offers(msgspec.Struct):
    """The ways in which the caller may add a store."""

    plan: bool = False
    demo: bool = False
    store_in: str | None = None  # the title of the project that has no store yet


class HomePage(msgspec.Struct):
    sections: list[Section]
    offers: Offers
    watches_lists: bool
    inbox: HomeInbox
    unread_plans: int  # These are in no section yet. The next request reads on.


class _Group(NamedTuple):
    kind: Kind
    title: str
    stores: list[ServedStore]


@endpoint("GET")
async def sections(request: ApiRequest) -> HomePage:
    """Each parameter is a section's id, with the number of cards wanted from it."""
    try:
        wanted = msgspec.convert(request.GET.dict(), dict[str, int], strict=False)
    except msgspec.ValidationError:
        raise Refusal(400, "invalid_arguments", "Give each section a number of cards.") from None
    return await asyncio.to_thread(overview, request.caller, wanted)


def overview(caller: access.Caller, wanted: Mapping[str, int] = {}) -> HomePage:
    found, shown = [], list[tuple[ServedStore, StoreEntry]]()
    visible = access.visible(caller)
    unread = _read_plans(visible)
    for kind, title, stores in _groups([served for served in visible if served not in unread]):
        key = f"{kind}:{title}"
        cards = wanted.get(key, 0 if kind == "finished" else FIRST_CARDS)
        entries = [store_entry(caller, served) for served in stores[:cards]]
        shown += zip(stores, entries, strict=False)
        if stores or kind == "project":
            found.append(Section(key, kind, title, entries, len(stores)))
    watches_lists = bool(registry.list_roots)
    return HomePage(found, _offers(caller), watches_lists, inbox_across(shown), len(unread))


def _read_plans(newest_first: list[ServedStore]) -> set[ServedStore]:
    """Read plans for a moment, and return those that are left.

    A plan must be read to know its section. That is slow the first time.
    """
    plans = [served for served in newest_first if served.plan and served not in _read]
    deadline = time.thread_time() + READING_SECONDS
    for number, served in enumerate(plans):
        if number >= 2 * FIRST_CARDS and time.thread_time() > deadline:
            return set(plans[number:])
        served.is_finished()
        _read.add(served)
    return set()


def _offers(caller: access.Caller) -> Offers:
    if not access.may_make_stores(caller):
        return Offers()
    project = registry.main_project
    store_in = registry.title_of(project.folder) if project and not project.store else None
    return Offers(plan=bool(registry.folders), demo=True, store_in=store_in)


def command_for(caller: access.Caller, served: ServedStore | None) -> str:
    """How the page's advice begins. Only those who run the server are told its paths."""
    if not caller.manages_accounts:
        return "taskweb"
    if served and isinstance(served.location, Path):
        return f"{_program()} --store {shlex.quote(places.as_text(served.location))}"
    return _program()


@cache
def _program() -> str:
    """`make run` starts the server from a virtual environment that is not on the path."""
    script, on_path = Path(sys.executable).with_name("taskweb"), shutil.which("taskweb")
    if not script.exists() or (on_path and os.path.samefile(on_path, script)):
        return "taskweb"
    return shlex.quote(places.as_text(script))


def _groups(shown: list[ServedStore]) -> Iterator[_Group]:
    """A project with plans is a group, with its own store first. The other stores share one."""
    with_plans = {served.project for served in shown if served.plan}
    projects: dict[Path, list[ServedStore]] = defaultdict(list)
    others, lists = [], []
    for served in shown:
        if served.project and served.project in with_plans:
            projects[served.project].append(served)
        elif isinstance(served.location, Path) and served.location.parent in registry.list_roots:
            lists.append(served)
        else:
            others.append(served)
    for folder in sorted(projects, key=registry.title_of):
        title = registry.title_of(folder)
        finished = dict.fromkeys(served for served in projects[folder] if served.is_finished())
        live = [served for served in projects[folder] if served not in finished]
        yield _Group("project", title, sorted(live, key=lambda served: served.plan is not None))
        yield _Group("finished", title, list(finished))
    yield _Group("stores", "Stores", others)
    yield _Group("lists", "Claude Code lists", lists)
