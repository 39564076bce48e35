"""A page of history is bounded in bytes as well as in events."""

import pytest

from graphstore.operations import history


@pytest.mark.parametrize("kind", ["taskweb"])
@pytest.mark.parametrize(("room", "pages"), [(5_000, [2, 2, 2]), (10, [1] * 6)])
def test_a_page_of_long_events_ends_early_and_loses_none(store, monkeypatch, room, pages):
    monkeypatch.setattr(history, "PAGE_BYTES", room)
    store.create_task("Spec", description="a" * 1000)
    for letter in "bcdef":
        store.update_task(1, description=letter * 1000)
    read = [store.get_history()]
    while read[-1].more:
        read.append(store.get_history(before=read[-1].changes[0].position))
    assert [len(page.changes) for page in read] == pages
    assert len(store.get_history(brief=True).changes) == 6
