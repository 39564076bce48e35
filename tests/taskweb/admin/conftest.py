import pytest

import graphstore
from tests.support.admin import Admin
from tests.support.server import wait_for


@pytest.fixture(scope="session")
def admin(shared_server):
    return Admin(shared_server)


@pytest.fixture
def store(served):
    """The served store in another process's hands, with "Design" and then "Build"."""
    with graphstore.open(served.folder, agent="bob") as store:
        store.create_task("Design")
        store.create_task("Build", blocked_by=[1])
        wait_for(lambda: served.name in served.server.stores())
        yield store


@pytest.fixture
def name(served, store):
    return served.name
