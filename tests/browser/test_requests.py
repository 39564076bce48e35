"""Questions and reviews, decided under Needs attention and in the panel."""

from playwright.sync_api import expect

from tests.support.pages import button, card, count, panel, section

PATCH = """\
diff --git a/cart.py b/cart.py
index 1111111..2222222 100644
--- a/cart.py
+++ b/cart.py
@@ -1 +1 @@
-total = 0
+total = "<b>1</b>"
"""


def ask(plan, task_id, text, **arguments):
    plan.store.claim_task(task_id)
    plan.store.ask_question(task_id, text, **arguments)


def submit_for_review(plan):
    """What a runner with `--review` does with the next task."""
    started = plan.store.start_run(lease_seconds=600, worktrees=True)
    own = started.task.id, started.attempt, started.task.claim
    plan.store.record_changes(*own, "c0ffee" * 6, [("cart.py", 1, 1)], PATCH)
    plan.store.finish_run(*own, "review", reason="Fixed the total.")


def test_a_question_is_answered_under_needs_attention(plan, visit):
    plan.chain("Store the orders", "List them")
    page = visit("?side=attention")
    ask(plan, 1, "Which <b>database</b>?")
    expect(card(page, 1)).to_contain_text("Question")
    expect(count(page, "question")).to_have_text("1")
    questions = section(page, "Question")
    expect(questions).to_contain_text("Which <b>database</b>?")
    expect(button(questions, "Answer")).to_be_disabled()
    questions.get_by_role("textbox").fill("PostgreSQL")
    button(questions, "Answer").click()
    expect(panel(page)).to_contain_text("Nothing needs you")
    (note,) = plan.store.claim_next().task.notes
    assert note.text == "Question from ada: Which <b>database</b>?\n\nAnswer: PostgreSQL"


def test_work_is_read_sent_back_and_then_approved_in_the_panel(plan, visit):
    plan.chain("Fix the cart", "Ship it")
    submit_for_review(plan)
    page = visit("/tasks/1")
    review, changes = section(page, "Review"), section(page, "Changes")
    expect(review).to_contain_text("Fixed the total.")
    expect(changes.locator("[data-line=added]")).to_have_text('+total = "<b>1</b>"')
    expect(button(page, "Complete")).to_have_count(0)
    review.get_by_role("textbox").fill("Keep it a number")
    button(review, "Send back").click()
    expect(section(page, "Notes")).to_contain_text("Changes requested: Keep it a number")

    submit_for_review(plan)
    button(review, "Approve").click()
    expect(panel(page)).to_contain_text("Waits for a runner to merge it")
    assert plan.store.get_task(1).work.approved
    assert plan.store.get_task(2).state == "blocked"


def test_a_viewer_reads_a_request_and_cannot_decide_it(plan, site, open_page):
    plan.chain("Store the orders")
    ask(plan, 1, "Which database?", choices=["SQLite"])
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
