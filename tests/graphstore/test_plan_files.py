"""Finding a project's plans, watching them, and importing one with the files that belong to it."""

import os

import pytest

from graphstore.errors import TaskError
from graphstore.exchange import files
from graphstore.formats import modules
from graphstore.plan_files import (
    find_plans,
    plan_at,
    read_plan,
    watched_for_plan,
    watched_for_project,
)
from tests.support.plan_projects import backlog_task, write
from tests.support.plans import beads, issue, subject_states, waits

TASKS = ".taskmaster/tasks/tasks.json"
TAGS = {
    "master": {"tasks": [{"id": 1, "title": "Main"}]},
    "auth": {
        "tasks": [{"id": 1, "title": "Log in"}, {"id": 2, "title": "Out", "dependencies": [1]}]
    },
}
PRD = {"userStories": [{"id": "US-1", "title": "Story", "passes": False}]}
TODOS = "---\ntodos:\n  - {id: a, content: A}\n---\n"
PROJECT = backlog_task("task-1") | {
    TASKS: TAGS,
    ".beads/issues.jsonl": beads(issue("x-1")),
    "scripts/ralph/prd.json": PRD,
    "scripts/ralph/archive/2026-01-old/prd.json": PRD,
    "tasks/prd.json": {"something": "else"},
    ".cursor/plans/images.plan.md": TODOS,
    ".cursor/plans/prose.plan.md": "---\ntodos: []\n---\nOnly prose.\n",
    ".backlog/tasks/ideas.md": "- [ ] Not Backlog.md's\n",
    "src/deep/prd.json": PRD,
}


@pytest.fixture
def project(tmp_path):
    return write(tmp_path.resolve() / "app", PROJECT)


def test_every_plan_is_found_and_each_tag_is_one(project):
    plans = find_plans(project)
    assert {(plan.title, plan.name, plan.archived) for plan in plans} == {
        ("Beads", "beads", False),
        ("Task Master", "master", False),
        ("Task Master", "auth", False),
        ("Backlog.md", "backlog", False),
        ("Cursor", "images", False),
        ("Ralph", "ralph", False),
        ("Ralph", "2026-01-old", True),
    }
    assert [plan_at(plan.location) for plan in plans] == plans
    assert all(read_plan(plan).rows for plan in plans)


def test_every_format_has_a_title_and_a_place_is_not_taken_for_a_shorter_one(project):
    assert all(module.TITLE for module in modules.readers().values())
    write(project, {".kiro/specs/cache/tasks.md": "- [ ] 1. Cache it\n"})
    found = plan_at(project / ".kiro/specs/cache/tasks.md")
    assert (found.title, found.project, found.name) == ("Kiro", project, "cache")


def test_only_the_known_places_are_listed(project, monkeypatch):
    listed, scan = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scan(path))
    find_plans(project)
    assert {str(path.relative_to(project)) for path in listed} == {
        *("backlog/tasks", ".backlog/tasks", ".cursor/plans", "scripts/ralph/archive")
    }


def test_no_link_is_followed_out_of_the_project(project, tmp_path):
    other = write(tmp_path / "other", backlog_task("task-2") | {"kept/prd.json": PRD})
    (other / ".taskmaster").symlink_to(project / ".taskmaster")
    (other / "prd.json").symlink_to(project / "scripts/ralph/prd.json")
    (other / "backlog/tasks/task-1.md").symlink_to(project / next(iter(PROJECT)))
    (other / "ralph").symlink_to("kept")
    backlog, ralph = find_plans(other)
    assert (list(read_plan(backlog).rows), ralph.file) == (["task-2"], "ralph/prd.json")
    assert plan_at(ralph.location) == ralph
    (other / "ralph").unlink()
    (other / "ralph").symlink_to(project / "scripts/ralph")
    with pytest.raises(TaskError, match="leads out of the project"):
        read_plan(ralph)


def test_a_pipe_is_never_waited_for(project):
    found = plan_at(project / TASKS)
    (project / TASKS).unlink()
    for name in (TASKS, "backlog/tasks/task-2.md", "backlog.config.yml"):
        os.mkfifo(project / name)
    assert all(read_plan(plan).rows for plan in find_plans(project))
    for attempt in (lambda: read_plan(found), lambda: plan_at(project / TASKS)):
        with pytest.raises(TaskError, match="not a regular file"):
            attempt()


def test_known_plans_outlast_a_half_saved_file_and_a_new_one_names_its_fault(project):
    known = find_plans(project)
    write(project, {TASKS: '{"master": {\n"tas', ".cursor/plans/images.plan.md": "---\ntod"})
    assert find_plans(project, known) == known
    (broken,) = (plan for plan in find_plans(project) if plan.format == "taskmaster")
    with pytest.raises(TaskError, match=rf"^{TASKS}, line 2"):
        read_plan(broken)


def test_what_is_watched_includes_the_folder_in_which_the_next_file_would_appear(project):
    watched = watched_for_plan(plan_at(project / "backlog/tasks"))
    assert watched.folders == {project, project / "backlog", project / "backlog/tasks"}
    assert watched.files == {project / next(iter(PROJECT))}
    watched = watched_for_project(project)
    assert project / ".cursor/plans" in watched.folders
    assert project / ".cursor/plans/prose.plan.md" in watched.files
    assert project / "src" not in watched.folders


def test_any_importable_file_can_be_named_and_a_plain_folder_is_no_plan(project):
    write(project, {"a#b.md": "- [ ] One\n", "notes.txt": "Words\n"})
    assert (plan_at(project / "a#b.md").format, plan_at(project / "a#b.md").part) == (
        "markdown",
        None,
    )
    assert plan_at(project / "src/deep/prd.json").format == "ralph"
    assert [plan_at(project / name) for name in (".", "tasks", "absent.md")] == [None] * 3
    with pytest.raises(TaskError, match="not a plan in a known format"):
        plan_at(project / "notes.txt")


def test_a_folder_is_imported_as_content_and_then_kept_up(store, project):
    write(project, backlog_task("task-2", more="dependencies: [task-1]"))
    content = files.read(project / "backlog")
    (project / "backlog").rename(project / "away")  # No store needs the files.
    assert store.import_tasks(*content).format == "backlog"
    assert subject_states(store) == {"Work on task-1": "ready", "Work on task-2": "blocked"}
    (project / "away").rename(project / "backlog")
    write(project, backlog_task("task-1", "Done"))
    report = store.import_tasks(*files.read(project / "backlog/tasks"))
    assert (report.rows.added, report.rows.updated) == (0, 1)


@pytest.mark.parametrize("kind", ["taskweb"])
def test_one_tag_is_imported_alone_and_the_main_one_continues_the_whole_file(store, project):
    assert store.import_tasks(*files.read(f"{project / TASKS}#auth")).rows.added == 2
    assert waits(store) == {"Out": ["Log in"]}
    write(project, {TASKS: {"master": TAGS["master"]}})
    store.import_tasks(*files.read(project / TASKS))
    assert store.import_tasks(*files.read(f"{project / TASKS}#master")).rows.unchanged == 1
    with pytest.raises(TaskError, match=r"no part called 'auth'\. It has master"):
        store.import_tasks(*files.read(f"{project / TASKS}#auth"))


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_bundle_that_is_cut_short_is_refused(store, project):
    content, name, _ = files.read(project / "backlog")
    with pytest.raises(TaskError, match="not a whole bundle"):
        store.import_tasks(content[:-9], name)


def test_a_plan_is_imported_with_the_progress_that_another_file_records(store, project):
    plan = "docs/superpowers/plans/2026-01-02-relay.md"
    text = "# Relay Implementation Plan\n\n### Task 1: Listen\n\n### Task 2: Reply\n"
    progress = {".superpowers/sdd/2026-01-02-relay/progress.md": "Task 1: complete\n"}
    store.import_tasks(*files.read(write(project, {plan: text} | progress) / plan))
    assert subject_states(store) == {"Listen": "completed", "Reply": "ready"}
