import os
import re
import shutil

import pytest
from filelock import FileLock

from tests.support.stores import refused


@pytest.fixture
def url(name):
    return f"/admin/stores/{name}/"


def test_the_front_page_links_each_store_and_its_graph(admin, name, url):
    page = admin.get("/admin/")
    assert f'href="{url}"' in page.html
    assert f'href="/s/{name}"' in page.html


def test_the_page_names_who_holds_the_lock_and_who_gave_up(admin, served, store, url, monkeypatch):
    assert "Layout taskweb" in admin.get(url).text
    assert "Lock Free" in admin.get(url).text
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with FileLock(served.folder / ".lock"):
        with refused("task_lock_timeout"):
            store.claim_next()
        text = admin.get(url).text
    assert f"Held by process {os.getpid()}" in text
    assert "bob claim_next Gave up" in text


def test_a_recovery_point_is_taken_and_restored(admin, store, name, url):
    assert "Took recovery point 1, of 2 tasks" in admin.post(f"{url}snapshot/").text
    store.delete_task(2)
    store.claim_task(1)
    question = admin.get(f"{url}restore/1/")
    assert "claimed tasks" in question.submit().text
    assert "1 added, 1 changed, 0 removed" in question.submit(force="on").text
    assert admin.tasks(store=name) == ["Build", "Design"]
    assert admin.get(f"{url}restore/99/").status == 404


def test_the_doctor_looks_and_repairs_only_when_asked(admin, served, store, url):
    (served.folder / "task_1.json").write_text("{half")
    assert "finds 1 problem" in admin.post(f"{url}doctor/").text
    assert (served.folder / "task_1.json").read_text() == "{half"
    assert "finds no problems" in admin.post(f"{url}doctor/", fix="yes").text
    assert store.get_task(1).subject == "Design"


def test_a_rewound_file_is_reverted(admin, served, store, url):
    older = (served.folder / "task_1.json").read_bytes()
    store.update_task(1, subject="Newer")
    (served.folder / "task_1.json").write_bytes(older)
    assert "Revert it" in admin.get(url).text
    admin.post(f"{url}doctor/", revert="1")
    assert store.get_task(1).subject == "Newer"


def test_old_tasks_are_archived_and_brought_back(admin, store, name, url):
    store.complete_task(1, claim_first=True)
    assert "Bad arguments" in admin.post(f"{url}archive/", days="soon").text
    assert "1 Design Completed" in admin.post(f"{url}archive/", days=0).text
    assert admin.tasks(store=name) == ["Build"]
    admin.post(f"{url}archive/", task_id=1)
    assert store.get_task(2).blocked_by == ("1",)


def events(page):
    return [int(position) for position in re.findall(r'name="position" value="(\d+)"', page.html)]


def test_history_is_filtered_and_paged(admin, store, name):
    store.acting_as("ada").claim_task(1)
    for number in range(50):
        store.update_task(2, priority=number + 3)

    def found(**query):
        return events(admin.get("/admin/history/", store=name, **query))

    assert found() == list(range(53, 3, -1))
    assert "before=4" in admin.get("/admin/history/", store=name).html
    assert found(before=4) == [3, 2, 1]
    assert found(actor="ada") == [3]
    assert found(operation_name="create_task") == [2, 1]
    assert events(admin.task(name, 1, "history")) == [3, 1]
    assert "not a task id" in admin.get("/admin/history/", store=name, task_id="../x").text


def test_an_event_is_undone_unless_later_work_rests_on_it(admin, store, url):
    store.update_task(2, subject="Oops")
    assert "cannot be undone" in admin.post(f"{url}undo/", position=1).text
    page = admin.post(f"{url}undo/", position=3)
    assert "subject Oops → Build" in page.text
    assert events(page) == [4, 2, 1]
    assert store.get_task(2).subject == "Build"


def test_undoing_someone_elses_claim_takes_a_tick(admin, store, url):
    store.claim_task(1)
    page = admin.post(f"{url}undo/", position=3)
    assert "belongs to bob" in page.text
    assert 'name="force"' in page.html
    assert "forced" in admin.post(f"{url}undo/", position=3, force="on").text
    assert store.get_task(1).state == "ready"


def test_the_latest_history_is_always_what_a_fresh_search_finds(admin, served, store, name):
    def shown(**query):
        page = admin.get("/admin/history/", store=name, **query)
        return re.findall(r"Undo event \d+|>#\d+ [^<]*|and \d+ more|>Older<", page.html)

    store.create_tasks([{"subject": f"Imported {number}"} for number in range(20)])
    assert "and 15 more" in shown()
    for notes in (0, 1, 45, 3, 60):
        for number in range(notes):
            store.update_task(1, note=f"note {number}")
        assert shown() == shown(before=10**6)
    assert shown(task_id="#2") == shown(task_id="2") != []

    shutil.rmtree(served.folder / ".taskweb")  # The positions start again.
    for number in range(112):
        store.update_task(2, subject=f"Anew {number}")
    assert shown() == shown(before=10**6)


def test_history_names_a_removed_task_before_its_many_dependants(admin, store, name):
    store.create_tasks([{"subject": "Later", "blocked_by": [2]}] * 9)
    store.delete_task(2)
    assert "removed #2 Build" in admin.get("/admin/history/", store=name).text
