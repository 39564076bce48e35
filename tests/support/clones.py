"""Clones of one git repository that tracks its tasks."""

import os
import subprocess

import graphstore
from tests.support.stores import Folder

GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_EDITOR": "true",
    **{f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.com" for role in ("AUTHOR", "COMMITTER")},
}


class Clone:
    def __init__(self, origin, path, layout):
        self.path = path
        path.mkdir()
        self.git("clone", str(origin), ".")
        location = graphstore.init(
            path / "list" if layout == "claude" else path, layout=layout, track=True
        )
        self.folder = Folder(location, layout)
        self.store = graphstore.open(location, agent=path.name)

    def git(self, *arguments, fails=False):
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=os.environ | GIT, capture_output=True, text=True
        )
        assert fails in (None, bool(done.returncode)), done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--message", "Change the tasks")

    def push(self):
        self.commit()
        self.git("push", "origin", "HEAD")

    def pull(self, *options, fails=True):
        self.git("pull", *(options or ["--no-rebase"]), fails=fails)
        self.age()

    def age(self):
        """Spare a test the wait for files that may be only half written."""
        for path in self.folder.path.glob("*.json"):
            os.utime(path, (1e9, 1e9))

    def add(self, subject, after=(), parent=None):
        blockers = [self.id(blocker) for blocker in after]
        return self.store.create_task(
            subject, blocked_by=blockers, parent=parent and self.id(parent)
        )

    def edit(self, name, **fields):
        return self.store.update_task(self.id(name), **fields)

    def finish(self, subject, result=None):
        self.store.complete_task(self.id(subject), result, claim_first=True)

    def id(self, subject):
        (task_id,) = [task.id for task in self.store.list_tasks().tasks if task.subject == subject]
        return task_id

    def task(self, subject):
        return self.store.get_task(self.id(subject))

    def plan(self):
        """Each task's subject, with those of its blockers and, after a caret, its parent."""
        tasks = {task.id: task for task in self.store.list_tasks().tasks}
        assert len({task.subject for task in tasks.values()}) == len(tasks)
        return {
            task.subject: " ".join(
                sorted(tasks[i].subject for i in task.blocked_by)
                + [f"^{tasks[i].subject}" for i in [task.parent] if i]
            )
            for task in tasks.values()
        }

    def problems(self, **options):
        return sorted(problem.kind for problem in self.store.doctor(**options).problems)
