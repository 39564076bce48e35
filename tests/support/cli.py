"""Runs the `taskweb` command, in this process or in one of its own."""

import json
import subprocess
import sys

from click.testing import CliRunner

from taskweb.cli import main

COMMAND = [sys.executable, "-m", "taskweb"]


def taskweb(*words, store=None, agent=None, input=None, env=None):
    options = [*(["--store", store] if store else []), *(["--as", agent] if agent else [])]
    arguments = [str(word) for word in (*options, *words)]
    return CliRunner().invoke(main, arguments, input=input, env=env, catch_exceptions=False)


def taskweb_json(*words, **options):
    return json.loads(taskweb("--json", *words, **options).stdout)


def spawn(*words, **options):
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, words)], **piped | options)
