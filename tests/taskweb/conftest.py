"""One real server for the tests that need no server of their own, and a fresh store for each."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.server import Server, serve

_numbers = itertools.count(1)


@dataclass
class ServedFolder:
    server: Server
    name: str
    folder: Path

    @property
    def api(self):
        return f"/api/v1/stores/{self.name}"

    def call(self, operation, **arguments):
        return self.server.call(self.name, operation, **arguments)

    def post(self, operation, arguments=None, **options):
        return self.server.post(f"{self.api}/ops/{operation}", json=arguments, **options)

    def socket(self, **options):
        return self.server.socket(self.name, **options)


@pytest.fixture(scope="session")
def shared_server():
    with serve(env={"TASKWEB_LOCK_TIMEOUT": "600"}) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def served(shared_server):
    """An empty store in our own layout. The server finds it as it finds a new Claude Code list."""
    name = f"store-{next(_numbers)}"
    staged = shared_server.claude / name
    staged.mkdir(parents=True)
    (staged / ".format").write_text("1\n")
    (shared_server.claude / "tasks").mkdir(exist_ok=True)
    return ServedFolder(shared_server, name, staged.rename(shared_server.claude / "tasks" / name))
