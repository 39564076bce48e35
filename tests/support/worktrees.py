"""Drives tasks' worktrees step by step, as a job does, with shell scripts for agents."""

import os
import subprocess
from pathlib import Path

from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.worktree import Worktree
from tests.support.running import git

BRANCH = "taskweb/integration"
# What every script can use. `commit NAME` makes that file and commits it.
PRELUDE = """
set -e
export GIT_AUTHOR_NAME=Agent GIT_AUTHOR_EMAIL=agent@localhost
export GIT_COMMITTER_NAME=Agent GIT_COMMITTER_EMAIL=agent@localhost
commit() { echo "$1" > "$1"; git add "$1"; git commit -qm "$1"; }
"""


def files(commit=BRANCH, cwd=None):
    return git("ls-tree", "-r", "--name-only", commit, cwd=cwd).split()


def branches():
    return git("branch", "--format=%(refname:short)").split()


def act(worktree, text):
    """Run a script as the agent."""
    environment = os.environ | worktree.environment | {"CHECKOUT": str(Path.cwd())}
    subprocess.run(["sh", "-c", PRELUDE + text], cwd=worktree.folder, env=environment, check=True)


class Attempts:
    def __init__(self, project):
        self.project = project
        self.said = []
        self._worktrees = None
        project.plan([], [], [])

    def start(self, **options):
        """Begin a new run."""
        isolation, store = self.project.isolation(**options), self.project.store
        self._worktrees = Worktrees(isolation, self.said.append, store.location)
        return self._worktrees

    @property
    def worktrees(self):
        return self._worktrees or self.start()

    def worktree(self, task_id=1):
        return Worktree(self.worktrees, self.project.store.get_task(task_id), 1)

    def open(self, task_id=1):
        worktree = self.worktree(task_id)
        worktree.open(git("rev-parse", BRANCH))
        return worktree

    def attempt(self, text, task_id=1):
        worktree = self.open(task_id)
        act(worktree, text)
        return worktree, worktree.collect()

    def deliver(self, text, task_id=1):
        worktree, work = self.attempt(text, task_id)
        merged = self.worktrees.git.merge(git("rev-parse", BRANCH), work.commit, "Merge")
        git("-c", "core.hooksPath=/dev/null", "update-ref", f"refs/heads/{BRANCH}", merged)
        worktree.remove()
        return work

    def update(self, worktree):
        return worktree.update(git("rev-parse", BRANCH))
