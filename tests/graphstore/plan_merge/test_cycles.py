"""An import cuts the links that the graph's own rule finds on a cycle, and no others."""

from hypothesis import given
from hypothesis import strategies as st

from graphstore.graph import Graph
from graphstore.plan_merge.cycles import links_to_cut
from graphstore.plan_merge.links import without_links
from graphstore.task import Task

IDS = list("123456")
ids = st.sampled_from(IDS)
links = st.tuples(st.lists(ids, max_size=2, unique=True), st.none() | ids)


def has_cycle(tasks, cut):
    graph = Graph()
    graph.apply({task.id: without_links(task, cut) for task in tasks.values()})
    return bool(graph.stuck_index.cycles)


@given(st.lists(links, min_size=len(IDS), max_size=len(IDS)))
def test_the_cut_leaves_no_cycle_and_each_link_in_it_would_close_one(drawn):
    tasks = {
        task_id: Task(task_id, "a", blocked_by=tuple(blockers), parent=parent)
        for task_id, (blockers, parent) in zip(IDS, drawn, strict=True)
    }
    cut = links_to_cut(Graph(), tasks, {task_id: task_id for task_id in IDS}).keys()
    assert not has_cycle(tasks, cut)
    assert all(has_cycle(tasks, cut - {link}) for link in cut)
