"""From a path or a URL to the right kind of store."""

import logging
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, overload

from graphstore import discovery
from graphstore.backends import Backend
from graphstore.backends.folder.backend import FolderBackend
from graphstore.backends.postgres import Address, is_database
from graphstore.client import Client
from graphstore.discovery import Place, default_agent, find_folder, locate
from graphstore.engine import Engine
from graphstore.errors import TaskError, storage_errors
from graphstore.limits import environment_settings
from graphstore.remote import is_remote
from graphstore.store import Store

if TYPE_CHECKING:
    from graphstore.plan_files import FoundPlan

# The folder that keeps the histories of plans. A function is called only if a plan is opened.
Home = Place | Callable[[], Place] | None

logger = logging.getLogger(__name__)


class Options(TypedDict, total=False):
    agent: str | None
    read_only: bool
    must_exist: bool
    home: Home


@overload
def open(store: "Path | FoundPlan", **options: Unpack[Options]) -> Store: ...
@overload
def open(
    store: Place | Address | None = None, *, token: str | None = None, **options: Unpack[Options]
) -> Client: ...
def open(
    store: "Place | Address | FoundPlan | None" = None,
    *,
    token: str | None = None,
    **options: Unpack[Options],
) -> Client:
    """Open a project, a task folder, a plan, a server's store or a PostgreSQL URL.

    The default is `TASKWEB_STORE`, or else the nearest store, or else the project's plan. A server
    takes `token`, or else `TASKWEB_TOKEN`. A plan is read-only. Its history is kept under `home`,
    or else only in memory.
    """
    store = store or os.environ.get("TASKWEB_STORE")
    if not (isinstance(store, str) and is_remote(store)):
        return open_directly(store, **options)
    from graphstore.remote.server import Server
    from graphstore.remote.store import RemoteStore

    environment_settings()
    agent = options.get("agent")
    server = Server(str(store), token)
    name = default_agent() if agent is None else agent
    return RemoteStore.open(server, name, read_only=options.get("read_only", False))


def open_directly(
    store: "Place | Address | FoundPlan | None",
    agent: str | None = None,
    read_only: bool = False,
    must_exist: bool = True,
    home: Home = None,
) -> Store:
    """Open a folder, a plan or a database, keeping its graph in this process."""
    environment_settings()  # A bad setting is refused now, and not in the middle of a write.
    with storage_errors():
        place = store.url if isinstance(store, Address) else store
        backend = _backend(place, read_only, must_exist, home)
        try:
            return Store(Engine(backend), default_agent() if agent is None else agent)
        except BaseException:
            backend.close()
            raise


@overload
def init(
    store: Path, *, layout: str | None = None, track: bool = False, fresh: bool = False
) -> Path: ...
@overload
def init(
    store: Place | None = None,
    *,
    layout: str | None = None,
    track: bool = False,
    fresh: bool = False,
) -> Path | Address: ...
def init(
    store: Place | None = None,
    *,
    layout: str | None = None,
    track: bool = False,
    fresh: bool = False,
) -> Path | Address:
    """Create a store, or find the one that is there, and return its folder or its address.

    Unless `track` is set, a folder is kept out of git, where a stash would undo every claim.
    Where a store was deleted, `fresh` gives up its copy in git's folder.
    """
    store = store or os.environ.get("TASKWEB_STORE")
    if is_remote(store):
        message = "A server's stores are created on the server. Run `taskweb init` there."
        raise TaskError("invalid_arguments", message)
    if not is_database(store):
        return discovery.init(as_path(store), layout=layout, track=track, fresh=fresh)
    if layout or track:
        raise TaskError("invalid_arguments", "A database has no layout to choose or to track.")
    if fresh:
        raise TaskError("invalid_arguments", "Only a deleted folder can be started afresh.")
    address = Address.parse(str(store))
    from graphstore.backends.postgres.schema import create_store

    create_store(address)
    return address


def as_path(store: Place | None) -> Place | None:
    """Refuse a URL of another kind. Taken for a path, it would be quoted, password and all."""
    if isinstance(store, str) and (scheme := re.match(r"\s*[\w+.-]+://", store)):
        message = f"A store is a path, or an https:// or postgresql:// URL, not {scheme[0]!r}."
        raise TaskError("invalid_arguments", message)
    return store


def _backend(
    store: "Place | FoundPlan | None", read_only: bool, must_exist: bool, home: Home
) -> Backend:
    if not (store is None or isinstance(store, str | os.PathLike)):
        return _plan_backend(store, _home_folder(home), must_exist)
    if is_database(store):
        address = Address.parse(str(store))  # This goes first, as it explains a missing driver.
        from graphstore.backends.postgres.backend import PostgresBackend

        return PostgresBackend(address, read_only=read_only)
    place = as_path(store) or os.environ.get("TASKWEB_STORE")
    folder = find_folder(place)
    # Whoever accepts a store that is yet to be made does not mean the plan beside it.
    if folder is None and (must_exist or os.path.isfile(place or "")):
        from graphstore.plan_store import choice

        kept_in = _home_folder(home)
        if found := choice.named(os.fspath(place), kept_in) if place else choice.nearest(kept_in):
            return _plan_backend(found, kept_in, must_exist)
    return FolderBackend(str(folder or locate(place, must_exist=must_exist)), read_only=read_only)


def _plan_backend(found: "FoundPlan", home: Path | None, must_exist: bool) -> Backend:
    from graphstore.plan_store.backend import PlanBackend

    return PlanBackend(found, home, must_exist=must_exist)


def _home_folder(home: Home) -> Path | None:
    try:
        folder = home() if callable(home) else home
    except OSError as error:
        logger.info("Plans are shown without their history: %s", error)
        return None
    return None if folder is None else Path(folder).absolute()
