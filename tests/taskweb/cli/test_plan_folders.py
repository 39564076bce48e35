"""Commands that are given a plan's folder, or that would write beside a plan."""

import json

import pytest

from tests.support import in_place
from tests.support.cli import taskweb, taskweb_json
from tests.support.folders import contents
from tests.support.projects import write


@pytest.fixture
def plan(tmp_path, monkeypatch):
    plan = in_place.feature(tmp_path)
    monkeypatch.setenv("TASKWEB_HOME", str(plan.home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.chdir(plan.project)
    return plan


def test_a_plans_folder_is_imported_as_its_file_is(plan):
    plan.edit("Write the tests", "Write the tests (depends on the weather)")
    report = taskweb_json("import", "specs/001-login")
    assert (report["format"], report["edges"]["skipped"]) == ("spec-kit", 1)
    assert taskweb_json("import", str(plan.path))["rows"]["unchanged"] == 5


def test_a_project_stands_for_its_plan_also_once_it_has_a_store(plan):
    assert "Verified" in taskweb("import", ".", "--verify").stdout
    plan.edit("[ ] T002", "[x] T002")
    assert taskweb_json("import", ".")["rows"]["updated"] == 1


def test_task_masters_folder_and_file_are_one_plan(plan):
    tasks = {"master": {"tasks": [{"id": 1, "title": "Plan", "status": "pending"}]}}
    file = write(plan.project / ".taskmaster/tasks/tasks.json", json.dumps(tasks))
    assert taskweb_json("import", ".taskmaster")["rows"]["added"] == 1
    assert taskweb_json("import", str(file))["rows"]["added"] == 0


def test_no_checklist_is_pulled_from_a_plan(plan):
    before = contents(plan.project)
    assert "read-only view" in taskweb("todo", "pull").output
    assert contents(plan.project) == before


def test_what_was_ticked_before_the_first_look_is_not_news(plan):
    assert taskweb_json("status")["completed"]["total"] == 0
    plan.edit("[ ] T002", "[x] T002")
    assert [task["id"] for task in taskweb_json("status")["completed"]["tasks"]] == ["T002"]
