"""Questions, answered under Needs attention and in the panel."""

from playwright.sync_api import expect

from tests.support.pages import button, card, count, panel, section
from tests.support.requests import ask, item


def test_a_question_is_answered_under_needs_attention(plan, visit):
    plan.chain("Store the orders", "List them")
    page = visit("?side=attention")
    ask(plan.store, 1, "Which <b>database</b>?")
    expect(card(page, 1)).to_contain_text("Question")
    expect(count(page, "question")).to_have_text("1")
    questions = item(page, 1)
    expect(questions).to_contain_text("Which <b>database</b>?")
    expect(button(questions, "Answer")).to_be_disabled()
    questions.get_by_role("textbox").fill("PostgreSQL")
    button(questions, "Answer").click()
    expect(panel(page)).to_contain_text("Nothing needs you")
    (note,) = plan.store.claim_next().task.notes
    assert note.text == "Question from ada: Which <b>database</b>?\n\nAnswer: PostgreSQL"


def test_a_viewer_reads_a_request_and_cannot_decide_it(plan, site, open_page):
    plan.chain("Store the orders")
    ask(plan.store, 1, "Which database?", choices=["SQLite"])
    token = site.add_user("request-reader", "viewer")
    page = open_page(site, f"/s/{plan.name}/tasks/1", f"{site.url}/login?token={token}")
    expect(section(page, "Question")).to_contain_text("Which database?")
    expect(section(page, "Question").get_by_role("button")).to_have_count(0)


def test_reopening_names_what_has_started_from_the_task(plan, visit):
    plan.chain("Design", "Build")
    plan.finish(1)
    plan.store.claim_task(2)
    page = visit("/tasks/1")
    button(panel(page), "Reopen").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("The index is missing")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Reopened #1. Already started from it: #2.")).to_be_visible()
    assert plan.store.get_task(1).state == "ready"
