"""The table and the board, with the search, the filters and the selection that all views share."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, card, choose, panel, row, subjects


@pytest.fixture
def mixed(plan):
    plan.write(1, subject="Design the API", labels=["api"], phase="alpha", priority=3)
    plan.write(2, subject="Build the API", labels=["api"], blockedBy=[1], priority=1)
    plan.write(3, subject="Write docs", status="in_progress", owner="bob", description="On quokkas")
    plan.write(4, subject="Choose a name", status="completed", phase="alpha")
    return plan


def column(page, state):
    return page.locator(f".column[data-column={state}]")


def test_the_table_sorts_and_keeps_the_order_in_the_url(mixed, visit):
    page = visit("?view=table")
    by_state = ["Write docs", "Design the API", "Build the API", "Choose a name"]
    expect(subjects(page)).to_have_text(by_state)
    button(page, "Subject").click()
    expect(subjects(page)).to_have_text(sorted(by_state))
    button(page, "Subject").click()
    page.reload()
    expect(subjects(page)).to_have_text(sorted(by_state, reverse=True))


def test_the_table_stays_sorted_through_random_changes(plan, visit):
    chance, model = random.Random(5), {}
    page = visit("?view=table&sort=subject&label=kept")
    for step in range(1, 61):
        fields = {
            "subject": f"{chance.randrange(10**6):06}",
            "labels": [chance.choice(["kept", "kept", "no"])],
        }
        if len(model) < 8:
            model[plan.store.create_task(**fields).id] = fields
        elif chance.random() < 0.3:
            del model[plan.store.delete_task(task_id=chance.choice(list(model))).id]
        else:
            model[plan.store.update_task(task_id=chance.choice(list(model)), **fields).id] = fields
        if step % 10 == 0:
            kept = [task["subject"] for task in model.values() if task["labels"] == ["kept"]]
            expect(subjects(page)).to_have_text(sorted(kept))


def test_long_lists_draw_only_the_rows_in_view(plan, visit):
    for number in range(1, 1501):
        plan.write(number)
    page = visit("?view=table")
    for view, drawn in [("Table", ".table-row"), ("Board", ".card")]:
        page.get_by_role("link", name=view).click()
        page.locator(".main-view [data-keyboard]").press("Home")
        expect(row(page, 1)).to_be_in_viewport()
        page.keyboard.press("End")
        expect(row(page, 1500)).to_be_in_viewport()
        assert page.locator(drawn).count() < 60


def test_filters_combine_live_in_the_url_and_back_undoes_each(mixed, visit):
    page = visit("?view=table")
    button(page, "Filter").click()
    choose(page, "api")
    expect(subjects(page)).to_have_text(["Design the API", "Build the API"])
    choose(page, "alpha")
    page.keyboard.press("Escape")
    expect(subjects(page)).to_have_text(["Design the API"])
    page.locator("[data-count=completed]").click()
    expect(page.get_by_role("heading", name="No task matches")).to_be_visible()
    assert page.url.endswith("?view=table&label=api&phase=alpha&state=completed")

    page.go_back()
    page.go_back()
    expect(subjects(page)).to_have_count(2)
    page.goto(f"/s/{mixed.name}?view=table&owner=bob")
    expect(subjects(page)).to_have_text(["Write docs"])
    button(page, "Clear").click()
    expect(subjects(page)).to_have_count(4)


def test_search_finds_subjects_ids_and_descriptions(mixed, visit):
    page = visit("?view=table")
    search = page.get_by_label("Search tasks")
    search.press_sequentially("api BUILD")
    expect(subjects(page)).to_have_text(["Build the API"])
    search.fill("#4")
    expect(subjects(page)).to_have_text(["Choose a name"])
    search.fill("quokka")
    expect(subjects(page)).to_have_text(["Write docs"])
    page.go_back()
    expect(search).to_have_value("")


def test_a_search_finds_descriptions_that_are_written_later(mixed, plan, visit):
    page = visit("?view=table&q=quokka")
    expect(subjects(page)).to_have_text(["Write docs"])
    plan.store.create_task(subject="Feed it", description="The quokka is hungry")
    expect(subjects(page).filter(has_text="Feed it")).to_be_visible()


def test_a_search_finds_notes_which_only_the_store_has(plan, visit):
    plan.chain("Design", "Build", "Ship")
    plan.store.update_task(1, note="Ask the quokka")
    page = visit("?view=table&q=quokka")
    expect(subjects(page)).to_have_text(["Design"])
    plan.store.update_task(3, note="The quokka agrees")
    expect(subjects(page)).to_have_text(["Design", "Ship"])


def test_the_views_share_the_filter_and_the_selection(mixed, visit):
    page = visit("?label=api")
    card(page, 2).click()
    expect(card(page, 3)).to_have_count(0)
    expect(page).to_have_url(re.compile(r"/tasks/2\?label=api$"))

    page.get_by_role("link", name="Board").click()
    expect(page.locator(".card")).to_have_count(2)
    expect(row(page, 2)).to_have_attribute("aria-selected", "true")
    row(page, 1).click(modifiers=["Control"])
    page.goto(page.url.replace("board", "table"))
    expect(page.locator("[role=row][aria-selected=true]")).to_have_count(2)

    page.go_back()
    page.go_back()
    expect(panel(page).get_by_role("heading", name="Build the API")).to_be_visible()


@pytest.mark.chromium_only
def test_dragging_on_the_board_runs_the_stores_operations(plan, visit):
    plan.chain("Design", "Build")
    page = visit("?view=board")
    for state in ["in_progress", "ready", "completed"]:
        row(page, 1).drag_to(column(page, state))
        expect(column(page, state).locator(".card")).to_contain_text(["Design"])

    expect(column(page, "ready")).to_contain_text("Build")
    operations = [event.operation for event in plan.store.get_history(task_id=1).changes]
    assert operations[-3:] == ["claim_task", "release_task", "complete_task"]


@pytest.mark.chromium_only
def test_a_refused_drag_says_why_at_the_column(plan, visit):
    plan.chain("Design", "Build")
    page = visit("?view=board")
    row(page, 2).drag_to(column(page, "completed"))

    refusal = page.locator(".refusal")
    expect(refusal).to_contain_text("#2 “Build” cannot start yet")
    notice, target = refusal.bounding_box(), column(page, "completed").bounding_box()
    assert notice["x"] + notice["width"] > target["x"]
    assert plan.read(2)["status"] == "pending"


def test_acting_on_several_tasks_is_one_step_of_undo(plan, visit):
    plan.chain("Design", "Build", "Ship")
    page = visit("?view=table")
    row(page, 1).click()
    row(page, 3).click(modifiers=["Shift"])
    button(panel(page), "Abandon 3").click()
    expect(page.locator(".toast")).to_contain_text("Abandoned 3 tasks")
    expect(page.locator(".table-row[data-state=abandoned]")).to_have_count(3)

    page.keyboard.press("Control+z")

    expect(page.locator(".table-row[data-state=abandoned]")).to_have_count(0)


def test_a_key_press_alone_does_not_delete_many_tasks(plan, visit):
    plan.chain(*"abcdefghijkl")
    page = visit("?view=table")
    page.get_by_role("grid").press("Control+a")
    expect(panel(page)).to_contain_text("12 tasks selected")
    page.keyboard.press("Delete")
    expect(page.get_by_role("dialog")).to_contain_text("Delete 12 tasks")
    assert plan.store.get_summary().counts.total == 12

    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Deleted 12 tasks")
    page.keyboard.press("Control+z")
    expect(subjects(page)).to_have_text(list("abcdefghijkl"))
    assert plan.store.get_summary().counts.edges == 11
