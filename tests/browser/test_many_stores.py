"""The switcher and the home page among many stores."""

from playwright.sync_api import expect

from tests.support.many_stores import write_lists, write_plans
from tests.support.server import serve


def test_the_switcher_asks_for_old_lists_only_in_a_search(open_page, tmp_path):
    with serve(write_lists(tmp_path, 55)) as server:
        page = open_page(server, "/s/list-54")
        expect(page.locator(".graph-card")).to_have_count(1)
        page.keyboard.press("s")
        choices = page.get_by_role("dialog").get_by_role("option")
        expect(choices).to_have_count(51)
        page.keyboard.type("list-0")
        expect(choices).to_have_count(1)
        page.keyboard.press("Enter")
        expect(page.locator(".graph-card")).to_contain_text("Work 0.")


def test_the_home_page_reads_on_until_every_plan_has_its_place(open_page, tmp_path):
    with serve(write_plans(tmp_path / "shop", finished=90, live=2)) as server:
        page = open_page(server, "/")
        expect(page.get_by_role("button", name="90 finished or archived")).to_be_visible()
        expect(page.get_by_text("more plan")).to_have_count(0)
