"""The plans of Ralph, Cursor and Task Master."""

import json

import pytest

from graphstore import formats
from graphstore.errors import TaskError
from tests.support.plan_projects import reasons, statuses

CURSOR = """\
---
name: Images
overview: Compress them.
todos:
  - id: setup
    content: "Set up: the crate"
    status: completed
  - id: png
    content: Encode PNG
    status: in_progress
    agent: fast
  - id: gif
    content: Encode GIF
    status: cancelled
  - id: bench
    content: Measure
    status: pending
---
- [ ] A box in the prose
"""
PHASES = """\
---
dependencies: [other.plan.md]
todos:
  - {id: a, content: A, status: pending}
phases:
  - name: First
    todos:
      - {id: a, content: A, status: completed}
  - name: Second
    todos:
      - {id: b, content: B, status: pending, dependencies: [a]}
      - {id: c, content: C, status: pending}
---
"""


def read(source, expected):
    text = source if isinstance(source, str) else json.dumps(source, indent=2)
    plan, format = formats.read(text, "plan", None)
    assert format == expected
    return plan


def story(key, priority, passes=False, **more):
    return {"id": key, "title": f"Story {key}", "priority": priority, "passes": passes} | more


def ralph(*stories):
    return read({"branchName": "ralph/x", "userStories": stories}, "ralph")


def test_a_story_keeps_its_fields_and_its_line():
    plan = ralph(
        story("a", 7, description="Do {it}", acceptanceCriteria=["Works"], notes="N", size=3)
    )
    task = plan.rows["a"]
    assert task.description == "Do {it}\n\n## Acceptance criteria\n\n- Works"
    assert [note.text for note in task.notes] == ["N"]
    assert task.metadata == {"branchName": "ralph/x", "priority": 7, "size": 3}
    assert plan.lines == {"a": 4}


def test_stories_follow_their_priority_and_equal_ones_form_a_step():
    plan = ralph(story("d", "n/a"), story("c", 10), story("b1", 2), story("b2", 2), story("a", 1.5))
    assert set(plan.edges) == {("a", "b1"), ("a", "b2"), ("b1", "c"), ("b2", "c"), ("c", "d")}
    assert all(map(plan.is_implied, plan.edges))


def test_a_story_that_passed_out_of_turn_frees_nothing():
    plan = ralph(story("a", 1), story("b", 2, passes=True), story("c", 3))
    assert set(plan.edges) == {("a", "b"), ("b", "c"), ("a", "c")}


def test_stories_that_say_what_they_wait_for_get_no_other_order():
    plan = ralph(story("a", 1, dependsOn=[]), story("b", 2), story("c", 3, dependsOn=["a"]))
    assert (list(plan.edges), plan.is_implied(("a", "c"))) == ([("a", "c")], False)
    assert plan.rows["c"].priority == 3


def test_passes_decides_and_a_word_that_we_do_not_know_holds():
    plan = ralph(story("a", 1, True, status="todo"), story("b", 2, "false"), story("c", 3, "skip"))
    assert statuses(plan) == {"a": "completed", "b": "pending", "c": "held"}


def test_cursor_to_dos_follow_the_list_and_none_waits_for_a_cancelled_one():
    plan = read(CURSOR, "cursor")
    assert list(statuses(plan).values()) == ["completed", "in_progress", "abandoned", "pending"]
    assert set(plan.edges) == {("setup", "png"), ("png", "gif"), ("png", "bench")}
    assert (plan.lines["png"], plan.rows["png"].metadata) == (8, {"agent": "fast"})
    assert plan.rows["png"].description == "This is part of the plan Images: Compress them."


def test_a_to_do_that_its_phase_repeats_is_one_task():
    plan = read(PHASES, "cursor")
    assert statuses(plan) == {"a": "completed", "b": "pending", "c": "pending"}
    assert [row.phase for row in plan.rows.values()] == ["First", "Second", "Second"]
    assert list(plan.edges) == [("a", "b")]
    assert "listed twice" in reasons(plan, "reinterpreted")["a"]
    assert "other.plan.md" in reasons(plan, "skipped")["a"]


def test_an_older_cursor_plan_has_a_checklist_and_other_boxes_are_not_its_to_dos():
    header = "<!-- {0} {0} -->\n".format("abc94471-eaa1-471b-8dcd-b1451c6ce71f")
    text = "# Plan\n\n- [ ] A check\n\n### To-dos\n\n- [x] One\n- [ ] Two\n"
    assert statuses(read(header + text, "cursor")) == {"One": "completed", "Two": "pending"}
    assert len(read(text, "markdown").rows) == 3


def test_broken_front_matter_is_refused_with_its_line():
    with pytest.raises(TaskError, match="plan, line 9: It is not valid YAML"):
        read(CURSOR.replace("Encode PNG", "Encode: PNG"), "cursor")


@pytest.mark.parametrize("status", ["done", "cancelled"])
def test_task_master_offers_no_subtask_of_a_finished_task(status):
    subtasks = [{"id": 1, "title": "Left", "status": "pending"}]
    tasks = [{"id": 1, "title": "Parent", "status": status, "subtasks": subtasks}]
    assert read({"tasks": tasks}, "taskmaster").rows["1.1"].hold == f"Its parent is {status}."


def test_task_master_rows_keep_their_other_fields_and_their_lines():
    subtask = {"id": 1, "title": 'Say "{"', "parentId": "undefined", "dependencies": []}
    task = {"id": 1, "title": "T", "expansionPrompt": "Split", "subtasks": [subtask]}
    plan = read({"master": {"tasks": [task, {"id": 2, "title": "U"}]}}, "taskmaster")
    assert [row.metadata for row in plan.rows.values()] == [
        {"expansionPrompt": "Split"},
        None,
        None,
    ]
    assert plan.lines == {"1": 4, "1.1": 9, "2": 17}


def test_a_long_comment_after_todos_is_passed_over_in_one_go():
    text = "---\ntodos:\n" + "# " * 5000 + "\nname: x\n---\n- [ ] One\n"
    assert list(read(text, "markdown").rows) == ["One"]
