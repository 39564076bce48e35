"""A confirmation acts on what it showed, whatever agents do while it is on the screen."""

import re

import pytest

from tests.support.admin import TASKS
from tests.support.stores import states

TOKENS = "/admin/accounts/token/"


def select_all(admin, name, action, query):
    everything = {"_selected_action": admin.key(name, 1), "select_across": 1, "index": 0}
    return admin.post(f"{TASKS}?store={name}&{query}", action=action, **everything)


@pytest.mark.parametrize(
    ("action", "fields", "done"),
    [
        ("delete_selected", {}, "Deleted"),
        ("abandon", {}, "Abandoned"),
        ("hold", {"reason": "Later"}, "Held"),
        ("complete", {}, "Completed"),
    ],
)
def test_a_task_that_joins_the_filter_meanwhile_is_spared(admin, store, name, action, fields, done):
    store.create_tasks([{"subject": "Chore"}] * 52)
    question = select_all(admin, name, action, "q=chore")
    assert "52 tasks?" in question.text
    late = store.create_task("Chore that nobody saw")
    assert f"{done} 52 tasks" in question.submit(**fields).text
    assert store.get_task(late.id) == late


def test_a_task_that_leaves_the_filter_meanwhile_is_still_meant(admin, store, name):
    store.update_task(2, labels=["old"])
    question = select_all(admin, name, "delete_selected", "label=old")
    store.update_task(2, labels=[])
    assert "Deleted 1 task" in question.submit().text


def test_a_selection_may_have_more_tasks_than_a_form_has_fields(admin, store, name):
    store.create_tasks([{"subject": "Chore"}] * 1001)
    assert "Completed 1001 tasks" in select_all(admin, name, "complete", "q=chore").submit().text


def test_an_override_covers_only_the_claims_that_were_shown(admin, store, name):
    spare = store.create_task("Spare").id
    store.claim_task(1)
    question = admin.act("abandon", name, 1, spare)
    store.update_task(1, note="A busy agent's notes change nothing that was shown.")
    store.acting_as("carol").claim_task(spare)
    page = question.submit(force="on").text
    assert "Abandoned 1 task" in page
    assert f"task {spare} has changed, and was left alone" in page
    assert states(store, 1, spare) == ["abandoned", "in_progress"]


def test_confirming_twice_or_with_a_damaged_form_does_no_more(admin, store, name):
    question = admin.task(name, 2, "delete")
    assert question.submit(confirmed="{").status == 400
    assert "Deleted 1 task" in question.submit().text
    assert "task 2 has gone" in question.submit().text
    assert store.list_tasks().total == 1


def test_a_restore_asks_again_when_the_store_is_not_as_it_said(admin, store, name):
    point = store.snapshot().name
    question = admin.get(f"/admin/stores/{name}/restore/{point}/")
    store.create_task("Made meanwhile")
    again = question.submit()
    assert "Nothing was restored" in again.text
    assert "It has 3 now" in again.text
    assert "1 removed" in again.submit().text


def test_revoking_every_match_spares_a_token_that_came_later(admin, served):
    def issue():
        page = admin.get(f"{TOKENS}add/").submit(name="fleet")
        return re.search(r"tw_\w{40,}", page.text)[0]

    early = issue()
    everything = {"_selected_action": 0, "select_across": 1, "index": 0}
    question = admin.post(f"{TOKENS}?q=fleet", action="revoke", **everything)
    assert "Revoke 1 token?" in question.text
    late = issue()
    question.submit()
    statuses = [served.server.get("/api/v1/stores", token=t).status_code for t in (early, late)]
    assert statuses == [401, 200]
