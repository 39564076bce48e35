"""The admin in a real browser, beside the open graph."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import Plan, button, card


@pytest.fixture
def beside():
    """Opens an admin page in a second tab. A script or policy error there fails the test."""
    faults = []

    def beside(graph, path):
        page = graph.context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.goto(path)
        return page

    yield beside
    assert not faults


def pick_blocker(page, typed, option):
    page.locator(".field-blocked_by").get_by_role("searchbox").press_sequentially(typed)
    page.locator(".select2-results").get_by_role("option", name=option).click()


def test_an_edit_reaches_the_file_and_the_open_graph(plan, visit, beside):
    plan.store.create_task("Design")
    plan.store.create_task("Build", description="\n  kept as\nit is\n")
    graph = visit()
    expect(card(graph, 2)).to_have_attribute("data-state", "ready")

    page = beside(graph, f"/admin/tasks/task/?store={plan.name}")
    page.get_by_role("link", name="Build").click()
    page.get_by_role("textbox", name="Subject:").fill("Build the shop")
    pick_blocker(page, "desi", "#1 Design")
    button(page, "Save and continue editing").click()
    expect(page.locator(".messagelist")).to_contain_text("was changed")

    saved = plan.read(2)
    assert (saved["subject"], saved["blockedBy"]) == ("Build the shop", [1])
    assert saved["description"] == "\n  kept as\nit is\n"
    graph.bring_to_front()
    expect(card(graph, 2)).to_contain_text("Build the shop")
    expect(card(graph, 2)).to_have_attribute("data-state", "blocked")

    page.bring_to_front()
    button(page, "Hold").click()
    page.get_by_label("Reason").fill("needs review")
    button(page, "Hold").click()
    page.get_by_role("link", name="Build the shop").click()
    page.get_by_role("link", name="Show in graph").click()
    expect(card(page, 2)).to_have_attribute("data-state", "held")


def test_a_new_tasks_blockers_come_from_the_store_that_is_chosen(plan, visit, beside):
    plan.store.create_task("Here")
    with Plan(plan.folder.with_name(f"{plan.name}-other")) as other:
        other.store.create_task("There")
        page = beside(visit(), f"/admin/tasks/task/add/?store={plan.name}")
        pick_blocker(page, "here", "#1 Here")
        page.get_by_label("Store").select_option(other.name)
        expect(page.locator(".select2-selection__choice")).to_have_count(0)
        pick_blocker(page, "here", "#1 There")
        page.get_by_role("textbox", name="Subject:").fill("Next")
        button(page, "Save").click()
        expect(page.locator(".messagelist")).to_contain_text("was added")
        assert other.read(2)["blockedBy"] == [1]


def test_every_page_fits_a_phone(plan, visit, beside):
    plan.chain("Design", "Build")
    page = beside(visit(viewport={"width": 390, "height": 844}), "/admin/")
    paths = ["tasks/task/", "tasks/task/add/", f"stores/{plan.name}/", "history/", "auth/user/"]
    for path in ["", *paths, "accounts/token/", "password_change/"]:
        page.goto(f"/admin/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
        assert page.locator("#content").bounding_box()["width"] > 350, path
