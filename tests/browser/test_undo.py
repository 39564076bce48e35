"""Undoing from the page, where someone else's claim or change is in the way."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, panel


def test_undo_asks_before_it_takes_someone_elses_claim(plan, visit):
    plan.chain("Design")
    plan.store.claim_task(task_id=1)
    page = visit("?view=timeline")
    claim = page.locator(f".activity-entry[data-position='{plan.store.get_summary().position}']")
    claim.hover()
    button(claim, "Undo this change").click()
    expect(page.locator(".refusal")).to_contain_text("#1 belongs to ada")
    button(page.locator(".refusal"), "Undo anyway").click()
    expect(page.locator(".toast")).to_contain_text("Undid a change")
    assert plan.read(1)["status"] == "pending"

    page.keyboard.press("Control+z")

    expect(page.locator(".toast")).to_contain_text("Undone")
    assert plan.read(1)["owner"] == "ada"


@pytest.mark.chromium_only
def test_undo_takes_back_the_pages_own_write_and_not_a_namesakes(plan, visit):
    plan.chain("Design")
    page = visit("/tasks/1?view=timeline")

    def edit_under_the_same_name(route):
        response = route.fetch()
        user = plan.store.get_history(limit=1).changes[0].actor
        plan.store.acting_as(user).update_task(1, subject="Renamed")
        route.fulfill(response=response)

    page.route("**/ops/run_batch", edit_under_the_same_name)
    expect(panel(page).get_by_role("heading", name="Design")).to_be_visible()
    page.keyboard.press("p")
    page.get_by_role("option", name="P0").click()
    button(page.locator(".toast"), "Undo").click()

    expect(page.locator(".activity-entry", has_text="undone")).to_contain_text("priority 2 → 0")
    task = plan.store.get_task(1)
    assert (task.subject, task.priority) == ("Renamed", 2)
