"""Implied edges, blockers that are missing, and which link gives way in a cycle."""

import json

import pytest

from tests.support.plans import beads, by_subject, issue, subject_states, tally, waits
from tests.support.stores import finish

ours = pytest.mark.parametrize("kind", ["taskweb"])


def checklist(subjects):
    return "".join(f"- [ ] {subject}\n" for subject in subjects)


def load(store, content, **options):
    return store.import_tasks(content, place="plan", **options)


def implied(store):
    tasks = store.list_tasks().tasks
    names = {task.id: task.subject for task in tasks}
    return {(names[blocker], task.subject) for task in tasks for blocker in task.implied_blockers}


def test_a_line_inserted_between_two_others_takes_over_their_edge(store, other):
    assert load(store, checklist("ac"), order="line").edges.implied == 1
    report = load(store, checklist("abc"))
    assert waits(other) == {"b": ["a"], "c": ["b"]}
    assert implied(other) == {("a", "b"), ("b", "c")}
    assert [(update.subject, update.changes) for update in report.updates] == [
        ("c", ["now waits for “b” (implied)", "no longer waits for “a”"])
    ]
    assert load(store, checklist("abc")).rows.unchanged == 3
    assert not store.verify_import(checklist("abc"), place="plan").differences


@ours
def test_a_checklist_is_offered_an_order_and_can_give_it_up(store):
    text = f"## One\n{checklist('ab')}## Two\n{checklist('c')}"
    report = load(store, text)
    assert (report.order, report.orders) == ("stated", ("stated", "heading", "line"))
    load(store, text, order="heading")
    assert waits(store) == {"c": ["a", "b"]}
    store.update_task(2, add_blocked_by=[1])
    load(store, text, order="stated")
    assert (waits(store), implied(store)) == ({"b": ["a"]}, set())


@ours
def test_an_implied_edge_that_was_removed_here_stays_removed(store):
    load(store, checklist("ab"), order="line")
    store.update_task(2, remove_blocked_by=[1])
    load(store, checklist("abc"))
    assert waits(store) == {"c": ["b"]}


@ours
def test_an_implied_edge_gives_way_to_one_that_was_added_here(store):
    load(store, "subject,after\na,\nb,\nc,\n", order="line")
    store.update_task(3, remove_blocked_by=[2])
    store.update_task(1, add_blocked_by=[3])
    report = load(store, "subject,after\na,\nb,\nd,\nc,\n")
    assert not store.get_summary().problems
    assert waits(store)["a"] == ["c"]
    assert report.edges.skipped == 1
    assert not any(task.notes for task in by_subject(store).values())


@ours
def test_a_new_stated_edge_displaces_an_implied_one_that_the_store_has(store):
    text = "## Phase 1\n- [ ] T001 a\n- [ ] T002 b\n- [ ] T003 c\n"
    load(store, text, format="spec-kit")
    load(store, text.replace("T002 b", "T002 b (depends on T003)"), format="spec-kit")
    assert [store.get_task(n).blocked_by for n in (2, 3)] == [("1", "3"), ("1",)]
    assert store.get_task(2).implied_blockers == ("1",)
    load(store, text, format="spec-kit", order="stated")
    assert waits(store) == {}


@ours
def test_swapping_lines_around_a_claimed_task_makes_no_cycle(store, other):
    load(store, checklist("ab"), order="line")
    finish(store, "1")
    other.claim_task(2)
    assert load(store, checklist("ba")).rows.conflicts == 1
    assert waits(store) == {"b": ["a"]}


@ours
@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_an_edited_export_leaves_implied_edges_implied(store, format):
    load(store, checklist(["first", "second"]), order="line")
    export = store.export_tasks(format)
    store.import_tasks(export.content.replace("second", "last", 1), export.file_name)
    assert implied(store) == {("first", "last")}


def test_a_task_is_held_until_a_later_file_brings_its_blocker(store, other):
    first = beads(issue("x-3", "x-1", "x-2"))
    store.import_tasks(first, place="one")
    assert other.get_task(store.list_tasks().tasks[0].id).hold == (
        "It waits for x-1, x-2, which are missing from the plan."
    )
    store.import_tasks(beads(issue("x-1")), place="two")
    assert subject_states(other)["x-3"] == "held"
    report = store.import_tasks(beads(issue("x-2")), place="three")
    task = by_subject(other)["x-3"]
    assert (report.connected, task.state, task.notes) == ((task.id,), "blocked", ())
    assert waits(other) == {"x-3": ["x-1", "x-2"]}
    assert tally(store.import_tasks(first, place="one").rows) == {"total": 1, "unchanged": 1}
    store.undo()
    assert subject_states(other) == {"x-3": "held", "x-1": "ready"}


@ours
@pytest.mark.parametrize("later", ["1,a,\n2,b,1\n", "1,a,\n"])
def test_the_blocker_may_arrive_in_the_same_plan(store, later):
    load(store, "id,subject,after\n2,b,1\n")
    load(store, f"id,subject,after\n{later}")
    assert subject_states(store) == {"a": "ready", "b": "blocked"}
    assert by_subject(store)["b"].metadata.keys() == {"imported"}


@ours
@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_a_held_task_still_awaits_its_blocker_after_an_export_comes_back(store, format):
    store.import_tasks(beads(issue("x-2", "x-1")), place="one")
    export = store.export_tasks(format)
    assert store.import_tasks(export.content, export.file_name).rows.unchanged == 1
    store.import_tasks(beads(issue("x-1")), place="two")
    assert subject_states(store) == {"x-1": "ready", "x-2": "blocked"}


@ours
def test_the_blocker_may_have_arrived_first(store):
    store.import_tasks(beads(issue("x-1")), place="one")
    assert store.import_tasks(beads(issue("x-2", "x-1")), place="two").edges.kept == 1
    assert subject_states(store) == {"x-1": "ready", "x-2": "blocked"}


@ours
def test_another_plans_numbers_name_no_missing_blocker(store):
    store.import_tasks("id,subject,after\n1,a,2\n", place="one")
    store.import_tasks("id,subject,after\n1,b,\n2,c,\n", place="two")
    assert (waits(store), subject_states(store)["a"]) == ({}, "held")


@ours
def test_an_arriving_blocker_lifts_no_other_hold_and_closes_no_cycle(store):
    store.import_tasks(beads(issue("a", "c"), issue("b", "c")), place="one")
    store.update_task(1, hold="Ask first")
    store.import_tasks(beads(issue("c", "b")), place="two")
    assert waits(store) == {"a": ["c"], "c": ["b"]}
    assert (store.get_task(1).hold, store.get_task(2).hold) == ("Ask first", None)


@ours
def test_finished_tasks_and_deleted_blockers_cause_no_hold(store):
    dead = issue("dead", status="tombstone")
    store.import_tasks(beads(issue("a", "gone", status="closed"), issue("b", "dead"), dead))
    assert [task.hold for task in store.list_tasks().tasks] == [None, None]


@ours
@pytest.mark.parametrize("tag", ["master", "web"])
def test_the_edge_that_repeats_a_parents_blocker_gives_way_first(store, tag):
    subtasks = [{"id": n, "title": f"5.{n}", "dependencies": [n - 1 or 3]} for n in (1, 2, 3)]
    tasks = [{"id": 3, "title": "3"}, {"id": 5, "title": "5", "dependencies": [3]}]
    tasks[1]["subtasks"] = subtasks
    store.import_tasks(json.dumps({tag: {"tasks": tasks}}))
    assert waits(store) == {"5": ["3"], "5.2": ["5.1"], "5.3": ["5.2"]}


@ours
def test_a_preview_says_what_changes_in_each_row(store):
    text = "Lorem ipsum dolor sit amet. " * 4
    load(store, beads(issue("a", description=f"{text}One", labels=["x"], size=1), issue("b")))
    changed = issue("a", "b", description=f"{text}Two", status="in_progress", priority=0)
    report = load(store, beads(changed, issue("b")), dry_run=True)
    assert report.updates[0].changes[:5] == [
        "description: …olor sit amet. One → …olor sit amet. Two",
        "status: pending → in progress",
        "priority: 2 → 0",
        "now waits for “b”",
        "loses the label “x”",
    ]
    assert report.subjects == {"2": "b"}
