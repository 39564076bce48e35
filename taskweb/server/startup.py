"""Brings Django and its database up, so that no command needs a set-up step."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from taskweb.config import deployment, home

ADVISORY_LOCK = int.from_bytes(b"taskweb")
M_ARENA_MAX = -8  # This is from glibc's malloc.h.


def share_one_heap() -> None:
    """Call this before any thread starts.

    glibc gives each thread a heap of its own, so one could not reuse what another has freed.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "taskweb.settings"
    django.setup()
    from taskweb.accounts.people import ensure_owner

    with _setting_up():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        ensure_owner()
    call_command("clearsessions")
    connection.close()


@contextmanager
def _setting_up() -> Iterator[None]:
    """Lets one server at a time migrate, however many start at once."""
    if deployment.shares_database():
        with connection.cursor() as cursor:  # The lock lasts until the connection closes.
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        yield
    else:
        with home.lock():
            yield
