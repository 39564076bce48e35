import html
import os
import random
import re
import sqlite3
from contextlib import closing

import pytest

import graphstore
from tests.support import postgres
from tests.support.admin import TASKS, Admin
from tests.support.folders import contents, tutorial_store, write_claude_task, write_task
from tests.support.server import replica_env, serve


def test_search_reads_whole_descriptions_notes_and_ids_in_any_case(admin, store, name):
    store.update_task(1, description="filler " * 100 + "ÉCLAIR", note="100% sure")
    assert admin.tasks(store=name, q="éclair design") == ["Design"]
    assert admin.tasks(store=name, q="%") == ["Design"]
    assert admin.tasks(store=name, q="#2") == ["Build"]
    assert admin.tasks(store=name, q="éclair build") == []


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ({"state": "failed"}, ["Design"]),
        ({"state": "stuck"}, ["Build"]),
        ({"state": "unfinished"}, ["Build", "Design"]),
        ({"owner": "bob"}, ["Design", "Ship"]),
        ({"label": "ui"}, ["Build"]),
        ({"phase": "beta"}, ["Ship"]),
        ({"phase": "unused"}, []),
    ],
)
def test_filters(admin, store, name, query, subjects):
    store.fail_task(store.claim_task(1).id)
    store.update_task(2, labels=["api", "ui"])
    store.complete_task(
        store.create_task("Ship", phase="beta", labels=["uix"]).id, claim_first=True
    )
    assert admin.tasks(store=name, **query) == subjects


def test_the_next_page_shows_each_change_whoever_made_it(admin, served, store, name):
    rng = random.Random(6)
    for step in range(25):
        task_id = rng.choice(store.list_tasks().tasks).id
        match rng.randrange(4):
            case 0:
                store.create_task(f"new {step}", blocked_by=[task_id])
            case 1:
                write_task(served.folder, int(task_id), f"by hand {step}", version=100 + step)
            case 2 if store.list_tasks().total > 1:
                (served.folder / f"task_{task_id}.json").unlink()
            case _:
                store.update_task(task_id, subject=f"renamed {step}")
        tasks = store.list_tasks().tasks
        assert admin.tasks(store=name) == sorted(task.subject for task in tasks)
        blocked = sorted(task.subject for task in tasks if task.state == "blocked")
        assert admin.tasks(store=name, state="blocked") == blocked


@pytest.mark.parametrize("which", ["1", "task_id = '2'"], ids=["all", "one"])
def test_deleting_the_mirrors_rows_loses_no_task(admin, served, name, which):
    form, before = admin.task(name, 2), contents(served.folder)
    with closing(sqlite3.connect(served.server.home / "taskweb/db.sqlite3", timeout=30)) as db, db:
        assert db.execute(f"DELETE FROM tasks_task WHERE {which}").rowcount
    assert contents(served.folder) == before
    form.submit(subject="Build it")
    assert admin.tasks(store=name) == ["Build it", "Design"]


def test_a_damaged_file_is_named_and_cannot_be_saved_over(admin, served, name):
    (served.folder / "task_1.json").write_text("{half")
    assert "task_1.json cannot be read" in admin.get(TASKS, store=name).text
    page = admin.task(name, 1)
    assert "cannot be read" in page.text
    assert page.submit(subject="x").status == 403
    assert (served.folder / "task_1.json").read_text() == "{half"


def test_task_text_stays_text(admin, store, name):
    markup = "<img src=x onerror=alert(1)>"
    store.update_task(1, subject=markup, note=markup, labels=[markup], phase=markup, hold=markup)
    pages = [admin.get(TASKS, store=name), admin.task(name, 1), admin.task(name, 2)]
    pages += [admin.task(name, 1, "history"), admin.task(name, 1, "delete")]
    for page in pages:
        assert markup in page.text
        assert "<img src=x" not in page.html


def test_odd_values_in_a_hand_written_file_break_no_page(admin, served, name):
    write_task(served.folder, 3, "nul\0here", description="\0 after")
    assert admin.tasks(store=name, q="after") == ["nul\ufffdhere"]
    assert admin.task(name, 3).status == 200


def test_a_dormant_list_is_current_and_a_strict_store_stays_viewable(tmp_path):
    folder = tmp_path / "claude/tasks/old"
    write_claude_task(folder, 1, "First")
    os.utime(folder, (1, 1))
    tutorial_store(tmp_path / "strict")[1].write_text("{")
    with serve(home=tmp_path, cwd=tmp_path / "strict") as server:
        admin = Admin(server)
        assert admin.tasks(store="old") == ["First"]
        write_claude_task(folder, 1, "Edited in place")
        assert admin.tasks(q="place") == ["Edited in place"]
        rows = admin.get(TASKS, store="strict").rows()
        assert len(rows) == 2
        assert {admin.get(f"{TASKS}{key}/change/").status for key in rows} == {200}


def test_a_store_and_the_mirror_in_postgresql():
    database = postgres.shared()
    url = database.url(database.new_database())
    with graphstore.open(graphstore.init(f"{url}?store=shop").url) as store:
        store.create_task("Design", labels=[os.urandom(100).hex() for _ in range(30)])
        with serve(url, env=replica_env(url)) as server:
            admin = Admin(server)
            admin.task("shop", 1).submit(subject="Redesign")
            assert admin.tasks() == [store.get_task(1).subject] == ["Redesign"]
            page = admin.post("/admin/stores/shop/snapshot/")
            assert "Took recovery point" in page.text
            assert postgres.PASSWORD not in page.html


@pytest.mark.parametrize("path", ["tasks/task", "accounts/token", "auth/user", "auth/group"])
def test_a_list_takes_the_filters_that_it_offers_and_no_other(admin, name, path):
    url = f"/admin/{path}/"
    offered = re.findall(r'<a href="(\?[^"]+)"', admin.get(url).html.partition("-filter-header")[2])
    assert offered or path == "auth/group"
    for query in offered[-12:]:
        assert admin.get(url + html.unescape(query)).status == 200, query
    assert admin.get(url, pk__regex="(").status == 400
