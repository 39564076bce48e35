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


def test_a_chosen_file_that_is_malformed_names_its_line(visit):
    page = visit()
    with page.expect_file_chooser() as chooser:
        button(page, "Import a plan").click()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b'title\n"a\n'})
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("a.csv, line 2")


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
