"""The incremental graph against recomputation, on any records at all: cycles and damage too."""

import random

import pytest
from msgspec.structs import replace

from benchmarks import graphs
from graphstore.graph import Graph, walks
from graphstore.graph.plan import Schedule
from graphstore.task import Task
from tests.support.model import Model, Record

SEEDS = 300
IDS = [str(number) for number in range(1, 9)]
STATUSES = ["pending"] * 6 + ["completed"] * 3 + ["in_progress", "failed", "abandoned"]


def random_fields(rng, task_id, tangled):
    """Unless `tangled`, edges and parents point in directions that seldom close a cycle."""
    earlier, later = (IDS, IDS) if tangled else (IDS[: int(task_id) - 1], IDS[int(task_id) :])
    return {
        "status": rng.choice(STATUSES),
        "blocked_by": tuple(i for i in earlier if rng.random() < 0.15),
        "blocks": tuple(i for i in later if rng.random() < 0.05),
        "parent": rng.choice([*later, *[None] * 10]),
        "hold": rng.choice(["wait", *[None] * 12]),
        "not_before": rng.choice([rng.randint(1, 40), *[None] * 12]),
        "damage": rng.choice(["torn", *[None] * 15]),
        "owner": rng.choice(["bob", *[None] * 8]),
        "priority": rng.choice([1, 2, 2, 2, 2]),
    }


def random_changes(rng, fields, tangled):
    changes = {}
    for task_id in rng.sample(IDS, rng.choice([1, 1, 1, 2, 4])):
        new = random_fields(rng, task_id, tangled)
        name = rng.choice([*new, "status", "status"])
        fields[task_id] = fields.get(task_id, new) | {name: new[name]}
        changes[task_id] = Task(task_id, "s", **fields[task_id]) if rng.random() > 0.05 else None
    return changes


def is_early(task, now):
    return (task.not_before or 0) > now and not task.finished


def model_of(tasks, now=0):
    return Model(
        {
            i: Record(
                task.status,
                task.owner,
                {*task.blocked_by, *(other.id for other in tasks.values() if i in other.blocks)},
                task.parent,
                task.hold or (is_early(task, now) and "deferred"),
                priority=task.priority,
                damaged=bool(task.damage),
            )
            for i, task in tasks.items()
        }
    )


def check(graph, model):
    assert graph.states == {i: model.state(i) for i in model}
    assert graph.ordered() == sorted(model.keys() - graph.gone, key=lambda i: (len(i), i))
    assert graph.by_state == {state: model.in_state(state) for state in graph.by_state}
    assert graph.edges == sum(len(record.blockers) for record in model.values())
    named = {i for record in model.values() for i in (*record.blockers, record.parent) if i}
    assert graph.absent == named - model.keys()
    assert {i: set(behind) for i, behind in graph.unfinished().items()} == {
        i: set(graph.obstructed(i)) for i in model if not model.finished(i)
    }
    assert graph.stuck_index.stuck == model.stuck()
    assert len(graph.stuck_index.cycles) == len(model.cycle_groups())
    for cycle in graph.stuck_index.cycles:
        assert cycle[0] == cycle[-1]
        assert all(cycle[n + 1] in model.prerequisites(i) for n, i in enumerate(cycle[:-1]))
    offered = graph.queue.next_for("alice", None, 0)
    assert bool(offered) == bool(model.offers("alice"))
    if offered and not model.cycle_groups() and not model.in_state("invalid"):
        assert offered.id == min(model.offers("alice"), key=model.rank)


@pytest.mark.parametrize("tangled", [False, True])
def test_every_derived_fact_follows_any_change(tangled):
    for seed in range(SEEDS):
        rng, graph, fields = random.Random(seed), Graph(), {}
        for now in range(40):
            graph.advance(now)
            ready = set(graph.by_state["ready"])
            made_ready = graph.apply(random_changes(rng, fields, tangled))
            assert set(made_ready) == graph.by_state["ready"] - ready
            if rng.random() < 0.6:  # the lazy parts must also cope with several changes at once
                check(graph, model_of(graph.tasks, now))


def test_asking_what_a_task_would_free_changes_nothing():
    for seed in range(SEEDS):
        rng, graph, fields = random.Random(seed), Graph(), {}
        for _ in range(12):
            graph.apply(random_changes(rng, fields, tangled=seed % 2))
        before, observer = model_of(graph.tasks), graph.observe()
        for task in list(graph.tasks.values()):
            done = replace(task, status="completed", damage=None)
            after = model_of(graph.tasks | {task.id: done})
            assert set(graph.would_free(task)) == after.in_state("ready") - before.in_state("ready")
        assert not observer.touched
        check(graph, before)


@pytest.mark.parametrize("shape", graphs.SHAPES)
def test_large_shapes_need_no_recursion_and_enumerate_no_paths(shape):
    nodes, graph = graphs.generate(5000, shape, completed=0), Graph()
    tasks = [Task(str(n.id), "s", blocked_by=tuple(map(str, n.blocked_by))) for n in nodes]
    graph.apply({task.id: task for task in tasks})
    plan = Schedule(graph).plan(4, 0)
    place = {task_id: number for number, task_id in enumerate(plan.order)}
    assert all(place[b] < place[task.id] for task in tasks for b in task.blocked_by)
    first = graph.queue.next_for("alice", None, 0)
    assert graph.queue.chain(first.id) == len(plan.critical_path) == len(plan.waves)
    counts = [len(walks.beyond(head, graph.successors)) for head in plan.waves[0]]
    assert [neck.holds_up for neck in plan.bottlenecks] == sorted(counts, reverse=True)[:10]
    assert graph.stuck_index.cycles == []
