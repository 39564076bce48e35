"""The admin's pages in a real browser: they fit the window, and keep what was typed."""

from playwright.sync_api import expect

from tests.support.pages import button

SCROLLING = """() => [...document.querySelectorAll("html, #container *")]
  .filter((one) => one.scrollWidth > one.clientWidth + 1)
  .filter((one) => one.tagName === "HTML" || /auto|scroll/.test(getComputedStyle(one).overflowX))
  .map((one) => `${one.tagName}#${one.id}.${one.className}`)"""


def test_no_page_scrolls_sideways(plan, visit):
    unbroken = "packages/" * 14
    plan.store.create_task(unbroken, labels=[unbroken], phase=unbroken)
    plan.store.acting_as("root/run-82e4a1c07d3b4f5e9a61-worker-12@build-host").claim_task(1)
    plan.write(2, blockedBy=[1, 1001, 1002, 1003, 1004])
    plan.file(3).write_text("{")
    plan.store.snapshot()
    page, store = visit(), f"stores/{plan.name}/"
    for path in ["", "tasks/task/", store, f"{store}archive/", f"history/?store={plan.name}"]:
        page.goto(f"/admin/{path}")
        for width in (1440, 1280, 1024, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(SCROLLING) == [], (path, width)


def test_typing_survives_enter_an_action_and_a_link(plan, visit):
    plan.chain("Design")
    page = visit()
    subject = page.get_by_role("textbox", name="Subject:")

    def retitle(old, new):
        page.goto(f"/admin/tasks/task/?store={plan.name}")
        page.get_by_role("link", name=old).click()
        subject.fill(new)

    retitle("Design", "Sketch")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Show in graph").click(no_wait_after=True)
    subject.press("Enter")
    expect(page.locator(".messagelist").first).to_contain_text("was changed")
    assert (plan.read(1)["subject"], plan.read(1)["status"]) == ("Sketch", "pending")

    retitle("Sketch", "Draw")
    button(page, "Complete").click()
    expect(page.locator(".messagelist").first).to_contain_text("Completed 1 task")
    assert (plan.read(1)["subject"], plan.read(1)["status"]) == ("Draw", "completed")
