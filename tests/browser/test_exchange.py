import pytest
from playwright.sync_api import expect

from tests.support.pages import button, card, choose
from tests.support.plans import beads, issue

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def test_a_dropped_file_is_previewed_then_imported_then_undone(plan, visit):
    page = visit()
    page.evaluate(DROP, ["issues.jsonl", beads(issue("a", title="<b>A</b>"), issue("b", "a", "x"))])
    dialog = page.get_by_role("dialog")
    for text in ("2 added", "1 kept, 1 skipped", "<b>A</b>"):
        expect(dialog).to_contain_text(text)
    assert plan.store.get_summary().counts.total == 0
    button(dialog, "Import 2 tasks").click()
    expect(card(page, 2)).to_be_visible()
    button(page, "Undo").click()
    expect(page.get_by_text("No tasks yet")).to_be_visible()


def test_an_upload_is_asked_which_plan_it_is(plan, visit):
    plan.store.import_tasks("- [ ] Login\n- [ ] Write tests\n", "login/tasks.md")
    page = visit()
    page.evaluate(DROP, ["tasks.md", "- [x] Search\n- [x] Write tests\n"])
    dialog = page.get_by_role("dialog")
    expect(button(dialog, "Import")).to_be_disabled()
    dialog.get_by_label("A later version of login/tasks.md").check()
    expect(dialog).to_contain_text("1 added, 1 updated")
    dialog.get_by_label("A new plan").check()
    expect(dialog).to_contain_text("2 added")
    button(dialog, "Import 2 tasks").click()
    expect(dialog).to_be_hidden()
    assert [task.id for task in plan.store.list_tasks("completed").tasks] == ["3", "4"]


def test_a_reworded_line_is_matched_and_a_removed_one_dropped(plan, visit):
    plan.store.import_tasks("- [ ] Plan\n- [ ] Write <b>tests</b>\n- [ ] Old\n", "plan.md")
    page = visit()
    page.evaluate(DROP, ["plan.md", "- [ ] Plan\n- [ ] Write the tests\n"])
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("A later version of plan.md").check()
    dialog.get_by_label("Write <b>tests</b>").select_option(label="It is now “Write the tests”")
    dialog.get_by_label("Old").select_option(label="Drop it")
    button(dialog, "Import 1 task, drop 1").click()
    expect(card(page, 2)).to_contain_text("Write the tests")
    expect(card(page, 3)).to_be_hidden()
    button(page, "Undo").click()
    expect(card(page, 3)).to_be_visible()


def test_showing_more_of_a_preview_imports_nothing(plan, visit):
    page = visit()
    page.evaluate(DROP, ["plan.md", "".join(f"- [ ] Step {n}\n" for n in range(10))])
    dialog = page.get_by_role("dialog")
    button(dialog, "Show 2 more").click()
    expect(dialog).to_contain_text("Step 9")
    expect(button(dialog, "Import 10 tasks")).to_be_enabled()
    assert plan.store.get_summary().counts.total == 0


def test_a_chosen_file_that_is_malformed_names_its_line(visit):
    page = visit()
    with page.expect_file_chooser() as chooser:
        button(page, "Import a plan").click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b'title\n"a\n'})
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("a.csv, line 2")


@pytest.mark.chromium_only
def test_an_export_follows_the_filter_and_says_what_it_leaves_out(plan, visit):
    plan.chain("First", "Second")
    page = visit("?state=blocked")
    page.keyboard.press("Control+k")
    choose(page, "Export…")
    with page.expect_download() as download:
        choose(page, "CSV")
    assert download.value.suggested_filename == f"{plan.name}.csv"
    assert download.value.path().read_text().splitlines()[1].startswith("2,Second,")
    expect(page.get_by_text("Exported 1 task. Links to tasks outside")).to_be_visible()


def test_a_checklist_is_given_an_order_and_a_later_preview_says_what_changes(plan, visit):
    page = visit()
    page.evaluate(DROP, ["plan.md", "- [ ] Design\n- [ ] Ship\n"])
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Only as stated")).to_be_checked()
    dialog.get_by_label("By line").check()
    expect(dialog.get_by_role("listitem").last).to_contain_text("Comes afterDesign")
    button(dialog, "Import 2 tasks").click()
    expect(dialog).to_be_hidden()
    assert plan.store.get_task(2).implied_blockers == ("1",)
    page.evaluate(DROP, ["plan.md", "- [ ] Design\n- [ ] Build\n- [ ] Ship\n"])
    dialog.get_by_label("A later version of plan.md").check()
    expect(dialog.get_by_label("By line")).to_be_checked()
    expect(dialog).to_contain_text("no longer waits for “Design”")


def test_the_column_of_subjects_is_chosen_and_can_be_changed(plan, visit):
    page = visit()
    page.evaluate(DROP, ["plan.csv", "Stage,What\ndone,Design\ntodo,Ship\n"])
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Stage").check()
    expect(dialog.get_by_role("listitem").first).to_contain_text("done")
    dialog.get_by_label("What").check()
    expect(dialog.get_by_role("listitem").first).to_contain_text("Design")
    button(dialog, "Import 2 tasks").click()
    expect(card(page, 2)).to_contain_text("Ship")
