"""The page of a store that git wipes."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, subjects
from tests.support.repositories import Repository
from tests.support.server import serve
from tests.support.stores import plan


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "shop")
    with repository.open() as store:
        plan(store, Design="", Build="Design")
    return repository


def restore(page):
    banner = page.locator("[data-banner=wiped]")
    expect(banner).to_contain_text("git clean")
    button(banner, "Restore").click()
    expect(page.locator(".banner")).to_have_count(0)
    expect(subjects(page)).to_have_text(["Design", "Build"])


def test_the_page_restores_a_store_that_is_wiped_while_it_is_served(repository, open_page):
    with serve(repository.root) as server:
        page = open_page(server, "/s/shop?view=table")
        for how in ("clean", "stash"):
            repository.wipe(how)
            restore(page)


def test_a_server_that_starts_after_the_wipe_offers_the_restore(repository, open_page):
    repository.wipe()
    with serve(cwd=repository.root) as server:
        restore(open_page(server, "/s/shop?view=table"))


def test_a_page_that_may_not_restore_only_says_what_happened(repository, open_page):
    repository.wipe()
    with serve(repository.root, args=["--read-only"]) as server:
        banner = open_page(server, "/s/shop").locator("[data-banner=wiped]")
        expect(banner).to_contain_text("An administrator can restore it.")
        expect(banner.get_by_role("button")).to_have_count(0)
