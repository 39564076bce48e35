"""Runs the `taskweb` command, in this process or in one of its own."""

import json
import os
import pty
import select
import subprocess
import sys
import termios
from contextlib import suppress

from click.testing import CliRunner

import graphstore
from taskweb.cli import main

COMMAND = [sys.executable, "-m", "taskweb"]
_TERMINAL_SETTINGS = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR")


def taskweb(*words, store=None, agent=None, input=None, env=None):
    options = [*(["--store", store] if store else []), *(["--as", agent] if agent else [])]
    arguments = [str(word) for word in (*options, *words)]
    return CliRunner().invoke(main, arguments, input=input, env=env, catch_exceptions=False)


def taskweb_json(*words, **options):
    return json.loads(taskweb("--json", *words, **options).stdout)


def spawn(*words, **options):
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, words)], **piped | options)


class Project:
    """A store, with the command line pointed at it as alice."""

    def __init__(self, path):
        self.folder = graphstore.init(path)
        self.store = graphstore.open(self.folder, agent="alice")

    def run(self, *words, agent="alice", **options):
        return taskweb(*words, store=self.folder, agent=agent, **options)

    def __call__(self, *words, **options):
        """What a command that must succeed prints."""
        done = self.run(*words, **options)
        assert done.exit_code == 0, done.output
        return done.stdout

    def json(self, *words, **options):
        return json.loads(self.run("--json", *words, **options).stdout)

    def refusal(self, *words, status=1, **options):
        """The one line of a command that must be refused."""
        done = self.run(*words, **options)
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (status, "", 1), (
            done.output
        )
        return done.stderr

    def diamond(self):
        """2 and 3 wait for 1, and 4 waits for both."""
        edges = {"Design": [], "API": ["Design"], "Page": ["Design"], "Test": ["API", "Page"]}
        self.store.create_tasks(
            [{"key": k, "subject": k, "blocked_by": v} for k, v in edges.items()]
        )
        return self


class Terminal:
    """The command on a pseudo-terminal of its own."""

    def __init__(self, *words, columns=80, lines=24, env=None):
        self._screen, device = pty.openpty()
        termios.tcsetwinsize(device, (lines, columns))
        inherited = {k: v for k, v in os.environ.items() if k not in _TERMINAL_SETTINGS}
        env = inherited | {"TERM": "xterm", "PYTHONUTF8": "1"} | (env or {})
        self.process = spawn(*words, stdout=device, stderr=device, env=env)
        os.close(device)
        self._written = b""

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)

    def read(self, until=None):
        """Everything so far, once it holds this text or the command has ended."""
        with suppress(OSError):  # Linux's way to end a terminal
            while not (until and until.encode() in self._written):
                assert select.select([self._screen], [], [], 60)[0], self._written
                if not (data := os.read(self._screen, 65536)):
                    break
                self._written += data
        return self._written.decode(errors="ignore" if until else "strict").replace("\r\n", "\n")
