"""Saves that are not finished, and files that are not right."""

import json
import os
import shutil

import pytest

import graphstore
from graphstore.plan_store import saves
from tests.support.in_place import FEATURE, PlanFile, changed, problems, subjects, update_where
from tests.support.stores import refused

CONFLICT = "<<<<<<< HEAD\n- [x] T005 Write the tests\n=======\n- [ ] T005 Test\n>>>>>>> other\n"


def cut_at(text):
    return lambda path: path.write_text(FEATURE[: FEATURE.index(text)])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text(""), "empty"),
        (cut_at("## Phase 1"), "no tasks"),
        (cut_at("the form"), "stops in the middle of a line"),
        (cut_at("- [ ] T003"), "has lost its end"),
        (lambda path: path.write_bytes(FEATURE.encode() + b"\xe2\x82"), "line 13: It is not UTF-8"),
        (lambda path: path.write_text(FEATURE + CONFLICT), "merge conflict"),
        (os.remove, "No such file"),
        (lambda path: shutil.rmtree(path.parent.parent), "No such file"),
    ],
)
def test_a_bad_file_keeps_the_last_picture_and_names_the_cause(plan, spoil, cause, monkeypatch):
    monkeypatch.setattr(saves, "LOST_END_SECONDS", 300)
    with plan.open() as store, store.follow() as follower:
        good = subjects(store)
        spoil(plan.path)
        update = update_where(follower, lambda u: u.problems and cause in u.problems[0].message)
        assert (update.counts.total, store.vitals().unreadable) == (5, True)
        with plan.open() as restarted:
            assert subjects(restarted) == good
            assert cause in problems(restarted)[0]
        plan.path.parent.mkdir(parents=True, exist_ok=True)
        plan.edit("[ ] T002", "[x] T002")
        update_where(follower, lambda update: not update.problems)
        assert changed(store) == [["T002"]]


def test_a_save_in_pieces_is_one_change_and_never_a_problem(plan, settle):
    settle(300)
    ticked = FEATURE.replace("[ ] T005", "[x] T005")
    with plan.open() as store, store.follow() as follower:
        plan.edit("[ ] T002", "[ ] T002 ")
        update_where(follower, lambda _: True)  # The watcher is running by now.
        with plan.path.open("w") as file:
            for character in ticked[:-1]:
                assert (store.get_summary().counts.total, problems(store)) == (5, [])
                print(character, end="", file=file, flush=True)
            file.write("\n")
        assert changed(store) == [["T005"]]


def test_last_tasks_that_were_really_deleted_go_by_themselves(plan, monkeypatch):
    monkeypatch.setattr(saves, "LOST_END_SECONDS", 0.2)
    with plan.open() as store, store.follow() as follower:
        cut_at("- [ ] T004")(plan.path)
        update = update_where(follower, lambda update: update.removed)
    assert (update.removed, update.problems) == (["T004", "T005"], [])


@pytest.mark.parametrize("ending", ["\n", ""])
def test_a_command_sees_that_the_last_task_was_deleted(plan, ending):
    plan.ask(subjects)
    plan.edit("\n- [ ] T005 Write the tests\n", ending)
    assert (plan.ask(changed), plan.ask(problems)) == ([["T005"]], [])


def test_an_editor_that_saves_by_renaming_is_followed(plan):
    with plan.open() as store, store.follow() as follower:
        for task_id in ("T002", "T003"):
            plan.text = plan.text.replace(f"[ ] {task_id}", f"[x] {task_id}")
            (new := plan.path.with_suffix(".new")).write_text(plan.text)
            new.replace(plan.path)
            update_where(follower, lambda update: update.events)
        assert changed(store) == [["T002"], ["T003"]]


def test_saves_within_one_tick_of_the_clock_are_all_seen(plan, monkeypatch):
    monkeypatch.setattr(saves.disk, "stamp", lambda status: 1)
    monkeypatch.setattr(saves, "CLOCK_STEP_NS", 300 * 10**9)
    with plan.open(home=None) as store:
        plan.edit("[ ] T002", "[x] T002")
        assert store.get_task("T002").state == "completed"


def test_half_a_task_master_file_is_still_the_projects_plan(tmp_path):
    text = json.dumps({"master": {"tasks": [{"id": 1, "title": "Plan", "status": "pending"}]}})
    plan = PlanFile(tmp_path, ".taskmaster/tasks/tasks.json", text)
    plan.ask(subjects)
    plan.write(text[:30])
    for place in (plan.project, plan.path):
        with graphstore.open(place, home=plan.home) as store:
            assert subjects(store) == {"1": "Plan"}
            assert "ends before its JSON does" in problems(store)[0]


def test_a_plan_that_has_never_been_readable_is_refused_with_the_cause(tmp_path):
    plan = PlanFile(tmp_path, ".taskmaster/tasks/tasks.json", '{"master": ')
    with refused("invalid_arguments", "tasks.json, line 1: It ends before its JSON does"):
        plan.open()


class TestFolder:
    @pytest.fixture
    def backlog(self, tmp_path):
        def text(number, *blockers):
            fields = f"id: task-{number}\ntitle: Step {number}\nstatus: To Do\n"
            return f"---\n{fields}dependencies: [{', '.join(blockers)}]\n---\n"

        PlanFile(tmp_path, "backlog/config.yml", "statuses: [To Do, In Progress, Done]\n")
        PlanFile(tmp_path, "backlog/tasks/task-2 - Step-2.md", text(2, "task-1"))
        return PlanFile(tmp_path, "backlog/tasks/task-1 - Step-1.md", text(1))

    @pytest.fixture
    def store(self, backlog):
        with graphstore.open(backlog.project, home=backlog.home) as store:
            yield store

    def test_a_task_is_followed_into_a_folder_that_is_new(self, backlog, store, settle):
        settle(300)
        with store.follow() as follower:
            (completed := backlog.project / "backlog/completed").mkdir()
            backlog.path = backlog.path.rename(completed / backlog.path.name)
            update_where(follower, lambda update: update.counts.completed == 1)
            backlog.edit("Step 1", "Begin")
            update_where(follower, lambda update: "Begin" in [t.subject for t in update.tasks])
        assert store.get_task("task-1").source.file == "backlog/completed/task-1 - Step-1.md"
        assert changed(store) == [["task-1"], ["task-1"]]

    def test_an_emptied_file_deletes_nothing_and_a_deleted_one_does(self, backlog, store):
        backlog.write("")
        assert list(subjects(store)) == ["task-1", "task-2"]
        assert "task-1 - Step-1.md" in problems(store)[0]
        backlog.path.unlink()
        assert (list(subjects(store)), problems(store)) == (["task-2"], [])

    @pytest.mark.parametrize("content", [b"---\nid: [", b"Caf\xe9"])
    def test_one_bad_file_leaves_the_others_live(self, backlog, store, content):
        second = backlog.path.with_name("task-2 - Step-2.md")
        backlog.edit("To Do", "Done")
        assert store.get_task("task-2").state == "ready"
        backlog.path.write_bytes(content)
        second.write_text(second.read_text().replace("Step 2", "Go on"))
        with graphstore.open(backlog.project, home=backlog.home) as restarted:
            for each in (store, restarted):
                assert subjects(each) == {"task-1": "Step 1", "task-2": "Go on"}
                assert each.get_task("task-2").state == "ready"
                assert "task-1 - Step-1.md no longer holds a task" in problems(each)[0]
                assert not each.vitals().unreadable
        backlog.write(backlog.text)
        assert (problems(store), changed(store)) == ([], [["task-1"], ["task-2"]])

    @pytest.mark.parametrize("content", [b"---\nid: [", b"Caf\xe9"])
    def test_a_file_that_was_never_readable_is_named_and_waited_for(self, backlog, content):
        backlog.path.write_bytes(content)
        with graphstore.open(backlog.project, home=backlog.home) as store:
            page = store.list_tasks()
        assert [(task.id, task.state) for task in page.tasks] == [("task-2", "held")]
        assert "task-1 - Step-1.md" in page.remarks[0].message
