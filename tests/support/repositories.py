"""A git repository with a store in it, and the ways in which that gets wiped."""

import errno
import os
import shutil
import subprocess
from contextlib import contextmanager
from unittest import mock

import graphstore

WIPES = ["clean", "stash", "rm"]


class Repository:
    def __init__(self, root, layout="taskweb", track=False):
        root.mkdir(parents=True)
        self.root = root
        self.git("init", "-q")
        self.git("commit", "--allow-empty", "-m", "Begin")
        self.place = root / "list" if layout == "claude" else root
        self.folder = graphstore.init(self.place, layout=layout, track=track)

    def git(self, *words, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], cwd=self.root, check=check, capture_output=True)

    def commit(self):
        self.git("add", ".")
        self.git("commit", "-m", "Tasks")

    def wipe(self, how="clean"):
        if how == "rm":
            shutil.rmtree(self.folder)
        else:
            self.git(*{"clean": ["clean", "-fdx"], "stash": ["stash", "-a"]}[how])

    def open(self, agent="alice"):
        return graphstore.open(self.place, agent=agent)

    @contextmanager
    def sandbox(self, *, readable=True):
        """Within it, this process may not write to git's folder, or may not even see it."""

        def guarded(function, writes):
            def call(*arguments, **named):
                inside = any(f"{self.root}/.git" in str(argument) for argument in arguments)
                if inside and (not readable or writes(*arguments)):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                return function(*arguments, **named)

            return call

        writers = ("mkdir", "link", "replace", "rename", "unlink", "rmdir")
        calls = {name: guarded(getattr(os, name), lambda *_: True) for name in writers}
        calls |= {name: guarded(getattr(os, name), lambda *_: False) for name in ("stat", "lstat")}
        calls["open"] = guarded(os.open, lambda _, flags, *__: flags & (os.O_WRONLY | os.O_RDWR))
        with mock.patch.multiple(os, **calls):
            yield
