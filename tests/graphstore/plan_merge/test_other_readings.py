"""A file that is imported again is the same plan, also if it could be read in another way."""

import pytest

from tests.support.plans import by_subject, parents, remarks, subject_states, tally, waits
from tests.support.stores import finish, refused

pytestmark = pytest.mark.parametrize("kind", ["taskweb"])

SPEC_KIT = """\
## Phase 1: Setup
- [ ] T001 Schema
- [ ] T002 [P] API
  - [ ] Paging
- [ ] T003 Page

## Review
- [ ] Looks right
"""
SUPERPOWERS = """\
# Relay Implementation Plan
### Task 1: Listen
- [ ] **Step 1: Write the test**
### Task 2: Reply
- [ ] **Step 1: Write the test**
"""
OPENSPEC = "## 1. Model\n- [ ] 1.1 Fields\n- [ ] 1.2 Tests\n"
KIRO = "- [-] 1. Schema\n  - _Requirements: 1.1_\n- [~] 2. API\n"
CURSOR = """\
---
todos:
  - {id: schema, content: Schema, status: pending}
  - {id: api, content: API, status: pending}
---
### To-dos
- [ ] Schema
- [ ] API
"""


def import_as_checklist(store, text, monkeypatch, **options):
    """As an import did before it knew any tool's format."""
    with monkeypatch.context() as patch:
        patch.setattr("graphstore.formats.recognition._tool_format", lambda *_: None)
        assert store.import_tasks(text, **options).format == "markdown"


@pytest.mark.parametrize(
    ("text", "name", "edges"),
    [
        (SPEC_KIT, "specs/shop/tasks.md", {"API": ["Schema"], "Page": ["API"]}),
        (SPEC_KIT, "tasks.md", {"API": ["Schema"], "Page": ["API"]}),
        (KIRO, ".kiro/specs/shop/tasks.md", {"API": ["Schema"]}),
        (OPENSPEC, "openspec/changes/shop/tasks.md", {"Tests": ["Fields"]}),
        (CURSOR, ".cursor/plans/shop.plan.md", {"API": ["Schema"]}),
        (SUPERPOWERS, "docs/plans/relay.md", {}),
    ],
)
def test_a_former_checklist_keeps_its_tasks(store, monkeypatch, text, name, edges):
    import_as_checklist(store, text, monkeypatch, name=name)
    report = store.import_tasks(text, name)
    assert (report.rows.added, report.rows.conflicts, report.left) == (0, 0, ())
    assert waits(store) == edges
    assert tally(store.import_tasks(text, name).rows).keys() == {"total", "unchanged"}
    assert not store.verify_import(text, name).differences


def test_a_former_checklist_follows_edits_and_keeps_the_work_done_here(store, monkeypatch):
    name = "specs/shop/tasks.md"
    import_as_checklist(store, SPEC_KIT, monkeypatch, name=name)
    finish(store, "1")
    edited = SPEC_KIT.replace("T003 Page", "T003 Form\n- [ ] T004 Ship")
    assert store.import_tasks(edited, name).rows.added == 1
    assert (by_subject(store)["Form"].id, parents(store)) == ("4", {"Paging": "API"})
    store.import_tasks(edited.replace("[ ] Paging", "[x] Paging").replace("[ ] Lo", "[x] Lo"), name)
    assert subject_states(store) == {
        **dict.fromkeys(["Schema", "Paging", "Looks right"], "completed"),
        "API": "ready",
        "Form": "blocked",
        "Ship": "blocked",
    }


def test_a_former_checklist_is_matched_where_its_import_is_not_on_record(store, monkeypatch):
    name = "specs/shop/tasks.md"
    with monkeypatch.context() as patch:
        patch.setattr("graphstore.plan_merge.import_history.keep", lambda *_: None)
        import_as_checklist(store, SPEC_KIT, monkeypatch, name=name)
    report = store.import_tasks(SPEC_KIT, name)
    assert (report.rows.added, report.rows.conflicts, report.left) == (0, 0, ())
    assert waits(store) == {"API": ["Schema"], "Page": ["API"]}
    assert store.import_tasks(SPEC_KIT, name).left == ()


def test_another_plan_at_a_checklists_place_takes_over_no_task(store, monkeypatch):
    name = "specs/shop/tasks.md"
    import_as_checklist(store, SPEC_KIT, monkeypatch, name=name)
    report = store.import_tasks("- [ ] T001 Other\n- [ ] T002 Work\n", name)
    assert (report.rows.added, report.rows.updated) == (2, 0)


def test_a_plan_keeps_the_format_that_was_chosen(store):
    store.import_tasks(OPENSPEC, "plans/shop.md", "openspec")
    report = store.import_tasks(OPENSPEC + "- [ ] 1.3 Docs\n", "plans/shop.md")
    assert (report.format, report.rows.added, report.left) == ("openspec", 1, ())


@pytest.mark.parametrize("other", ["Team", "Name"])
def test_a_plan_keeps_the_column_that_was_chosen(store, other):
    text = f"{other},Work item\nOps,Schema\n"
    store.import_tasks(text, "plans/a.csv", subject_column="Work item")
    assert store.import_tasks(text + "Ops,API\n", "plans/a.csv").rows.added == 1
    assert list(by_subject(store)) == ["Schema", "API"]
    assert store.import_tasks("Title\nSchema\nAPI\n", "plans/a.csv").rows.added == 0


def test_another_file_is_still_asked_for_its_column(store):
    store.import_tasks("Work item\nSchema\n", "plans/a.csv", subject_column="Work item")
    with refused("invalid_arguments", "Choose the one"):
        store.import_tasks("Work item\nSchema\n", "plans/b.csv")


def test_an_assignee_owns_a_pending_task_unless_a_tracker_wrote_the_file(store):
    store.import_tasks("Title,Assignee\nSchema,bob\n", "plans/ours.csv")
    store.import_tasks("Title,Assignee,Created\nAPI,bob,2026-01-01\n", "plans/tracker.csv")
    assert {name: t.owner for name, t in by_subject(store).items()} == {
        "Schema": "bob",
        "API": None,
    }


def test_what_is_about_the_whole_plan_is_kept_or_reported(store):
    ralph = '{"project": "Shop", "description": "Sell", "gates": ["lint"], "userStories": [%s]}'
    report = store.import_tasks(ralph % '{"id": "a", "title": "Cart", "passes": false}')
    assert list(remarks(report, "field", "skipped")) == ["gates"]
    assert (report.rows.total, report.rows.skipped) == (1, 0)
    assert store.get_task(1).description == "This is part of the plan Shop: Sell"
    report = store.import_tasks(CURSOR.replace("### To-dos", "Use SQLite."), "shop.plan.md")
    assert list(remarks(report, "field", "skipped")) == ["The prose"]
