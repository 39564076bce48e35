"""Questions, reviews and what a person decides, in the admin."""

import re

import pytest

from tests.support.admin import TASKS
from tests.support.requests import ask_permission
from tests.support.stores import states

PATCH = "--- a/app.py\n+++ b/app.py\n@@ -1 +1 @@\n-old = 1\n+new = '<script>'\n"


def ask(store, task_id, text="Which database?", **more):
    store.claim_task(task_id)
    store.ask_question(task_id, text, **more)


def buttons(page):
    return re.findall(r'name="action" value="(\w+)">', page.html)


@pytest.fixture
def reviewed(store):
    """A runner has left task 1 for a review, with a diff."""
    run = store.start_run(lease_seconds=600, worktrees=True)
    attempt = {"task_id": 1, "attempt": run.attempt, "claim": run.task.claim}
    files = [("app.py", 1, 1), ("logo.png", None, None)]
    store.record_changes(**attempt, commit="abc123", files=files, patch=PATCH)
    store.finish_run(**attempt, outcome="review")


def test_a_question_is_shown_as_text_and_its_answer_reaches_the_next_agent(admin, store, name):
    ask(store, 1, "Which <b>database</b>?", choices=["SQLite", "PostgreSQL"])
    page = admin.task(name, 1)
    assert "Which &lt;b&gt;database&lt;/b&gt;?" in page.html
    assert buttons(page) == ["answer", "hold", "abandon"]
    question = admin.act("answer", name, 1)
    assert "Answer “PostgreSQL”" in question.text
    assert "required" in question.submit().text
    assert "Answered 1 task" in question.submit(text="PostgreSQL").text
    assert store.claim_task(1).notes[-1].text.endswith("Answer: PostgreSQL")


def test_an_answer_never_lands_on_a_newer_question(admin, store, name):
    ask(store, 1)
    question = admin.act("answer", name, 1)
    store.acting_as("carol").answer_request(1, "SQLite")
    ask(store, 1, "May I drop the old tables?")
    assert "has changed, and was left alone" in question.submit(text="Yes").text
    assert store.get_task(1).request.text == "May I drop the old tables?"


def test_a_permission_is_decided_only_where_all_of_it_is_shown(admin, store, name):
    ask_permission(store, 1, f"Run: echo {'long ' * 80}; rm -rf build")
    ask(store, store.create_task("Other").id)
    together = admin.act("answer", name, 1, 2).submit(text="Allow once")
    assert "Task 1 asks for a permission. Select it alone" in together.text
    assert store.get_task(1).request
    alone = admin.act("answer", name, 1)
    assert "rm -rf build" in alone.text
    assert "Answered 1 task" in alone.submit(text="Allow once").text


def test_the_holder_asks_and_cannot_answer_themselves(admin, served, store, name):
    served.call("claim_task", task_id=1)
    assert "Asked about 1 task" in admin.act("ask", name, 1).submit(text="Why?").text
    assert store.get_task(1).request.text == "Why?"
    assert "their own request" in admin.act("answer", name, 1).submit(text="Because").text


def test_the_filter_finds_what_needs_a_person(admin, store, name):
    ask(store, 1)
    store.fail_task(store.claim_task(store.create_task("Failed").id).id)
    store.create_task("Fine")
    assert admin.tasks(store=name, state="needs_a_person") == ["Design", "Failed"]
    assert admin.tasks(store=name, state="question", q="database") == ["Design"]
    assert "1 question" in admin.get(f"/admin/stores/{name}/").text
    assert 'data-look="question"' in admin.get(TASKS, store=name).html


def test_work_is_approved_beside_its_diff(admin, store, name, reviewed):
    assert buttons(admin.task(name, 1)) == ["approve", "send_back", "hold", "abandon"]
    question = admin.act("approve", name, 1)
    for page in (admin.task(name, 1), question):
        assert "app.py +1 -1 logo.png binary" in page.text
        assert "<ins>+new = &#x27;&lt;script&gt;&#x27;\n</ins>" in page.html
    assert "Approved 1 task" in question.submit().text
    assert store.get_task(1).work.approved


@pytest.mark.parametrize("afresh", [[], "on"])
def test_work_is_sent_back(admin, store, name, reviewed, afresh):
    page = admin.act("send_back", name, 1).submit(text="Add a test", afresh=afresh)
    assert "Sent back 1 task" in page.text
    task = store.get_task(1)
    assert (task.state, task.notes[-1].text) == ("ready", "Changes requested: Add a test")
    assert (task.work is None) == bool(afresh)


def test_reopening_names_the_dependants_that_have_started(admin, store, name):
    store.complete_task(1, claim_first=True)
    store.claim_task(2)
    page = admin.act("reopen", name, 1).submit(reason="It misses a case").text
    assert "Reopened 1 task" in page
    assert "already built on task 1: 2" in page
    assert states(store, 1) == ["ready"]


def test_retrying_several_is_one_commit(admin, store, name):
    for task_id in (1, 2):
        store.abandon_task(task_id)
    assert "Retried 2 tasks" in admin.act("retry", name, 1, 2).text
    (event,) = store.get_history(limit=1).changes
    assert (event.operation, len(event.changes)) == ("retry_tasks", 2)
