"""A graph of the past is freed with its call, since a server seldom makes a full collection."""

import gc

import pytest

from graphstore.graph import Graph
from tests.support.stores import plan

CALLS = {
    "graph": lambda store: store.get_graph(1),
    "task": lambda store: store.task_at("1", 1),
    "plan": lambda store: store.get_plan(position=1),
    "retry": lambda store: store.send("claim_next", {}, "key"),
}


def graphs():
    return sum(type(each) is Graph for each in gc.get_objects())


@pytest.mark.parametrize("kind", ["taskweb"])
@pytest.mark.parametrize("name", CALLS)
def test_looking_back_leaves_no_graph_for_the_collector(store, name):
    first, _ = plan(store, a="", b="a")
    store.update_task(first, description="long " * 1000)  # A stored reply leaves this out.
    store.send("claim_next", {}, "key")
    gc.disable()
    try:
        before = graphs()
        CALLS[name](store)
        assert graphs() <= before
    finally:
        gc.enable()
