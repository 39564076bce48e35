"""Needs attention: each kind of trouble, and its remedy."""

from playwright.sync_api import expect

from tests.support.pages import button, panel, section
from tests.support.requests import item
from tests.support.server import wait_for

# The real constructor needs a desktop. This one records what it was asked to show.
RECORD_NOTIFICATIONS = """
window.shown = [];
document.hasFocus = () => false;
window.Notification = class {
  static permission = "default";
  static async requestPermission() { this.permission = "granted"; }
  constructor(title) { shown.push(title); }
};
0"""


def test_failed_stale_stuck_and_held_tasks_each_have_a_remedy(plan, visit):
    plan.write(1, subject="Broke", status="failed")
    plan.write(2, subject="Silent", status="in_progress", owner="bob", updatedAt=1000)
    plan.write(3, subject="Paused", hold="Needs review")
    plan.write(4, subject="Dropped", status="abandoned")
    plan.write(5, subject="Stranded", blockedBy=[4])
    page = visit()
    page.get_by_role("button", name="Needs attention 4").click()

    remedies = {1: "Retry", 2: "Release", 3: "Lift hold", 5: "Retry #4"}
    for task_id, remedy in remedies.items():
        button(item(page, task_id), remedy).click()
        expect(item(page, task_id)).to_have_count(0)

    expect(panel(page)).to_contain_text("Nothing needs you")
    assert plan.store.get_summary().counts.ready == 4


def test_a_parent_is_freed_by_retrying_its_failed_child(plan, visit):
    plan.write(1, subject="Epic")
    plan.write(2, status="failed", parent=1)
    page = visit("?side=attention")
    button(item(page, 1), "Retry #2").click()
    expect(panel(page)).to_contain_text("Nothing needs you")


def test_problems_each_have_a_remedy(plan, visit):
    plan.store.create_task(subject="Precious")
    plan.write(2, blockedBy=[99])
    plan.write(3, blockedBy=[4])
    plan.write(4, blockedBy=[3])
    page = visit()
    plan.file(1).write_text("{")
    page.get_by_role("link", name="Review 3 problems").click()

    for remedy in [
        "Stop #2 waiting for #99",
        "Stop #3 waiting for #4",
        "Repair the file",
    ]:
        button(section(page, "Problems"), remedy).click()
        expect(button(section(page, "Problems"), remedy)).to_have_count(0)

    expect(page.locator(".banner")).to_have_count(0)
    assert plan.read(1)["subject"] == "Precious"


def test_notifications_come_only_once_asked_for(plan, visit):
    plan.write(1)
    plan.write(2)
    plan.write(3, blockedBy=[2])
    page = visit("?side=attention")
    page.evaluate(RECORD_NOTIFICATIONS)
    plan.write(1, subject="Unheard", status="failed")
    expect(item(page, 1)).to_contain_text("Unheard")

    page.get_by_label("Notify me").click()
    expect(page.get_by_label("Notify me")).to_be_checked()
    plan.write(2, subject="Heard", status="failed")

    assert wait_for(lambda: page.evaluate("shown")) == ["Failed: Heard"]
