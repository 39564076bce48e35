#!/usr/bin/env python
"""Django's management commands, on the database in TASKWEB_HOME."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "taskweb.settings")
    execute_from_command_line()
