"""Repairs for which history does not suffice."""

import shutil

import pytest

from tests.support.stores import LAYOUTS, plan, states

pytestmark = pytest.mark.parametrize("kind", LAYOUTS)


def test_a_file_that_history_lacks_is_restored_from_the_newest_good_point(store, opener, folder):
    a, b = plan(store, a="", b="a")
    store.snapshot()
    store.update_task(a, description="Newer")
    store.snapshot()
    store.snapshot()
    max((folder.side / "snapshots").iterdir()).write_bytes(b"unreadable")
    shutil.rmtree(folder.side / "journal")
    folder.file(a).write_text('{"id": ')
    folder.age(a)
    fresh = opener()
    diagnosis = fresh.doctor(fix=True)
    assert ("from recovery point 2" in diagnosis.fixed[0], diagnosis.problems) == (True, [])
    assert (fresh.get_task(a).description, states(opener(), a, b)) == (
        "Newer",
        ["ready", "blocked"],
    )
    assert [path.read_text() for path in (folder.side / "damaged").iterdir()] == ['{"id": ']


def test_an_unreadable_part_of_the_archive_is_a_problem_and_stops_no_claim(store, folder):
    a, b = plan(store, a="", b="a")
    store.complete_task(a, "Done", claim_first=True)
    store.archive(days=0)
    (bundle,) = (folder.path / ".archive").glob("*.gz")
    bundle.write_bytes(b"unreadable")
    (problem,) = store.doctor(fix=True).problems
    assert bundle.name in problem.message
    assert bundle.name in store.claim_task(b).notice
