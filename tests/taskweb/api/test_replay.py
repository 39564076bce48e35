"""A replay is sent as its difference from the tasks that the page has."""

import pytest

import graphstore
from tests.support.server import wait_for


@pytest.fixture
def call(served):
    with graphstore.open(served.folder) as store:
        store.create_tasks([{"subject": subject} for subject in "abcd"])
    wait_for(lambda: served.name in served.server.stores())
    return lambda operation, **arguments: served.server.call(served.name, operation, **arguments)


def replay(served, position, seq):
    return served.server.get(f"/s/{served.name}/replay", params={"position": position, "seq": seq})


def applied(cards, past):
    kept = {} if past["whole"] else {i: c for i, c in cards.items() if i not in past["removed"]}
    return kept | {card["id"]: card for card in past["tasks"]}


def test_every_moment_follows_from_what_a_page_had_at_any_time(served, call):
    steps = [
        ("update_task", {"task_id": "2", "add_blocked_by": ["1"]}),
        ("complete_task", {"task_id": "1", "claim_first": True}),
        ("create_task", {"subject": "Short-lived"}),
        ("delete_task", {"task_id": "5"}),
        ("delete_task", {"task_id": "3"}),
    ]
    pages = []
    with served.server.socket(served.name) as page:
        for operation, arguments in steps:
            call(operation, **arguments)
            now = call("get_graph")
            page.until(lambda at=now["position"]: page.messages[-1]["position"] == at)
            pages.append((page.seq, {card["id"]: card for card in now["tasks"]}))
    for position in range(now["position"] + 1):
        then = call("get_graph", position=position)
        for seq, cards in pages:
            past = replay(served, position, seq).json()
            assert applied(cards, past) == {card["id"]: card for card in then["tasks"]}
            assert past["counts"] == then["counts"]
            assert position == 0 or "4" not in [card["id"] for card in past["tasks"]]


@pytest.mark.parametrize("seq", ["", "-1", "soon", "9" * 5000, "0"], ids=lambda seq: seq[:5])
def test_a_page_that_the_feed_does_not_know_gets_every_task(served, call, seq):
    past = replay(served, 1, seq).json()
    assert (past["whole"], [card["subject"] for card in past["tasks"]]) == (True, [*"abcd"])


@pytest.mark.parametrize("position", ["soon", "99"])
def test_a_position_outside_the_history_is_refused(served, call, position):
    assert replay(served, position, "").json()["error"]["code"] == "invalid_arguments"
