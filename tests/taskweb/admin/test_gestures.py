"""One press of a button has one effect, and loses nothing that was typed."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from taskweb.admin.action_table import ACTIONS
from tests.support.admin import TASKS

TOKENS = "/admin/accounts/token/"


def form_key(page):
    return re.search(r'name="form_key" value="(\w+)"', page.html)[1]


def twice_at_once(send):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda _: send(), range(2)))


def adding(admin, name):
    page = admin.get(f"{TASKS}add/", store=name)
    return lambda: page.submit(subject="Ship")


def editing(admin, name):
    page = admin.task(name, 1)
    return lambda: page.submit(note="Mind the gap")


def acting_on_the_list(admin, name):
    fields = {"form_key": form_key(admin.get(TASKS)), "_selected_action": admin.key(name, 1)}
    return lambda: admin.post(TASKS, action="complete", index=0, **fields)


def undoing(admin, name):
    key = form_key(admin.get("/admin/history/", store=name))
    return lambda: admin.post(f"/admin/stores/{name}/undo/", position=2, form_key=key)


@pytest.mark.parametrize("form", [adding, editing, acting_on_the_list, undoing])
def test_a_form_that_is_sent_again_writes_once(admin, name, store, form):
    send, before = form(admin, name), store.get_summary().position
    for page in [*twice_at_once(send), send()]:
        assert 'class="error' not in page.html, page.text
    assert store.get_summary().position == before + 1


def test_every_form_that_writes_has_a_key(admin, name, store):
    store.archive(task_ids=[store.complete_task(1, claim_first=True).task.id])
    point, at = store.snapshot().name, f"/admin/stores/{name}/"
    paths = [TASKS, f"{TASKS}add/", f"/admin/history/?store={name}", f"{TOKENS}add/", at]
    pages = [admin.get(path) for path in [*paths, f"{at}archive/", f"{at}restore/{point}/"]]
    for page in [*pages, admin.task(name, 2), admin.act("hold", name, 2)]:
        forms = re.findall(r'<form(?![^>]*logout)[^>]*method="post".*?</form>', page.html, re.S)
        assert forms, page.url
        assert all("form_key" in form for form in forms), page.url


def test_a_form_that_is_changed_and_sent_again_writes_again(admin, name, store):
    page = admin.get(f"{TASKS}add/", store=name)
    page.submit(subject="Ship")
    page.submit(subject="Sell")
    assert store.get_summary().counts.total == 4


def test_reloading_a_new_token_shows_the_same_one_and_no_secret_is_stored(admin):
    form = admin.get(f"{TOKENS}add/")

    def issue():
        return re.search(r"tw_\w{48}", form.submit(name="reloaded").text)[0]

    def works(secret):
        return admin.server.get("/api/v1/whoami", token=secret).ok

    [secret] = {*twice_at_once(issue), issue()}
    assert works(secret)
    [chosen] = re.findall(r'_selected_action" value="(\d+)"', admin.get(TOKENS, q="reloaded").html)
    [path] = admin.server.home.rglob("*.sqlite3")
    stored = "".join(sqlite3.connect(path).iterdump())
    assert secret not in stored
    assert form_key(form) not in stored

    admin.post(TOKENS, action="revoke", index=0, _selected_action=chosen)
    assert issue() != secret
    assert not works(secret)


def prepare(admin, store, action):
    """Put tasks 1 and 3 in a state in which the action is offered."""
    user = admin.server.get("/api/v1/whoami").json()["user"]
    for task_id in (1, store.create_task("Test").id):
        own = store.acting_as(user) if action in ("ask", "release") else store
        if action in ("ask", "release", "answer", "retry"):
            own.claim_task(task_id)
        if action in ("approve", "send_back"):
            run = store.start_run(600, among=[task_id])
            store.finish_run(task_id, run.attempt, run.task.claim, "review")
        elif action == "answer":
            store.ask_question(task_id, "Which?")
        elif action == "retry":
            store.fail_task(task_id)
        elif action in ("reopen", "archive"):
            store.complete_task(task_id, claim_first=True)
        elif action == "resume":
            store.update_task(task_id, hold="Legal")


def confirm(page):
    return page.submit(reason="So", text="So") if 'name="confirmed"' in page.html else page


@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_on_several_tasks_is_one_commit(admin, name, store, action):
    prepare(admin, store, action)
    before = store.get_summary().position
    assert f"{ACTIONS[action].done} 2 tasks." in confirm(admin.act(action, name, 1, 3)).text
    assert store.get_summary().position == before + 1


def test_a_refusal_leaves_the_whole_selection_alone(admin, name, store):
    store.complete_task(1, claim_first=True)
    assert "None of its tasks was changed" in confirm(admin.act("hold", name, 1, 2)).text
    assert store.get_task(2).hold is None


@pytest.mark.parametrize("action", sorted(ACTIONS.keys() - {"delete_selected"}))
def test_an_actions_button_saves_the_edits_beside_it(admin, name, store, action):
    prepare(admin, store, action)
    form = admin.task(name, 1)
    assert f'form="task_form" name="action" value="{action}"' in form.html
    page = form.submit(subject="Design it", action=action)
    assert "Saved your changes to task 1." in page.text
    assert f"{ACTIONS[action].done} 1 task." in confirm(page).text
    assert store.get_task(1).subject == "Design it"


def test_an_action_waits_until_the_edits_can_be_saved(admin, name, store):
    page = admin.task(name, 1).submit(subject="Kept", blocked_by=["2"], action="complete")
    assert page.fields["subject"] == ["Kept"]
    assert store.get_task(1).status == "pending"


@pytest.mark.parametrize("ending", ["in_progress", "failed", "completed"])
def test_held_is_said_only_of_a_task_that_is_held(admin, name, store, ending):
    store.claim_task(1)
    if ending != "in_progress":
        (store.fail_task if ending == "failed" else store.complete_task)(1)
    assert "was changed" not in admin.task(name, 1).submit(hold="Legal").text
    page = admin.act("hold", name, 1).submit(reason="Legal", force="on")
    expected = "completed" if ending == "completed" else "held"
    assert store.get_task(1).state == expected
    assert ("Held 1 task" in page.text) == (expected == "held")


def test_labels_keep_their_commas(admin, name, store):
    store.update_task(1, labels=["size: 1,5 days"])
    form = admin.task(name, 1)
    form.submit(labels=f"{form.fields['labels'][0]}\r\napi, web\r\n")
    assert store.get_task(1).labels == ("size: 1,5 days", "api, web")


def test_the_date_before_which_a_task_waits_is_set_shown_and_cleared(admin, name, store):
    assert "Enter a date" in admin.task(name, 1).submit(not_before="soon").text
    admin.task(name, 1).submit(not_before="2099-12-31 10:00+01:00")
    assert store.get_task(1).state == "held"
    form = admin.task(name, 1)
    assert form.fields["not_before"] == ["2099-12-31 09:00"]
    form.submit(not_before="")
    assert store.get_task(1).state == "ready"


def test_a_filter_offers_every_value(admin, name, store):
    store.create_tasks([{"subject": "Chore", "labels": [f"l{n:02}"]} for n in range(42)])
    page = admin.get(TASKS, store=name)
    assert "l29 12 more l30" in page.text
    assert "label=l41" in page.html


@pytest.mark.parametrize("path", ["/logout", "/admin/logout/"])
def test_opening_the_logout_address_asks_first(admin, path):
    visitor = type(admin)(admin.server)
    page = visitor.get(path)
    assert "You are logged in as" in page.text
    assert "/login" not in visitor.get("/admin/").url
    assert "/login" in page.submit().url
    assert "You are logged out" in visitor.get("/logout").text
