"""Undoing from the page, where someone else's claim is in the way."""

from playwright.sync_api import expect

from tests.support.pages import button


def test_undo_asks_before_it_takes_someone_elses_claim(plan, visit):
    plan.chain("Design")
    plan.store.claim_task(task_id=1)
    page = visit("?view=timeline")
    claim = page.locator(f".activity-entry[data-position='{plan.store.get_summary().position}']")
    claim.hover()
    button(claim, "Undo this change").click()
    expect(page.locator(".refusal")).to_contain_text("Task 1 belongs to ada")
    button(page.locator(".refusal"), "Undo anyway").click()
    expect(page.locator(".toast")).to_contain_text("Undid a change")
    assert plan.read(1)["status"] == "pending"

    page.keyboard.press("Control+z")

    expect(page.locator(".toast")).to_contain_text("Undone")
    assert plan.read(1)["owner"] == "ada"
