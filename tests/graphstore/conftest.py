"""Fresh stores. A test that uses only `opener`, `store` or `other` runs on every kind of store."""

from contextlib import closing, contextmanager
from functools import partial
from itertools import count

import pytest

import graphstore
from tests.support.stores import LAYOUTS, Folder, Opener


@contextmanager
def folder_store(layout, request, scratch):
    yield graphstore.init(scratch, layout=layout)


# Each takes pytest's `request` and an unused path, and gives the location of an empty store.
KINDS = {layout: partial(folder_store, layout) for layout in LAYOUTS}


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
