"""A copy of a graph and its original never see each other's changes."""

from copy import deepcopy

import pytest
from msgspec.structs import replace

from graphstore.graph import Graph
from graphstore.task import Task

TASKS = {
    "1": Task("1", "failed", status="failed"),
    "2": Task("2", "stuck", blocked_by=("1",), blocks=("3",)),
    "3": Task("3", "parent"),
    "4": Task("4", "child", parent="3"),
}
CHANGES = {
    "1": replace(TASKS["1"], status="completed"),
    "5": Task("5", "new", parent="3", blocked_by=("1",), blocks=("3",)),
    "4": None,
}


def picture(graph):
    containers = {name: v for name, v in vars(graph).items() if isinstance(v, dict | set)}
    derived = graph.ordered(), graph.stuck_index.stuck, graph.queue.longest_chain()
    return deepcopy((containers, derived))


def built(*changes):
    graph = Graph()
    for change in changes:
        graph.apply(change)
    return graph


@pytest.mark.parametrize("changed", [0, 1])
def test_a_change_reaches_only_one_of_them(changed):
    original = built(TASKS)
    before = picture(original)
    graphs = original, original.copy()
    graphs[changed].apply(CHANGES)
    assert picture(graphs[changed]) == picture(built(TASKS, CHANGES))
    assert picture(graphs[1 - changed]) == before


def test_a_copy_has_the_changes_that_the_indexes_have_yet_to_see():
    original = built(TASKS)
    picture(original)
    original.apply(CHANGES)
    assert picture(original.copy()) == picture(built(TASKS, CHANGES))
