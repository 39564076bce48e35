"""What the page says about where a plan's tasks and edges come from."""

from playwright.sync_api import expect

from tests.support import in_place
from tests.support.pages import card, section
from tests.support.server import serve


def test_the_panel_follows_a_tasks_line_and_names_the_origin_of_each_edge(open_page, tmp_path):
    plan = in_place.feature(tmp_path)
    with serve(cwd=plan.project) as server:
        page = open_page(server, server.login_url)
        card(page, "T004").click()
        expect(section(page, "Source")).to_have_text("specs/001-login/tasks.md, line 11")
        blockers = section(page, "Waits for")
        expect(blockers.locator("li", has_text="T002")).to_contain_text("line 11")
        expect(blockers.locator("li", has_text="T003")).to_contain_text("implied")
        expect(blockers).to_contain_text("Implied: ")

        plan.edit("## Phase 1", "A remark.\n\n## Phase 1")
        expect(section(page, "Source")).to_contain_text("line 13")

        plan.edit("Write the tests", "Write the tests (depends on the review being done)")
        page.get_by_text("1 note on how this plan was read").click()
        expect(page.locator(".plan-remarks li")).to_contain_text("line 14, task T005")
        expect(page.get_by_role("alert")).to_have_count(0)
