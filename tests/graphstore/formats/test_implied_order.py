import random

import pytest

from graphstore.formats.implied_order import ImpliedOrder, order_by
from graphstore.formats.plan import Malformed, ParsedPlan
from graphstore.graph import walks
from graphstore.graph.dependencies import Links
from graphstore.task import Task


def plan_of(keys, **fields):
    plan = ParsedPlan()
    for key in keys:
        plan.add(Task(key, key, **fields.get(key, {})))
    return plan


def implied(plan):
    return {a + b for a, b in plan.edges if plan.is_implied((a, b))}


def test_order_by_line_chains_the_tasks_of_each_parent():
    plan = plan_of("abcd", b={"parent": "a"}, c={"parent": "a"})
    order_by(plan, "line")
    assert implied(plan) == {"ad", "bc"}
    assert "ordered by line" in plan.edge_origins["a", "d"].rule


def test_order_by_heading_makes_a_section_wait_for_the_one_above():
    one, two = {"phase": "One"}, {"phase": "Two"}
    plan = plan_of("abcde", a=one, b=one, c=two, d=two | {"parent": "c"}, e={"phase": "Three"})
    order_by(plan, "heading")
    assert implied(plan) == {"ac", "bc", "ce"}


def test_nothing_waits_for_an_abandoned_task():
    plan = plan_of("abc", b={"status": "abandoned"})
    order_by(plan, "line")
    assert implied(plan) == {"ab", "ac"}


def test_a_task_that_states_a_later_blocker_leaves_its_place():
    plan = plan_of("abcd", b={"blocked_by": ("d",)})
    order_by(plan, "line")
    assert implied(plan) == {"ab", "ac", "cd"}


def test_a_stated_edge_stays_stated():
    plan = plan_of("abc", b={"blocked_by": ("a",)})
    order_by(plan, "line")
    assert implied(plan) == {"bc"}


def test_an_edge_that_closes_no_cycle_stays_when_another_goes():
    plan = plan_of("abcdef", a={"blocked_by": ("d",)}, e={"blocked_by": ("f",)})
    order = ImpliedOrder(plan)
    for run in ("ab", "cd", "ef"):
        order.add_steps(run, "A rule.")
    order.apply()
    assert implied(plan) == {"ab", "cd"}


def has_cycle(plan):
    blockers = {key: tuple(a for a, b in plan.edges if b == key) for key in plan.rows}
    links = Links()
    links.relink(
        {k: Task(k, k, parent=t.parent, blocked_by=blockers[k]) for k, t in plan.rows.items()}
    )
    return bool(walks.cycle_groups({key: links.successors(key) for key in plan.rows}))


def test_no_implied_edge_closes_a_cycle_even_through_parents():
    chance, keys = random.Random(1), "abcdefghij"
    for _ in range(400):
        parents = {k: {"parent": chance.choice(keys[:n])} for n, k in enumerate(keys) if n % 3}
        plan = plan_of(keys, **parents)
        for _ in range(2):
            plan.link(*chance.sample(keys, 2))
        if not has_cycle(plan):
            order = ImpliedOrder(plan)
            for _ in range(2):
                order.add_steps(chance.sample(keys, 5), "A rule.")
            order.apply()
            assert not has_cycle(plan)


def test_too_many_pairs_are_refused_before_they_are_made():
    keys = list(map(str, range(4000)))
    plan = plan_of(keys, **{key: {"phase": "Two"} for key in keys[2000:]})
    with pytest.raises(Malformed, match="more than 2,000,000 edges"):
        order_by(plan, "heading")
    assert not plan.edges


def test_rows_with_one_id_are_ordered_like_any_others():
    plan = plan_of("aab")
    order_by(plan, "line")
    plan.link_duplicates()
    assert list(plan.edges) == [("a", "a#2"), ("a#2", "b")]


DONE = {"status": "completed"}


def test_a_task_done_out_of_turn_frees_nothing():
    plan = plan_of("abcde", b=DONE, c=DONE)
    order_by(plan, "line")
    assert implied(plan) == {"ab", "bc", "cd", "de", "ad"}


def test_tasks_done_in_turn_change_no_edge():
    plan = plan_of("abcd", a=DONE, b=DONE)
    order_by(plan, "line")
    assert implied(plan) == {"ab", "bc", "cd"}


def test_a_parent_done_before_its_children_frees_nothing():
    plan = plan_of("abcd", b=DONE, c={"parent": "b"})
    order_by(plan, "line")
    assert implied(plan) == {"ab", "bd", "ac", "cd", "ad"}


def test_whatever_is_done_only_the_first_open_task_is_free():
    chance, keys = random.Random(2), "abcdefgh"
    for _ in range(200):
        plan = plan_of(keys, **dict.fromkeys(chance.sample(keys, 4), DONE))
        order_by(plan, "line")
        first, *rest = [key for key in keys if not plan.rows[key].completed]
        waiting = {b for a, b in plan.edges if not plan.rows[a].completed}
        assert first not in waiting
        assert waiting.issuperset(rest)
