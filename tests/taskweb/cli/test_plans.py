"""Commands in a project that has a plan and no store."""

import json
import subprocess

import pytest

from tests.support import in_place
from tests.support.cli import taskweb, taskweb_json

FILE = "specs/001-login/tasks.md"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    plan = in_place.feature(tmp_path)
    subprocess.run(["git", "init", "-q", plan.project], check=True)
    monkeypatch.setenv("TASKWEB_HOME", str(plan.home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.chdir(plan.project)
    return plan


def listed(*words):
    return [task["id"] for task in taskweb_json("list", *words)["tasks"]]


def test_reading_commands_find_the_plan_and_leave_the_project_as_it_is(plan, monkeypatch):
    monkeypatch.chdir(plan.project / "specs")
    assert listed() == ["T001", "T002", "T003", "T004", "T005"]
    plan.edit("[ ] T002", "[x] T002")
    before = in_place.contents(plan.project)
    for command, expected in {
        "ready": "T003",
        "show T004": f"{FILE}:11",
        "graph": "Write the view",
        "board": "Write the form",
        "why T005": "T003",
        "plan": "T003",
        "log": "T002",
        "export --format mermaid": "Write the tests",
        "doctor": "No problems.",
        "run --dry-run": "T003",
    }.items():
        done = taskweb(*command.split())
        assert (done.exit_code, expected in done.stdout) == (0, True), (command, done.output)
    assert in_place.contents(plan.project) == before


def test_show_says_where_each_edge_comes_from(plan):
    shown = taskweb("show", "T004").stdout
    assert "T002: Stated on line 11." in shown
    assert "T003: Implied. " in shown


@pytest.mark.parametrize("command", ["add More", "next", "run --worktree -- true", "undo"])
def test_a_write_is_refused_in_one_line(plan, command):
    before = in_place.contents(plan.project)
    done = taskweb(*command.split())
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert f"`taskweb import {plan.path}`" in done.stderr
    assert in_place.contents(plan.project) == before


def test_a_command_works_with_a_home_that_cannot_be_made(plan):
    plan.home.write_text("This is a file.")
    assert len(listed()) == 5


def test_a_remark_is_shown_and_fails_nothing(plan):
    plan.edit("Write the tests", "Write the tests (depends on the review being done)")
    assert f"Note: {FILE}, line 12, task T005: " in taskweb("list").stderr
    done = taskweb("doctor")
    assert (done.exit_code, "Note: " in done.stdout) == (0, True)


def test_any_command_says_that_its_picture_is_old(plan, monkeypatch):
    monkeypatch.setattr("graphstore.plan_store.backend.SETTLE_SECONDS", 0)
    listed()
    plan.write("")
    done = taskweb("show", "T002")
    assert (done.exit_code, "empty" in done.stderr, "the model" in done.stdout) == (0, True, True)


class TestSeveralPlans:
    @pytest.fixture
    def other(self, plan, tmp_path):
        other = in_place.feature(tmp_path, "002-search")
        other.edit("T005", "T009")
        return other

    def test_they_are_listed(self, other):
        refusal = taskweb("list").stderr
        assert f"{FILE}, specs/002-search/tasks.md." in refusal

    @pytest.mark.parametrize(
        "place", ["specs/002-search/tasks.md", "specs/002-search", "002-search"]
    )
    def test_one_can_be_named(self, other, place):
        assert "T009" in listed("--store", place)

    def test_the_only_unfinished_one_is_chosen(self, plan, other):
        plan.write(plan.text.replace("[ ]", "[x]"))
        assert "T009" in listed()

    def test_spec_kits_current_feature_is_chosen(self, plan, other):
        (plan.project / ".specify").mkdir()
        feature = json.dumps({"feature_directory": "specs/002-search"})
        (plan.project / ".specify/feature.json").write_text(feature)
        assert "T009" in listed("--store", plan.project)


def test_init_makes_a_real_store(plan):
    assert taskweb("init").exit_code == 0
    assert (listed(), len(listed("--store", FILE))) == ([], 5)


def test_import_makes_a_store_only_when_it_has_tasks_for_it(plan, monkeypatch):
    monkeypatch.chdir(plan.project / "specs")
    before = in_place.contents(plan.project)
    assert "Would import" in taskweb("import", plan.path, "--dry-run").stdout
    assert taskweb("import", plan.path, "--format", "beads").exit_code == 1
    assert in_place.contents(plan.project) == before
    assert taskweb("import", plan.path).exit_code == 0
    assert (plan.project / ".tasks").is_dir()
    assert taskweb_json("next")["task"]["subject"] == "Write the model"


class TestClaudeLists:
    @pytest.fixture(autouse=True)
    def _a_list(self, plan, tmp_path):
        folder = tmp_path / "claude/tasks/my-app"
        taskweb("init", "--layout", "claude", folder)
        taskweb("add", "From the list", store=folder)

    def test_a_name_finds_a_list_unless_a_path_has_it(self, plan):
        assert listed("--store", "my-app") == ["1"]
        taskweb("init", "./my-app")
        assert listed("--store", "my-app") == []

    def test_the_variable_finds_a_list_unless_the_project_has_a_store(self, monkeypatch):
        monkeypatch.setenv("CLAUDE_CODE_TASK_LIST_ID", "my.app")
        assert listed() == ["1"]
        taskweb("init")
        assert listed() == []
