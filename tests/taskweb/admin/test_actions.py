from tests.support.admin import TASKS
from tests.support.stores import states


def test_completing_has_the_checks_and_history_of_the_operation(admin, store, name):
    assert "cannot start yet" in admin.act("complete", name, 2).text
    assert "Completed 2 tasks" in admin.act("complete", name, 2, 1).text
    assert states(store, 1, 2) == ["completed", "completed"]
    assert store.get_history(limit=1).changes[0].operation == "complete_tasks"


def test_taking_an_agents_claim_has_to_be_asked_for(admin, store, name):
    store.claim_task(1, lease_seconds=600)
    question = admin.act("release", name, 1)
    assert "others hold these tasks: 1 (bob)" in question.submit().text
    assert states(store, 1) == ["in_progress"]
    assert "Released 1 task" in question.submit(force="on").text
    assert states(store, 1) == ["ready"]
    assert store.get_history(limit=1).changes[0].forced


def test_a_refusal_for_one_task_does_not_stop_the_others(admin, store, name):
    store.abandon_task(2)
    page = admin.act("retry", name, 1, 2)
    assert "Retried 1 task" in page.text
    assert "Task 1 is pending" in page.text
    assert states(store, 2) == ["blocked"]


def test_a_hold_needs_a_reason_and_can_be_lifted(admin, store, name):
    question = admin.act("hold", name, 1)
    assert "required" in question.submit().text
    question.submit(reason="needs review")
    assert store.get_task(1).hold == "needs review"
    admin.act("resume", name, 1)
    assert states(store, 1) == ["ready"]


def test_resuming_a_child_points_to_the_hold_on_its_parent(admin, store, name):
    store.update_task(1, hold="needs review")
    store.create_task("Sketch", parent=1)
    page = admin.act("resume", name, 3).text
    assert "Task 3 has no hold to lift" in page
    assert "needs review" in page
    assert "Lifted" not in page


def test_abandoning_then_archiving(admin, store, name):
    admin.act("abandon", name, 2).submit(reason="Out of scope")
    assert store.get_task(2).reason == "Out of scope"
    assert "Archived 1 task" in admin.act("archive", name, 2).text
    assert admin.tasks(store=name) == ["Design"]


def test_deleting_asks_first_from_the_list_and_from_the_task(admin, served, store, name):
    questions = [admin.act("delete_selected", name, 1), admin.task(name, 2, "delete")]
    assert store.list_tasks().total == 2
    for question in questions:
        assert "Deleted 1 task" in question.submit().text
    assert not list(served.folder.glob("*.json"))


def test_select_all_reaches_past_the_page_but_not_past_the_filter(admin, store, name):
    store.create_tasks([{"subject": "Chore"}] * 55)
    everything = {"_selected_action": admin.key(name, 3), "select_across": 1, "index": 0}
    question = admin.post(f"{TASKS}?store={name}&q=chore", action="hold", **everything)
    assert "Held 55 tasks" in question.submit(reason="later").text
    assert store.get_summary().counts.held == 55
