"""Fresh stores. A test that uses only `opener`, `store` or `other` runs on every kind of store."""

import uuid
from contextlib import closing, contextmanager
from functools import partial
from itertools import count

import pytest

import graphstore
from tests.support import postgres
from tests.support.server import serve
from tests.support.stores import LAYOUTS, Folder, Opener


@contextmanager
def folder_store(layout, request, scratch):
    yield graphstore.init(scratch, layout=layout)


@contextmanager
def database_store(request, scratch):
    yield postgres.shared().new_store()


@pytest.fixture(scope="session")
def shared_server():
    with serve() as server:
        yield server


@contextmanager
def remote_store(request, scratch):
    """A folder of our layout, put where the server looks for new lists."""
    server = request.getfixturevalue("shared_server")
    folder = server.claude / "tasks" / f"store-{uuid.uuid4().hex}"
    folder.mkdir(parents=True)
    (folder / ".format").write_text("1\n")
    server.stores()
    request.getfixturevalue("monkeypatch").setenv("TASKWEB_TOKEN", server.token)
    yield f"{server.url}/s/{folder.name}"


# Each takes pytest's `request` and an unused path, and gives the location of an empty store.
KINDS = {layout: partial(folder_store, layout) for layout in LAYOUTS}
KINDS["postgresql"] = database_store
KINDS["remote"] = remote_store


@pytest.fixture(params=KINDS)
def kind(request):
    """Parametrize it with `LAYOUTS`, or a part of them, in a test that touches files."""
    return request.param


@pytest.fixture
def fresh_store(kind, request, tmp_path):
    """`with fresh_store() as opener`, for a test that needs many stores."""
    numbers = count()

    @contextmanager
    def fresh():
        scratch = tmp_path / f"store-{next(numbers)}"
        with KINDS[kind](request, scratch) as location, closing(Opener(kind, location)) as opener:
            yield opener

    return fresh


@pytest.fixture
def opener(fresh_store):
    with fresh_store() as opener:
        yield opener


@pytest.fixture
def store(opener):
    return opener("alice")


@pytest.fixture
def other(opener):
    """A second client of the same store, which shares no memory with the first."""
    return opener("bob")


@pytest.fixture
def folder(opener):
    return Folder(opener.location, opener.kind)
