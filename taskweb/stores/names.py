"""The names of stores in URLs. Grants go by name, so each name stays with its store for good."""

import json
import logging
import re
import unicodedata
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
from django.db import DatabaseError, connection, transaction
from filelock import FileLock

from graphstore import TaskError, disk
from graphstore.backends.postgres import is_database
from taskweb.config import deployment, home

Name = Annotated[str, msgspec.Meta(pattern=r"^[\w.-]+$")]

logger = logging.getLogger(__name__)


class StoreNames:
    """Each store's name by its key, kept in the server's home and shared by the servers there.

    Replicas each have a home, so they keep the names of PostgreSQL stores in their database.
    """

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def check(self) -> None:
        """Raises TaskError for a damaged file, since starting without it would swap names."""
        if not deployment.shares_database():
            with suppress(OSError):  # Setting up the home folder reports this.
                self._read(_file())

    def assign(self, labels: Mapping[str, str], served: Mapping[str, str]) -> dict[str, str]:
        """Name the stores, which are given as labels by key. `served` has the names in use."""
        in_database = filter(is_database, labels if deployment.shares_database() else ())
        if shared := {key: labels[key] for key in in_database}:
            # On a thread of its own, this is outside the caller's transaction and event loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(self._name_in_database, shared, served).result()
            served = {**served, **{key: self._names[key] for key in shared}}
        if shared != labels:
            self._name_and_record(labels, served)
        return {key: self._names[key] for key in labels}

    def _name_in_database(self, labels: Mapping[str, str], served: Mapping[str, str]) -> None:
        """Raises TaskError, because a store must wait for its name sooner than take another's."""
        from taskweb.stores.models import StoreName  # This module is loaded before Django's apps.

        try:
            with closing(connection), transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {StoreName._meta.db_table}")
                recorded = dict(StoreName.objects.values_list("key", "name"))
                self._names = dict(recorded)
                self._name(labels, served)
                for key in labels.keys() - recorded.keys():
                    StoreName(self._names[key], key).save()
        except DatabaseError as error:
            message = f"The names of the stores cannot be recorded: {error}"
            raise TaskError("task_storage_error", message) from None

    def _name_and_record(self, labels: Mapping[str, str], served: Mapping[str, str]) -> None:
        try:
            with FileLock(_file().with_suffix(".lock")):
                self._read(_file())
                before = dict(self._names)
                self._name(labels, served)
                if self._names != before:
                    by_name = {name: key for key, name in self._names.items()}
                    disk.replace(str(_file()), json.dumps(by_name, indent=2).encode(), mode=0o600)
        except (OSError, TaskError) as error:
            logger.warning("The names of new stores last only until the server stops: %s", error)
            self._name(labels, served)

    def _read(self, file: Path) -> None:
        try:
            # Unlike msgspec, the standard module keeps a path that is not valid text.
            by_name = msgspec.convert(json.loads(disk.read(str(file)) or b"{}"), dict[Name, str])
        except (ValueError, msgspec.ValidationError) as error:
            message = f"{file} must be a JSON object of store names and their places: {error}."
            raise TaskError("task_storage_error", message) from None
        self._names = {key: name for name, key in by_name.items()}

    def _name(self, labels: Mapping[str, str], served: Mapping[str, str]) -> None:
        in_use = set(served.values())
        self._names = {key: name for key, name in self._names.items() if name not in in_use}
        self._names.update(served)
        taken = set(self._names.values())
        for key, label in labels.items():
            if key not in self._names:
                former = self._on_former_host(key, labels, served)
                self._names[key] = self._names.pop(former) if former else _unique(label, taken)
                taken.add(self._names[key])

    def _on_former_host(self, key: str, *present: Collection[str]) -> str | None:
        """A database stays the same one when it fails over, or is reached through a pooler."""
        if not is_database(key):
            return None
        same = (other for other in self._names if _without_host(other) == _without_host(key))
        return next((other for other in same if not any(other in keys for keys in present)), None)


def _file() -> Path:
    return home.folder() / "store-names.json"


def _without_host(url: str) -> str:
    return re.sub(r"://[^/?]*", "://", url, count=1)


def _unique(label: str, taken: Collection[str]) -> str:
    base = re.sub(r"[^\w.-]+", "-", unicodedata.normalize("NFC", label)).strip("-.") or "tasks"
    candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)
