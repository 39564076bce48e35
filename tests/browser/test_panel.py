"""The task panel, and the actions that start from it."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, card, choose, panel, section


def test_it_explains_a_task_down_to_the_root_cause(plan, visit):
    plan.chain("Design", "Build", "Ship", "Announce")
    plan.store.update_task(task_id=3, description="Use **care** and `make`", note="Ask *first*")
    page = visit()
    card(page, 3).click()

    expect(section(page, "Description").locator("strong")).to_have_text("care")
    expect(section(page, "Notes").locator("em")).to_have_text("first")
    expect(section(page, "Waits for")).to_contain_text("Build")
    expect(section(page, "Finishing it frees")).to_contain_text("Announce")
    expect(section(page, "History")).to_contain_text("ada left a note on this")

    section(page, "Why it waits").get_by_role("link", name="Design").click()
    plan.finish(1, result="See the *sketch*")
    expect(section(page, "Result").locator("em")).to_have_text("sketch")


def test_links_and_the_title_follow_the_tasks_that_they_name(plan, visit):
    plan.chain("Design", "Build")
    page = visit("/tasks/2")
    link = section(page, "Waits for").get_by_role("link")
    expect(link).to_have_attribute("title", "Ready: Design")
    plan.store.update_task(task_id=1, subject="Sketch")
    plan.finish(1)
    expect(link).to_have_attribute("title", "Completed: Sketch")
    plan.store.update_task(task_id=2, subject="Make")
    expect(page).to_have_title(f"Make · {plan.name} · Taskweb")


def test_a_link_to_a_missing_task_says_so(plan, visit):
    plan.chain("Design")
    expect(panel(visit("/tasks/99"))).to_contain_text("No such task")


def test_every_step_of_a_tasks_life(plan, visit):
    plan.chain("Design", "Build")
    page = visit("/tasks/1")

    def act(name, state, answer=None):
        if name == "Abandon":
            button(page, "More actions").click()
            choose(page, name)
        else:
            button(panel(page), name).click()
        if answer:
            page.get_by_role("dialog").get_by_role("textbox").fill(answer)
            page.keyboard.press("Enter")
        expect(card(page, 1)).to_have_attribute("data-state", state)

    act("Hold", "held", "Needs review")
    expect(panel(page)).to_contain_text("Needs review")
    act("Lift hold", "ready")
    act("Claim", "in_progress")
    act("Release", "ready")
    act("Claim", "in_progress")
    act("Fail", "failed", "Out of ink")
    expect(panel(page)).to_contain_text("Out of ink")
    act("Retry", "ready")
    act("Abandon", "abandoned")
    act("Retry", "ready")
    act("Complete", "completed")
    assert plan.read(1)["status"] == "completed"


def test_someone_elses_claim_needs_a_second_click_and_history_says_so(plan, visit):
    plan.chain("Design")
    plan.store.claim_task(task_id=1)
    page = visit("/tasks/1")

    button(panel(page), "Release").click()
    expect(page.locator(".refusal")).to_contain_text("#1 belongs to ada")
    assert plan.read(1)["owner"] == "ada"

    button(page, "Release anyway").click()
    expect(section(page, "History")).to_contain_text("over someone else's claim")


def test_edges_are_added_and_removed_and_a_cycle_is_refused(plan, visit):
    plan.chain("Design", "Build")
    plan.store.create_task(subject="Research")
    page = visit("/tasks/1")

    button(page, "Wait for another task").click()
    choose(page, "Build")
    expect(page.locator(".refusal")).to_contain_text("cycle")

    button(page, "Wait for another task").click()
    choose(page, "Research")
    expect(page.locator(".toast")).to_contain_text("#1 now waits for #3")
    assert plan.read(1)["blockedBy"] == [3]

    button(page, "Remove the edge with #2").click()
    expect(card(page, 2)).to_have_attribute("data-state", "ready")


def test_undo_takes_back_my_delete_and_not_an_agents_later_change(plan, visit):
    plan.chain("Design", "Build")
    plan.store.create_task(subject="Research")
    page = visit("/tasks/1")
    page.keyboard.press("Delete")
    expect(page.locator(".toast")).to_contain_text("Deleted #1")
    plan.store.claim_task(task_id=3)

    page.keyboard.press("Control+z")

    expect(card(page, 1)).to_contain_text("Design")
    expect(card(page, 2)).to_have_attribute("data-state", "blocked")
    expect(card(page, 3)).to_have_attribute("data-state", "in_progress")
    page.keyboard.press("Control+z")
    expect(page.locator(".toast")).to_contain_text("Nothing to undo")


@pytest.mark.chromium_only
def test_undo_spares_an_agent_that_acts_under_my_name_at_the_same_moment(site, plan, visit):
    plan.write(1)
    plan.write(2)
    page = visit("/tasks/1")

    def let_the_agent_in_first(route):
        response = route.fetch()
        site.call(plan.name, "claim_task", task_id=2)
        route.fulfill(response=response)

    page.route("**/run_batch", let_the_agent_in_first)
    button(panel(page), "Claim").click()
    button(page.locator(".toast"), "Undo").click()

    expect(page.locator(".toast")).to_contain_text("Undone")
    assert [plan.read(number)["status"] for number in (1, 2)] == ["pending", "in_progress"]


def test_a_half_typed_note_survives_changes_and_a_look_elsewhere(plan, visit):
    plan.chain("Design", "Build")
    page = visit("/tasks/2")
    note = page.get_by_label("New note")
    note.fill("Mind the")
    plan.store.update_task(task_id=2, description="Changed", note="From ada")
    plan.finish(1)
    expect(section(page, "Notes")).to_contain_text("From ada")
    expect(note).to_be_focused()

    card(page, 1).click()
    page.go_back()
    expect(note).to_have_value("Mind the")
    note.press("Control+Enter")
    expect(section(page, "Notes").get_by_role("article").last).to_contain_text("Mind the")
    expect(note).to_have_value("")
