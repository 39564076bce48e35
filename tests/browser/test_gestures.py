"""One gesture has one effect, whichever control it is made on."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, choose, panel, row, section, subjects
from tests.support.requests import ask_permission, submit_for_review


def events(plan, since):
    return [event for event in plan.store.get_history().changes if event.position > since]


def position(plan):
    return plan.store.get_summary().position


def settle(page):
    """Writes go in order, so once this one is answered, every earlier one has been."""
    page.keyboard.press("c")
    page.keyboard.type("Last\n")
    expect(panel(page).get_by_role("heading", name="Last")).to_be_visible()


def click_in_place(page, count=1):
    """The pointer stays where it is, whereas Playwright's own click moves it first."""
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


@pytest.fixture
def busy(plan):
    """Two of everything, so that a second control is there to slide under the pointer."""
    store = plan.store
    store.create_tasks([{"subject": f"Task {number}"} for number in range(1, 8)])
    store.create_task("Task 8", blocked_by=[1, 2])
    for task_id in (3, 4, 5, 6):
        store.claim_task(task_id)
    for task_id in (3, 4):
        store.fail_task(task_id, "Broke")
        store.ask_question(task_id + 2, "Go on?", choices=["Yes", "No"])
    store.create_tasks([{"subject": f"Task {number}"} for number in (9, 10, 11)])
    for task_id in (9, 10):
        ask_permission(store, task_id, "make")
    submit_for_review(store, 11)
    return plan


CONTROLS = {
    "/tasks/1?view=table": "Claim",
    "/tasks/2?view=table&with=1": "Claim 2",
    "/tasks/8?view=table": "Remove the edge with #1",
    "?view=table&side=attention": "Retry",
    "?view=board&side=attention": "Yes",
    "?view=insights&side=attention": "Allow once",
    "/tasks/9?view=table": "Refuse",
    "/tasks/10?view=table": "Stop",
    "/tasks/11?view=table": "Approve",
    "?view=timeline": "Undo this change",
}


@pytest.mark.parametrize(("path", "name"), CONTROLS.items())
@pytest.mark.parametrize("waits", [True, False], ids=["after the change", "before it"])
def test_a_double_click_makes_one_change(busy, visit, path, name, waits):
    page, before = visit(path), position(busy)
    pressed = button(page, name).first.element_handle()
    pressed.click()
    if waits:
        expect(page.locator(".toast")).to_be_visible()
        pressed.wait_for_element_state("hidden")
    click_in_place(page, 2)
    settle(page)
    assert len(events(busy, before)) == 2


def test_a_double_click_neither_closes_what_it_opened_nor_takes_its_focus(busy, visit):
    page = visit("/tasks/1?view=table")
    for name in ("New task", "Edit", "Hold", "Wait for another task", "More actions", "Filter"):
        button(page, name).dblclick()
        expect(page.locator("dialog [autofocus]")).to_be_focused()
        page.keyboard.press("Escape")


def test_a_button_that_has_just_slid_under_the_pointer_is_not_pressed(busy, visit):
    page = visit("/tasks/1?view=table")
    # Every event then has the same time, however slow this machine is.
    page.evaluate("void Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 0 })")
    button(page, "Claim").hover()
    busy.store.acting_as(page.evaluate("JSON.parse(boot.textContent).user")).claim_task(1)
    expect(page.locator("button:hover")).to_have_text("Complete")
    click_in_place(page)
    settle(page)
    assert busy.store.get_task(1).state == "in_progress"


def test_a_second_enter_does_not_accept_an_offer_unread(plan, visit):
    plan.chain("Design")
    plan.store.claim_task(1)
    page = visit("/tasks/1?view=table")
    button(page, "Release").press("Enter")
    expect(page.locator(".refusal")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".refusal")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(row(page, 1)).to_have_attribute("data-state", "ready")


def test_a_write_whose_reply_was_lost_happens_once(busy, visit):
    page = visit("/tasks/5?view=table")

    def lose_reply(route):
        route.fetch()
        route.abort("connectionreset")

    def create():
        page.keyboard.press("c")
        page.get_by_label("Subject").fill("Once")
        page.keyboard.press("Enter")

    def add_note():
        page.get_by_label("New note").fill("Once")
        page.keyboard.press("Control+Enter")

    def set_priority():
        panel(page).press("p")
        choose(page, "P0")

    for operation, gesture, reloads in [
        ("update_task", add_note, True),
        ("run_batch", set_priority, False),
        ("undo", lambda: page.keyboard.press("Control+z"), False),
        ("create_task", create, True),
    ]:
        before = position(busy)
        page.route(f"**/ops/{operation}", lose_reply, times=1)
        gesture()
        expect(page.get_by_text("The server cannot be reached")).to_be_visible()
        if reloads:
            page.reload()
            page.locator("html[data-ready]").wait_for()
        with page.expect_response(f"**/ops/{operation}") as reply:
            gesture()
        assert reply.value.headers["taskweb-position"] == str(before + 1), operation
        assert position(busy) == before + 1
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_each_action_on_a_selection_is_one_commit(plan, visit):
    plan.store.create_tasks([{"subject": "Task"}] * 3)
    page = visit("/tasks/3?view=table&with=1&with=2")
    walk = ["Claim", "Release", "Hold", "Lift hold", "Claim", "Fail", "Retry", "Abandon", "Retry"]
    for name in [*walk, "Complete", "Reopen", "Delete"]:
        before = position(plan)
        with page.expect_response("**/ops/run_batch"):
            button(page, f"{name} 3").click()
            if name in ("Hold", "Fail", "Reopen"):
                page.keyboard.type("Why\n")
        assert [len(event.changes) for event in events(plan, before)] == [3], name


def test_a_drop_of_cards_in_several_states_is_one_commit(busy, visit):
    busy.store.hold_task(7, "Legal")
    page, before = visit("/tasks/7?view=board&with=3"), position(busy)
    row(page, 7).drag_to(page.locator(".column[data-column=ready]"))
    expect(page.locator(".toast")).to_contain_text("Moved 2 tasks")
    assert [len(event.changes) for event in events(busy, before)] == [2]


@pytest.mark.parametrize("refused", [False, True])
def test_ctrl_z_during_a_gesture_never_undoes_an_earlier_one(plan, visit, refused):
    plan.store.create_tasks([{"subject": "Task"}] * 2)
    page = visit("/tasks/2?view=table&with=1")
    page.keyboard.press("p")
    choose(page, "P0")
    expect(page.locator(".toast")).to_contain_text("priority")

    def undo_meanwhile(route):
        page.keyboard.press("Control+z")
        if refused:
            plan.store.claim_task(2)
        route.continue_()

    page.route("**/ops/run_batch", undo_meanwhile, times=1)
    page.keyboard.press("t")
    expect(
        page.get_by_text("No task was changed" if refused else "Undone: Claimed")
    ).to_be_visible()
    settle(page)
    first = plan.store.get_task(1)
    assert (first.state, first.priority) == ("ready", 0)


def test_going_on_anyway_overrides_only_the_owners_that_were_named(plan, visit):
    plan.store.create_tasks([{"subject": "Task"}] * 3)
    plan.store.claim_task(1)
    plan.store.acting_as("bob").claim_task(2)
    page = visit("/tasks/3?view=table&with=1&with=2")
    page.keyboard.press("d")
    refusal = page.locator(".refusal")
    expect(refusal).to_contain_text("#1 belongs to ada. #2 belongs to bob. No task was changed.")
    plan.store.claim_task(3)
    button(refusal, "Complete anyway").click()
    expect(refusal).to_contain_text("#1, #3 belong to ada. #2 belongs to bob.")
    assert plan.store.get_summary().counts.in_progress == 3
    button(refusal, "Complete anyway").click()
    expect(page.locator(".table-row[data-state=completed]")).to_have_count(3)


def test_the_selection_drops_what_the_filter_comes_to_hide(plan, visit):
    names = ["Red fox", "Red hen", "Red ant", "Red bee", "Blue jay"]
    plan.store.create_tasks([{"subject": name} for name in names])
    page = visit("?view=table")
    page.get_by_role("grid").press("Control+a")
    page.get_by_label("Search tasks").fill("red")
    expect(panel(page)).to_contain_text("4 tasks selected")
    page.locator("[data-count=ready]").click()
    plan.store.claim_task(1)
    expect(panel(page)).to_contain_text("3 tasks selected")

    row(page, 2).click()
    button(page, "Claim").click()
    expect(subjects(page)).to_have_count(2)
    expect(button(page, "Release")).to_be_visible()
    row(page, 3).click()
    page.get_by_label("Search tasks").fill("bee")
    expect(panel(page)).to_have_count(0)


def test_the_focus_stays_where_a_removed_control_was(busy, visit):
    page = visit("/tasks/8?view=table")
    for blocker in (1, 2):
        button(page, f"Remove the edge with #{blocker}").press("Enter")
        expect(button(page, f"Remove the edge with #{blocker}")).to_have_count(0)
        expect(section(page, "Waits for").and_(page.locator(":focus-within"))).to_be_visible()
    button(page, "Claim").press("Enter")
    expect(page.locator(".side-actions")).to_be_focused()

    page.keyboard.press("e")
    parent = page.get_by_role("group", name="Parent")
    button(parent, "Choose").press("Enter")
    page.keyboard.type("Task 7\n")
    expect(parent.locator(":focus")).to_contain_text("Task 7")
    button(parent, "Remove #7").press("Enter")
    expect(parent.locator(":focus")).to_contain_text("Choose")
