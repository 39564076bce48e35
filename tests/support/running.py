"""A project to run plans in, with shell scripts standing in for agents."""

import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import graphstore
from graphstore.runner import Isolation, Runner, Settings
from tests.support.cli import spawn
from tests.support.programs import require
from tests.support.server import PATIENCE, wait_for

# What every script can use. `await NAME` blocks until the test, or a task, has made that mark.
PRELUDE = f"""
id=$TASKWEB_TASK_ID
taskweb() {{ {shlex.quote(sys.executable)} -m taskweb "$@"; }}
mark() {{ echo "${{2-}}" > "$MARKS/$1.new"; mv "$MARKS/$1.new" "$MARKS/$1"; }}
await() {{ until [ -e "$MARKS/$1" ]; do sleep 0.02; done; }}
log() {{ echo "$*" >> "$MARKS/log"; }}
"""
# A background child that `timeout` has taken out of the command's process group.
REGROUPED = """timeout 600 sh -c ': > "$MARKS/moved"; sleep 600' & await moved; mark child $!"""


def script(text):
    return ["sh", "-c", PRELUDE + text]


def alive(pid):
    """A zombie does not count: in a container there may be nobody to collect it."""
    state = subprocess.run([require("ps", "procps"), "-o", "stat=", "-p", pid], capture_output=True)
    return state.stdout.strip()[:1] not in (b"", b"Z")


def git(*arguments, cwd=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    command = [require("git"), *identity, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, check=True, capture_output=True, text=True
    ).stdout.strip()


def ids(lines):
    return [line.id for line in lines]


class Project(ExitStack):
    def __init__(self, scratch, monkeypatch):
        super().__init__()
        self.scratch = scratch
        self.root, self.marks = scratch / "project", scratch / "marks"
        for folder in (self.root, self.marks, scratch / "tmp"):
            folder.mkdir()
        monkeypatch.chdir(self.root)
        monkeypatch.setenv("MARKS", str(self.marks))
        monkeypatch.setenv("TMPDIR", str(scratch / "tmp"))
        monkeypatch.setenv("TASKWEB_HOME", str(scratch / "home"))
        self.folder = graphstore.init(self.root)
        self.store = self.enter_context(graphstore.open(self.folder, agent="person"))

    def plan(self, *blockers, **fields):
        """Tasks 1, 2, 3 and so on, each waiting for the tasks that its entry names."""
        drafts = [
            {"key": str(number), "subject": f"Task {number}", "blocked_by": before, **fields}
            for number, before in enumerate(blockers, 1)
        ]
        self.store.create_tasks(drafts)

    def commit(self, **files):
        """Make it a git repository, if it is not one, and commit these files."""
        git("init", "--quiet", "--initial-branch=main")
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        git("add", "--all")
        git("commit", "--quiet", "--allow-empty", "--message=Work")

    def isolation(self, **options):
        return Isolation(self.scratch / "home" / "worktrees", **options)

    def run(self, text, **options):
        with self.running(text, **options) as (_, report):
            return report()

    @contextmanager
    def running(self, text, store=None, **options):
        """Yields the runner, and a function that waits for its report."""
        # A spawned runner's lock is in TMPDIR, which `tempfile` has read before it was set.
        tmp = mock.patch.object(tempfile, "tempdir", os.environ["TMPDIR"])
        with tmp, store or graphstore.open(self.folder, agent="runner") as opened:
            command = () if text is None else script(text)
            runner = Runner(opened, Settings(command, **{"backoff": 0} | options))
            with ThreadPoolExecutor(1) as pool:
                future = pool.submit(runner.run)
                try:
                    yield runner, lambda: future.result(PATIENCE)
                finally:
                    runner.interrupt()

    def spawn(self, text, *options, **popen):
        process = self.enter_context(spawn("run", *options, "--", *script(text), **popen))
        self.callback(process.kill)
        return process

    def mark(self, name):
        (self.marks / name).touch()

    def awaited(self, name):
        wait_for((self.marks / name).exists)
        return (self.marks / name).read_text().strip()

    def log(self):
        file = self.marks / "log"
        return file.read_text().splitlines() if os.path.exists(file) else []

    def states(self):
        return [task.state for task in self.store.list_tasks().tasks]

    def outcomes(self, task_id):
        return [attempt.outcome for attempt in self.store.list_attempts(task_id).attempts]
