"""A real PostgreSQL on loopback, for as long as the tests need it."""

import atexit
import glob
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from functools import cache
from pathlib import Path

from tests.support.programs import require

PASSWORD = "s3cret-for-tests"


class Postgres:
    def __init__(self, max_connections=300):
        self._max_connections = max_connections
        debian = os.pathsep.join(sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True))
        self._bin = Path(require("pg_ctl", "postgresql", debian)).resolve().parent
        # PostgreSQL refuses to run as root, and cannot see into root's temporary folders.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="taskweb-postgres-"))
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run(
            "initdb", "-U", "taskweb", "-A", "password", "--pwfile=password", "-E", "UTF8", "-N"
        )
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.remove()

    def url(self, database="postgres"):
        return f"postgresql://taskweb:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, database="postgres"):
        import psycopg

        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self.sql(f"CREATE DATABASE {name}")
        return name

    def new_store(self):
        """The URL of an empty store."""
        import graphstore

        return graphstore.init(f"{self.url()}?store=s{uuid.uuid4().hex}").url

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -N {self._max_connections}"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def remove(self):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder, ignore_errors=True)

    def _run(self, program, *arguments):
        command = [self._bin / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)


@cache
def shared():
    """One server for all the tests of a process that do not stop it."""
    server = Postgres()
    atexit.register(server.remove)
    return server
