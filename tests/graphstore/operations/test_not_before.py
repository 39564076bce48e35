"""Tasks that are held until a time."""

import time

import pytest

from tests.support.cli import taskweb
from tests.support.server import PATIENCE
from tests.support.stores import refused, states


def soon():
    return int(time.time() * 1000) + 300


def test_a_task_and_its_descendants_are_held_until_then(store, opener):
    epic = store.create_task("Launch", not_before="2999-12-31T09:00+01:00")
    child = store.create_task("Announce", parent=epic.id)
    assert opener().get_task(epic.id).not_before == 32_503_622_400_000
    assert states(store, epic.id, child.id) == ["held", "held"]
    assert f"Its ancestor {epic.id} may not start before 2999-12-3" in child.why
    assert store.claim_next().reason == "waiting"
    with refused("task_blocked", "before 2999"):
        store.claim_task(child.id)

    store.update_task(epic.id, not_before=None)
    assert states(store, epic.id, child.id) == ["blocked", "ready"]
    store.undo()
    assert states(store, epic.id, child.id) == ["held", "held"]


def test_a_waiter_wakes_when_the_time_passes(store):
    task = store.create_task("Deploy", not_before=soon())
    claimed = store.claim_next(wait_seconds=PATIENCE).task
    assert claimed.id == task.id
    assert claimed.started_at >= task.not_before


def test_a_follower_hears_when_the_time_passes(store):
    with store.follow() as updates:
        updates.snapshot()
        store.create_task("Deploy", not_before=soon())
        while not updates.next(PATIENCE).counts.ready:
            continue
    assert store.get_summary().counts.held == 0


@pytest.mark.parametrize("kind", ["taskweb"])
def test_the_command_line_takes_a_local_date(store, monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        added = taskweb("add", "Launch", "--not-before", "2999-12-31 17:00", store=store.location)
    assert "held (not before 2999-12-31 17:00 JST)" in added.stdout
    assert store.get_task(1).not_before == 32_503_622_400_000
    wrong = taskweb("edit", 1, "--not-before", "01/02/2999", store=store.location)
    assert "a date such as 2030-12-31" in wrong.stderr
    assert "ready" in taskweb("edit", 1, "--not-before", "", store=store.location).stdout


@pytest.mark.parametrize("kind", ["taskweb"])
@pytest.mark.parametrize("form", ["json", "csv", "markdown"])
def test_an_export_and_its_import_keep_the_time(store, form):
    task = store.create_task("Launch", not_before="2999-12-31")
    store.import_tasks(store.export_tasks(form).content.replace("Launch", "Lift off"))
    changed = store.get_task(task.id)
    assert (changed.subject, changed.not_before) == ("Lift off", task.not_before)
