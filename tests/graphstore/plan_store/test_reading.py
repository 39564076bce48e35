"""What a plan looks like as a store."""

import json
import os
import subprocess

import pytest

import graphstore
from graphstore.exchange import files
from graphstore.results import EdgeOrigin
from graphstore.task import id_order
from tests.support.in_place import PlanFile, changed, contents, problems, subjects, update_where
from tests.support.stores import ids, refused


def beads(root, *issues):
    rows = ({"status": "open", "priority": 2, "issue_type": "task"} | issue for issue in issues)
    return PlanFile(root, ".beads/issues.jsonl", "".join(f"{json.dumps(r)}\n" for r in rows))


def issue(name, *blockers, **fields):
    links = [{"issue_id": name, "depends_on_id": b, "type": "blocks"} for b in blockers]
    return {"id": name, "title": f"Do {name}", "dependencies": links, **fields}


def test_tasks_keep_their_ids_and_say_where_they_and_their_edges_come_from(plan):
    with plan.open() as store:
        assert ids(store.list_tasks().tasks) == ["T001", "T002", "T003", "T004", "T005"]
        assert ids(store.list_ready().tasks) == ["T002", "T003"]
        task = store.get_task("T004")
    assert (set(task.blocked_by), task.implied_blockers) == ({"T002", "T003"}, ("T003",))
    assert (task.source.file, task.source.line) == ("specs/001-login/tasks.md", 11)
    assert task.source.edges["T002"] == EdgeOrigin(line=11)
    assert task.source.edges["T003"].rule


@pytest.mark.parametrize(
    "ordered",
    ["1 1.1 1.2 1.10 2 10 10.1", "T009 T009b T010 T1000", "task-7 task-7.1 task-8 task-10"],
)
def test_ids_sort_by_the_numbers_in_them(ordered):
    assert sorted(set(ordered.split()), key=id_order) == ordered.split()


def test_a_second_row_with_one_id_gets_an_id_that_a_command_can_take(plan):
    plan.edit("T003 [P] Write the form", "T002 [P] Write the form")
    assert plan.ask(lambda store: store.get_task("T002-2").subject) == "Write the form"


def test_a_tick_reaches_a_follower_with_what_it_frees(plan):
    plan.edit("[ ] T002", "[x] T002")
    with plan.open() as store, store.follow() as follower:
        plan.edit("[ ] T003", "[x] T003")
        update = update_where(follower, lambda update: update.tasks)
    states = {task.id: task.state for task in update.tasks}
    assert states == {"T003": "completed", "T004": "ready"}
    assert [change.id for event in update.events for change in event.changes] == ["T003"]


def test_a_line_that_is_no_task_moves_the_lines_and_changes_nothing_else(plan):
    with plan.open() as store, store.follow() as follower:
        plan.edit("## Phase 1", "A remark.\n\n## Phase 1")
        update = follower.next(30)
        assert (update.tasks, update.events, changed(store)) == ([], [], [])
        assert store.get_task("T004").source.line == 13


def test_an_inserted_task_changes_only_itself_and_the_one_that_now_waits_for_it(plan):
    with plan.open() as store:
        plan.edit("- [ ] T005", "- [ ] T004b Style the view\n- [ ] T005")
        assert changed(store) == [["T004b", "T005"]]


def test_every_reading_operation_works_and_the_project_stays_as_it_is(plan):
    subprocess.run(["git", "init", "-q", plan.project], check=True)
    plan.ask(subjects)
    plan.edit("[ ] T002", "[x] T002")
    before = contents(plan.project)
    with plan.open() as store, store.follow(record=True):
        assert store.explain_task("T005").root_causes[0].task_id == "T003"
        assert store.get_plan().critical_path == ["T003", "T004", "T005"]
        assert store.get_graph(0).counts.completed == 1
        assert store.task_at("T002", 0).source is None
        assert store.doctor().problems == store.list_snapshots().snapshots == []
        assert store.list_imports().sources == store.faults() == []
        assert "Write the view" in store.export_tasks("json", history=True).content
        assert store.vitals().counts.completed == 2
    assert contents(plan.project) == before


@pytest.mark.parametrize(
    "write",
    [
        lambda store: store.create_task("More"),
        lambda store: store.claim_task("T002"),
        lambda store: store.claim_next(wait_seconds=60),
        lambda store: store.doctor(fix=True),
        lambda store: store.restore("latest"),
        lambda store: store.import_tasks("- [ ] More\n"),
        lambda store: store.undo(),
    ],
)
def test_a_write_is_refused_with_the_command_that_copies_the_plan(plan, write):
    with refused("forbidden", f"`taskweb import {plan.path}`"):
        plan.ask(write)


def test_readiness_is_that_of_an_import_with_a_cycle_and_a_missing_blocker(tmp_path):
    rows = issue("a-1", "a-2"), issue("a-2", "a-1"), issue("a-3", "a-9"), issue("a-4", "a-3")
    plan = beads(tmp_path, *rows)

    def states(store):
        return {task.subject: task.state for task in store.list_tasks().tasks}

    with graphstore.open(graphstore.init(tmp_path / "copy")) as copy, plan.open() as store:
        copy.import_tasks(*files.read(plan.path))
        assert states(store) == states(copy)
        assert (states(store)["Do a-3"], problems(store)) == ("held", [])
        assert "would close a cycle" in store.doctor().remarks[-1].message


def test_work_in_progress_is_never_called_stale(tmp_path):
    plan = beads(tmp_path, issue("a-1", status="in_progress", updated_at="2020-01-01T00:00:00Z"))
    os.utime(plan.path, (1e9, 1e9))
    with plan.open() as store:
        assert (store.get_task("a-1").look, store.get_summary().counts.stale) == ("in_progress", 0)


def test_the_age_of_a_file_that_can_lag_is_a_remark_and_no_problem(tmp_path):
    plan = beads(tmp_path, issue("a-1"))
    os.utime(plan.path, (1e9, 1e9))
    page = plan.ask(lambda store: store.list_tasks())
    assert (page.problems, page.remarks[0].kind) == ([], "age")
    assert "last written on 2001-09-0" in page.remarks[0].message


def test_a_row_that_is_left_out_is_a_remark_that_goes_with_its_cause(checklist):
    checklist.edit("- [ ] Feed", "- [ ] \n- [ ] Feed")
    with checklist.open() as store:
        summary = store.get_summary()
        assert (summary.problems, len(summary.remarks)) == ([], 1)
        assert summary.remarks[0].message.startswith("TODO.md, line 6: ")
        checklist.edit("- [ ] \n", "")
        assert store.get_summary().remarks == ()


def test_an_import_keeps_which_edges_are_implied_until_they_go(plan, tmp_path):
    with graphstore.open(graphstore.init(tmp_path / "copy")) as copy:
        copy.import_tasks(*files.read(plan.path))
        assert copy.get_task(4).implied_blockers == ("3",)
        copy.update_task(4, remove_blocked_by=[3])
        assert copy.update_task(4, add_blocked_by=[3]).implied_blockers == ()
        copy.undo()
        copy.undo()
        assert copy.get_task(4).implied_blockers == ("3",)
        copy.delete_task(3, force=True)
        assert copy.engine.graph.tasks["4"].implied_blockers == ()
