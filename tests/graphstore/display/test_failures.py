import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphstore.display.failures import gist


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("No bricks", "No bricks"),
        ("It exited with status 1.\n\nboom", "boom\nIt exited with status 1."),
        ("It failed.\n\none\ntwo\n\nthree\n", "two · three\nIt failed."),
        ("It failed.\n\n" + "." * 500 + " boom", f"…{'.' * 253} boom\nIt failed."),
    ],
)
def test_the_end_leads(reason, expected):
    assert gist(reason) == expected


@given(st.lists(st.sampled_from(["\n", " ", "word", "x" * 150])).map("".join))
def test_a_gist_is_short_and_is_its_own_gist(reason):
    short = gist(reason)
    assert len(short) <= 270
    assert short.strip().count("\n") <= 1
    assert gist(short) == short
