"""What the page says while one of its writes takes long, or waits for one that does."""

from contextlib import contextmanager

from playwright.sync_api import expect

from graphstore import progress
from graphstore.engine.lock_progress import ProgressReporter
from tests.browser.test_exchange import DROP
from tests.support.pages import button, card, panel
from tests.support.server import PATIENCE


@contextmanager
def slow_write(plan, actor):
    """Holds the lock as a slow write does, and reports whatever the block announces."""
    engine = plan.store.engine
    with (
        engine.backend.lock(actor, PATIENCE),
        ProgressReporter(engine.backend, engine.pause_monitor, actor),
    ):
        progress.announce("Checking")
        yield


def notice(scope):
    return scope.locator(".slow-write")


def test_a_gesture_says_whom_it_waits_for_and_how_far_they_are(plan, visit):
    plan.chain("Design")
    page = visit("/tasks/1")
    with slow_write(plan, "<b>bob</b>"):
        button(panel(page), "Hold").click()
        page.get_by_role("dialog").get_by_role("textbox").fill("Later")
        page.keyboard.press("Enter")
        expect(notice(page)).to_contain_text("Waiting for a large change by <b>bob</b>")
        for done in (12_500, 40_000):
            progress.announce("Writing the files", done, 50_000)
            expect(notice(page)).to_contain_text(f"Writing the files: {done:,} of 50,000")
            expect(notice(page).get_by_role("progressbar")).to_have_js_property("value", done)
    expect(card(page, 1)).to_have_attribute("data-state", "held")
    expect(notice(page)).to_have_count(0)


def test_an_import_and_its_undo_show_their_progress(plan, visit):
    page = visit()
    person = page.evaluate("JSON.parse(document.getElementById('boot').textContent).user")
    page.evaluate(DROP, ["plan.md", "- [ ] One\n- [ ] Two\n"])
    dialog = page.get_by_role("dialog")
    expect(button(dialog, "Import 2 tasks")).to_be_enabled()
    with slow_write(plan, person):
        button(dialog, "Import 2 tasks").click()
        progress.announce("Matching", 1, 2)
        expect(notice(dialog)).to_have_text("Importing…Matching: 1 of 2")
        button(dialog, "Close").click()
        expect(dialog).to_be_hidden()
        expect(notice(page)).to_be_visible()
    expect(page.get_by_text("Imported plan.md.")).to_be_visible()
    expect(card(page, 2)).to_be_visible()
    with slow_write(plan, person):
        page.keyboard.press("Control+z")
        expect(notice(page)).to_have_text("Undoing…Checking")
    expect(page.get_by_text("No tasks yet")).to_be_visible()
    expect(notice(page)).to_have_count(0)
