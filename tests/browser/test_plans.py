"""The first page, and a project's own plans shown in place."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_usability import AXE, VIOLATIONS
from tests.support.folders import contents, own_store, write_task
from tests.support.pages import button, card, count, panel, row, section
from tests.support.projects import FEATURE, archive_change, openspec, spec_kit, task_master, tick
from tests.support.server import serve

CHECKOUT = "/s/shop.001-checkout"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector("main").dispatchEvent(event);
}"""


def violations(page):
    if not AXE.exists():
        pytest.skip("needs axe-core: run `npm install`")
    page.evaluate(AXE.read_text() + ";0")
    return page.evaluate(VIOLATIONS)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


def test_the_first_page_begins_in_every_way_without_a_terminal(open_page, project):
    with serve(cwd=project) as server:
        page = open_page(server, "/")
        expect(page.get_by_text("CLAUDE_CODE_ENABLE_TODO_TOOLS=1 claude")).to_be_visible()
        page.evaluate(DROP, ["notes.md", "Only prose."])
        expect(page.get_by_role("alert")).to_contain_text("notes.md")

        text = page.get_by_label("Text of the plan")
        text.fill(text.get_attribute("placeholder"))
        button(page, "Show the plan").dblclick()
        expect(card(page, 3)).to_have_attribute("data-look", "blocked")

        page.goto("/?all")
        expect(page.locator("a.store h3")).to_have_text(["Pasted plan"])
        page.evaluate(DROP, ["tasks.md", FEATURE])
        expect(card(page, 3)).to_contain_text("Charge the card")
        expect(count(page, "blocked")).to_have_text("2")

        page.goto("/?all")
        button(page, "Start a store").click()
        expect(button(page, "Create a task")).to_be_visible()
        assert (project / ".tasks").is_dir()

        page.goto("/?all")
        button(page, "Open the demo").click()
        expect(page.locator(".graph-card", has_text="simulated-").first).to_be_visible()


def test_ticking_a_box_changes_its_card_and_frees_the_next(open_page, project):
    file = spec_kit(project)
    with serve(cwd=project) as server:
        page = open_page(server, server.login_url)
        expect(page).to_have_url(CHECKOUT)
        expect(page.get_by_role("note")).to_contain_text("spec-kit plan in specs/001-checkout/")
        expect(card(page, "T003")).to_have_attribute("data-look", "blocked")
        page.evaluate("window.sameDocument = true")

        tick(file, "T002")
        expect(card(page, "T002")).to_have_attribute("data-look", "completed")
        expect(card(page, "T003")).to_have_attribute("data-look", "ready")
        assert page.evaluate("window.sameDocument")


def test_every_view_shows_a_plan_and_none_offers_to_write(open_page, project):
    file = spec_kit(project)
    with serve(cwd=project) as server:
        page = open_page(server, f"{CHECKOUT}/tasks/T003")
        tick(file, "T002")
        expect(count(page, "completed")).to_have_text("2")
        before = contents(project)
        expect(panel(page)).to_contain_text("Charge the card")
        for name in ["New task", "Claim", "Complete", "Edit", "Block another task"]:
            expect(button(page, name)).to_have_count(0)

        for view in ["Board", "Table"]:
            page.get_by_role("link", name=view).click()
            expect(row(page, "T004")).to_contain_text("Send the receipt")
        page.get_by_role("link", name="Timeline").click()
        expect(page.locator(".main-view")).to_contain_text("Add the cart model")
        page.get_by_role("link", name="Insights").click()
        expect(page.locator(".main-view")).to_contain_text("Charge the card")

        page.goto(f"{CHECKOUT}?at=0")
        expect(page.locator(".connection")).to_have_text("Replaying")
        expect(card(page, "T002")).to_have_attribute("data-look", "ready")
        assert contents(project) == before


def test_a_plan_is_copied_into_a_store_that_agents_claim_from(open_page, project):
    spec_kit(project)
    with serve(cwd=project) as server:
        page = open_page(server, CHECKOUT)
        button(page, "Copy to a store for agents").click()
        expect(page).to_have_url("/s/shop")
        assert server.run("next").returncode == 0
        expect(count(page, "in_progress")).to_have_text("1")


def test_a_half_saved_file_keeps_its_picture_and_is_named(open_page, project):
    file = task_master(project, "master")
    with serve(cwd=project) as server:
        page, whole = open_page(server, "/"), file.read_text()
        file.write_text(whole[:40])
        expect(page.locator(".banner")).to_contain_text(".taskmaster/tasks/tasks.json")
        expect(card(page, 2)).to_contain_text("Build")
        file.write_text(whole)
        expect(page.locator(".banner")).to_have_count(0)


def test_new_plans_appear_and_an_archived_one_moves_aside(open_page, project):
    spec_kit(project)
    with serve(cwd=project) as server:
        home = open_page(server, "/?all")
        change = openspec(project, "add-search")
        expect(section(home, "shop").locator("h3")).to_have_text(["add-search", "001-checkout"])
        page = open_page(server, "/s/shop.add-search")

        archive_change(change)
        expect(section(home, "shop").locator("h3")).to_have_text(["001-checkout"])
        button(home, "1 finished or archived").click()
        expect(section(home, "Finished in shop")).to_contain_text("2026-01-31-add-search")
        page.get_by_role("link", name="Open it there").click()
        expect(page.get_by_role("note")).to_contain_text("archived OpenSpec plan")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_first_page_the_home_page_and_a_plan_pass_axe_on_a_phone(open_page, project, scheme):
    with serve(cwd=project) as server:
        page = open_page(server, "/", color_scheme=scheme, viewport={"width": 390, "height": 844})
        assert violations(page) == []
        spec_kit(project)
        spec_kit(project, "000-start", finished=True)
        button(page, "1 finished or archived").click()
        expect(page.locator("a.store")).to_have_count(2)
        assert violations(page) == []
        assert page.evaluate("document.querySelector('main').scrollWidth") <= 390
        page.goto(CHECKOUT)
        expect(button(page, "Copy for agents")).to_be_visible()
        assert violations(page) == []


def test_a_home_card_counts_as_its_store_s_header_does(open_page, project):
    folder = own_store(project)
    statuses = ["pending", "in_progress", "completed", "failed", "aborted", "abandoned"]
    for number, status in enumerate(statuses, 1):
        write_task(folder, number, status=status)
    write_task(folder, 7, blocked_by=[1])
    read = "nodes => nodes.map(node => [node.dataset.count, node.querySelector('b').textContent])"
    with serve(project) as server:
        on_card = dict(open_page(server, "/?all").locator("[data-count]").evaluate_all(read))
        header = open_page(server, "/s/shop").locator("[data-count]:not([data-part-of])")
        assert on_card == dict(header.evaluate_all(read))
        assert (on_card["aborted"], sum(map(int, on_card.values()))) == ("1", 7)
