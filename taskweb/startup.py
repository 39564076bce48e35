"""Brings Django and its database up, so that no command needs a set-up step."""

import os

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from taskweb import home


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "taskweb.settings"
    django.setup()
    from taskweb.accounts.people import ensure_owner

    with home.lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        ensure_owner()
