import pytest

from graphstore import formats
from graphstore.errors import TaskError
from graphstore.plan_files import find_plans, read_plan

SPEC_KIT = """\
# Tasks: Shop

## Phase 1: Setup ✅
- [X] T001 Make the project

## Phase 2: User Story 1 - Cart
### Tests
- [ ] T002 [P] [US1] Cart test
- [ ] T003 [P] [US1] Item test
### Implementation
- [ ] **T004** [P] [US1] Cart (depends on T002)
  - [x] Totals

## Phase 3: User Story 2 - Search
- [ ] T005: [US2] Search

## Phase 4: User Story 3 - Checkout
- [ ] T006 [US3] Checkout

## Phase 5: Polish
- [ ] T007 Tidy

## Dependencies & Execution Order
- **Setup (Phase 1)**: No dependencies - BLOCKS all user stories
- **User Story 2 (P2)**: Can start after Setup (Phase 1) - May integrate with US1
- **User Story 3 (P3)**: Depends on US1 (it needs a cart)

## Notes
- [P] tasks = different files
- [ ] Every story has tests
"""
KIRO = """\
# Implementation Plan

- [-] 1. Schema
  - _Requirements: 2.1_
- [ ] 2. API
- [~] 2.1 Routes
  - [ ]* 2.2 Route tests
  - [ ]\\* 2.3 More tests
- [ ] 3. Checkpoint
- [ ] 4. Page
"""
WAVES = """
## Task Dependency Graph

```json
{"waves": [
  {"id": 0, "tasks": ["1"]},
  {"id": 1, "tasks": ["2.1", "2.2"]},
  {"wave": 2, "tasks": ["2.3", "4"]}
]}
```
"""
OPENSPEC = "## 1. Model\n\n- [x] 1.1 Fields\n- [ ] 1.2 Tests\n\n## 2. Docs\n- [ ] 2.1 Guide\n"
SUPERPOWERS = """\
# Search Implementation Plan

## File Structure

### Task 1: Index

- [x] **Step 1: Test**
- [x] **Step 2: Code**

```markdown
### Task 9: An example
```

### Task 2: Query

- [x] **Step 1: Test**

Expected: FAIL until Task 3. The stub goes after Task 4 is done, like the rest.

- [ ] **Step 2: Code**

---

### Task 3: Page

### Task 4: Docs

**Depends on:** Task 1
"""
PLANS = {"spec-kit": SPEC_KIT, "kiro": KIRO, "openspec": OPENSPEC, "superpowers": SUPERPOWERS}


def read(text, format=None):
    return formats.read(text, "plan.md", format)[0]


def blockers(plan):
    """Each task's blockers, with a tilde before the implied ones."""
    found = {}
    for edge in sorted(plan.edges):
        found.setdefault(edge[1], []).append("~" * plan.is_implied(edge) + edge[0])
    return {key: " ".join(names) for key, names in found.items()}


def statuses(plan):
    return [task.status for task in plan.rows.values()]


def write(project, path, text):
    (project / path).parent.mkdir(parents=True, exist_ok=True)
    (project / path).write_text(text)


@pytest.mark.parametrize("format", ["spec-kit", "kiro", "superpowers"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_plan_is_recognised_by_its_content(format, newline):
    plan, found = formats.read(PLANS[format].replace("\n", newline), "pasted", None)
    assert found == format
    assert plan.rows == read(PLANS[format]).rows


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] 1. Buy milk\n- [ ] 2. Buy eggs\n",
        "# Implementation Plan\n- [ ] 1. Buy milk\n- [ ] 2. Buy eggs\n",
        "- [ ] T800 needs oil\n- [ ] Buy eggs\n",
        OPENSPEC,
        "## Task 1: Shop\n- [ ] Buy milk\n",
        '- [ ] T001 Buy milk <!-- taskweb {"id": "7"} -->\n',
    ],
)
def test_a_plain_checklist_is_no_tool_s_plan(text):
    plan, format = formats.read(text, "tasks.md", None)
    assert (format, plan.edges) == ("markdown", {})


def test_each_plan_of_a_project_is_found(tmp_path):
    places = {
        "specs/001-shop/tasks.md": "spec-kit",
        ".kiro/specs/api/tasks.md": "kiro",
        "openspec/changes/model/tasks.md": "openspec",
        "openspec/changes/archive/2026-01-01-old/tasks.md": "openspec",
        "docs/plans/search.md": "superpowers",
    }
    for path, format in places.items():
        write(tmp_path, path, PLANS[format])
    write(tmp_path, "docs/plans/search-design.md", "# Design\n\nProse.\n")
    found = find_plans(tmp_path)
    assert {plan.file: plan.format for plan in found} == places
    assert [plan.name for plan in found if plan.archived] == ["2026-01-01-old"]


@pytest.mark.parametrize("format", PLANS)
def test_a_file_with_no_task_is_refused(format):
    with pytest.raises(TaskError, match="It has no tasks"):
        read("# Plan\n\nProse.\n", format)


def test_spec_kit_marks_become_labels():
    task = read(SPEC_KIT).rows["T004"]
    assert (task.subject, task.labels) == ("Cart", ("parallel", "US1"))
    assert task.phase == "Phase 2: User Story 1 - Cart"
    assert task.description == "(depends on T002)\n\n- [x] Totals"
    assert read(SPEC_KIT).rows["T001"].phase == "Phase 1: Setup"


def test_spec_kit_stories_run_side_by_side_unless_one_waits_for_another():
    plan = read(SPEC_KIT)
    assert blockers(plan) == {
        "T002": "~T001",
        "T003": "~T001",
        "T004": "T002 ~T003",
        "T005": "~T001",
        "T006": "~T004",
        "T007": "~T005 ~T006",
    }
    rule = plan.edge_origins["T004", "T006"].rule
    assert rule == "Line 26 says that User Story 3 waits for User Story 1."


def test_a_spec_kit_story_may_wait_for_a_later_one_or_for_one_task():
    said = "- US1 depends on US2\n- US3 starts after T002\n"
    found = blockers(read(SPEC_KIT.partition("- **Setup")[0] + said))
    assert (found["T002"], found["T006"]) == ("~T001 ~T005", "~T001 ~T002")


def test_a_spec_kit_review_list_is_reported_and_its_legend_is_not():
    assert [(r.row, r.line) for r in read(SPEC_KIT).remarks] == [("Every story has tests", 30)]


def test_spec_kit_tasks_may_be_headings():
    plan = read("## Phase 1\n### T001: Model ✅\nText.\n### T002 [P] API\n### T003 [P] Page\n")
    assert statuses(plan) == ["completed", "pending", "pending"]
    assert (plan.rows["T001"].subject, plan.rows["T001"].description) == ("Model", "Text.")
    assert blockers(plan) == {"T002": "~T001", "T003": "~T001"}


def test_kiro_marks():
    rows = read(KIRO).rows
    assert rows["1"].status == "in_progress"
    assert (rows["2.1"].status, rows["2.1"].labels) == ("pending", ("queued",))
    assert (rows["2.3"].subject, rows["2.3"].labels) == ("More tests", ("optional",))
    assert [rows[key].parent for key in ("2.1", "2.2", "2.3")] == ["2"] * 3


def test_kiro_runs_leaves_in_order_and_waits_for_no_optional_one():
    expected = {"2.1": "~1", "2.2": "~2.1", "2.3": "~2.1", "3": "~2.1", "4": "~3"}
    assert blockers(read(KIRO)) == expected


def test_kiro_waves_are_stated_and_a_checkpoint_follows_the_tasks_above_it():
    plan = read(KIRO + WAVES)
    assert blockers(plan) == {"2.1": "1", "2.2": "1", "2.3": "2.1", "4": "2.1", "3": "~2.1"}
    assert plan.edge_origins["2.1", "4"].line == 18


def test_half_saved_waves_are_refused_with_their_line():
    with pytest.raises(TaskError, match="line 17: Its waves are not valid JSON"):
        read(KIRO + WAVES.partition('"2.2"')[0])


def test_a_wave_that_names_no_task_is_reported():
    (remark,) = read(KIRO + WAVES.replace('"2.2"', '"2.10"')).remarks
    assert (remark.row, remark.line) == ("2.10", 17)


def test_parallel_kiro_tasks_are_one_step():
    plan = read("- [ ] 1. (P) Model\n- [ ] 2. (P) Page\n- [ ] 3. Join\n", "kiro")
    assert (plan.rows["1"].subject, blockers(plan)) == ("Model", {"3": "~1 ~2"})


def test_openspec_is_in_file_order_and_counts_boxes_in_code():
    plan = read(OPENSPEC + "```\n- [ ] 3 more checks\n```\n", "openspec")
    assert blockers(plan) == {"1.2": "~1.1", "2.1": "~1.2", "3 more checks": "~2.1"}
    assert (plan.rows["2.1"].subject, plan.rows["2.1"].phase) == ("Guide", "2. Docs")


def test_superpowers_tasks_take_their_status_from_their_steps():
    plan = read(SUPERPOWERS)
    assert statuses(plan) == ["completed", "in_progress", "pending", "pending"]
    assert blockers(plan) == {"2": "~1", "3": "~2", "4": "1 ~3"}
    assert (plan.rows["2"].subject, plan.rows["2"].phase, plan.remarks) == ("Query", None, [])
    assert plan.rows["2"].description.endswith("- [ ] **Step 2: Code**")


def test_superpowers_progress_comes_from_its_own_file(tmp_path):
    write(tmp_path, "docs/superpowers/plans/search.md", SUPERPOWERS)
    record = "Task 2: complete (commits a..b)\nTask 2: review note\nTask 3: fix round 1/5\n"
    write(tmp_path, ".superpowers/sdd/search/progress.md", record)
    (found,) = find_plans(tmp_path)
    assert statuses(read_plan(found)) == ["completed", "completed", "in_progress", "pending"]


def test_a_fence_inside_a_markdown_example_hides_no_task():
    example = "```markdown\nRun:\n```bash\nmake\n```\n```\n"
    plan = read(f"### Task 1: Docs\n{example}### Task 2: Code\n```\nx\n```\n", "superpowers")
    assert list(plan.rows) == ["1", "2"]


def test_a_heading_inside_a_markdown_example_ends_no_task():
    example = "```markdown\nSay:\n\n```\n## Output\n```\n\nDone.\n```\n\n"
    plan = read(f"### Task 1: Docs\n- [x] Write\n{example}- [ ] Commit\n", "superpowers")
    assert statuses(plan) == ["in_progress"]


def test_a_task_that_an_open_fence_hides_is_reported():
    plan = read("### Task 1: Docs\n```sh\nmake\n### Task 2: Code\n", "superpowers")
    assert [(remark.row, remark.line) for remark in plan.remarks] == [("2", 4)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("- [ ] Write, then test", '- [ ] Ship (depends on "write, then test")'),
        ("- [ ] Build", "- [ ] Ship\n  - after: Build"),
        ("- [ ] Build\xa0it", "- [ ] Ship\xa0(blocked\xa0by Build it)"),
        ("1. [ ] Build", "2. [ ] Ship (depends on 1)"),
        ("- [ ] API-4 Build", "- [ ] API-5 Ship, blocked by API-4"),
    ],
)
def test_a_checklist_has_the_edges_that_it_states(first, second):
    plan = read(f"{first}\n{second}\n")
    assert list(plan.edges) == [tuple(plan.rows)]
    assert not plan.remarks


def test_a_checklist_s_keys_outlast_an_inserted_line():
    text = "- [ ] Build\n- [ ] Ship (after Build)\n"
    assert read("- [ ] Plan\n" + text).edges == read(text).edges != {}


def test_a_wave_done_out_of_turn_frees_nothing():
    waves = '```json\n{"waves": [["1"], ["2"], ["3"]]}\n```\n'
    plan = read(f"- [ ] 1. A\n- [x] 2. B\n- [ ] 3. C\n\n{waves}")
    assert blockers(plan) == {"2": "1", "3": "~1 2"}


@pytest.mark.parametrize("format", ["markdown", "openspec"])
def test_a_no_break_space_in_a_subject_is_a_space(format):
    (row,) = read("- [ ] Buy\xa0milk\n", format).rows.values()
    assert row.subject == "Buy milk"
