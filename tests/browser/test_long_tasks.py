"""The panel of a task with more text than it loads at first."""

import json

from playwright.sync_api import expect

from tests.support.pages import button, section


def test_the_rest_of_a_long_task_is_one_click_away(plan, visit):
    notes = [{"text": f"Note {number}.", "author": "ada"} for number in range(60)]
    description = "A line of the plan.\n\n" * 1200 + "**The end**"
    task = {"id": 1, "subject": "Long", "description": description, "notes": notes}
    plan.store.import_tasks(json.dumps({"tasks": [task]}), name="plan.json")
    page = visit("/tasks/1")

    expect(section(page, "Notes").locator(".note")).to_have_count(50)
    expect(section(page, "Notes").locator(".note").last).to_contain_text("Note 59.")
    button(page, "Show 10 earlier notes").click()
    expect(section(page, "Notes").locator(".note")).to_have_count(60)

    expect(section(page, "Description")).not_to_contain_text("The end")
    button(page, "Show all").click()
    expect(section(page, "Description").locator("strong")).to_have_text("The end")
    expect(button(page, "Show all")).to_have_count(0)

    plan.store.update_task("1", note="One more.")
    expect(section(page, "Notes").locator(".note")).to_have_count(61)
    expect(section(page, "History")).to_contain_text("One more.")


def test_the_panel_lists_only_the_first_of_thousands_of_dependants(plan, visit):
    plan.write(1)
    for number in range(2, 2002):
        plan.write(number, blockedBy=[1], status="completed" if number == 2 else "pending")
    blocks = section(visit("/tasks/1"), "Blocks")
    expect(blocks.get_by_role("listitem")).to_have_count(8)
    expect(blocks.get_by_role("listitem").first).to_contain_text("Task 3")
    button(blocks, "Show 100 of 1,992 more").click()
    expect(blocks.get_by_role("listitem")).to_have_count(108)
