"""Nothing that is typed is lost, and nobody else finds it."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import Plan, button, choose, panel
from tests.support.requests import submit_for_review

# Each text box, with the key that opens it.
BOXES = [
    ("c", "Description"),
    ("e", "Subject"),
    ("h", "Why must it wait?"),
    ("", "New note"),
    ("", "Your answer…"),
]
DRAFTS = "Object.keys(localStorage).filter((key) => key.includes('draft'))"


@pytest.fixture
def asking(plan):
    plan.chain("Design")
    plan.store.claim_task(1)
    plan.store.ask_question(1, "Which?")
    return plan


def each_box(page):
    page.locator("html[data-ready]").wait_for()
    for key, label in BOXES:
        if key:
            panel(page).press(key)
        yield label, page.get_by_role("textbox", name=label)
        page.keyboard.press("Escape")


def test_every_box_keeps_its_text_through_escape_and_a_reload(asking, visit):
    page = visit("/tasks/1?view=table")
    for label, box in each_box(page):
        box.fill(f"Typed in {label}")
    for _ in range(2):
        for label, box in each_box(page):
            expect(box).to_have_value(f"Typed in {label}")
            box.focus()
        page.reload()

    for label, box in each_box(page):
        if label == "Description":
            button(page, "Discard").click()
        else:
            with page.expect_response(lambda reply: "taskweb-position" in reply.headers):
                box.press("Enter" if "wait" in label else "Control+Enter")
            expect(page.get_by_role("dialog")).to_have_count(0)
        page.get_by_label("New note").focus()
    page.wait_for_function(f"() => !{DRAFTS}.length")
    task = asking.store.get_task(1)
    assert (task.subject, task.hold) == ("Typed in Subject", "Typed in Why must it wait?")
    assert len(task.notes) == 2


def test_a_review_keeps_its_text_and_its_comments_until_they_are_sent(plan, visit):
    plan.chain("Design")
    submit_for_review(plan.store, 1)
    page = visit("/tasks/1?view=table")
    button(page, "Comment on line 1").click()
    labels = ("Your comment on line 1", "What should the agent change?")
    for label in labels:
        page.get_by_label(label).fill(label)
        page.keyboard.press("Escape")
    page.reload()
    for label in labels:
        expect(page.get_by_label(label)).to_have_value(label)
    button(page, "Send back with 1 comment").dblclick()
    page.wait_for_function(f"() => !{DRAFTS}.length")
    (note,) = plan.store.get_task(1).notes
    assert all(label in note.text for label in labels)


def wait_for_socket(page, plan, subject):
    """Firefox reports an error if a page is left while its socket is still connecting."""
    plan.store.update_task(1, subject=subject)
    expect(panel(page).get_by_role("heading", name=subject)).to_be_visible()


def test_a_draft_belongs_to_one_user_and_one_store(asking, site, visit):
    page = visit("/tasks/1?view=table")
    note = page.get_by_label("New note")
    note.fill("Private")
    wait_for_socket(page, asking, "First user")
    twin = asking.folder.with_name(f"{asking.name}-twin")
    with Plan(twin) as other:
        other.chain("Design")
        page.goto(f"/s/{twin.name}/tasks/1?view=table")
        expect(note).to_have_value("")
        wait_for_socket(page, other, "Other store")

    token = site.add_user("second-typist", "editor")
    page.goto(f"/login?token={token}&next=/s/{asking.name}/tasks/1")
    expect(note).to_have_value("")
    wait_for_socket(page, asking, "Second user")


@pytest.mark.parametrize("place", ["page", "admin"])
def test_logging_out_removes_the_drafts(asking, visit, place):
    page = visit("/tasks/1?view=table")
    page.get_by_label("New note").fill("Private")
    assert page.evaluate(DRAFTS)
    with page.expect_navigation(url="**/login*"):
        if place == "page":
            page.keyboard.press("Control+k")
            choose(page, "Log out")
        else:
            page.goto("/admin/")
            button(page, "Log out").click()
    assert not page.evaluate(DRAFTS)
