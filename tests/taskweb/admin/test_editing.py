from filelock import FileLock

from tests.support.admin import TASKS, Admin
from tests.support.folders import contents, own_store, write_task
from tests.support.server import serve


def last_event(store):
    return store.get_history(limit=1).changes[0]


def test_adding_is_a_store_operation_under_the_users_name(admin, store, name):
    form = admin.get(f"{TASKS}add/", store=name)
    page = form.submit(
        subject="Ship", blocked_by=[1, 2], labels="a\r\nb", metadata='{"role": "qa"}'
    )
    assert "“ #3 Ship ” was added" in page.text
    task, event = store.get_task(3), last_event(store)
    assert (task.blocked_by, task.labels, task.metadata) == (("1", "2"), ("a", "b"), {"role": "qa"})
    user = admin.server.get("/api/v1/whoami").json()["user"]
    assert (event.operation, event.actor) == ("create_task", user)


def test_an_edit_changes_only_what_was_edited(admin, store, name):
    awkward = {"description": "\n  code\r\nend\n", "labels": ["a, b"], "phase": "two\nlines"}
    store.update_task(2, **awkward, metadata={"n": 1.0, "é": [None]})
    admin.task(name, 2).submit(priority=0)
    assert last_event(store).changes[0].after.keys() <= {"priority", "version", "updated_at"}
    assert store.get_task(2).priority == 0


def test_a_value_that_could_not_be_typed_does_not_bar_other_edits(admin, served, store, name):
    write_task(served.folder, 3, "long" * 400, description="a\0b", metadata={"done": 1})
    admin.task(name, 3).submit(metadata='{"done": 2}')
    task = store.get_task(3)
    assert (task.subject, task.description) == ("long" * 400, "a\0b")
    assert task.metadata["done"] == 2


def test_saving_an_untouched_form_writes_nothing(admin, served, name):
    before = contents(served.folder)
    assert "was changed" in admin.task(name, 2).submit().text
    assert contents(served.folder) == before


def test_blockers_parent_metadata_and_notes_are_edited_and_cleared(admin, store, name):
    store.create_task("Review")
    store.create_task("Epic")
    store.update_task(2, metadata={"old": 1, "kept": 2})
    edits = {"blocked_by": [3], "parent": 4, "metadata": '{"kept": 2}', "note": "one\r\ntwo"}
    admin.task(name, 2).submit(**edits)
    task = store.get_task(2)
    assert (task.blocked_by, task.parent, task.metadata) == (("3",), "4", {"kept": 2})
    assert task.notes[0].text == "one\ntwo"
    admin.task(name, 2).submit(blocked_by=[], parent="", metadata="")
    task = store.get_task(2)
    assert (task.blocked_by, task.parent, task.metadata) == ((), None, None)


def test_a_refusal_is_a_form_error_that_keeps_the_typing(admin, served, name):
    before = contents(served.folder)
    for edits, complaint in [
        ({"blocked_by": [2]}, "cycle"),
        ({"blocked_by": [99]}, "99"),
        ({"priority": -1}, "priority"),
        ({"metadata": "[1]"}, "JSON object"),
        ({"metadata": "{"}, "JSON object"),
        ({"metadata": "[" * 100_000}, "JSON object"),
        ({"metadata": '{"a": "\\ud800"}'}, "JSON object"),
        ({"metadata": '{"a": ' + "9" * 5000 + "}"}, "JSON object"),
        ({"metadata": '{"a":' * 70 + "1" + "}" * 70}, "64 levels"),
        ({"subject": "x" * 1001}, "1000 characters"),
        ({"subject": " "}, "required"),
    ]:
        page = admin.task(name, 1).submit(description="Half an hour's work", **edits)
        assert page.status == 200
        assert complaint in page.html.partition("errorlist")[2].partition("</ul>")[0]
        assert page.fields["description"] == ["Half an hour's work"]
    assert contents(served.folder) == before


def test_a_first_blocker_survives_a_refused_save(admin, store, name):
    store.create_task("Ship")
    admin.task(name, 3).submit(blocked_by=[2], priority=-1).submit(priority=1)
    assert store.get_task(3).blocked_by == ("2",)


def test_a_concurrent_change_is_a_form_error_and_saving_again_merges(admin, store, name):
    form = admin.task(name, 1)
    store.update_task(1, subject="Their subject")
    refused = form.submit(description="Mine")
    assert "Meanwhile, this became: Their subject" in refused.text
    assert refused.text.count("Meanwhile") == 1
    assert store.get_task(1).description == ""

    store.update_task(1, priority=0)
    refused_again = refused.submit()
    assert "Meanwhile, this became: 0" in refused_again.text
    refused_again.submit()
    task = store.get_task(1)
    assert (task.subject, task.description, task.priority) == ("Their subject", "Mine", 0)


def test_a_held_lock_is_a_form_error_and_pages_still_load(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=1)
    with serve(folder, env={"TASKWEB_LOCK_TIMEOUT": "0.1"}) as server, FileLock(folder / ".lock"):
        admin = Admin(server)
        assert "Gave up on the lock" in admin.task("shop", 1).submit(subject="Later").text
        assert admin.tasks() == ["Task 1"]


def test_a_task_that_was_deleted_meanwhile_is_not_found(admin, store, name):
    form = admin.task(name, 2)
    store.delete_task(2)
    assert form.submit(subject="Too late").status == 404


def test_suggestions_put_an_exact_id_first_and_leave_out_the_task_itself(admin, store, name):
    store.create_tasks([{"subject": f"Step 1.{n}"} for n in range(30)])

    def suggested(**query):
        url = f"{admin.server.url}{TASKS}suggest/"
        found = admin.browser.get(url, params={"store": name, **query}).json()["results"]
        return [result["text"] for result in found]

    assert suggested(term="1")[0] == "#1 Design"
    assert suggested(term="buil") == ["#2 Build"]
    assert suggested(term="buil", **{"except": "2"}) == []
