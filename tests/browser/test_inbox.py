"""The inbox: its order, permissions, the home page's, and what happened during an absence."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.pages import Plan, button, choose, panel, section
from tests.support.requests import ask, ask_permission, item, start, submit_for_review
from tests.support.server import serve

INBOX = "?view=table&side=attention"


def ids(page):
    return page.locator(".attention-item .id")


def test_what_holds_up_the_most_is_first_and_no_row_moves_while_it_is_in_use(plan, visit):
    for blockers in ([], [], [2], [], [4], [5], [], [7], [7], [7]):
        plan.store.create_task("Task", blocked_by=blockers)
    ask(plan.store, 1, "One?")
    ask(plan.store, 2, "Two?")
    plan.store.claim_task(4)
    plan.store.fail_task(4, "Broke")
    page = visit(INBOX)
    waiting = section(page, "Waiting for you")
    expect(ids(waiting)).to_have_text(["#4", "#2", "#1"])
    expect(item(page, 4)).to_contain_text("Holds up 2 tasks")
    expect(ids(section(page, "Stuck behind other tasks"))).to_have_text(["#5", "#6"])
    expect(button(page, "Needs attention 5")).to_be_visible()

    item(page, 1).get_by_role("textbox").click()
    ask(plan.store, 7, "Seven?")
    expect(ids(waiting)).to_have_text(["#4", "#2", "#1", "#7"])
    page.keyboard.press("Escape")
    page.mouse.move(0, 0)
    expect(ids(waiting)).to_have_text(["#7", "#4", "#2", "#1"])


@pytest.mark.parametrize("path", [INBOX, "/tasks/1?view=table"])
def test_a_permission_shows_every_character_and_takes_each_choice(plan, visit, path):
    plan.chain("Build")
    claim = start(plan.store, 1)["claim"]
    command = f"echo <b>{'long ' * 80}</b>\u202e; rm -rf build"
    page = visit(path)
    for choice in ("Allow once", "Allow for the run", "Refuse"):
        plan.store.ask_permission(1, command, claim)
        expect(page.locator(".asked")).to_have_text(command.replace("\u202e", "U+202E"))
        button(page, choice).click()
        expect(page.locator(".asked")).to_have_count(0)
        assert plan.store.read_permission(1, claim).decision.choice == choice
    expect(page.locator(".toast")).to_have_text("Answered #1 with “Refuse”.")
    page.keyboard.press("Control+z")
    expect(page.locator(".toast")).to_contain_text("That cannot be undone")


def test_a_permission_too_long_for_the_inbox_is_decided_where_all_of_it_shows(plan, visit):
    plan.chain("Build")
    ask_permission(plan.store, 1, "ls" + "\n" * 40 + "rm -rf build")
    page = visit(INBOX)
    expect(item(page, 1)).to_contain_text("ls")
    expect(item(page, 1).get_by_role("button")).to_have_count(0)
    page.get_by_role("link", name="Read all of it").click()
    expect(page.locator(".asked")).to_contain_text("rm -rf build")
    expect(button(page, "Allow once")).to_be_enabled()


def permission(store):
    """Each of these three makes a request, and returns a function that replaces it."""
    claim = ask_permission(store, 1, "ls")
    return lambda: store.ask_permission(1, "rm", claim)


def question(store):
    def replace():
        store.acting_as("bob").answer_request(1, "No")
        ask(store, 1, "Delete it?", choices=["Yes"])

    ask(store, 1, "Keep it?", choices=["Yes"])
    return replace


def review(store):
    def replace():
        store.acting_as("bob").request_changes(1, "Again")
        submit_for_review(store, 1, commit="d" * 40)

    submit_for_review(store, 1)
    return replace


DECISIONS = {"Allow once": permission, "Yes": question, "Approve": review, "palette": review}


@pytest.mark.parametrize("label", DECISIONS)
def test_a_decision_never_reaches_a_request_that_came_after_the_one_on_show(plan, visit, label):
    plan.chain("Build")
    replace = DECISIONS[label](plan.store)
    page = visit("/tasks/1?view=table")

    def replace_meanwhile(route):
        replace()
        route.continue_()

    page.route(lambda url: url.endswith(("_request", "_work", "_batch")), replace_meanwhile)
    if label == "palette":
        page.keyboard.press("Control+k")
        choose(page, "Approve")
    else:
        button(page, label).click()
    expect(page.locator(".refusal")).to_contain_text("has just changed. Look at it")
    assert plan.store.get_task(1).request


def test_a_request_that_replaces_another_cannot_be_decided_before_it_can_be_read(plan, visit):
    plan.chain("Build")
    replace = permission(plan.store)
    page = visit(INBOX)
    button(page, "Allow once").focus()
    page.evaluate("""new MutationObserver(() => {
        if (document.querySelector(".asked")?.textContent === "rm")
            window.offered ??= document.querySelectorAll(".request-form button:enabled").length;
    }).observe(document.body, { subtree: true, childList: true, characterData: true })""")
    replace()
    expect(page.locator(".asked")).to_have_text("rm")
    expect(button(page, "Allow once")).to_be_enabled()
    assert page.evaluate("offered") == 0
    expect(button(page, "Allow once")).not_to_be_focused()


def test_an_answer_begun_for_an_earlier_question_is_kept_and_not_sent_unasked(plan, visit):
    plan.chain("Build")
    replace = question(plan.store)
    page = visit(INBOX)
    box = item(page, 1).get_by_role("textbox")
    box.fill("Yes")
    replace()
    expect(item(page, 1)).to_contain_text("You wrote this for an earlier question.")
    expect(button(page, "Yes")).to_be_enabled()
    box.press("Control+Enter")
    expect(button(page, "Answer")).to_be_disabled()
    button(page, "Use it here").click()
    button(page, "Answer").click()
    expect(panel(page)).to_contain_text("Nothing needs you")
    assert plan.store.get_task(1).notes[-1].text.endswith("Delete it?\n\nAnswer: Yes")


def test_the_home_page_gathers_what_needs_each_user_in_the_stores_they_may_see(tmp_path, open_page):
    with (
        Plan(tmp_path / "shop") as shop,
        Plan(tmp_path / "blog") as blog,
        serve(shop.folder, blog.folder) as server,
    ):
        shop.store.create_tasks([{"subject": "Price"}] * 7)
        for task_id in range(1, 8):
            ask(shop.store, task_id, "Which currency?")
        blog.chain("Draft", "Publish")
        ask(blog.store, 1, "Which title?")
        page = open_page(server, "/?all")
        inbox = section(page, "Needs attention")
        expect(inbox.get_by_role("heading")).to_have_text("Needs attention 8")
        expect(inbox.get_by_role("listitem")).to_have_count(5)
        expect(inbox.get_by_role("link", name="3 more in shop")).to_be_visible()

        inbox.get_by_role("textbox").last.click()
        blog.store.create_task("Illustrate", priority=0)
        ask(blog.store, 3, "Which picture?")
        expect(inbox.get_by_role("heading")).to_have_text("Needs attention 9")
        expect(inbox.get_by_role("textbox").last).to_be_focused()

        first = inbox.get_by_role("listitem").first
        first.get_by_role("textbox").fill("Hello")
        page.reload()
        button(first, "Answer").dblclick()
        expect(inbox).not_to_contain_text("Which title?")
        assert blog.store.get_task(1).notes[0].text.endswith("Answer: Hello")
        assert shop.store.get_summary().counts.questions == 7
        button(page, "Undo").click()
        expect(page.locator(".toast")).to_contain_text("Undone")
        assert blog.store.get_task(1).request

        token = server.add_user("blog-reader", "viewer", "blog")
        page = open_page(server, "/?all", f"{server.url}/login?token={token}")
        inbox = section(page, "Needs attention")
        expect(inbox.get_by_role("listitem")).to_contain_text(["Which title?", "Which picture?"])
        expect(inbox.get_by_role("textbox")).to_have_count(0)
        assert "currency" not in page.content()


def test_coming_back_tells_what_happened_meanwhile_and_what_it_cost(plan, visit):
    plan.store.create_tasks([{"subject": name} for name in ("Before", "Done", "Broke", "Busy")])
    plan.finish(1)
    page = visit("?view=table")
    page.goto("about:blank")
    page.clock.set_system_time(time.time() + 3600)
    plan.store.finish_run(**start(plan.store, 2, cost_usd=1.25), outcome="completed")
    plan.store.finish_run(**start(plan.store, 3), outcome="failed")
    plan.store.claim_task(4)

    page.goto(f"/s/{plan.name}?view=table")

    told = "1 completed, 1 failed, cost $1.25 + unknown"
    banner = page.locator("[data-banner=away]")
    expect(banner).to_contain_text(f"Since you were away: 1 needs you, {told}.")
    banner.get_by_role("link", name="Catch up").click()
    expect(banner).to_have_count(0)
    page.get_by_text(f"{told}, 1 running now").click()
    expect(page.locator(".recap .task-link .clip")).to_have_text(["Broke", "Done", "Busy"])
    page.reload()
    expect(page.locator(".recap summary")).to_contain_text("In the last 24 hours2 completed")


def test_insights_shows_the_cost_by_agent_and_by_task(plan, visit):
    plan.store.create_tasks([{"subject": name} for name in ("Cheap", "Dear", "Silent")])
    start(plan.store, 1, cost_usd=0.5, agent_name="claude")
    start(plan.store, 2, cost_usd=1200, agent_name="claude")
    start(plan.store, 3)
    cost = section(visit("?view=insights"), "Cost")
    expect(cost.locator(".cost-total")).to_have_text("$1,200.50 + unknown")
    agents, tasks = (
        cost.get_by_label(name).get_by_role("listitem") for name in ("By agent", "By task")
    )
    expect(agents).to_have_text(["claude$1,200.50", "Plain commandsunknown"])
    expect(tasks).to_have_text(["#2Dear$1,200.00", "#1Cheap$0.50", "#3Silentunknown"])
