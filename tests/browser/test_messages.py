"""What the page says after a gesture is so, and is in the page's own words."""

import re

import pytest
from playwright.sync_api import expect

import graphstore
from tests.support.pages import button, choose, panel, row, section, subjects

FOR_PROGRAMS = re.compile(r"--|\w_\w|`|String|argument")


def column(page, state):
    return page.locator(f".column[data-column={state}]")


def test_a_card_dropped_on_held_is_held_or_refused(plan, visit):
    store = plan.store
    store.create_tasks([{"subject": name} for name in ("Running", "Failed", "Done")])
    for task_id in (1, 2, 3):
        store.claim_task(task_id)
    store.fail_task(2)
    store.complete_task(3)
    page = visit("?view=board")
    for task_id in (1, 2):
        row(page, task_id).drag_to(column(page, "held"))
        page.get_by_label("Why must it wait?").fill("Freeze")
        page.keyboard.press("Enter")
        if task_id == 1:
            button(page, "Hold anyway").click()
        expect(row(page, task_id)).to_have_attribute("data-state", "held")
    assert store.get_task(1).owner is None

    row(page, 3).drag_to(column(page, "held"))
    expect(page.locator(".refusal")).to_contain_text("#3 “Done”, which is completed")


def test_the_page_says_what_will_not_reach_claude_code(site, open_page):
    folder = graphstore.init(site.claude / "tasks" / "with-notices", layout="claude")
    with graphstore.open(folder, agent="ada") as store:
        store.create_task("Design")
    page = open_page(site, "/s/with-notices/tasks/1?view=table")
    toast = page.locator(".toast")
    page.get_by_label("New note").fill("Mind the gap")
    page.keyboard.press("Control+Enter")
    expect(toast).to_contain_text("Added a note to #1. The claude layout has no notes")
    panel(page).press("e")
    page.get_by_label("Not before").fill("2999-01-01T09:00")
    button(page, "Save").click()
    expect(toast).to_contain_text("Saved #1. The claude layout has no holds, start dates")
    panel(page).press("h")
    page.keyboard.type("Legal\n")
    expect(toast).to_contain_text("Held #1. The claude layout has no holds")
    expect(panel(page)).to_contain_text("only Taskweb's own clients")


def test_a_change_that_changed_nothing_says_so_and_offers_no_undo(plan, visit):
    plan.store.create_task("Design", labels=["a", "b"])
    page = visit("/tasks/1?view=table")
    toast = page.locator(".toast")

    def set_the_same_priority():
        choose(page, "P2")

    def respace_the_labels():
        page.get_by_label("Labels").fill("a,b")
        page.keyboard.press("Enter")

    for key, gesture in {"p": set_the_same_priority, "e": respace_the_labels}.items():
        panel(page).press(key)
        gesture()
        expect(toast).to_contain_text("Nothing changed")
        expect(button(toast, "Undo")).to_have_count(0)
        button(toast, "Dismiss").click()


def test_every_task_list_finds_what_search_finds(plan, visit):
    plan.store.create_task("Design", description="A long text. " * 50 + "Quokka")
    plan.store.update_task(plan.store.create_task("Build").id, note="Ask the quokka")
    plan.store.create_task("Ship")
    page = visit("/tasks/3?view=table&q=quokka")
    expect(subjects(page)).to_have_text(["Design", "Build"])
    for key in ("Control+k", "w", "b"):
        panel(page).press(key)
        page.keyboard.type("quokka")
        expect(page.get_by_role("dialog").get_by_role("option")).to_contain_text(
            ["Design", "Build"]
        )
        page.keyboard.press("Escape")


def test_refusals_name_tasks_and_fields_and_never_arguments_or_flags(plan, visit):
    store = plan.store
    plan.chain("Design", "Build")
    store.create_task("Sketch", parent=1)
    store.claim_task(store.create_task("Leased").id, lease_seconds=600)
    page = visit("/tasks/1?view=table")
    press, write = page.keyboard.press, page.keyboard.type

    def said(words):
        alert = page.get_by_role("alert")
        expect(alert).to_contain_text(words)
        expect(alert).not_to_contain_text(FOR_PROGRAMS)
        press("Escape")

    for key, other, words in [
        ("w", "Sketch", "#3 “Sketch” is part of #1 “Design”"),
        ("b", "Sketch", "#3 “Sketch” is part of #1 “Design”"),
        ("w", "Build", "#1 “Design” would wait for #2 “Build”, which waits for #1 “Design”"),
    ]:
        press(key)
        write(f"{other}\n")
        said(words)

    press("c")
    page.get_by_label("Subject").fill("x" * 1001)
    press("Enter")
    said("Subject is too long. The limit is 1,000 characters.")

    row(page, 2).click()
    for key, label in {"t": "Claim", "d": "Complete", "u": "Release", "r": "Retry"}.items():
        press(key)
        said(f"“{label}” does not apply to #2 “Build”, which is blocked. It waits for #1.")

    row(page, 4).click()
    for key in ("d", "u", "Delete"):
        press(key)
        said("#4 belongs to ada.")

    press("p")
    choose(page, "P0")
    expect(row(page, 4)).to_contain_text("P0")
    store.update_task(4, priority=4)
    press("Control+z")
    said("That cannot be undone: since then, the priority of task 4 has changed.")


def test_a_problems_remedy_names_no_command(plan, visit):
    plan.write(1, blockedBy=[9])
    plan.write(2, parent=9)
    plan.file(3).write_text("{")
    page = visit("?view=table&side=attention")
    expect(section(page, "Problems")).to_contain_text("Repair or remove the file.")
    expect(page.locator(".banner")).to_contain_text("Review 3 problems")
    expect(page.locator(".banner code, .attention-item code", has_text="taskweb")).to_have_count(0)


def test_a_draft_that_was_saved_unnoticed_is_not_saved_again_after_an_edit(plan, visit):
    plan.chain("Design")
    page = visit("?view=table")

    def lose_reply(route):
        route.fetch()
        route.abort("connectionreset")

    page.route("**/ops/create_task", lose_reply, times=1)
    page.keyboard.press("c")
    for text, answer in {"Build": "cannot be reached", " it": "was saved after all"}.items():
        page.get_by_label("Subject").press_sequentially(f"{text}\n")
        expect(page.get_by_role("alert")).to_contain_text(answer)
    assert plan.store.get_summary().counts.total == 2
    page.keyboard.press("Enter")
    expect(subjects(page)).to_have_text(["Design", "Build", "Build it"])


def test_a_long_id_shows_the_part_that_differs_and_search_finds_it(plan, visit):
    shown = {
        "pytest-stochastic-0k5.1": "#0k5.1",
        "task_1781339983_6390": "#6390",
        "3f2a9c1e-77aa-4b1c-9d0e-5a6b7c8d9e0f": "#3f2a9c1e",
    }
    for task_id in shown:
        plan.write(task_id, subject="Task")
    page = visit("?view=table")
    for task_id, reference in shown.items():
        page.get_by_label("Search tasks").fill(reference)
        expect(page.locator("[role=gridcell][data-column=id]")).to_have_text([reference])
        assert [task.id for task in plan.store.list_tasks(search=reference).tasks] == [task_id]


@pytest.mark.parametrize("view", ["graph", "board", "table", "timeline"])
def test_code_in_a_subject_is_shown_without_its_backticks(plan, visit, view):
    plan.chain("Rename `<b>`", "Build")
    plan.store.claim_task(1)
    page = visit(f"/tasks/2?view={view}")
    expect(section(page, "Waits for").locator("code")).to_have_text("<b>")
    expect(page.locator(".main-view").get_by_text("Rename <b>").first).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("`", use_inner_text=True)


def test_every_column_fits_beside_the_panel(plan, visit):
    plan.chain("Design")
    page = visit("/tasks/1?view=board", viewport={"width": 1280, "height": 800})
    expect(column(page, "completed")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("name", ["Waits for", "Why it waits"])
def test_a_phone_shows_the_whole_subject_of_a_blocker(plan, visit, name):
    plan.chain("Agree on the retention of audit records with the legal team in Lisbon", "Build")
    page = visit("/tasks/2", viewport={"width": 390, "height": 844})
    subject = section(page, name).locator(".task-link .clip")
    assert subject.evaluate("one => one.scrollWidth <= one.clientWidth")
