"""Creating and editing, and edits that meet someone else's."""

import pytest
from playwright.sync_api import expect

from graphstore.task import parse_moment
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
    page = visit(timezone_id="Europe/Paris")
    button(page, "New task").click()
    form = page.get_by_role("dialog")
    for label, text in {
        "Subject": "Build",
        "Description": "All of it",
        "Labels": 'api, "size: 1,5 days",',
        "Not before": "2031-03-04T05:06",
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
        "labels": ["api", "size: 1,5 days"],
        "phase": "beta",
        "priority": 0,
        "blockedBy": [1],
        "parent": 2,
    }
    assert expected.items() <= plan.read(3).items()
    assert plan.store.get_task(3).not_before == parse_moment("2031-03-04T04:06")
    button(page, "Edit").click()
    expect(form.get_by_label("Not before")).to_have_value("2031-03-04T05:06")
    form.get_by_label("Not before").clear()
    button(page, "Save").click()
    expect(card(page, 3)).to_have_attribute("data-state", "blocked")


def test_a_refusal_keeps_the_form_and_what_was_typed(editing):
    editing.get_by_label("Subject").fill("x" * 1001)
    button(editing, "Save").click()
    expect(editing.get_by_role("dialog").get_by_role("alert")).to_contain_text("1,000")
    expect(editing.get_by_label("Subject")).to_have_value("x" * 1001)


def test_edits_of_different_fields_are_both_kept(plan, editing):
    editing.get_by_label("Subject").fill("Sketch")
    plan.store.update_task(task_id=1, description="Theirs")
    button(editing, "Save").click()

    expect(card(editing, 1)).to_contain_text("Sketch")
    assert (plan.read(1)["description"], plan.read(1)["labels"]) == ("Theirs", ["a,b"])


def test_adding_a_label_leaves_one_with_a_comma_whole(plan, editing):
    labels = editing.get_by_label("Labels")
    labels.press("End")
    labels.press_sequentially(', 5" disk\n')
    expect(editing.get_by_role("dialog")).to_have_count(0)
    assert plan.read(1)["labels"] == ["a,b", '5" disk']


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Mine"), ("Use theirs", "Theirs")])
def test_a_clash_stands_until_the_person_has_chosen(plan, editing, choice, kept):
    description = editing.get_by_role("textbox", name="Description")
    description.fill("Mine")
    editing.get_by_label("Subject").fill("Sketch")
    plan.write(1, **plan.read(1) | {"description": "Theirs"})  # A text editor leaves the version.
    for _ in range(2):
        description.press("Control+Enter")
        expect(editing.locator(".clash")).to_contain_text("Theirs")

    plan.store.update_task(1, subject="Draw", phase="beta")
    expect(editing.locator(".clash")).to_contain_text(["Draw", "Theirs"])
    button(editing.locator(".clash[data-field=subject]"), "Keep mine").click()
    description.press("Control+Enter")
    expect(description).to_have_value("Mine")
    assert plan.read(1)["description"] == "Theirs"

    button(editing, choice).click()
    button(editing, "Save").click()
    expect(card(editing, 1)).to_contain_text("Sketch")
    assert (plan.read(1)["description"], plan.read(1)["phase"]) == (kept, "beta")


def test_what_is_typed_straight_after_e_goes_into_the_form(plan, visit):
    plan.store.create_task(subject="Design", description="Long " * 100)
    page = visit("/tasks/1")
    waiting = []
    page.route("**/ops/get_task", lambda route: waiting.append(route))
    page.keyboard.type("e the draft")
    expect(page.get_by_label("Subject")).to_have_value("Design the draft")
    page.unroute("**/ops/get_task")
    page.keyboard.press("Enter")
    expect(card(page, 1)).to_contain_text("Design the draft")
    assert (plan.read(1)["status"], plan.read(1)["description"]) == ("pending", "Long " * 100)
