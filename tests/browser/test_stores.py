"""The home page, the store switcher, and what each kind of user is offered."""

import json

from playwright.sync_api import expect

from tests.support.folders import tutorial_store
from tests.support.pages import Plan, button, card, choose, panel, row, section
from tests.support.server import serve


def test_from_no_store_to_several(open_page):
    with serve() as server:
        page = open_page(server, "/")
        expect(page.get_by_role("heading", name="See your plan as a live graph")).to_be_visible()

        with Plan(server.claude / "tasks" / "older") as older:
            older.chain("Design", "Build")
            older.finish(1)
        expect(page.locator("a.store")).to_contain_text("50%")
        with Plan(server.claude / "tasks" / "newer") as newer:
            newer.chain("Ship")
            newer.store.claim_task(task_id=1)
        expect(page.locator("a.store h3")).to_have_text(["newer", "older"])
        expect(page.locator("a.store").first).to_contain_text("ada")

        page.get_by_role("link", name="older").click()
        expect(card(page, 2)).to_contain_text("Build")
        button(page, "older").click()
        choose(page, "newer")
        expect(card(page, 1)).to_contain_text("Ship")


def test_the_login_page_has_the_chosen_theme(visit):
    page = visit()
    button(page, "Menu").click()
    choose(page, "Dark theme")
    page.context.clear_cookies()
    page.goto("/login")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_damaged_tutorial_store_can_still_be_looked_at(open_page, tmp_path):
    first, second = tutorial_store(tmp_path / "lesson")
    first.write_text("{")
    with serve(tmp_path / "lesson") as server:
        page = open_page(server, f"/s/lesson/tasks/{second.stem}?view=board")

        expect(page.locator(".banner")).to_contain_text(first.name)
        expect(section(page, "Why it waits")).to_contain_text("Needs its file repaired")
        expect(button(page, "Close the panel")).to_be_in_viewport()


def test_an_empty_store_offers_to_create_the_first_task(visit):
    page = visit()
    button(page, "Create a task").click()
    page.get_by_label("Subject").fill("Begin")
    page.keyboard.press("Enter")
    expect(card(page, 1)).to_contain_text("Begin")


def test_a_read_only_server_shows_no_controls_and_refuses_writes(tmp_path, open_page):
    with Plan(tmp_path / "shop") as plan, serve(plan.folder, args=["--read-only"]) as server:
        plan.chain("Design", "Build")
        before = plan.read(1)
        page = open_page(server, "/s/shop/tasks/1?view=board")
        expect(page.get_by_text("Read-only")).to_be_visible()
        expect(panel(page)).to_contain_text("Finishing it frees")
        for name in ["New task", "Claim", "Complete", "Edit", "Block another task"]:
            expect(button(page, name)).to_have_count(0)
        expect(page.get_by_label("New note")).to_have_count(0)
        expect(row(page, 1)).to_have_attribute("draggable", "false")

        for key in ["c", "d", "Delete", "Control+k"]:
            page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_have_accessible_name("Command palette")
        expect(page.get_by_role("option", name="Complete")).to_have_count(0)

        token = json.loads(page.locator("#boot").text_content())["csrf_token"]
        url = "/api/v1/stores/shop/ops/claim_task"
        answer = page.request.post(url, data={"task_id": 1}, headers={"X-CSRFToken": token})
        assert answer.status == 403
        assert plan.read(1) == before


def test_the_menu_logs_out_and_leads_only_staff_to_the_admin(site, plan, visit):
    plan.chain("Design")
    token = site.add_user("edith", "editor")
    editor = visit(login_url=f"{site.url}/login?token={token}")
    button(editor, "Menu").click()
    expect(editor.get_by_role("option", name="Log out edith")).to_be_visible()
    expect(editor.get_by_role("option", name="Open the admin")).to_have_count(0)
    other_tab = editor.context.new_page()
    other_tab.goto(editor.url)
    expect(other_tab.locator(".connection")).to_have_text("Live")
    choose(editor, "Log out edith")
    editor.wait_for_url("**/login")
    expect(other_tab.locator(".banner")).to_contain_text("Your login has ended")

    owner = visit()
    button(owner, "Menu").click()
    choose(owner, "Open the admin")
    owner.wait_for_url("**/admin/")


def test_the_chosen_theme_outlasts_a_reload(visit):
    page = visit(color_scheme="light")
    button(page, "Menu").click()
    choose(page, "Dark theme")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
