"""Backlog.md folders. What may start is what `backlog task list --ready` lists."""

import pytest

from graphstore import formats
from graphstore.errors import TaskError
from graphstore.formats import backlog_task as task_files
from graphstore.plan_files import find_plans, read_plan, reading
from tests.support.plan_projects import backlog_task, only_plan, reasons, statuses, write

BODY = """
## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Parse the input.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 It parses
- [ ] #2 It is quick
<!-- AC:END -->
"""


def folder(project, *tasks, config=None):
    files = {name: text for task in tasks for name, text in task.items()}
    return only_plan(write(project, files | ({"backlog/config.yml": config} if config else {})))


def test_a_task_keeps_every_field_and_its_criteria_are_not_subtasks(tmp_path):
    more = "assignee: ['@ann']\nlabels: [db]\npriority: high\nmilestone: m-1\ntype: bug"
    milestone = {"backlog/milestones/m-1 - beta.md": "---\nid: m-1\ntitle: Beta\n---\n"}
    plan = folder(tmp_path, backlog_task("TASK-1", "In Progress", more, body=BODY), milestone)
    (task,) = plan.rows.values()
    assert (task.id, task.status, task.owner) == ("task-1", "in_progress", "ann")
    assert (task.labels, task.priority, task.phase) == (("db",), 1, "Beta")
    assert (task.metadata, task.created_at) == ({"type": "bug"}, 1772357400000)
    assert task.description == (
        "Parse the input.\n\n## Acceptance Criteria\n- [x] #1 It parses\n- [ ] #2 It is quick"
    )
    assert (plan.files, plan.lines) == ({"task-1": "backlog/tasks/task-1 - Work.md"}, {"task-1": 3})


@pytest.mark.parametrize(
    ("written", "people"),
    [
        ("@ann", ["@ann"]),
        ("@ann, @bo", ["@ann", "@bo"]),
        ("[@ann, '@bo']", ["@ann", "@bo"]),
        ("\n  - @ann\n  - @bo", ["@ann", "@bo"]),
        ("ann@example.org", "ann@example.org"),
    ],
)
def test_a_name_needs_no_quotes_and_does_not_own_a_pending_task(tmp_path, written, people):
    task = folder(tmp_path, backlog_task("task-1", more=f"assignee: {written}")).rows["task-1"]
    assert (task.owner, task.metadata) == (None, {"assignee": people})


@pytest.mark.parametrize(
    ("columns", "meanings"),
    [
        ("To Do, Done, Shipped", "pending held completed"),
        ("Ideas, Next, In Progress, Done", "pending pending in_progress completed"),
        ("To Do, Doing, Blocked, Testing, Done", "pending in_progress held in_progress completed"),
        ("Offen, In Arbeit, Fertig", "pending in_progress completed"),
        ("To Do, Done, Cancelled", "pending completed abandoned"),
    ],
)
def test_the_configured_columns_decide_what_a_status_means(tmp_path, columns, meanings):
    tasks = [backlog_task(f"task-{n}", name) for n, name in enumerate(columns.split(", "))]
    plan = folder(tmp_path, *tasks, config=f'project_name: "a "b""\nstatuses: [{columns}]\n')
    assert " ".join(statuses(plan).values()) == meanings


def test_completed_tasks_count_as_done_and_drafts_and_the_archive_are_left_out(tmp_path):
    places = ("completed", "drafts", "archive/tasks")
    tasks = [backlog_task(f"task-{n}", folder=f"backlog/{name}") for n, name in enumerate(places)]
    assert statuses(folder(tmp_path, *tasks)) == {"task-0": "completed"}


def test_case_and_zeros_do_not_count_in_a_reference(tmp_path):
    plan = folder(
        tmp_path,
        backlog_task("TASK-007"),
        backlog_task("task-7.01", more="parent_task_id: task-7"),
        backlog_task("task-8", more="dependencies: [Task-07.1, 7, task-99]"),
    )
    assert list(plan.edges) == [(key, "task-8") for key in ("task-7.01", "task-007", "task-99")]
    assert plan.rows["task-7.01"].parent == "task-007"
    assert plan.edge_origins["task-007", "task-8"].line == 6


def test_an_outdated_prefix_is_drawn_but_holds_the_task_as_backlog_does(tmp_path):
    plan = folder(
        tmp_path,
        backlog_task("back-1", "Done"),
        backlog_task("back-2", more="dependencies: [task-1]"),
        backlog_task("task-3"),
        config="task_prefix: BACK\n",
    )
    assert list(plan.edges) == [("back-1", "back-2")]
    assert (
        plan.rows["back-2"].hold == "Backlog.md does not know task-1, which seems to mean back-1."
    )
    assert "start with back-" in reasons(plan, "skipped")["backlog/tasks/task-3 - Work.md"]


def test_a_blocker_whose_id_two_files_have_holds_the_task_even_if_both_are_done(tmp_path):
    plan = folder(
        tmp_path,
        backlog_task("task-1", "Done"),
        backlog_task("task-01", folder="backlog/completed"),
        backlog_task("task-2", more="dependencies: [task-1]"),
    )
    assert statuses(plan) == {"task-01": "completed", "task-1": "completed", "task-2": "held"}


def test_a_dependency_between_a_parent_and_its_child_makes_no_deadlock(tmp_path):
    plan = folder(
        tmp_path,
        backlog_task("task-1", more="dependencies: [task-1.1]"),
        backlog_task("task-1.1", more="parent_task_id: task-1"),
        backlog_task("task-2"),
        backlog_task("task-2.1", more="parent_task_id: task-2\ndependencies: [task-2]"),
    )
    assert list(plan.edges) == [("task-2", "task-2.1")]
    assert [row.parent for row in plan.rows.values()] == [None, "task-1", None, None]
    assert reasons(plan, "skipped").keys() == {"task-1", "task-2.1"}


def test_a_broken_file_spoils_only_its_own_task(tmp_path):
    waiting = backlog_task("task-2", more="dependencies: [task-1]")
    plan = folder(tmp_path, backlog_task("task-1", more="labels: [a: : }"), waiting)
    (remark,) = plan.remarks
    assert (plan.files[remark.row], remark.line) == ("backlog/tasks/task-1 - Work.md", 6)
    assert (list(plan.rows), list(plan.edges)) == (["task-2"], [("task-1", "task-2")])


@pytest.mark.parametrize("config", ['name: x\nstatuses: ["To Do", "In', "\n"])
def test_half_saved_settings_are_refused_and_not_replaced_by_the_usual_ones(tmp_path, config):
    with pytest.raises(TaskError, match=r"^backlog/config\.yml"):
        folder(tmp_path, backlog_task("task-1"), config=config)


def test_the_root_settings_can_name_the_folder_but_none_outside_the_project(tmp_path):
    config = "statuses:\n  - Open\n  - Shut\nbacklog_directory: {}\n"
    project = write(tmp_path / "app", backlog_task("task-1", "Shut", folder="docs/work/tasks"))
    write(project, {"backlog.config.yml": config.format("./docs/work/")})
    assert statuses(only_plan(project)) == {"task-1": "completed"}
    write(tmp_path / "other", {"backlog.config.yml": config.format("../app/docs/work")})
    assert find_plans(tmp_path / "other") == []


def test_one_task_file_alone_is_one_task():
    (text,) = backlog_task("task-4", body=BODY).values()
    plan, format = formats.read(text.replace("\n", "\r\n"), "task-4.md", None)
    assert (format, list(plan.rows)) == ("backlog", ["task-4"])


@pytest.mark.parametrize("settled_ns", [0, reading.SETTLED_NS])
def test_only_the_changed_file_is_parsed_again(tmp_path, monkeypatch, settled_ns):
    parsed, parse = [], task_files.read
    monkeypatch.setattr(task_files, "read", lambda *given: parsed.append(given) or parse(*given))
    monkeypatch.setattr(reading, "SETTLED_NS", settled_ns)
    folder(tmp_path, *(backlog_task(f"task-{n}") for n in (1, 2, 3)))
    (found,) = find_plans(write(tmp_path, backlog_task("task-2", "Done")))
    (tmp_path / "backlog/tasks/task-3 - Work.md").unlink()
    assert statuses(read_plan(found)) == {"task-1": "pending", "task-2": "completed"}
    assert len(parsed) == 4
    write(tmp_path, {"backlog/config.yml": "statuses: [Done, To Do]\n"})
    assert statuses(read_plan(found))["task-1"] == "completed"
