"""Creating and editing, and edits that meet someone else's."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, card, choose


@pytest.fixture
def editing(plan, visit):
    plan.store.create_task(subject="Design", description="First", labels=["a,b"])
    page = visit("/tasks/1")
    button(page, "Edit").click()
    expect(page.get_by_role("textbox", name="Description")).to_have_value("First")
    return page


def test_creating_a_task_with_every_field(plan, visit):
    plan.write(1, subject="Design")
    plan.write(2, subject="Launch")
    page = visit()
    button(page, "New task").click()
    form = page.get_by_role("dialog")
    for label, text in {
        "Subject": "Build",
        "Description": "All of it",
        "Labels": "api, ui,",
        "Phase": "beta",
    }.items():
        form.get_by_label(label).fill(text)
    form.get_by_label("Priority").select_option("0")
    for field, subject in {"Waits for": "Design", "Parent": "Launch"}.items():
        button(form.get_by_role("group", name=field), "Choose").click()
        choose(page, subject)
    button(page, "Create task").click()

    expect(card(page, 3)).to_contain_text("Build")
    expected = {
        "description": "All of it",
        "labels": ["api", "ui"],
        "phase": "beta",
        "priority": 0,
        "blockedBy": [1],
        "parent": 2,
    }
    assert expected.items() <= plan.read(3).items()


def test_a_refusal_keeps_the_form_and_what_was_typed(editing):
    editing.get_by_label("Subject").fill("x" * 1001)
    button(editing, "Save").click()
    expect(editing.get_by_role("dialog").get_by_role("alert")).to_contain_text("1000")
    expect(editing.get_by_label("Subject")).to_have_value("x" * 1001)


def test_edits_of_different_fields_are_both_kept(plan, editing):
    editing.get_by_label("Subject").fill("Sketch")
    plan.store.update_task(task_id=1, description="Theirs")
    button(editing, "Save").click()

    expect(card(editing, 1)).to_contain_text("Sketch")
    assert (plan.read(1)["description"], plan.read(1)["labels"]) == ("Theirs", ["a,b"])


@pytest.mark.parametrize("kept", ["Mine", "Theirs"])
def test_edits_of_one_field_show_both(plan, editing, kept):
    description = editing.get_by_role("textbox", name="Description")
    description.fill("Mine")
    editing.get_by_label("Subject").fill("Sketch")
    plan.write(1, **plan.read(1) | {"description": "Theirs"})  # A text editor leaves the version.
    expect(editing.locator(".markdown")).to_have_text("Theirs")
    button(editing, "Save").click()

    expect(editing.locator(".clash")).to_contain_text("Theirs")
    expect(description).to_have_value("Mine")
    assert plan.read(1)["description"] == "Theirs"

    if kept == "Theirs":
        button(editing, "Use theirs").click()
    editing.get_by_role("button", name="Save").click()
    expect(card(editing, 1)).to_contain_text("Sketch")
    assert plan.read(1)["description"] == kept
