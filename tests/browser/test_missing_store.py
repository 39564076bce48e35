"""The page and the home card while a store cannot be read."""

from playwright.sync_api import expect

from tests.support.folders import own_store
from tests.support.pages import card
from tests.support.server import serve


def test_a_moved_folder_is_not_called_live_until_it_is_back(open_page, tmp_path):
    folder = own_store(tmp_path / "shop", tasks=2)
    with serve(folder) as server:
        page, home = open_page(server, "/s/shop"), open_page(server, "/?all")
        expect(page.locator(".connection")).to_have_text("Live")

        folder.rename(tmp_path / "away")
        expect(page.locator(".connection")).to_have_text("Cannot be read")
        expect(card(page, 1)).to_be_visible()
        expect(home.locator("a.store")).to_contain_text("moved or deleted")

        (tmp_path / "away").rename(folder)
        expect(page.locator(".connection")).to_have_text("Live")
        expect(page.locator(".banner")).to_have_count(0)
        expect(home.locator("a.store")).to_contain_text("2 tasks")


def test_a_store_that_cannot_be_opened_is_not_called_empty(open_page, tmp_path):
    folder = own_store(tmp_path / "claude" / "tasks", tasks=1).rename(
        tmp_path / "claude/tasks/shop"
    )
    (folder / ".format").write_text("999\n")
    with serve(home=tmp_path) as server:
        page = open_page(server, "/s/shop")
        expect(page.get_by_role("heading", name="The store cannot be read")).to_be_visible()
        expect(page.locator(".connection")).to_have_text("Cannot be read")
        (folder / ".format").write_text("1\n")
        expect(card(page, 1)).to_be_visible()
        expect(page.locator(".connection")).to_have_text("Live")
